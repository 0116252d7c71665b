"""Compressed replays in each subcommand, with the zstd command as the other side."""
import subprocess
import unittest

from case import Case


class Compressed(Case):
    def setUp(self) -> None:
        super().setUp()
        (self.dir / "games").mkdir()
        for file in ("plain.replay", "games/own.replay.zst"):
            self.call(0, "run", "game.json", "--record", file, "--keyframes", 20)
        self.plain = (self.dir / "plain.replay").read_bytes()

    def zstd(self, *words: str, given: bytes = b"") -> bytes:
        return subprocess.run(["zstd", "-c", *words], cwd=self.dir, input=given, capture_output=True, check=True).stdout

    def test_zstd_opens_what_is_recorded(self) -> None:
        self.assertEqual(self.zstd("-d", "games/own.replay.zst"), self.plain)
        self.call(0, "upgrade", "games/own.replay.zst", "again.ZST", "--keyframes", 20)
        self.assertEqual(self.zstd("-d", "again.ZST"), self.plain)

    def test_each_reader_takes_what_zstd_writes(self) -> None:
        forms = {
            "best.replay.zst": self.zstd("-19", "plain.replay"),
            "long.replay.zst": self.zstd("--long", "--no-check", given=self.plain),
            "two_frames.replay": self.zstd(given=self.plain[:999]) + self.zstd(given=self.plain[999:]),
            "wide.replay.zst": self.zstd(given=self.plain.decode().encode("utf-16")),
        }
        expected = self.report(0, "inspect", "plain.replay", "--tick", 45)["hash"]
        for name, packed in forms.items():
            (self.dir / "games" / name).write_bytes(packed)
            self.assertEqual(self.report(0, "inspect", f"games/{name}", "--tick", 45)["hash"], expected)
            self.call(0, "diff", "plain.replay", f"games/{name}")
            self.assertIn("tick 64", self.call(0, "render", f"games/{name}").stdout)
        rows = self.report(0, "verify", "games")["replays"]
        self.assertEqual([(row["status"], row["ticks"]) for row in rows], [("ok", 64)] * 5)


if __name__ == "__main__":
    unittest.main()
