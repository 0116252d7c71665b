"""`fixstep import`: its options and its files. tests/io/import has what a map may hold."""
import base64
import json
import os
import shutil
import unittest
import zlib

from case import ROOT, Case, disk_of


class Import(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples/tiled", self.dir / "maps")

    def bodies(self, *words):
        return {body["name"]: body for body in json.loads(self.call(0, "import", *words).stdout)["bodies"]}

    def test_the_scene_plays_and_verifies(self):
        report = self.report(0, "import", "maps/level.tmx", "-o", "level.json", "--pixels-per-unit", 16)
        self.assertEqual((report["bodies"], report["read"][1:]), (8, ["maps/tiles.tsx", "maps/crate.tj"]))
        self.call(0, "run", "level.json", "--record", "level.replay")
        self.assertEqual(self.verdict("level.replay"), ("ok", 600))

    def test_options_and_notes(self):
        self.assertIn('no tile is solid in the layers: "Sky"', self.call(0, "import", "maps/level.tmx").stderr)
        bodies = self.bodies("--solid", "Sky", "--skip", "Ground", "--skip", "Platforms", "maps/level.tmx", "--y-down")
        self.assertEqual({"Sky", "Ground", "Platforms"} & bodies.keys(), {"Sky"})
        self.assertEqual(bodies["start"]["position"], [40, 112])
        for scale in ("0", "1,5"):
            self.assertIn("pixels", self.call(2, "import", "maps/level.tmx", "--pixels-per-unit", scale).stderr)

    def test_the_nearest_project_gives_classes_their_values(self):
        level = self.dir / "maps/level.tmx"
        level.write_text(level.read_text().replace('name="rail"', 'name="rail" class="Ice"'))
        for name, friction in (("a", 3), ("b", 4)):
            ice = {"name": "Ice", "type": "class", "members": [{"name": "friction", "value": friction}]}
            (self.dir / f"{name}.tiled-project").write_text(json.dumps({"propertyTypes": [ice]}))
        self.assertIn("several .tiled-project", self.call(2, "import", "maps/level.tmx").stderr)
        self.assertEqual(self.bodies("maps/level.tmx", "--project", "b.tiled-project")["rail"]["friction"], 4)
        (self.dir / "b.tiled-project").unlink()
        self.assertEqual(self.bodies("maps/level.tmx")["rail"]["friction"], 3)

    def test_a_failure_spares_the_older_scene(self):
        self.put_older("level.json")
        self.call(2, "import", "maps/level.tmx", "-o", "level.json", **disk_of(100))
        (self.dir / "maps/tiles.tsx").unlink()
        self.assertIn("maps/tiles.tsx", self.call(2, "import", "maps/level.tmx", "-o", "level.json").stderr)
        os.mkfifo(self.dir / "maps/tiles.tsx")
        self.assertIn("not a regular file", self.call(2, "import", "maps/level.tmx", "-o", "level.json").stderr)
        self.assert_spared("level.json")
        self.assertEqual(list(self.dir.glob("*.partial*")), [])

    def test_no_input_is_overwritten(self):
        for name in ("level.tmx", "tiles.tsx", "crate.tj"):
            self.assertIn("is given for both", self.call(2, "import", "maps/level.tmx", "-o", f"maps/{name}").stderr)
            self.assertEqual((self.dir / "maps" / name).read_bytes(), (ROOT / "examples/tiled" / name).read_bytes())

    def test_a_million_tiles_with_different_pictures_are_one_box(self):
        cells = base64.b64encode(zlib.compress(b"\1\0\0\0\2\0\0\0" * 2**19)).decode()
        layer = {"type": "tilelayer", "name": "rock", "width": 1024, "height": 1024, "data": cells}
        level = {"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16}
        level["tilesets"] = [{"firstgid": 1, "source": "maps/tiles.tsx"}]
        level["layers"] = [{**layer, "encoding": "base64", "compression": "zlib"}]
        (self.dir / "big.tmj").write_text(json.dumps(level))
        box = {"type": "box", "width": 16384, "height": 16384, "offset": [8192, -8192]}
        self.assertEqual(self.bodies("big.tmj")["rock"]["shape"], box)


if __name__ == "__main__":
    unittest.main()
