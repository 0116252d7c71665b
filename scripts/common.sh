# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the root of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck disable=SC2034  # The scripts use it.
release=${FIXSTEP_BUILD_DIR:-build-release}
tool_cache=${FIXSTEP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/fixstep}
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# Installs those of the named Debian or Ubuntu packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here: CMake will fetch the libraries that it cannot find." >&2
    return
  fi
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ ^installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may have all we need.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
    echo "Could not install ${missing[*]}: going on, since CMake fetches the libraries that it cannot find." >&2
}

install_build_packages() {
  install_packages ninja-build libhwy-dev libxxhash-dev nlohmann-json3-dev libzstd-dev libcli11-dev libspdlog-dev \
    libenet-dev libsodium-dev libssl-dev libpugixml-dev zlib1g-dev libstb-dev
  # Debian's packages of two Boost versions shut each other out, so keep the one that is there.
  [[ -d /usr/include/boost/beast ]] || install_packages libboost-dev
}

install_test_packages() {
  install_build_packages
  install_packages python3 libgtest-dev libgmock-dev librapidcheck-dev libmpfr-dev libfixmath-dev locales openssl zstd
}

# conda_package NAME=VERSION installs a conda-forge package, once, and prints its prefix.
conda_package() {
  local prefix=$tool_cache/${1/=/-}
  if [[ ! -f $prefix/.installed ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "Installing $1 needs micromamba on the PATH." >&2
      return 1
    fi
    echo "Installing $1" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$1" >&2 || return
    touch "$prefix/.installed"
  fi
  echo "$prefix"
}

# Prints a folder for FIXSTEP_HEADERS_DIR. It has the Highway that CMake would fetch, and the system's other headers.
portable_headers() {
  local folder=$tool_cache/headers highway
  install_packages libxxhash-dev nlohmann-json3-dev libstb-dev
  highway=$(conda_package libhwy=1.4.0) || return
  mkdir -p "$folder"
  ln -sfn -t "$folder" "$highway/include/hwy" /usr/include/{nlohmann,xxhash.h,stb/stb_image.h}
  echo "$folder"
}

# Prints the prefix of the pinned Emscripten.
emscripten_prefix() { conda_package emscripten=3.1.58; }

# debian_sources NAME... unpacks Debian's source packages, once, and prints the folder that has one subfolder for each.
# It keeps lists of packages of its own, so that the system's need no deb-src lines. `suite` names another release.
debian_sources() {
  local folder=$tool_cache/sources name missing=()
  for name in "$@"; do [[ -d $folder/$name ]] || missing+=("$name"); done
  if ((${#missing[@]})); then
    local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList="$folder/apt/sources.list"
      -o Dir::Etc::SourceParts=/dev/null -o Dir::State::Lists="$folder/apt/lists" -o Dir::Cache="$folder/apt")
    install_packages dpkg-dev
    mkdir -p "$folder/apt/lists/partial"
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian" \
      "${suite:-bookworm} main" >"$folder/apt/sources.list"
    (cd "$folder" && "${apt[@]}" update && "${apt[@]}" source "${missing[@]}") >&2 || return
    for name in "${missing[@]}"; do mv "$folder/$name"-*/ "$folder/$name" || return; done
  fi
  echo "$folder"
}

# Sets `archives_from_sources`: the CMake options that compile the static libraries, for a build that cannot link
# this machine's.
use_archive_sources() {
  sources=$(debian_sources libzstd zlib pugixml)
  # shellcheck disable=SC2034  # The scripts use it.
  archives_from_sources=(-DFETCHCONTENT_SOURCE_DIR_{ZSTD="$sources/libzstd",ZLIB="$sources/zlib",PUGIXML="$sources/pugixml"})
}

if [[ -z ${CCACHE_BASEDIR:-} ]]; then
  export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1 # Lets ccache serve any checkout.
fi

# configure FOLDER [CMAKE_OPTION...] uses Ninja and ccache where they are installed.
configure() {
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER:-ccache}; fi
  cmake -S . --log-level=WARNING -B "$@"
}

# build FOLDER [--target TARGET...]
build() {
  cmake --build "$@" --config Release --parallel "$cores"
}

# The build that CI tests, and that the other checks take their command from.
gcc_options=(-DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++ -DFIXSTEP_WERROR=ON)

# build_with_gcc TARGET...
build_with_gcc() {
  install_test_packages
  install_packages g++ ccache
  configure build-gcc "${gcc_options[@]}"
  build build-gcc --target "$@"
}

# configure_with_clang FOLDER [CMAKE_OPTION...] is for the sanitizers, the fuzzers and clang-tidy.
configure_with_clang() {
  install_test_packages
  install_packages clang libclang-rt-dev llvm mold ccache
  configure "$@" -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DFIXSTEP_WERROR=ON -DFIXSTEP_BUILD_TESTS=ON \
    -DCMAKE_BUILD_TYPE=Dev -DCMAKE_CXX_FLAGS=-gline-tables-only
}

# sanitized COMMAND... Clang 14's sanitizers cannot start under the wide address randomization of newer kernels.
sanitized() {
  export UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1
  if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

install_node_modules() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund --loglevel=error
}

# build_csharp_tests NATIVE_BUILD_FOLDER sets `dotnet` and `csharp_tests`, and lets them find the native libraries.
build_csharp_tests() {
  local out=$PWD/build-csharp native
  native=$(realpath "$1")
  DOTNET_ROOT=$(conda_package dotnet-sdk=8.0.408)/lib/dotnet
  export DOTNET_ROOT DOTNET_CLI_HOME=$out DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1
  export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true
  export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  export LD_LIBRARY_PATH=$native/src/capi:$native/src/net${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  dotnet=$DOTNET_ROOT/dotnet
  # shellcheck disable=SC2034  # The scripts use it.
  csharp_tests=$out/bin/Fixstep.Net.Tests/release/Fixstep.Net.Tests.dll
  # Nothing here needs a package, so an empty folder stands in for the package server.
  mkdir -p "$out/no-packages"
  "$dotnet" build bindings/csharp/Tests --configuration Release --artifacts-path "$out" --source "$out/no-packages" \
    --disable-build-servers --verbosity quiet -property:FixstepStrict=true
}

# build_godot_library linux|windows [TARGET...] builds in build-godot-SYSTEM, and copies the library into the add-on.
# It has UDP but no WebSocket, so that a game needs no other library.
build_godot_library() {
  local folder=build-godot-$1 godot sources options=("${gcc_options[@]}")
  install_build_packages
  install_packages g++ ccache
  godot=$(scripts/get-godot)
  sources=$(debian_sources libsodium)
  suite=trixie debian_sources enet >/dev/null # It has 1.3.18, which CMake would fetch.
  if [[ $1 == windows ]]; then
    install_packages g++-mingw-w64-x86-64-posix
    use_archive_sources
    options=(--toolchain "$PWD/cmake/toolchains/windows.cmake" -DFIXSTEP_HEADERS_DIR="$(portable_headers)"
      "${archives_from_sources[@]}" -DFIXSTEP_WERROR=ON)
  fi
  configure "$folder" "${options[@]}" -DFIXSTEP_GODOT_HEADERS="$godot/include" -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON \
    -DFETCHCONTENT_SOURCE_DIR_ENET="$sources/enet" -DFETCHCONTENT_SOURCE_DIR_SODIUM="$sources/libsodium" \
    -DFIXSTEP_BUILD_{TESTS,TOOLS,EXAMPLES}=OFF --log-level=ERROR
  build "$folder" --target fixstep_godot "${@:2}"
  install -D -t bindings/godot/addons/fixstep/bin "$folder/bindings/godot/fixstep.$1".*
}

# quietly COMMAND... fails, and shows the output, if Godot fails or logs an error or a warning.
quietly() {
  if ! "$@" >"$project.log" 2>&1 || grep -qE 'ERROR|WARNING' "$project.log"; then
    cat "$project.log"
    return 1
  fi
}

# godot_project FOLDER [FILE...] copies a project of bindings/godot, with the add-on and the files, and imports it with
# the warnings of strict.cfg as errors. It sets `godot` and `project`.
godot_project() {
  godot=$(scripts/get-godot)/godot
  project=$PWD/build-godot/$(basename "$1")
  # Godot's settings and user:// stay out of the home folder.
  export XDG_DATA_HOME=$PWD/build-godot/home XDG_CONFIG_HOME=$PWD/build-godot/home GODOT_SILENCE_ROOT_WARNING=1
  rm -rf "$project"
  mkdir -p "$project/.godot"
  # Headless Godot 4.6 crashes as it quits if it has only just found an extension, whichever that is.
  echo res://addons/fixstep/fixstep.gdextension >"$project/.godot/extension_list.cfg"
  (cd bindings/godot && cp -r "$1/." addons "${@:2}" "$project")
  cat bindings/godot/strict.cfg >>"$project/project.godot"
  quietly "$godot" --headless --path "$project" --import
}

# run_tests FOLDER [LAUNCHER]
run_tests() {
  ${2:+"$2"} ctest --test-dir "$1" --build-config Release --parallel "$cores" --timeout 900 --no-tests=error --output-on-failure
}

# Prints the repository's files that match the patterns, committed or not.
files() {
  git ls-files --cached --others --exclude-standard --deduplicate -- "$@" | while read -r file; do
    if [[ -f $file ]]; then echo "$file"; fi
  done
}

cpp_files() { files '*.cpp' '*.hpp' '*.c' '*.h'; }
