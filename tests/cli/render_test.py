"""Runs `fixstep render` as a user does, and reads its SVG with an XML parser."""
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from case import ENDLESS, STOPS, Case, disk_of

SVG = "{http://www.w3.org/2000/svg}"
# Ten pixels a unit, with the origin at pixel (100, 100).
VIEW = ("--view=-10,-10,10,10", "--size", "200")
Json = dict[str, Any]


def disc(name: str, x: float, y: float, **keys: Any) -> Json:
    return {"name": name, "position": [x, y], "shape": {"type": "circle", "radius": 1}, **keys}


def trails(picture: ElementTree.Element) -> list[list[tuple[float, ...]]]:
    return [
        [tuple(map(float, point.split(","))) for point in line.attrib["points"].split()]
        for line in picture.iter(SVG + "polyline")
        if line.get("class") == "trail"
    ]


class Render(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def scene(self, bodies: list[Json], **sections: Any) -> str:
        scene = {
            "format": "fixstep-scene",
            "version": 1,
            "world": {"tick_rate": 64},
            "bodies": bodies,
            "run": {"ticks": 64},
            **sections,
        }
        (self.folder / "scene.json").write_text(json.dumps(scene), encoding="utf-8")
        return "scene.json"

    def fixstep(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[bytes]:
        done = subprocess.run([os.environ["FIXSTEP"], *words], cwd=self.folder, capture_output=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def render(self, *words: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.fixstep("render", *words).stdout)

    def test_draws_the_last_state_with_y_up_over_its_trail(self) -> None:
        picture = self.render(self.scene([disc("a", 0, 0, velocity=[4, 2])]), *VIEW)
        (circle,) = picture.iter(SVG + "circle")
        self.assertEqual([float(circle.attrib[key]) for key in ("cx", "cy", "r")], [140, 80, 10])
        self.assertEqual(trails(picture), [[(100, 100), (140, 80)]])

    def test_options_choose_the_ticks_of_a_trail(self) -> None:
        scene = self.scene([disc("a", 0, 0, velocity=[4, 0])])
        self.assertEqual(trails(self.render(scene, *VIEW, "--from", "16", "--ticks", "32")), [[(110, 100), (120, 100)]])
        self.assertEqual(trails(self.render(scene, "--no-trails")), [])

    def test_a_teleport_breaks_the_trail(self) -> None:
        jump = {"tick": 32, "do": "teleport", "body": "a", "position": [0, 5]}
        picture = self.render(self.scene([disc("a", 0, 0, velocity=[4, 0])], commands=[jump]), *VIEW)
        self.assertEqual(trails(picture), [[(100, 100), (120, 100)], [(100, 50), (120, 50)]])

    def test_a_replay_and_a_snapshot_look_like_their_scene(self) -> None:
        scene = self.scene([disc("a", 0, 0, velocity=[8, 0]), disc("b", 4, 1)])
        self.fixstep("run", scene, "--record", "game.replay", "--save", "end.snapshot")

        def marks(*words: str) -> list[bytes]:
            return [ElementTree.tostring(mark) for mark in self.render(*words) if mark.tag != SVG + "title"]

        self.assertEqual(marks("game.replay"), marks(scene))
        self.assertEqual(marks("end.snapshot"), marks(scene, "--no-trails"))
        self.assertIn(b"no tick 65", self.fixstep("render", "game.replay", "--ticks", "65", status=2).stderr)

    def test_a_scene_far_from_zero_gives_the_same_picture(self) -> None:
        near = self.fixstep("render", self.scene([disc("a", 0, 0, velocity=[4, 2])])).stdout
        far = self.fixstep("render", self.scene([disc("a", 9e6, -9e6, velocity=[4, 2])])).stdout
        self.assertEqual(near, far)

    def test_names_stay_text(self) -> None:
        name = '</text><script>alert("x")</script> &amp; ]]> {0} é漢🎱'
        picture = self.render(self.scene([disc(name, 0, 0), disc("bell\a\uffff", 5, 0)]), "--labels")
        self.assertEqual([text.text for text in picture.iter(SVG + "text")], [name, "bell" + "\ufffd" * 4])
        self.assertEqual(list(picture.iter(SVG + "script")), [])

    def test_an_empty_world_is_a_blank_picture(self) -> None:
        self.assertEqual(self.render(self.scene([])).attrib["viewBox"], "0 0 900 900")

    def test_bad_input_is_refused_and_replaces_nothing(self) -> None:
        scene = self.scene([disc("a", 0, 0)])
        (self.folder / "old.svg").write_text("kept")
        for view in ("1,2,3", "1,2,3,4,5", "0,0,0,1", "a,b,c,d"):
            self.assertIn(b"--view", self.fixstep("render", scene, "--view", view, "-o", "old.svg", status=2).stderr)
        self.fixstep("render", "missing.json", "-o", "old.svg", status=2)
        self.fixstep("render", scene, "-o", scene, status=2)
        self.assertEqual((self.folder / "old.svg").read_text(), "kept")
        self.fixstep("render", scene, "-o", "old.svg")
        self.assertEqual(ElementTree.parse(self.folder / "old.svg").getroot().tag, SVG + "svg")


class StoppedEarly(Case):
    def test_a_signal(self) -> None:
        for number in STOPS:
            self.put_older("p")
            process = self.start("render", "game.json", "--ticks", ENDLESS, "-o", "p")
            while not (self.dir / "p.partial").exists() and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(number)
            self.assertEqual(process.wait(60), 130)
            self.assertRegex((self.dir / "p.partial").read_text(), r"game.json, tick \d+(.|\n)*</svg>")
            self.assert_spared("p")

    def test_a_full_disk(self) -> None:
        self.put_older("p")
        self.assert_fails(self.start("render", "game.json", "-o", "p", **disk_of(40)), "p: cannot be written")
        self.assert_spared("p")
        self.assertEqual(list(self.dir.glob("*.partial")), [])

    def test_a_closed_pipe(self) -> None:
        self.assert_fails(self.into_closed_pipe("render", "game.json"), "standard output")


if __name__ == "__main__":
    unittest.main()
