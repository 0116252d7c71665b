"""The fixstep command as a user meets it: real files, terminals and launchers."""
import json
import os
import pty
import re
import shutil
import subprocess
import unittest
from typing import Any

from case import DISC, ENDLESS, FIXSTEP, ROOT, SCENES, Case

try:
    import jsonschema
except ImportError:
    jsonschema = None


class Run(Case):
    def test_prints_the_state_as_json_or_as_a_summary(self) -> None:
        [body] = self.report(0, "run", "game.json", "--ticks", "032")["bodies"]
        self.assertEqual((body["name"], body["key"], body["position"]), ("a", 2**63 + 1, [0.5, 0]))
        self.assertRegex(self.call(0, "run", "game.json").stdout, r"ticks +64\n(.|\n)*name=a .*position=\[1, 0\]")

    def test_every_package_has_the_headers_version(self) -> None:
        version = ".".join(re.findall(r"FIXSTEP_VERSION_\w+ (\d+)", (ROOT / "include/fixstep/version.h").read_text()))
        self.assertRegex(self.call(0, "--version").stdout, rf"^fixstep {re.escape(version)}, simulation \d+$")
        for file, text in (
            ("bindings/js/package.json", f'"version": "{version}"'),
            ("bindings/csharp/Fixstep/package.json", f'"version": "{version}"'),
            ("bindings/csharp/Fixstep/Fixstep.Net.csproj", f"<Version>{version}</Version>"),
            ("tools/viewer/package.json", f'"fixstep": "{version}"'),
        ):
            self.assertIn(text, (ROOT / file).read_text(), file)

    def test_a_name_cannot_drive_the_terminal(self) -> None:
        self.assertIn(r"name=\x1b[2J", self.call(0, "run", self.scene(bodies=[{"name": "\x1b[2J"}])).stdout)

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

    def test_paths_may_hold_spaces_and_any_letters(self) -> None:
        (self.dir / "mes jeux é").mkdir()
        scene, replay, snapshot, picture = (f"mes jeux é/球 {n}" for n in range(4))
        for language in ("C", "C.UTF-8"):
            options = {"env": os.environ | {"LC_ALL": language}}
            self.call(0, "run", self.scene(scene), "--record", replay, "--save", snapshot, **options)
            self.assertEqual(self.report(0, "verify", replay, **options)["replays"][0]["file"], replay)
            self.call(0, "render", snapshot, "-o", picture, **options)
            self.assertIn("球 2, tick 64", (self.dir / picture).read_text("utf-8"))
            self.assertIn("球 9: cannot be opened", self.call(2, "run", "球 9", **options).stderr)

    def test_a_snapshot_that_was_sent_as_text_is_named(self) -> None:
        self.call(0, "run", "game.json", "--save", "s")
        (self.dir / "s").write_bytes((self.dir / "s").read_bytes().replace(b"\n", b"\r\n"))
        for words in (["inspect", "s"], ["diff", "s", "s"], ["run", "game.json", "--load", "s"]):
            self.assertIn(
                "s: the snapshot is damaged: it was transferred or saved as text", self.call(2, *words).stderr
            )

    def test_a_terminal_gets_a_progress_bar(self) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.start("run", "game.json", "--ticks", ENDLESS, stderr=theirs)
        os.close(theirs)
        self.assertRegex(os.read(ours, 200).decode(), rf"^\[[#-]{{30}}\] \d+/{ENDLESS} ticks")


