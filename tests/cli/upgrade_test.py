"""`fixstep upgrade`."""
import json
import subprocess
import unittest

from case import STOPS, Case, disk_of


class Upgrade(Case):
    def test_upgrade_records_again_and_keeps_the_inputs(self) -> None:
        self.call(0, "run", "game.json", "--record", "now")
        lines = [json.loads(line) for line in (self.dir / "now").read_text().splitlines()]
        lines[0]["simulation"] += 1
        lines[5]["inputs"] = [{"player": 1, "bytes": "AQI="}]
        lines[9]["hash"] = "0" * 16
        (self.dir / "old").write_text("".join(json.dumps(line) + "\n" for line in lines))
        self.assertEqual(self.report(2, "verify", "old")["replays"][0]["status"], "other_simulation")
        self.call(2, "upgrade", "old", "old")
        self.assertEqual(self.report(0, "upgrade", "old", "new")["first_changed_tick"], 9)
        self.assertTrue(self.report(0, "diff", "now", "new")["same"])
        self.assertEqual(json.loads((self.dir / "new").read_text().splitlines()[5]), lines[5])

    def test_keeps_game_hashes_wherever_they_were_written(self) -> None:
        self.call(0, "run", "game.json", "--ticks", 2, "--record", "plain")
        start, first, second, end = map(json.loads, (self.dir / "plain").read_text().splitlines())
        a, b, c = ({"game_hash": letter * 16} for letter in "abc")
        old = [start, {"after_tick": 0} | a, first, {"after_tick": 1} | b, second, end | c]
        (self.dir / "old").write_text("".join(json.dumps(line) + "\n" for line in old))
        self.call(0, "upgrade", "old", "new")
        new = list(map(json.loads, (self.dir / "new").read_text().splitlines()))
        self.assertEqual(new, [start, {"after_tick": 0} | a, first | b, second, end | c])


class StoppedEarly(Case):
    """A signal, a full disk or a closed pipe loses nothing that was played, and spares older files."""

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


if __name__ == "__main__":
    unittest.main()
