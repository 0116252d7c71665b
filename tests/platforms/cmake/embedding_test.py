"""A game that adds Fixstep to its build gets nothing that it did not ask for, and cannot break it by a name."""
import re

from project import ROOT, ProjectTest, run

WITH_IO = "-DFIXSTEP_BUILD_IO=ON"
EVERYTHING = [WITH_IO, *(f"-DFIXSTEP_{part}=ON" for part in ("BUILD_TOOLS", "BUILD_EXAMPLES", "INSTALL"))]
SCRIPTS = [
    ROOT / "CMakeLists.txt",
    *ROOT.glob("cmake/*.*"),
    *(path for folder in ("src", "tools", "examples") for path in ROOT.glob(f"{folder}/**/CMakeLists.txt")),
]
OUR_CMAKE = "\n".join(path.read_text() for path in SCRIPTS if "node_modules" not in path.parts)


def generated_files(build):
    """What decides how Fixstep is built and installed, without the name of the temporary folder."""
    ours = [path for pattern in ("*.cpp", "*.pc", "*.cmake") for path in (build.folder / "fixstep").rglob(pattern)]
    return {
        path.relative_to(build.folder): path.read_text().replace(str(build.folder.parent), "")
        for path in [build.folder / "compile_commands.json", *ours]
        if "Export" not in path.parts
    }


class Embedding(ProjectTest):
    def test_the_game_builds_only_what_it_links(self):
        build = self.game(WITH_IO)
        self.assertIn("fixstep_c", build.targets)
        self.assertEqual(build.built_by_default(), {"game", "fixstep_core"})

    def test_a_game_that_asks_for_the_command_gets_it(self):
        self.assertIn("fixstep_cli", self.game(WITH_IO, "-DFIXSTEP_BUILD_TOOLS=ON").built_by_default())

    def test_the_games_modules_do_not_replace_ours(self):
        files = {f"cmake/{path.name}": 'message(FATAL_ERROR "not ours")' for path in ROOT.glob("cmake/*.cmake")}
        before = 'list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")'
        self.assertIn("fixstep_cli", self.game(*EVERYTHING, before=before, files=files).targets)

    def test_our_functions_cannot_replace_the_games(self):
        names = re.findall(r"^\s*(?:function|macro)\((\w+)", OUR_CMAKE, re.MULTILINE)
        self.assertIn("fixstep_configure", names)
        self.assertEqual([name for name in names if not name.startswith("fixstep_")], [])

    def test_the_games_variables_and_unity_build_change_nothing(self):
        names = set(re.findall(r"(?:\$\{|@)(?!fixstep_)([a-z_]+)[}@]", OUR_CMAKE)) | {"text_of_src_math"}
        self.assertIn("sources", names)
        before = "set(CMAKE_UNITY_BUILD ON)\n" + "".join(f"set({name} junk)\n" for name in names)
        spoiled = self.game(*EVERYTHING, before=before, after="set(CMAKE_UNITY_BUILD OFF)")
        self.assertEqual(generated_files(spoiled), generated_files(self.game(*EVERYTHING)))

    def test_the_games_files_do_not_replace_ours(self):
        files = {str(path.relative_to(ROOT)): "#error not ours\n" for path in ROOT.glob("src/math/*")}
        build = self.game(before="include_directories(. src)", files=files)
        self.assertIn(f"{ROOT}/src/math/unit.hpp", run(*build.compile_command("src_math.cpp"), "-M"))
