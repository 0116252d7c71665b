#!/usr/bin/env python3
"""Checks that the benchmark gives every engine the same scene, on scenes whose outcome follows from arithmetic.

usage: check.py PATH_OF_FIXSTEP_BENCH
"""
import itertools
import json
import math
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import make_scenes
import targets
from scene_builder import EARTH, GRAVITY, Scene, disc, pill, placed, rounded, slab


def bench(scene: Scene, *options: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene.json")
        path.write_text(json.dumps(rounded(scene.data)))
        return subprocess.run([sys.argv[1], path, *options], capture_output=True, text=True, check=False)


class BenchmarkCase(unittest.TestCase):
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


class Measures(BenchmarkCase):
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
        scene = Scene(120, world=EARTH)
        scene.add((0, 0.5), disc(1), velocity=(6, 0), friction=0.9, mass=3)
        scene.add((0, -0.5), slab(99, 1), type="static", friction=0.1)
        sliding = 6 / (3 * 0.5 * 10)  # Seconds until it rolls, at two thirds of its speed.
        self.expect(self.column(scene, "Top drift"), 5 * sliding + 4 * (2 - sliding), 0.1)

    def test_rays_find_the_nearest_surface(self) -> None:
        scene = Scene(1, queries=[{"type": "raycast", "from": (0, y), "to": (10, y)} for y in (0, 3, 6)])
        scene.add((8, 2), slab(2, 6), type="static")
        scene.add((4, 0), pill(2, 1), type="static")
        self.expect(self.column(scene, "Hits", measure="rays"), 2, 0)
        self.expect(self.column(scene, "Mean fraction", measure="rays"), (0.3 + 0.7) / 2, 0.001)

    def test_warm_up_is_left_out(self) -> None:
        self.expect(self.column(make_scenes.sleepers(50), "Ticks", "--warm-up", "700", "--clock", "cpu"), 20, 0)

    def test_every_kind_of_scene_runs(self) -> None:
        for maker in make_scenes.MAKERS:
            with self.subTest(maker.__name__):
                scene = maker(*[12] * maker.__code__.co_argcount)
                scene.data["run"]["ticks"] = min(scene.data["run"]["ticks"], 20000 // len(scene.data["bodies"]))
                self.assertTrue(all(0 < ratio < math.inf for ratio in self.column(scene, "Ratio").values()))


class Bodies(BenchmarkCase):
    def test_a_compound_has_the_center_and_inertia_of_its_shapes(self) -> None:
        # Two unit discs whose centers are 4 apart, on a body that is turned so that they stand above its origin.
        scene = Scene(30)
        scene.add((0, 0), [placed(disc(1), (x, 0)) for x in (3, 7)], angle=math.pi / 2, mass=2)
        scene.add((-1.5, 7), disc(1), velocity=(2, 0))
        inertia = 2 * (0.5**2 / 2 + 2**2)
        # A dead blow at an arm of 2 loses the pair's effective mass's share of the energy.
        self.expect(self.column(scene, "Energy drift"), -1 / (1 / 1 + 1 / 2 + 2**2 / inertia), 0.02)

    def test_a_shape_has_its_own_place_angle_and_material(self) -> None:
        scene = Scene(120)
        scene.add((0, 0), disc(1), velocity=(2, 0))
        # Only when upright does the capsule reach down to the disc's path.
        bumper = {**placed(pill(8, 1), (2, 2), math.pi / 2), "restitution": 1}
        scene.add((0, 0), [placed(slab(1, 1), (-5, 0)), bumper], type="static")
        self.expect(self.column(scene, "Energy drift"), 0.5**2 - 1, 0.01)

    def test_a_kinematic_body_carries_its_load_at_its_own_speed(self) -> None:
        scene = Scene(120, world=GRAVITY, defaults={"friction": 0.5})
        scene.add((0, 0.5), slab(1, 1), mass=1000)
        scene.add((0, -0.5), slab(20, 1), type="kinematic", velocity=(2, 0), linear_damping=5)
        sliding = 2 / (0.5 * 10)
        self.expect(self.column(scene, "Top drift"), 2 * (2 - sliding / 2), 0.05)

    def test_a_slow_kinematic_body_does_not_sleep(self) -> None:
        scene = Scene(600, world=GRAVITY, defaults={"friction": 0.5})
        scene.add((0, 0.5), slab(1, 1))
        scene.add((0, -0.5), slab(20, 1), type="kinematic", velocity=(0.03, 0))
        self.expect(self.column(scene, "Top drift"), 0.3, 0.01)

    def test_masks_choose_what_meets(self) -> None:
        scene = Scene(180, defaults={"restitution": 1})
        scene.add((0, 0), disc(1), velocity=(2, 0), category=2, mask=5, restitution=0)
        scene.add((1.2, 0), slab(1, 9), type="static", category=2)
        scene.add((2.4, 0), slab(1, 9), type="static", mask=1)
        scene.add((5, 0), slab(1, 9), type="static", category=4, restitution=0.6)
        self.expect(self.column(scene, "Energy drift"), 0.3**2 - 1, 0.01)
        self.expect(self.column(scene, "Max overlap"), 0, 2 / 60 + 0.001)  # At most one tick's travel.

    def test_a_chain_is_solid_from_either_side_in_either_winding(self) -> None:
        square = [(-2, -2), (2, -2), (2, 2), (-2, 2)]
        for winding, loop, start in itertools.product((1, -1), (True, False), (0, 4)):
            with self.subTest(winding=winding, loop=loop, start=start):
                scene = Scene(60, defaults={"restitution": 0.5})
                scene.add((0, 0), {"type": "chain", "points": square[::winding], "loop": loop}, type="static")
                scene.add((start, 0), disc(1), velocity=(2 - start, 0))
                self.expect(self.column(scene, "Energy drift"), 0.5**2 - 1, 0.01)


def pendulum(ticks: int, **hinge: float) -> Scene:
    """A level rod of mass 3 and length 2, hinged at its left end, where its origin is, to a body without shapes."""
    scene = Scene(ticks, world=EARTH)
    scene.add((0, 0), [], name="pin", type="static")
    scene.add((0, 0), placed(slab(2, 0.2), (1, 0)), name="rod", mass=3)
    scene.hinge("pin", "rod", (0, 0), **hinge)
    return scene


def chord(angle: float) -> float:
    """How far the pendulum's center moves as it turns by an angle."""
    return 2 * math.sin(angle / 2)


class Hinges(BenchmarkCase):
    def test_a_limit_counts_from_the_reference_angle(self) -> None:
        scene = pendulum(180, lower=-0.5, upper=1.5, reference_angle=math.tau - 0.25)
        self.expect(self.column(scene, "Top drift"), chord(0.75), 0.04)  # Box2D 2.4 allows 2 degrees past a limit.
        self.expect(self.column(scene, "Mean joint gap"), 0, 0.005)

    def test_a_motor_turns_counter_clockwise_at_its_speed(self) -> None:
        scene = pendulum(60, motor_speed=1, max_motor_force=1e4, lower=-0.2, upper=2)
        self.expect(self.column(scene, "Top drift"), chord(1), 0.02)
        self.expect(self.column(scene, "Motor error"), 0, 0.01)
        self.expect(self.column(scene, "Past limit"), 0, 0)

    def test_a_weak_motor_gives_only_its_torque(self) -> None:
        scene = Scene(120, world={"sleep": False})
        scene.add((0, 0), [], name="axle", type="static")
        scene.add((0, 0), disc(2), name="wheel", mass=4)
        scene.hinge("axle", "wheel", (0, 0), motor_speed=4, max_motor_force=2)
        # An inertia of 2 gains 1 radian a second each second, so its mean speed over two seconds is 1.
        self.expect(self.column(scene, "Motor error"), 1 - 1 / 4, 0.005)

    def test_a_motor_at_rest_is_friction(self) -> None:
        weight_torque = 3 * 10 * 1
        self.expect(self.column(pendulum(60, max_motor_force=1.1 * weight_torque), "Top drift"), 0, 0.02)
        inertia = 3 * (2**2 + 0.2**2) / 12 + 3
        fall = (weight_torque / 2) / inertia * (20 / 60) ** 2 / 2
        self.expect(self.column(pendulum(20, max_motor_force=weight_torque / 2), "Top drift"), chord(fall), 0.015)

    def test_hinged_bodies_collide_only_if_asked(self) -> None:
        for collide in (False, True):
            with self.subTest(collide=collide):
                scene = Scene(60)
                scene.add((0, 0), placed(slab(4, 1), (2, 1)), name="stop", type="static")
                scene.add((2, 0), disc(0.5), name="bob", velocity=(0, 1), angular_velocity=0.5)
                scene.hinge("stop", "bob", (0, 0), collide_connected=collide)
                self.expect(self.column(scene, "Energy drift"), -1 if collide else 0, 0.02)
                self.expect(self.column(scene, "Max overlap"), 0, 0.02)


class Balls(BenchmarkCase):
    def tables(self, scene: Scene, *options: str) -> list[dict[str, targets.Row]]:
        result = bench(scene, "--repeats", "1", *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return targets.parse_tables(result.stdout)

    def test_spin_plays_the_scene_with_a_ball_on_cloth(self) -> None:
        scene = Scene(1000, True)
        scene.add((0, 0), disc(0.02), name="cue", ground_friction=1)
        scene.steer(0, "cue", (0.5, 0))
        (rows,) = self.tables(scene, "--measures", "spin")
        # It is given a roll of (20, 120). It slides until it rolls, and then rolls to rest.
        rim = 0.01 * complex(120, -20)
        seconds = abs(0.5 - rim) / (3.5 * 0.2 * 9.81) + abs(5 * 0.5 + 2 * rim) / 7 / (0.01 * 9.81)
        self.assertAlmostEqual(float(rows["discs"]["Ticks"]), 60 * 0.5, delta=2)
        self.assertAlmostEqual(float(rows["balls"]["Ticks"]), 60 * seconds, delta=2)

    def test_the_server_plays_its_matches_and_counts_an_idle_players_datagrams(self) -> None:
        result = bench(make_scenes.carrom(), "--measures", "server", "--matches", "3", "--seconds", "2")
        self.assertEqual(result.returncode, 0, result.stderr)
        rows = [line.split("|")[1:-1] for line in result.stdout.splitlines() if re.match(r"\| +\d", line)]
        (matches, ticks_a_second, *_), traffic = ([float(cell) for cell in row] for row in rows)
        self.assertEqual(matches, 3)
        self.assertGreater(ticks_a_second, 0)
        # One datagram a second, with its headers and its tag, would come to this.
        self.assertGreater(min(traffic), 28 + 16)

    def test_every_engine_has_much_the_same_work(self) -> None:
        breaks, ordinary = self.tables(make_scenes.pool(), "--measures", "balls")
        self.assertGreater(float(breaks["fixstep"]["Ball hits"]), 15)
        self.assertGreater(float(ordinary["fixstep"]["Ball hits"]), 1)
        self.assertGreater(float(ordinary["fixstep"]["Pocketed"]), 0.1)
        for rows, shots in ((breaks, 200), (ordinary, 700)):
            self.assertEqual(int(rows["fixstep"]["Finished"]), shots)
            for row, column in itertools.product(rows.values(), ("Finished", "Ball hits", "Simulated seconds")):
                self.assertLess(0.5, float(row[column]) / float(rows["fixstep"][column]), row)
                self.assertLess(0.5, float(rows["fixstep"][column]) / float(row[column]), row)


class Refusals(BenchmarkCase):
    def expect_refusal(self, scene: Scene, cause: str) -> None:
        result = bench(scene)
        self.assertEqual(result.returncode, 2)
        self.assertIn(cause, result.stderr)

    def test_a_sensor(self) -> None:
        scene = Scene(1)
        scene.add((0, 0), disc(1), sensor=True)
        self.expect_refusal(scene, "bodies[0]")
        scene = Scene(1)
        scene.add((0, 0), [disc(1), {**disc(2), "sensor": True}])
        self.expect_refusal(scene, "bodies[0]")

    def test_a_joint_that_is_more_than_a_hinge(self) -> None:
        for keys in ({"type": "weld"}, {"frequency": 2}, {"break_force": 9}, {"lower": 0}, {"lower": 0, "upper": 4}):
            with self.subTest(keys):
                scene = pendulum(1)
                scene.data["joints"][0].update(keys)
                self.expect_refusal(scene, "joints[0]")

    def test_rays_among_filters(self) -> None:
        scene = Scene(1, queries=[{"type": "raycast", "from": (-2, 0), "to": (2, 0)}])
        scene.add((0, 0), disc(1), mask=0)
        self.expect_refusal(scene, "queries")

    def test_one_peer_is_left_out_with_its_reason(self) -> None:
        scene = Scene(1)
        scene.add((0, 0), {"type": "chain", "points": [(0, 0), (1, 0)]}, type="static", category=1 << 16)
        report = bench(scene).stdout
        self.assertIn("| fixstep", report)
        for peer, reason in (("box2d2", "16 bits"), ("chipmunk", "chain")):
            self.assertNotIn(f"| {peer}", report)
            if f"- `{peer}`" in report:
                self.assertRegex(report, f"`{peer}` is left out of scene: .*{reason}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    unittest.main(argv=sys.argv[:1])
