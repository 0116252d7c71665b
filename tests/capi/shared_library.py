"""Tests the shared library from outside: what it exports, and a C program's game. CMakeLists.txt sets the paths."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent


def output_of(variable: str, *arguments: object) -> str:
    command = [os.environ[variable], *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


class SharedLibrary(unittest.TestCase):
    @unittest.skipUnless(sys.platform == "linux", "reads an ELF file")
    def test_each_exports_exactly_what_its_headers_declare(self) -> None:
        headers = HERE / "../../include/fixstep"
        for library, paths, sample in [
            ("FIXSTEP_LIBRARY", [headers / "fixstep.h", *headers.glob("c/*.h")], "fxs_world_step"),
            ("FIXSTEP_NET_LIBRARY", [headers / "net.h"], "fxs_client_send"),
        ]:
            header = "".join(path.read_text(encoding="utf-8") for path in paths)
            declared = set(re.findall(r"\b(fxs_\w+)\(", re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)))
            symbols = output_of("NM", "-D", "--defined-only", os.environ[library])
            self.assertIn(sample, declared)
            self.assertEqual({line.split()[-1] for line in symbols.splitlines()}, declared)

    def test_a_game_from_c_verifies_and_has_the_hash_of_its_scene(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            replay = Path(folder, "game.replay")
            ticks, final_hash = output_of("FIXSTEP_FIRST_GAME", replay).split()
            [verdict] = json.loads(output_of("FIXSTEP", "verify", "--json", replay))["replays"]
        self.assertEqual((verdict["status"], verdict["ticks"]), ("ok", int(ticks)))
        scene = json.loads(output_of("FIXSTEP", "run", "--json", HERE / "first_game.json"))
        self.assertEqual((scene["ticks"], scene["hash"]), (int(ticks), final_hash))
        self.assertGreater(scene["bodies"][1]["position"][1], 3, "the target must have been hit")


if __name__ == "__main__":
    unittest.main()
