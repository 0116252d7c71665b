"""`fixstep verify`: which files it finds, which share of them it takes, and what it reports."""
import json
import os
import shutil
import subprocess
import unittest
from typing import Any

from case import FIXSTEP, Case


class Games(Case):
    def setUp(self) -> None:
        super().setUp()
        (self.dir / "games" / "día 2").mkdir(parents=True)
        self.files = [f"games/{n}.replay" for n in range(4)] + ["games/día 2/4.replay"]
        for ticks, file in enumerate(self.files):
            self.call(0, "run", "game.json", "--ticks", ticks, "--record", file)
        (self.dir / "games" / "notes.txt").write_text("not a replay")

    def files_of(self, *words: Any, **variables: str) -> list[str]:
        return [row["file"] for row in self.report(0, "verify", *words, env=os.environ | variables)["replays"]]


class Verdicts(Games):
    def test_checking_nothing_is_not_success(self) -> None:
        (self.dir / "empty").mkdir()
        self.call(2, "verify", "empty")
        for shard in ("2/2", "0/0", "1", "-1/2", "a/b"):
            self.call(2, "verify", "games", f"--shard={shard}")

    def test_require_complete_fails_a_replay_that_is_cut_short(self) -> None:
        self.call(0, "verify", "games", "--require-complete")
        cut = self.dir / self.files[3]
        cut.write_text("".join(cut.read_text().splitlines(True)[:-1]))
        lenient = self.report(0, "verify", "games", "--reports", "out")
        self.assertEqual(lenient["replays"][3]["status"], "incomplete")
        self.assertEqual(self.report(2, "verify", "games", "--require-complete"), lenient)
        self.assertIn("error: games/3.replay", self.call(2, "verify", "--merge", "out", "--require-complete").stderr)


class Links(Games):
    def test_a_linked_folder_is_searched(self) -> None:
        (self.dir / "archive").mkdir()
        self.edit_replay(
            self.files[2],
            "archive/bad.replay",
            '"tick":2,',
            '"tick":2,"commands":[{"do":"set_gravity","value":[0,1]}],',
        )
        (self.dir / "games/old").symlink_to("../archive")
        last = self.report(1, "verify", "games")["replays"][-1]
        self.assertEqual((last["file"], last["status"]), ("games/old/bad.replay", "desync"))

    def test_each_folder_is_searched_once_whatever_links_lead_to_it(self) -> None:
        (self.dir / "archive").mkdir()
        shutil.copy(self.dir / self.files[0], self.dir / "archive")
        links = {"games/a": ".", "games/b": "día 2", "games/día 2/up": "..", "archive/back": "../games"}
        for link, target in (links | {"games/y": "../archive", "games/x": "../archive"}).items():
            (self.dir / link).symlink_to(target)
        self.assertEqual(self.files_of("games"), [*self.files, "games/x/0.replay"])

    def test_a_broken_link_is_reported(self) -> None:
        (self.dir / "games/unmounted").symlink_to("../nowhere")
        (self.dir / "games/z").symlink_to("z")
        rows = self.report(2, "verify", "games")["replays"]
        self.assertEqual([row["file"] for row in rows if row["status"] != "ok"], ["games/unmounted", "games/z"])


class Shards(Games):
    def test_reports_merge_only_when_each_shard_is_there_once(self) -> None:
        (self.dir / self.files[1]).write_text("{}")
        self.call(0, "verify", "games", "--shard", "0/2", "--reports", "out")
        self.assertIn("1/2 is missing", self.call(2, "verify", "--merge", "out").stderr)
        self.call(2, "verify", "games", "--shard", "1/2", "--reports", "out")
        self.assertEqual(self.report(2, "verify", "--merge", "out"), self.report(2, "verify", "games"))
        shutil.copy(self.dir / "out" / "shard-0-of-2.json", self.dir / "out" / "copy.json")
        self.assertIn("given twice", self.call(2, "verify", "--merge", "out").stderr)

    def test_shards_that_saw_different_files_do_not_merge(self) -> None:
        self.call(0, "verify", "games", "--shard", "0/2", "--reports", "out")
        (self.dir / self.files[0]).unlink()
        self.call(0, "verify", "games", "--shard", "1/2", "--reports", "out")
        self.assertIn("another shard found 5", self.call(2, "verify", "--merge", "out").stderr)

    def test_reports_without_a_total_merge(self) -> None:
        for index in range(2):
            report = self.report(0, "verify", "games", "--shard", f"{index}/2")
            del report["total_replays"]
            (self.dir / f"{index}.json").write_text(json.dumps(report))
        self.assertEqual(self.report(0, "verify", "--merge", "0.json", "1.json"), self.report(0, "verify", "games"))

    def test_the_summary_of_a_share_says_that_it_is_one(self) -> None:
        for shard, count in (("0/2", 3), ("3/4", 1), ("7/8", 0)):
            summary = self.call(0, "verify", "games", "--shard", shard, "--quiet").stdout.splitlines()[-1]
            self.assertRegex(summary, f"^shard {shard} checked {count} of 5 replays")
            report = self.report(0, "verify", "games", "--shard", shard)
            self.assertEqual((report["shard"], len(report["replays"]), report["total_replays"]), (shard, count, 5))
        self.assertNotIn("shard", self.call(0, "verify", "games").stdout)

    def test_a_slurm_task_is_a_shard_but_a_batch_script_is_not(self) -> None:
        batch = {"SLURM_JOB_ID": "9", "SLURM_PROCID": "0", "SLURM_NTASKS": "4"}
        task = batch | {"SLURM_STEP_ID": "0", "SLURM_PROCID": "1", "SLURM_STEP_NUM_TASKS": "2"}
        self.assertEqual(self.files_of("games", **batch), self.files)
        self.assertEqual(self.files_of("games", **task), self.files[1::2])
        self.assertEqual(self.files_of("games", "--shard", "0/1", **task), self.files)

    def test_slurms_special_steps_run_alone(self) -> None:
        """The batch, extern and interactive steps, as signed and as unsigned numbers."""
        job = {"SLURM_JOB_ID": "9", "SLURM_PROCID": "0", "SLURM_NTASKS": "4"}
        for step in (-5, -4, -6, 2**32 - 5, 2**32 - 4, 2**32 - 6, "batch"):
            for inherited in ({}, {"SLURM_STEP_NUM_TASKS": "2"}):
                self.assertEqual(self.files_of("games", **job, **inherited, SLURM_STEP_ID=str(step)), self.files, step)

    def test_an_mpich_rank_is_a_shard_also_inside_a_slurm_step(self) -> None:
        rank = {"PMI_RANK": "1", "PMI_SIZE": "3", "MPI_LOCALNRANKS": "3"}
        proxy = {"SLURM_JOB_ID": "9", "SLURM_STEP_ID": "0", "SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "1"}
        self.assertEqual(self.files_of("games", **rank), self.files[1::3])
        self.assertEqual(self.files_of("games", **rank, **proxy), self.files[1::3])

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


if __name__ == "__main__":
    unittest.main()
