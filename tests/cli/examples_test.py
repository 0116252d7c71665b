"""The scenes in examples/ play, verify and fit the schemas."""
import json
import os
import unittest

from case import DISC, ROOT, SCENES, Case

try:
    import jsonschema
except ImportError:
    jsonschema = None


class Examples(Case):
    def test_each_scene_plays_and_verifies(self) -> None:
        for scene in sorted(SCENES.glob("*.json")):
            with self.subTest(scene.name):
                got = self.report(0, "run", scene, "--record", "r")
                self.assertEqual(self.verdict("r"), ("ok", got["ticks"]))
                self.assertTrue(got["settled"] or not json.loads(scene.read_text())["run"].get("until_settled"))

    @unittest.skipUnless(jsonschema or os.environ.get("CI"), "needs the jsonschema package")
    def test_scenes_and_replays_fit_the_schemas(self) -> None:
        scene_text, replay_text = (
            (ROOT / "schemas" / f"{kind}.schema.json").read_text() for kind in ("scene", "replay")
        )
        scenes = jsonschema.Draft202012Validator(json.loads(scene_text))
        for scene in SCENES.glob("*.json"):
            scenes.validate(json.loads(scene.read_text()))
        self.assertFalse(
            scenes.is_valid({"format": "fixstep-scene", "version": 1, "bodies": [{"shape": DISC | {"x": 1}}]})
        )

        # Joining the two spares the test a resolver, whose interface differs between versions of the package.
        joined = json.loads(replay_text.replace("scene.schema.json#", "#"))
        joined["$defs"] |= json.loads(scene_text)["$defs"]
        self.call(0, "run", SCENES / "stack.json", "--record", "r", "--keyframes", 100)
        addendum = json.dumps({"after_tick": 1, "game_hash": "0" * 16})
        for line in [*(self.dir / "r").read_text().splitlines(), addendum]:
            jsonschema.Draft202012Validator(joined).validate(json.loads(line))


if __name__ == "__main__":
    unittest.main()
