"""`fixstep inspect`."""
import unittest

from case import Case


class Inspect(Case):
    def test_inspect_prints_and_saves_any_tick(self) -> None:
        self.call(0, "run", "game.json", "--record", "r", "--keyframes", 10)
        about = self.report(0, "inspect", "r")
        self.assertEqual((about["kind"], about["end_tick"], about["keyframe_count"]), ("replay", 64, 6))
        for file in ("r", "game.json"):
            got = self.report(0, "inspect", file, "--tick", 48, "--full", "--save", file + ".snap")
            self.assertEqual(got["bodies"][0]["position"], [0.75, 0])
        self.assertTrue(self.report(0, "diff", "r.snap", "game.json.snap")["same"])
        self.assertIn("ticks 0 to 64", self.call(2, "inspect", "r", "--tick", 65).stderr)
        self.call(2, "diff", "r", "r.snap")

    def test_a_snapshot_that_was_sent_as_text_is_named(self) -> None:
        self.call(0, "run", "game.json", "--save", "s")
        (self.dir / "s").write_bytes((self.dir / "s").read_bytes().replace(b"\n", b"\r\n"))
        for words in (["inspect", "s"], ["diff", "s", "s"], ["run", "game.json", "--load", "s"]):
            self.assertIn(
                "s: the snapshot is damaged: it was transferred or saved as text", self.call(2, *words).stderr
            )


if __name__ == "__main__":
    unittest.main()
