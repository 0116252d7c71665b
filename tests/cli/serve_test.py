"""What `fixstep serve` keeps when it is stopped or cannot write. tests/net has the matches themselves."""
import json
import subprocess
import unittest
from typing import Any

from case import DISC, ENDLESS, STOPS, Case, disk_of


class Serve(Case):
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
