"""A full disk, a closed pipe and a signal lose nothing that was played, and spare the files that were there."""
import json
import os
import resource
import signal
import subprocess
import time
import unittest
from typing import Any

from case import DISC, ENDLESS, Case

OLDER = b"an older file"
STOPS = (signal.SIGINT, signal.SIGTERM)


def disk_of(size: int) -> dict[str, Any]:
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


class Mishap(Case):
    def put_older(self, *names: str) -> None:
        for path in self.dir.glob("*.partial*"):
            path.unlink()
        for name in names:
            (self.dir / name).write_bytes(OLDER)

    def assert_spared(self, *names: str) -> None:
        self.assertEqual([(self.dir / name).read_bytes() for name in names], [OLDER] * len(names))

    def traced_ticks(self, name: str) -> list[int]:
        return [json.loads(line)["tick"] for line in (self.dir / name).read_text().split("\n")[:-1]]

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


class Run(Mishap):
    OUTPUTS = ("--record", "r", "--trace", "t", "--save", "s")

    def assert_all_kept(self, suffix: str) -> None:
        tick = self.report(0, "inspect", "s" + suffix)["tick"]
        self.assertEqual(self.verdict("r" + suffix), ("incomplete", tick))
        self.assertIn(self.traced_ticks("t" + suffix), (list(range(tick + 1)), list(range(tick))))

    def test_a_signal(self) -> None:
        for number, suffix in zip(STOPS, ("", ".partial")):
            if suffix:
                self.put_older("r", "t", "s")
            process = self.start("run", "game.json", "--ticks", ENDLESS, *self.OUTPUTS)
            self.wait_for_ticks("r" + suffix)
            process.send_signal(number)
            self.assertEqual(process.wait(60), 130)
            self.assert_all_kept(suffix)
        self.assert_spared("r", "t", "s")

    def test_a_kill(self) -> None:
        self.call(0, "run", "game.json", "--record", "r")
        for side_file in ("r.partial", "r.partial2"):
            process = self.start("run", "game.json", "--ticks", ENDLESS, "--record", "r")
            self.wait_for_ticks(side_file)
            process.kill()
            process.wait()
            self.assertEqual((self.verdict("r"), self.verdict(side_file)[0]), (("ok", 64), "incomplete"))
        self.call(0, "run", "game.json", "--ticks", 5, "--record", "r")
        self.assertEqual((self.verdict("r"), (self.dir / "r.partial3").exists()), (("ok", 5), False))

    def test_a_closed_pipe_for_the_report(self) -> None:
        self.assert_fails(self.into_closed_pipe("run", "game.json", *self.OUTPUTS), "standard output")
        self.assertEqual((self.verdict("r"), self.report(0, "inspect", "s")["tick"]), (("ok", 64), 64))
        self.assertEqual(self.traced_ticks("t"), list(range(65)))

    def test_a_pipe_that_closes_under_the_trace(self) -> None:
        words = ("--ticks", ENDLESS, "--record", "r", "--save", "s", "--trace", "/dev/stdout")
        process = self.start("run", "game.json", *words)
        assert process.stdout
        self.assertEqual([json.loads(process.stdout.readline())["tick"] for _ in range(9)], list(range(9)))
        process.stdout.close()
        self.assertEqual(process.wait(60), 2)
        status, ticks = self.verdict("r")
        self.assertEqual((status, ticks >= 8, self.report(0, "inspect", "s")["tick"]), ("incomplete", True, ticks))

    def test_a_disk_that_fills_under_the_recording(self) -> None:
        done = self.call(2, "run", "game.json", "--ticks", 9000, "--record", "r", **disk_of(8192))
        status, ticks = self.verdict("r")
        self.assertEqual(status, "incomplete")
        self.assertIn("r: cannot be written", done.stderr)
        self.assertRegex(done.stderr, rf"up to tick ({ticks}|{ticks - 1}) is in r")

    def test_a_disk_that_fills_under_the_trace(self) -> None:
        self.put_older("r", "t", "s")
        done = self.call(2, "run", "game.json", "--ticks", 9000, *self.OUTPUTS, **disk_of(8192))
        self.assertIn("t: cannot be written", done.stderr)
        self.assert_all_kept(".partial")
        self.assert_spared("r", "t", "s")

    def test_a_disk_that_is_too_full_for_the_snapshot(self) -> None:
        self.put_older("s")
        self.assertIn("s: cannot be written", self.call(2, "run", "game.json", "--save", "s", **disk_of(40)).stderr)
        self.assert_spared("s")
        self.assertEqual(list(self.dir.glob("*.partial")), [])

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_snapshot_that_fails_leaves_the_recording_whole(self) -> None:
        self.assertIn("No space", self.call(2, "run", "game.json", "--record", "r", "--save", "/dev/full").stderr)
        self.assertEqual(self.verdict("r"), ("ok", 64))