class Replays(Case):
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

    def test_diff_gives_both_values_and_the_command(self) -> None:
        order = {"do": "set_velocity", "body": "a", "value": [1, 2]}
        self.call(0, "run", "game.json", "--record", "a")
        self.call(0, "run", self.scene(commands=[{"tick": 0, **order}]), "--record", "b")
        found = self.report(1, "diff", "a", "b")
        self.assertEqual((found["tick"], found["body"], found["command"], found["command_b"]), (1, "a", order, order))
        self.assertIsNone(found["command_a"])
        want = {"position": ([1 / 64, 0], [1 / 64, 2 / 64]), "velocity": ([1, 0], [1, 2])}
        self.assertEqual((found["value_a"], found["value_b"]), want[found["field"]])

    def test_a_particle_system_is_counted_and_named_as_one(self) -> None:
        for name, damping in (("a", 1), ("b", 2)):
            system = {"name": "line", "linear_damping": damping, "rope": {"to": [4, 0], "segments": 4}}
            self.call(0, "run", self.scene(particle_systems=[system]), "--ticks", 0, "--save", name)
        counts = {"name": "line", "particle_count": 5, "link_count": 4}
        self.assertEqual(self.report(0, "inspect", "a")["particle_systems"], [counts])
        found = self.report(1, "diff", "a", "b")
        self.assertEqual((found["particle_system"], found["field"]), ("line", "particle_systems[0].linear_damping"))
        self.assertNotIn("joint", found)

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


class Farm(Case):
    def setUp(self) -> None:
        super().setUp()
        (self.dir / "games" / "día 2").mkdir(parents=True)
        self.files = [f"games/{n}.replay" for n in range(4)] + ["games/día 2/4.replay"]
        for ticks, file in enumerate(self.files):
            self.call(0, "run", "game.json", "--ticks", ticks, "--record", file)
        (self.dir / "games" / "notes.txt").write_text("not a replay")

    def files_of(self, *words: Any, **variables: str) -> list[str]:
        return [row["file"] for row in self.report(0, "verify", *words, env=os.environ | variables)["replays"]]

    def test_reports_merge_only_when_each_shard_is_there_once(self) -> None:
        (self.dir / self.files[1]).write_text("{}")
        self.call(0, "verify", "games", "--shard", "0/2", "--reports", "out")
        self.assertIn("1/2 is missing", self.call(2, "verify", "--merge", "out").stderr)
        self.call(2, "verify", "games", "--shard", "1/2", "--reports", "out")
        self.assertEqual(self.report(2, "verify", "--merge", "out"), self.report(2, "verify", "games"))
        shutil.copy(self.dir / "out" / "shard-0-of-2.json", self.dir / "out" / "copy.json")
        self.assertIn("given twice", self.call(2, "verify", "--merge", "out").stderr)

    def test_checking_nothing_is_not_success(self) -> None:
        (self.dir / "empty").mkdir()
        self.call(2, "verify", "empty")
        for shard in ("2/2", "0/0", "1", "-1/2", "a/b"):
            self.call(2, "verify", "games", f"--shard={shard}")

    def test_a_slurm_task_is_a_shard_but_a_batch_script_is_not(self) -> None:
        batch = {"SLURM_JOB_ID": "9", "SLURM_PROCID": "0", "SLURM_NTASKS": "4"}
        task = batch | {"SLURM_STEP_ID": "0", "SLURM_PROCID": "1", "SLURM_STEP_NUM_TASKS": "2"}
        self.assertEqual(self.files_of("games", **batch), self.files)
        self.assertEqual(self.files_of("games", **task), self.files[1::2])
        self.assertEqual(self.files_of("games", "--shard", "0/1", **task), self.files)

    @unittest.skipUnless(shutil.which("mpirun"), "needs Open MPI")
    def test_under_mpirun(self) -> None:
        as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        subprocess.run(
            ["mpirun", "--oversubscribe", "-n", "3", FIXSTEP, "verify", "games", "--reports", "out"],
            cwd=self.dir,
            env=os.environ | as_root,
            capture_output=True,
            timeout=120,
            check=True,
        )
        self.assertEqual(len(list((self.dir / "out").iterdir())), 3)
        self.assertEqual(self.files_of("--merge", "out"), self.files)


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
        for line in (self.dir / "r").read_text().splitlines():
            jsonschema.Draft202012Validator(joined).validate(json.loads(line))


if __name__ == "__main__":
    unittest.main()
