"""3D volumes in scenes, and what each subcommand makes of them."""
import json
import re
import unittest

from case import Case

ROOF = {"type": "mesh", "points": [[0, 0, 1], [4, 0, 1], [4, 4, 1], [0, 4, 1]], "triangles": [[0, 1, 2], [0, 2, 3]]}
FLOOR = {"type": "heightmap", "cell": 4, "heights": [[0, 0], [0, 0]]}
BALL = {"type": "sphere", "radius": 0.5}
DOWN = {"from": [1, 3, 4], "to": [1, 3, -4]}


def solid(name, *volumes, **keys):
    return {"name": name, "type": "static", "volumes": volumes, **keys}


HOUSE = [solid("house", FLOOR | {"category": 2}, ROOF | {"tag": 7})]


class Volumes(Case):
    def ask(self, *queries):
        return self.report(0, "run", self.scene(bodies=HOUSE, queries=queries))["queries"]

    def refusal(self, **sections):
        return self.call(2, "run", self.scene(**sections)).stderr

    def test_rays(self):
        roof = {"body": "house", "volume": 1, "tag": 7, "triangle": 1, "normal": [0, 0, 1]}
        floor = roof | {"volume": 0, "tag": 0}
        roof_hit = roof | {"fraction": 0.375, "point": [1, 3, 1]}
        floor_hit = floor | {"fraction": 0.5, "point": [1, 3, 0]}
        for query, answer in [
            ({"type": "raycast_3d", **DOWN}, roof_hit),
            ({"type": "raycast_3d", **DOWN, "mask": 2}, floor_hit),
            ({"type": "raycast_all_3d", **DOWN}, [roof_hit, floor_hit]),
            ({"type": "raycast_any_3d", **DOWN}, True),
            ({"type": "raycast_any_3d", **DOWN, "mask": 4}, False),
            ({"type": "ground_under", "position": [1, 3, 0.5]}, floor | {"height": 0}),
            ({"type": "ground_under", "position": [9, 3, 0.5]}, None),
        ]:
            self.assertEqual(self.ask(query), [answer])

    def test_a_probe_has_its_own_pose(self):
        pole = {"type": "capsule", "length": 2, "radius": 0.25}
        poses = [{}, {"rotation": [1, 0, 0, 1]}, {"offset": [0, 0, 1]}]
        hits = self.ask(*({"type": "shape_cast_3d", "volume": pole | pose, **DOWN} for pose in poses))
        for hit, fall in zip(hits, [2, 2.75, 3]):
            self.assertAlmostEqual(hit["fraction"], fall / 8, 6)
        overlaps = [{"type": "overlap_3d", "volume": pole | pose, "position": [1, 3, 0.5]} for pose in poses[:2]]
        self.assertEqual(self.ask(*overlaps), [["house"], []])

    def test_errors_name_the_place(self):
        for volume, message in [
            (ROOF | {"triangles": [[0, 1, 2], [0, 2, 4]]}, "volumes[0].triangles[1]: has the index 4"),
            (ROOF | {"triangles": [[0, 1, -1]]}, "volumes[0].triangles[0][2]: must be from 0"),
            (ROOF | {"triangles": [[0, 1, 2, 3]]}, "triangles[0]: must be three indices, not 4"),
            (ROOF | {"triangles": [0] * 2_000_001}, "triangles: has 2000001 entries, past the limit"),
            (ROOF | {"points": [[0, 0]]}, "points[0]: must be three numbers"),
            ({"type": "mesh", "points": [], "triangels": []}, 'did you mean "triangles"'),
            (FLOOR | {"heights": [[0, 0], [0, 0, 0], [0]]}, "heights[1]: has 3 samples, but the first row has 2"),
            (FLOOR | {"heights": [[0, 0], [0, 1e6]]}, "heights[1][1]: must be from"),
            (FLOOR | {"heights": []}, "at least 2 rows"),
            (FLOOR | {"heights": [[0] * 5000] + [[]] * 4999}, "has 5000 rows of 5000 samples, past the limit"),
            (BALL | {"rotation": [0, 0, 0, 0]}, "volumes[0].rotation: is all zeros"),
            ({"type": "mesh", "use": "rof"}, 'is named "rof"; did you mean "roof"?'),
            ({"type": "heightmap", "use": "roof"}, '"roof" is not a heightmap'),
        ]:
            self.assertIn(message, self.refusal(surfaces={"roof": ROOF}, bodies=[solid("a", volume)]))
        self.assertIn("bodies[0].tilt: is all zeros", self.refusal(bodies=[{"tilt": [0, 0, 0, 0]}]))
        self.assertIn("surfaces.ball: must be a mesh or a heightmap", self.refusal(surfaces={"ball": BALL}))
        for probe, message in [(ROOF, "volume: a probe must be convex"), (BALL | {"radius": 0}, "volume.radius")]:
            query = {"type": "shape_cast_3d", "volume": probe, **DOWN}
            self.assertIn("queries[0]." + message, self.refusal(queries=[query]))

    def test_volumes_from_the_defaults_count_as_vertices(self):
        hull = {"type": "hull", "points": [[0, 0, 0]] * 4000}
        self.assertIn(
            "bodies[2000]: the scene has more", self.refusal(defaults={"volumes": [hull]}, bodies=[{}] * 2001)
        )

    def test_a_named_mesh_is_the_same_as_one_that_is_written_out(self):
        used = [solid("house", FLOOR | {"category": 2}, {"type": "mesh", "use": "roof", "tag": 7})]
        named = self.report(0, "run", self.scene(surfaces={"roof": ROOF}, bodies=used))
        self.assertEqual(named["hash"], self.report(0, "run", self.scene(bodies=HOUSE))["hash"])

    def test_a_tilt_is_reported_only_if_there_is_one(self):
        self.scene(bodies=[{"name": "a"}, {"name": "b", "tilt": [2, 0, 0, 0]}])
        report = self.report(0, "run", "game.json", "--trace", "trace")
        last = json.loads((self.dir / "trace").read_text().splitlines()[-1])
        for bodies in report["bodies"], last["bodies"]:
            self.assertEqual([body.get("tilt") for body in bodies], [None, [1, 0, 0, 0]])

    def test_inspect_gives_each_mesh_once_and_upgrade_keeps_it(self):
        add = {"tick": 3, "do": "add_body", "body": solid("b", ROOF)}
        self.scene(bodies=[solid("a", ROOF, BALL)], commands=[add])
        self.call(0, "run", "game.json", "--record", "old.replay.zst", "--keyframes", 8)
        self.call(0, "upgrade", "old.replay.zst", "new.replay")
        self.assertTrue(self.report(0, "diff", "old.replay.zst", "new.replay")["same"])
        brief = self.report(0, "inspect", "new.replay", "--tick", 4)
        name = brief["commands"][0]["body"]["volumes"][0]["use"]
        self.assertEqual(brief["surfaces"], [{"name": name, "type": "mesh", "point_count": 4, "triangle_count": 2}])
        self.assertEqual(brief["volume_count"], 3)
        full = self.report(0, "inspect", "old.replay.zst", "--tick", 20, "--full", "--save", "world.snap")
        self.assertEqual(full["surfaces"], [{"name": name, **ROOF}])
        self.assertEqual(self.report(0, "inspect", "world.snap")["hash"], full["hash"])

    def test_render_outlines_volumes_from_above(self):
        pole = solid("pole", {"type": "cylinder", "length": 6, "radius": 1}, position=[5, 5], tilt=[0, 1, 0, 1])
        self.scene(bodies=[pole, solid("roof", ROOF)])
        svg = self.call(0, "render", "game.json", "--view", "0,0,10,10", "--size", 100).stdout
        boxes = []
        for outline in re.findall(r'class="volume" points="([^"]*)"', svg):
            xs, ys = zip(*(map(float, point.split(",")) for point in outline.split()))
            boxes.append([min(xs), max(xs), min(ys), max(ys)])
        self.assertEqual(boxes, [[20, 80, 40, 60], [0, 40, 60, 100]])


if __name__ == "__main__":
    unittest.main()
