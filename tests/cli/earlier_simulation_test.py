"""The commands on replays of simulation 1."""
import unittest

from case import ROOT, Case

GAMES = ROOT / "tests" / "released" / "games-1.0"
# A disc 32 wide has the speed e^-t, which falls below its threshold of 0.32 in this tick.
WIDE, PARTS = GAMES / "wide.replay", 69


class EarlierSimulation(Case):
    def test_verify_goes_by_the_hashes(self) -> None:
        rows = self.report(2, "verify", GAMES / "pool.replay", WIDE)["replays"]
        self.assertEqual(
            [(row["status"], row["first_bad_tick"]) for row in rows], [("ok", None), ("other_simulation", PARTS)]
        )

    def test_inspect_and_render_say_where_it_parts(self) -> None:
        self.assertIsNone(self.report(0, "inspect", WIDE, "--tick", PARTS - 1)["parted_at"])
        keyframe = self.report(0, "inspect", WIDE, "--tick", 150)
        self.assertEqual((keyframe["parted_at"], keyframe["hash"]), (PARTS, keyframe["recorded_hash"]))
        self.assertIn(f"from tick {PARTS}", self.call(0, "render", WIDE, "-o", "wide.svg").stderr)
        self.assertEqual(self.call(0, "render", GAMES / "pool.replay", "-o", "pool.svg").stderr, "")

    def test_diff_compares_it_with_its_upgrade(self) -> None:
        self.call(0, "upgrade", GAMES / "pool.replay", "pool")
        self.assertTrue(self.report(0, "diff", GAMES / "pool.replay", "pool")["same"])
        self.assertEqual(self.report(0, "upgrade", WIDE, "wide")["first_changed_tick"], PARTS)
        self.assertEqual(self.verdict("wide"), ("ok", 160))
        found = self.report(1, "diff", WIDE, "wide")
        self.assertEqual(found["tick"], PARTS)
        self.assertIn("simulation 1", found["reason"])


if __name__ == "__main__":
    unittest.main()
