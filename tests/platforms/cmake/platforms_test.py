"""Configures for the platforms that cannot be built here, and checks what CMake would do.

FIXSTEP_HEADERS is a folder for FIXSTEP_HEADERS_DIR, and FIXSTEP_EMSCRIPTEN is Emscripten's prefix.
FIXSTEP_SOURCES has Debian's source packages.
"""
import os
import re
import shutil
from pathlib import Path
from unittest import mock

from project import ProjectTest, run

EMSCRIPTEN = Path(os.environ["FIXSTEP_EMSCRIPTEN"])
HEADERS = f"-DFIXSTEP_HEADERS_DIR={os.environ['FIXSTEP_HEADERS']}"
ARCHIVES = [
    f"-DFETCHCONTENT_SOURCE_DIR_{name}={os.environ['FIXSTEP_SOURCES']}/{package}"
    for name, package in {"ZSTD": "libzstd", "ZLIB": "zlib", "PUGIXML": "pugixml"}.items()
]
NO_LINKER = "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"
CLANG = ["-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++"]
# As much of the command's libraries as a configure looks at.
TOOL_LIBRARIES = {
    "include/CLI/CLI.hpp": "#define CLI11_VERSION_MAJOR 9",
    "include/spdlog/version.h": "#define SPDLOG_VER_MAJOR 9",
    "include/spdlog/fmt/bundled/format.h": "",
    "src/spdlog.cpp": "",
    "include/enet/enet.h": "#define ENET_VERSION_MAJOR 9",
    "host.c": "",
    "src/libsodium/include/sodium.h": "#define SODIUM_LIBRARY_VERSION_MAJOR 99",
    "src/libsodium/core.c": "",
}


class Platforms(ProjectTest):
    def test_ios_configures_with_and_without_the_command(self):
        sdk = self.new_folder({"iPhoneOS.sdk/usr/include/pthread.h": ""}) / "iPhoneOS.sdk"
        ios = ["-DCMAKE_SYSTEM_NAME=iOS", f"-DCMAKE_OSX_SYSROOT={sdk}", "-DCMAKE_HAVE_LIBC_PTHREAD=ON"]
        ios += [f"-DCMAKE_INSTALL_NAME_TOOL={shutil.which('true')}", *CLANG, NO_LINKER, HEADERS, *ARCHIVES]
        targets = self.top_level(*ios).targets
        self.assertIn("fixstep_c_static", targets)
        self.assertNotIn("fixstep_cli", targets)
        libraries = self.new_folder(TOOL_LIBRARIES)
        ios += [f"-DFETCHCONTENT_SOURCE_DIR_{name}={libraries}" for name in ("CLI11", "SPDLOG", "ENET", "SODIUM")]
        command = self.top_level(*ios, "-DFIXSTEP_BUILD_TOOLS=ON")
        self.assertEqual(command.targets["fixstep_cli"]["artifacts"][0]["path"], "bin/fixstep.app/fixstep")

    def test_each_library_and_program_has_a_source_file_as_xcode_needs(self):
        targets = self.top_level().targets
        linked = {name: target for name, target in targets.items() if target["type"] != "UTILITY"}
        self.assertLessEqual({"fixstep_c", "fixstep_c_static", "fixstep_platform"}, linked.keys())
        self.assertEqual([name for name, target in linked.items() if "compileGroups" not in target], [])

    def test_androids_library_is_aligned_for_16_kb_pages(self):
        # With this version CMake looks for no NDK. The compiler is the host's, whose default is 4 KB, as in NDK r27.
        build = self.top_level(
            "-DCMAKE_SYSTEM_NAME=Android", "-DCMAKE_SYSTEM_VERSION=1", "-DFIXSTEP_BUILD_TOOLS=OFF", *CLANG, HEADERS
        )
        folder = self.new_folder({"small.c": "int fxs_number = 1;\n"})
        run("clang", "-shared", *build.link_flags("fixstep_c"), "small.c", "-o", "small.so", folder=folder)
        segments = run("readelf", "--wide", "--segments", folder / "small.so")
        self.assertEqual(set(re.findall(r"LOAD .* (0x\w+)", segments)), {"0x4000"})

    def test_emscripten_gets_none_of_the_npm_packages_flags(self):
        [toolchain] = EMSCRIPTEN.glob("lib/emscripten-*/cmake/Modules/Platform/Emscripten.cmake")
        options = [
            f"--toolchain={toolchain}",
            NO_LINKER,
            HEADERS,
            *ARCHIVES,
            "-DFIXSTEP_BUILD_IO=ON",
            "-DCMAKE_BUILD_TYPE=Release",
        ]
        native = self.top_level(*CLANG)
        with mock.patch.dict(os.environ, PATH=f"{EMSCRIPTEN}/bin:{os.environ['PATH']}"):
            builds = [self.top_level(*options), self.game(*options)]

        def flags(build, file_name):
            return {word for word in build.compile_command(file_name) if re.match("-(?!I|isystem|std|D)", word)}

        for build in builds:
            self.assertNotIn("fixstep_wasm", build.targets)
            for file_name in ("src_math.cpp", "src_io.cpp", "src_capi.cpp"):
                self.assertLessEqual(flags(build, file_name) - {"-O2"}, flags(native, file_name))


class Assertions(ProjectTest):
    def are_on(self, *options):
        *compiler, _ = self.top_level("-DFIXSTEP_BUILD_TOOLS=OFF", *options).compile_command("src_dynamics.cpp")
        return "#define NDEBUG" not in run(*compiler, "-E", "-dM", "-xc++", os.devnull)

    def test_are_on_in_dev_and_under_a_sanitizer(self):
        self.assertTrue(self.are_on("-DCMAKE_BUILD_TYPE=Dev"))
        self.assertTrue(self.are_on("-DCMAKE_BUILD_TYPE=Release", "-DFIXSTEP_SANITIZE=address"))

    def test_are_off_by_default(self):
        self.assertFalse(self.are_on())
