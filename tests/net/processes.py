"""Real servers and clients as processes, on loopback. Each wait is for an event, never for a time."""
import json
import os
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path
from typing import Any

from relay import LOOPBACK, Relay

FIXSTEP = os.environ["FIXSTEP"]
DEADLINE = 60  # Seconds for all the waits of one test. Only a failing test takes so long.
Event = dict[str, Any]


def scene(commands: list[Event]) -> str:
    wall = {"type": "chain", "points": [[-6, -6], [6, -6], [6, 6], [-6, 6]], "loop": True}
    discs = [
        {"name": f"disc{i}", "position": [i % 3 * 3 - 3, i // 3 * 3 - 3], "shape": {"type": "circle", "radius": 1}}
        for i in range(9)
    ]
    return json.dumps(
        {
            "format": "fixstep-scene",
            "version": 1,
            "world": {"tick_rate": 50},
            "defaults": {"restitution": 0.9},
            "commands": commands,
            "bodies": [{"name": "wall", "type": "static", "shape": wall}, *discs],
        }
    )


class Process:
    """A `fixstep` command and the JSON lines that it has printed."""

    def __init__(self, folder: Path, end: float, *arguments: object) -> None:
        self._end = end
        self.events: list[Event] = []
        self._child = subprocess.Popen(
            [FIXSTEP, *map(str, arguments), "--json"],
            cwd=folder,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._lines: list[str] = []
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as output:
            for line in output:
                self._lines.append(line)
                if line.startswith("{"):
                    self.events.append(json.loads(line))

    def output(self) -> str:
        return "".join(self._lines)

    def all(self, event: str, **fields: object) -> list[Event]:
        return [each for each in self.events if {"event": event, **fields}.items() <= each.items()]

    def wait_for(self, event: str, **fields: object) -> Event:
        while not self.all(event, **fields) and self._reader.is_alive() and time.monotonic() < self._end:
            time.sleep(0.02)
        assert self.all(event, **fields), f"no {event} {fields} in:\n{self.output()}"
        return self.all(event, **fields)[0]

    def wait_for_text(self, text: str) -> None:
        while text not in self.output() and time.monotonic() < self._end:
            time.sleep(0.02)
        assert text in self.output(), f"no {text} in:\n{self.output()}"

    def status(self) -> int:
        code = self._child.wait(self._end - time.monotonic())
        self._reader.join()
        return code

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()
        self._reader.join()


class MatchCase(unittest.TestCase):
    def setUp(self) -> None:
        self.end = time.monotonic() + DEADLINE
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "scene.json").write_text(scene([{"tick": 20, "do": "set_gravity", "value": [0, -1]}]))

    def start(self, *arguments: object) -> Process:
        process = Process(self.folder, self.end, *arguments)
        self.addCleanup(process.kill)
        return process

    def serve(self, *options: object) -> tuple[Process, int]:
        server = self.start("serve", "scene.json", *([] if "--port" in options else ["--port", 0]), *options)
        return server, server.wait_for("listening", host=LOOPBACK)["port"]

    def join(self, where: int | str, *options: object) -> Process:
        """Takes a UDP port, or an address."""
        address = f"{LOOPBACK}:{where}" if isinstance(where, int) else where
        patience = [] if "--patience" in options else ["--patience", DEADLINE]
        return self.start("join", address, *patience, *options)

    def storm(self, port: int) -> Relay:
        relay = Relay(port, loss=0.1, delay=0.15, jitter=0.05)
        self.addCleanup(relay.close)
        return relay

    def report(self, *arguments: object) -> Event:
        done = subprocess.run(
            [FIXSTEP, *map(str, arguments), "--json"],
            cwd=self.folder,
            capture_output=True,
            timeout=self.end - time.monotonic(),
            check=False,
        )
        return dict(json.loads(done.stdout))

    def recorded(self, replay: str = "matches/match-1.replay") -> dict[int, Event]:
        whole_lines = (self.folder / replay).read_text().split("\n")[1:-1]
        return {line["tick"]: line for line in map(json.loads, reversed(whole_lines)) if "tick" in line}

    def wait_for_tick(self, tick: int) -> None:
        while tick not in self.recorded():
            self.assertLess(time.monotonic(), self.end)
            time.sleep(0.05)

    def assert_one_hash(self, server: Process, clients: list[Process], ticks: int, match: int = 0) -> None:
        end = server.wait_for("finished", match=match, tick=ticks)
        for client in clients:
            self.assertEqual(client.wait_for("finished", tick=ticks)["hash"], end["hash"])
        self.assertEqual(self.report("verify", end["replay"])["replays"][0]["status"], "ok")
        self.assertEqual(self.recorded(end["replay"])[ticks]["hash"], end["hash"])
