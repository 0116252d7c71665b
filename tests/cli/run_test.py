"""`fixstep run`."""
import json
import os
import unittest

from case import DISC, ENDLESS, STOPS, Case, disk_of


class Run(Case):
    def test_prints_the_state_as_json_or_as_a_summary(self) -> None:
        [body] = self.report(0, "run", "game.json", "--ticks", "032")["bodies"]
        self.assertEqual((body["name"], body["key"], body["position"]), ("a", 2**63 + 1, [0.5, 0]))
        self.assertRegex(self.call(0, "run", "game.json").stdout, r"ticks +64\n(.|\n)*name=a .*position=\[1, 0\]")

    def test_a_profile_sums_the_steps_and_changes_nothing(self) -> None:
        plain = self.report(0, "run", "game.json")
        got = self.report(0, "run", "game.json", "--profile")
        self.assertEqual((got["hash"], "profile" in plain), (plain["hash"], False))
        profile, slowest = got["profile"], got["slowest_tick"]
        self.assertEqual((profile["awake_bodies"], profile["pairs"], slowest["awake_bodies"]), (64, 0, 1))
        self.assertEqual(sum(time for key, time in profile.items() if key.endswith("_ns")), 2 * profile["total_ns"])
        self.assertGreaterEqual(64 * slowest["total_ns"], profile["total_ns"])
        text = self.call(0, "run", "game.json", "--profile").stdout
        self.assertRegex(text, r"total +\d+\.\d{3} ms +100%(.|\n)*awake_bodies +64 +1\n")

    def test_an_event_names_a_body_that_is_gone(self) -> None:
        self.scene(
            bodies=[{"name": "zone", "type": "static", "sensor": True, "shape": DISC | {"tag": 7}}],
            commands=[
                {"tick": 1, "do": "add_body", "body": {"name": "guest", "key": 5, "shape": DISC}},
                {"tick": 3, "do": "remove_body", "body": "guest"},
            ],
        )
        events = self.report(0, "run", "game.json", "--events")["events"]
        self.assertEqual(
            [(e["tick"], e["type"], e["a_tag"], e["b"], e["b_key"]) for e in events],
            [(2, "sensor_enter", 7, "guest", 5), (4, "sensor_exit", 7, "guest", 5)],
        )

    def test_queries_see_the_last_ticks_commands_but_the_state_does_not(self) -> None:
        self.scene(
            commands=[{"tick": 64, "do": "teleport", "body": "a", "position": [4.5, 0]}],
            queries=[
                {"type": "nearest", "position": [0, 0]},
                {"type": "raycast", "from": [0, 0], "to": [8, 0]},
                {"type": "overlap", "shape": DISC, "position": [4, 0]},
                {"type": "shape_cast", "shape": DISC, "from": [0, 0], "to": [8, 0], "mask": 2},
            ],
        )
        got = self.report(0, "run", "game.json")
        [near], ray, overlap, cast = got["queries"]
        self.assertEqual(got["bodies"][0]["position"], [1, 0])
        self.assertEqual((near["distance"], ray["fraction"], overlap, cast), (4, 0.5, ["a"], None))

    def test_bad_usage_is_refused_and_writes_nothing(self) -> None:
        for words in (
            ["--ticks", "-1"],
            ["--threads", "0"],
            ["--simd", "on"],
            ["--record", "./game.json"],
            ["--record", "x", "--trace", "./x"],
            ["--keyframes", "1"],
            ["--load", "game.json"],
            ["--save", "no/folder"],
            ["--save", "."],
            ["--record", ""],
        ):
            self.assertEqual(self.call(2, "run", "game.json", *words).stdout, "", words)
        self.assertEqual([path.name for path in self.dir.iterdir()], ["game.json"])

    def test_a_game_goes_on_over_its_own_snapshot(self) -> None:
        self.call(0, "run", "game.json", "--ticks", 20, "--save", "s")
        got = self.report(0, "run", "game.json", "--load", "s", "--save", "s")
        self.assertEqual(got["hash"], self.report(0, "run", "game.json")["hash"])
        self.assertIn("past the run's end", self.call(2, "run", "game.json", "--load", "s", "--ticks", 9).stderr)


class StoppedEarly(Case):
    """A signal, a full disk or a closed pipe loses nothing that was played, and spares older files."""

    OUTPUTS = ("--record", "r", "--trace", "t", "--save", "s")

    def traced_ticks(self, name: str) -> list[int]:
        return [json.loads(line)["tick"] for line in (self.dir / name).read_text().split("\n")[:-1]]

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


if __name__ == "__main__":
    unittest.main()
