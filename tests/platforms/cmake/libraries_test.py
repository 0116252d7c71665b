"""Where the libraries come from. FIXSTEP_SOURCES has Debian's source packages, which stand in for the downloads."""
import os
import re
from pathlib import Path

from project import ROOT, ProjectTest, run

SOURCES = Path(os.environ["FIXSTEP_SOURCES"])
PACKAGES = {
    "HIGHWAY": "highway",
    "XXHASH": "xxhash",
    "JSON": "nlohmann-json3",
    "CLI11": "cli11",
    "SPDLOG": "spdlog",
    "ZSTD": "libzstd",
    "SODIUM": "libsodium",
    "ZLIB": "zlib",
    "PUGIXML": "pugixml",
    "STB": "libstb",
}
EVERYTHING = ["-DFIXSTEP_BUILD_IO=ON", "-DFIXSTEP_BUILD_TOOLS=ON"]
NOTHING_INSTALLED = [
    "-DCMAKE_IGNORE_PATH=/usr/include;/include;/usr/include/stb",
    *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("hwy", "nlohmann_json", "CLI11", "spdlog")),
]
OLD_XXHASH = "#define XXH_VERSION_MAJOR 0\n#define XXH_VERSION_MINOR 7\n#define XXH_VERSION_RELEASE 3\n"

# ENet's source package is not on every mirror. This has its layout and its habit of installing itself.
ENET = {
    "include/enet/enet.h": Path("/usr/include/enet/enet.h").read_text(),
    "host.c": "int enet_stand_in;\n",
    "CMakeLists.txt": "include_directories(include)\nadd_library(enet STATIC host.c)\ninstall(TARGETS enet)\n",
}


class Libraries(ProjectTest):
    def setUp(self):
        self.sources = {name: SOURCES / package for name, package in PACKAGES.items()}
        self.sources["ENET"] = self.new_folder(ENET)

    def source_options(self, prefix=""):
        return [f"-DFETCHCONTENT_SOURCE_DIR_{prefix}{name}={folder}" for name, folder in self.sources.items()]

    def assert_uses_the_sources(self, build, *names):
        folders = [
            folder
            for target in ("cli", "io", "import", "sockets")
            for folder in build.include_folders(f"fixstep_{target}")
        ]
        for name in names or self.sources:
            self.assertTrue(any(folder.is_relative_to(self.sources[name]) for folder in folders), name)

    def assert_leaves_the_game_alone(self, build):
        self.assertEqual([name for name in build.targets if not name.startswith("fixstep_")], ["game"])
        cache = (build.folder / "CMakeCache.txt").read_text()
        self.assertEqual(
            re.findall(r"^(?:HWY|JSON|CLI11|SPDLOG|ENET|SODIUM|XXHASH|HAS|BUILD)_\w+", cache, re.MULTILINE), []
        )
        run("cmake", "--install", build.folder, "--prefix", build.folder / "installed")
        self.assertFalse((build.folder / "installed").exists())

    def test_given_sources_add_nothing_to_the_game(self):
        build = self.game(*EVERYTHING, *self.source_options())
        self.assert_uses_the_sources(build)
        self.assert_leaves_the_game_alone(build)
        run(
            "cmake",
            "--build",
            build.folder,
            "--target",
            "fixstep_spdlog",
            "fixstep_enet",
            "fixstep_zstd",
            "fixstep_zlib",
            "fixstep_pugixml",
            "fixstep_sodium",
        )

    def test_downloads_add_nothing_to_the_game_which_can_still_fetch_its_own(self):
        fetch_own = """
            set(HWY_ENABLE_TESTS OFF CACHE BOOL "")
            foreach(name highway json enet)
              string(TOUPPER ${name} upper)
              FetchContent_Declare(${name} SOURCE_DIR "${FETCHCONTENT_SOURCE_DIR_FIXSTEP_${upper}}")
              FetchContent_MakeAvailable(${name})
            endforeach()
            get_target_property(must_exist nlohmann_json::nlohmann_json TYPE)"""
        options = [*EVERYTHING, *NOTHING_INSTALLED, *self.source_options("FIXSTEP_")]
        build = self.game(*options)
        self.assertEqual(build.log.count(": fetching "), len(self.sources))
        self.assert_uses_the_sources(build)
        self.assert_leaves_the_game_alone(build)
        self.assertLessEqual({"hwy", "enet"}, self.game(*options, after=fetch_own).targets.keys())

    def test_without_boost_the_network_is_udp_alone(self):
        build = self.game("-DFIXSTEP_BUILD_IO=ON", "-DFIXSTEP_BUILD_NET=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON")
        self.assertIn("without WebSocket", build.log)
        self.assertNotIn("fixstep_cli", build.targets)
        run(*build.compile_command("absent.cpp"), "-fsyntax-only")

    def test_the_games_own_copies_are_used(self):
        own = ["HIGHWAY", "JSON", "ENET"]
        before = 'set(HWY_ENABLE_TESTS OFF CACHE BOOL "")\n'
        before += "".join(f'add_subdirectory("{self.sources[name]}" {name})\n' for name in own)
        for alias in ("", "add_library(hwy::hwy ALIAS hwy)"):
            with self.subTest(alias=alias):
                self.assert_uses_the_sources(self.game(*EVERYTHING, before=before + alias), *own)

    def test_a_games_targets_that_only_share_a_name_are_passed_over(self):
        before = "".join(f"add_library({name} INTERFACE)\n" for name in ("hwy", "xxhash", "enet", "nlohmann_json"))
        build = self.game(*EVERYTHING, *self.source_options("FIXSTEP_"), before=before)
        self.assert_uses_the_sources(build, "HIGHWAY", "JSON")

    def test_an_old_xxhash_is_passed_over(self):
        old = self.new_folder({"xxhash.h": OLD_XXHASH})
        before = f'add_library(xxhash INTERFACE)\ntarget_include_directories(xxhash INTERFACE "{old}")'
        places = ["CMAKE_INCLUDE_PATH", "FIXSTEP_HEADERS_DIR", "FETCHCONTENT_SOURCE_DIR_XXHASH"]
        build = self.game(*(f"-D{place}={old}" for place in places), *self.source_options("FIXSTEP_"), before=before)
        self.assertEqual(build.log.count("passes over xxhash 0.7.3"), len(places) + 1)
        self.assertIn(self.sources["XXHASH"], build.include_folders("fixstep_core"))
        self.assertNotIn(old, build.include_folders("fixstep_core"))

    def test_an_old_xxhash_on_the_include_path_does_not_compile(self):
        old = self.new_folder({"xxhash.h": OLD_XXHASH + "#define XXH_VERSION_NUMBER 703\n"})
        flags = ["-std=c++20", "-E", "-o", os.devnull, f"-I{old}", f"-I{ROOT}/include", f"-I{ROOT}/src"]
        with self.assertRaisesRegex(AssertionError, "needs xxHash 0.8"):
            run("c++", *flags, ROOT / "src/base/reflect/digest.hpp")
