#!/usr/bin/env python3
"""Checks that the benchmark gives every engine the same scene, on scenes whose outcome follows from arithmetic.

usage: check.py PATH_OF_FIXSTEP_BENCH
"""
import json
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import make_scenes
from make_scenes import Scene, disc, slab


def bench(scene: Scene, *options: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene.json")
        path.write_text(json.dumps(make_scenes.rounded(scene.data)))
        return subprocess.run([sys.argv[1], path, *options], capture_output=True, text=True, check=False)


class Benchmark(unittest.TestCase):
    def column(self, scene: Scene, name: str, *options: str, measure: str = "step") -> dict[str, float]:
        """Each engine's figure."""
        result = bench(scene, "--repeats", "2", "--measures", measure, *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        lines = [line for line in result.stdout.splitlines() if line.startswith("|")]
        head, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
        self.assertEqual(rows[0][0], "fixstep")
        # A measure may print several tables; this reads the first.
        first = rows[: rows.index(head)] if head in rows else rows
        return {row[0]: float(row[head.index(name)]) for row in first}

    def expect(self, figures: dict[str, float], value: float, tolerance: float) -> None:
        for engine, figure in figures.items():
            self.assertAlmostEqual(figure, value, delta=tolerance, msg=engine)

    def test_ground_friction_stops_a_flick_on_time(self) -> None:
        scene = Scene(1000, True)
        scene.add((0, 0), disc(1), name="puck", ground_friction=2.5)
        scene.steer(10, "puck", (3, 4))
        self.expect(self.column(scene, "Ticks"), 10 + 60 * 5 / 2.5, 2)

    def test_the_profile_counts_a_stack(self) -> None:
        scene = Scene(20, world={"gravity": (0, -10)})
        scene.add((0, -0.5), slab(9, 1), type="static")
        for row in range(3):
            scene.add((0, row + 0.5), slab(1, 1))
        table = bench(scene, "--measures", "profile", "--warm-up", "5").stdout
        self.assertRegex(
            table, r"over 15 ticks(.|\n)*\| total .* 100%(.|\n)*\| contacts .* 3 \|(.|\n)*\| islands .* 1 \|"
        )

    def test_a_slow_bounce_takes_the_average_restitution(self) -> None:
        scene = Scene(120)
        scene.add((0, 0), disc(1), velocity=(0.5, 0), restitution=0.2)
        scene.add((1.5, 0), slab(1, 9), type="static", restitution=0.8)
        self.expect(self.column(scene, "Energy drift"), 0.5**2 - 1, 0.01)

    def test_friction_and_inertia_set_a_disc_rolling(self) -> None:
        scene = Scene(120, world=make_scenes.EARTH)
        scene.add((0, 0.5), disc(1), velocity=(6, 0), friction=0.9, mass=3)
        scene.add((0, -0.5), slab(99, 1), type="static", friction=0.1)
        sliding = 6 / (3 * 0.5 * 10)  # Seconds until it rolls, at two thirds of its speed.
        self.expect(self.column(scene, "Top drift"), 5 * sliding + 4 * (2 - sliding), 0.1)

    def test_rays_find_the_nearest_surface(self) -> None:
        scene = Scene(1, queries=[{"type": "raycast", "from": (0, y), "to": (10, y)} for y in (0, 3, 6)])
        scene.add((8, 2), slab(2, 6), type="static")
        scene.add((4, 0), make_scenes.pill(2, 1), type="static")
        self.expect(self.column(scene, "Hits", measure="rays"), 2, 0)
        self.expect(self.column(scene, "Mean fraction", measure="rays"), (0.3 + 0.7) / 2, 0.001)

    def test_warm_up_is_left_out(self) -> None:
        self.expect(self.column(make_scenes.sleepers(50), "Ticks", "--warm-up", "700", "--clock", "cpu"), 20, 0)

    def test_every_kind_of_scene_runs(self) -> None:
        for maker in make_scenes.MAKERS:
            with self.subTest(maker.__name__):
                scene = maker(*[12] * maker.__code__.co_argcount)
                self.assertTrue(all(0 < ratio < math.inf for ratio in self.column(scene, "Ratio").values()))

    def test_what_the_peers_cannot_be_given_is_refused(self) -> None:
        scene = Scene(1)
        scene.add((0, 0), disc(1), sensor=True)
        result = bench(scene)
        self.assertEqual(result.returncode, 2)
        self.assertIn("bodies[0]", result.stderr)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    unittest.main(argv=sys.argv[:1])