class Upgrade(Mishap):
    def setUp(self) -> None:
        super().setUp()
        self.call(0, "run", "game.json", "--ticks", 400, "--record", "old")
        self.put_older("new")

    def test_a_signal(self) -> None:
        header = (self.dir / "old").read_bytes().partition(b"\n")[0]
        for number in STOPS:
            self.put_older("new")
            process = self.start("upgrade", "/dev/stdin", "new", stdin=subprocess.PIPE, bufsize=0)
            assert process.stdin
            process.stdin.write(header + b"\n")
            lines = (b'{"tick":%d,"hash":"%016x"}\n' % (tick, 0) for tick in range(1, 2001))
            process.stdin.write(b"".join(lines))
            self.wait_for_ticks("new.partial")
            process.send_signal(number)
            log = process.communicate(timeout=60)[1].decode()
            status, ticks = self.verdict("new.partial")
            self.assertEqual((process.returncode, status), (130, "incomplete"))
            self.assertIn(f"up to tick {ticks} is in new.partial", log)
            self.assert_spared("new")

    def test_a_full_disk(self) -> None:
        log = self.assert_fails(self.start("upgrade", "old", "new", **disk_of(8192)), "new: cannot be written")
        self.assertIn("is in new.partial", log)
        self.assertEqual((self.verdict("old"), self.verdict("new.partial")[0]), (("ok", 400), "incomplete"))
        self.assert_spared("new")

    def test_a_closed_pipe(self) -> None:
        self.assert_fails(self.into_closed_pipe("upgrade", "old", "new"), "standard output")
        self.assertEqual(self.verdict("new"), ("ok", 400))


class Render(Mishap):
    def test_a_signal(self) -> None:
        for number in STOPS:
            self.put_older("p")
            process = self.start("render", "game.json", "--ticks", ENDLESS, "-o", "p")
            while not (self.dir / "p.partial").exists() and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(number)
            self.assertEqual(process.wait(60), 130)
            self.assertRegex((self.dir / "p.partial").read_text(), r"game.json, tick \d+(.|\n)*</svg>")
            self.assert_spared("p")

    def test_a_full_disk(self) -> None:
        self.put_older("p")
        self.assert_fails(self.start("render", "game.json", "-o", "p", **disk_of(40)), "p: cannot be written")
        self.assert_spared("p")
        self.assertEqual(list(self.dir.glob("*.partial")), [])

    def test_a_closed_pipe(self) -> None:
        self.assert_fails(self.into_closed_pipe("render", "game.json"), "standard output")


class Serve(Mishap):
    REPLAY = "matches/match-2.replay"

    def serve(self, ticks: int, **options: Any) -> tuple["subprocess.Popen[bytes]", int]:
        (self.dir / "matches").mkdir(exist_ok=True)
        (self.dir / self.REPLAY).unlink(missing_ok=True)
        self.put_older("matches/match-1.replay")
        self.addCleanup(self.assert_spared, "matches/match-1.replay")
        self.scene(world={"tick_rate": 200}, bodies=[{"shape": DISC}])
        words = ("--players", 1, "--port", 0, "--ticks", ticks, "--timeout", 60, "--json")
        server = self.start("serve", "game.json", *words, **options)
        return server, self.next_event(server, "listening")["port"]

    def next_event(self, process: "subprocess.Popen[bytes]", name: str) -> Any:
        assert process.stdout
        return next(event for event in map(json.loads, process.stdout) if event["event"] == name)

    def join(self, port: int) -> "subprocess.Popen[bytes]":
        return self.start("join", f"127.0.0.1:{port}", "--patience", 60, "--json")

    def test_a_signal_ends_the_match_in_good_order(self) -> None:
        for number in STOPS:
            server, port = self.serve(ENDLESS)
            player = self.join(port)
            self.wait_for_ticks(self.REPLAY)
            server.send_signal(number)
            end = self.next_event(player, "finished")
            self.assertEqual((server.wait(60), player.wait(60)), (130, 0))
            self.assertEqual(self.verdict(self.REPLAY), ("ok", end["tick"]))

    def test_a_full_disk_is_told_at_once_and_the_match_goes_on(self) -> None:
        server, port = self.serve(200, **disk_of(1024))
        player = self.join(port)
        failure = self.next_event(server, "write_failed")
        self.assertEqual(self.next_event(player, "finished")["tick"], 200)
        self.assert_fails(server, "match-2.replay: cannot be written")
        status, ticks = self.verdict(self.REPLAY)
        self.assertEqual(status, "incomplete")
        self.assertTrue(0 < ticks <= failure["tick"] < 200)

    def test_a_closed_pipe_does_not_stop_the_match(self) -> None:
        server, port = self.serve(50)
        assert server.stdout and server.stderr
        server.stdout.close()
        self.assertEqual((self.join(port).wait(120), server.wait(60)), (0, 2))
        self.assertIn(b"standard output", server.stderr.read())
        self.assertEqual(self.verdict(self.REPLAY), ("ok", 50))


if __name__ == "__main__":
    unittest.main()
