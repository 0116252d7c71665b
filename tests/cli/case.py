"""What the tests of the command share. FIXSTEP names the program."""
import json
import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

FIXSTEP = os.path.abspath(os.environ["FIXSTEP"])
ROOT = Path(__file__).resolve().parents[2]
SCENES = ROOT / "examples" / "scenes"
DISC = {"type": "circle", "radius": 0.5}
ENDLESS = 10**9
OLDER = b"an older file"
STOPS = (signal.SIGINT, signal.SIGTERM)


def disk_of(size: int) -> dict[str, Any]:
    """Options for a process that can write files of at most this size."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)
        self.scene()

    def scene(self, name: str = "game.json", **sections: Any) -> str:
        """A disc that moves 1/64 along x each tick, unless `sections` says otherwise."""
        game = {
            "format": "fixstep-scene",
            "version": 1,
            "world": {"tick_rate": 64},
            "run": {"ticks": 64},
            "bodies": [{"name": "a", "key": 2**63 + 1, "velocity": [1, 0], "shape": DISC}],
            **sections,
        }
        (self.dir / name).write_text(json.dumps(game))
        return name

    def call(self, status: int, *words: Any, **options: Any) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run(
            [FIXSTEP, *map(str, words)],
            cwd=self.dir,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
            **options,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def report(self, status: int, *words: Any, **options: Any) -> Any:
        return json.loads(self.call(status, *words, "--json", **options).stdout)

    def start(self, *words: Any, **options: Any) -> "subprocess.Popen[bytes]":
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = self.enter(subprocess.Popen([FIXSTEP, *map(str, words)], cwd=self.dir, **options))
        self.addCleanup(process.kill)
        return process

    def enter(self, process: "subprocess.Popen[bytes]") -> "subprocess.Popen[bytes]":
        self.addCleanup(process.__exit__, None, None, None)
        return process

    def wait_for_ticks(self, name: str) -> None:
        for _ in range(6000):
            if (self.dir / name).exists() and (self.dir / name).read_bytes().count(b"\n") > 2:
                return
            time.sleep(0.01)
        self.fail(f"{name} does not grow")

    def verdict(self, name: str) -> tuple[str, int]:
        [row] = self.report(0, "verify", name)["replays"]
        return row["status"], row["ticks"]

    def put_older(self, *names: str) -> None:
        for path in self.dir.glob("*.partial*"):
            path.unlink()
        for name in names:
            (self.dir / name).write_bytes(OLDER)

    def assert_spared(self, *names: str) -> None:
        self.assertEqual([(self.dir / name).read_bytes() for name in names], [OLDER] * len(names))

    def into_closed_pipe(self, *words: Any) -> "subprocess.Popen[bytes]":
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        return self.start(*words, stdout=writer)

    def assert_fails(self, process: "subprocess.Popen[bytes]", message: str) -> str:
        log = process.communicate(timeout=120)[1].decode()
        self.assertEqual(process.returncode, 2, log)
        self.assertIn(message, log)
        return log

    def edit_replay(self, source: str, target: str, old: str, new: str) -> None:
        text = (self.dir / source).read_text()
        self.assertIn(old, text)
        (self.dir / target).write_text(text.replace(old, new))
