"""What the command shows on a terminal."""
import base64
import os
import pty
import re
import unittest
from typing import Any

from case import DISC, ENDLESS, ROOT, Case


# An escape sequence, DEL, and the one-character CSI of C1.
NAME = "é\x1b[2J\x7f\u009b2J"
NOT_UTF8 = os.fsdecode(b"caf\xe9\x9b")


class Console(Case):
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

    def test_a_terminal_gets_a_progress_bar(self) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.start("run", "game.json", "--ticks", ENDLESS, stderr=theirs)
        os.close(theirs)
        self.assertRegex(os.read(ours, 200).decode(), rf"^\[[#-]{{30}}\] \d+/{ENDLESS} ticks")


class ControlCharacters(Case):
    def shown(self, status: int, *words: Any) -> str:
        """Both outputs. `call` decodes them strictly, so a byte that is not UTF-8 fails too."""
        done = self.call(status, *words)
        self.assertNotRegex(done.stdout + done.stderr, "[\x00-\x09\x0b-\x1f\x7f-\x9f]", words)
        return done.stdout + done.stderr

    def test_in_a_name(self) -> None:
        for replay, speed in (("a", 1), ("b", 2)):
            add = {"tick": 1, "do": "add_body", "body": {"name": NAME, "velocity": [speed, 0], "shape": DISC}}
            self.call(0, "run", self.scene(commands=[add]), "--record", replay, "--save", "s")
        for status, *words in (
            (0, "run", "game.json", "--events"),
            (0, "inspect", "b", "--tick", 2),
            (0, "inspect", "s", "--full"),
            (1, "diff", "a", "b"),
        ):
            self.assertIn(r"é\x1b[2J\u007f\u009b2J", self.shown(status, *words))
            self.assertIn(r'"é\u001b[2J\u007f\u009b2J"', self.shown(status, *words, "--json"))
        self.assertEqual(self.report(0, "run", "game.json")["bodies"][1]["name"], NAME)
        for option in ("--trace", "--record"):
            self.assertIn(r"\u009b", self.shown(0, "run", "game.json", option, "/dev/stderr"))
        self.assertIn("&#127;&#155;2J", self.shown(0, "render", "game.json", "--labels"))

    def test_in_a_file_name(self) -> None:
        for name in (NAME, NOT_UTF8):
            self.call(0, "run", "game.json", "--record", name)
            self.shown(0, "render", name)
            for form in ((), ("--json",)):
                for words in (("verify", name), ("inspect", name), ("upgrade", name, name + "2")):
                    self.shown(0, *words, *form)
                for subcommand in ("run", "verify", "inspect", "serve"):
                    self.shown(2, subcommand, name + "?", *form)
        self.assertIn(r"caf\xe9\x9b: ok", self.shown(0, "verify", NOT_UTF8))

    def test_a_file_name_reads_back_from_a_report(self) -> None:
        for name in (NAME, NOT_UTF8):
            self.call(0, "run", "game.json", "--record", name)
        self.call(0, "verify", NAME, NOT_UTF8, "--reports", "out")
        bytes_row, text_row = self.report(0, "verify", "--merge", "out")["replays"]
        self.assertEqual((base64.b64decode(bytes_row["file_bytes"]), text_row["file"]), (b"caf\xe9\x9b", NAME))

    def test_in_an_error(self) -> None:
        for sections in ({NAME: 1}, {"bodies": [{"type": NAME}]}, {"bodies": [{"name": NAME}] * 2}):
            self.assertIn(r"\u009b", self.shown(2, "run", self.scene(**sections)))

    def test_in_a_usage_error(self) -> None:
        for text in (NAME, NOT_UTF8, "two\nlines"):
            for words in ((text,), ("run", "game.json", "--" + text), ("run", "game.json", "--ticks", text)):
                self.assertNotIn(text, self.shown(2, *words))
            self.shown(2, "run", "game.json", "--simd", text)
            self.shown(2, "verify", "game.json", "--shard", text)

    def test_a_snapshot_is_not_sent_to_a_terminal(self) -> None:
        for descriptor in (ends := pty.openpty()):
            self.addCleanup(os.close, descriptor)
        for subcommand in ("run", "inspect"):
            self.assert_fails(
                self.start(subcommand, "game.json", "--save", "/dev/stdout", stdout=ends[1]), "is a terminal"
            )


if __name__ == "__main__":
    unittest.main()
