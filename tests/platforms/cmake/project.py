"""Configures a CMake project in a temporary folder, and tells what it would build. Run by scripts/test-install."""
import json
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
ADD_FIXSTEP = f'add_subdirectory("{ROOT}" fixstep)\n'


def run(*command: str | Path, folder: Path | None = None) -> str:
    result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        raise AssertionError(f"{shlex.join(map(str, command))} failed:\n{result.stdout}")
    return result.stdout


class Build:
    """A configured project. `targets` is what CMake's file API says of each."""

    def __init__(self, source: Path, folder: Path, *options: str) -> None:
        self.folder = folder
        query = folder / ".cmake/api/v1/query"
        query.mkdir(parents=True)
        (query / "codemodel-v2").touch()
        # No test may download anything.
        common = ["-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"]
        self.log = run("cmake", "-S", source, "-B", folder, *common, *options)
        replies = [json.loads(path.read_text()) for path in folder.glob(".cmake/api/v1/reply/target-*.json")]
        self.targets: dict[str, Any] = {target["name"]: target for target in replies}

    def include_folders(self, target: str) -> list[Path]:
        return [Path(each["path"]) for each in self.targets[target]["compileGroups"][0]["includes"]]

    def link_flags(self, target: str) -> list[str]:
        parts = self.targets[target]["link"]["commandFragments"]
        return [word for part in parts if part["role"] == "flags" for word in shlex.split(part["fragment"])]

    def compile_command(self, file_name: str) -> list[str]:
        """The compiler and its flags, then the file."""
        entries = json.loads((self.folder / "compile_commands.json").read_text())
        entry = next(each for each in entries if Path(each["file"]).name == file_name)
        words = shlex.split(entry["command"])
        return [*words[: words.index("-o")], entry["file"]]

    def built_by_default(self) -> set[str]:
        """The targets whose files `all` compiles."""
        commands = run("ninja", "-t", "commands", "all", folder=self.folder)
        return {name for name in self.targets if f"CMakeFiles/{name}.dir/" in commands}


class ProjectTest(unittest.TestCase):
    def new_folder(self, files: dict[str, str] | None = None) -> Path:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        for name, text in (files or {}).items():
            path = Path(folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return Path(folder.name)

    def top_level(self, *options: str) -> Build:
        return Build(ROOT, self.new_folder(), "-DFIXSTEP_BUILD_TESTS=OFF", *options)

    def game(self, *options: str, before: str = "", after: str = "", files: dict[str, str] | None = None) -> Build:
        """A game that links the core. `before` and `after` are its own CMake code, around the line that adds us."""
        script = f"cmake_minimum_required(VERSION 3.21)\nproject(game C CXX)\n{before}\n{ADD_FIXSTEP}{after}\n"
        script += "add_executable(game game.cpp)\ntarget_link_libraries(game PRIVATE fixstep::core)\n"
        source = self.new_folder({"CMakeLists.txt": script, "game.cpp": "int main() {}\n", **(files or {})})
        return Build(source, source / "build", *options)
