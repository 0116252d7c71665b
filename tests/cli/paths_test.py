"""The paths that the command takes: any letters, links, and descriptors that are open already."""
import json
import os
import unittest

from case import OLDER, Case


# Each option that writes a file, and how that file starts.
WRITERS = (
    (("run", "game.json", "--trace"), b'{"tick":0'),
    (("run", "game.json", "--record"), b'{"format":"fixstep-replay"'),
    (("run", "game.json", "--save"), b"\x89"),
    (("inspect", "game.json", "--save"), b"\x89"),
    (("render", "game.json", "-o"), b"<"),
    (("upgrade", "r"), b'{"format":"fixstep-replay"'),
)


class Paths(Case):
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

    def test_a_link_is_written_through_also_if_its_target_is_missing(self) -> None:
        (self.dir / "link").symlink_to("target")
        for ticks in (1, 2):
            self.call(0, "run", "game.json", "--ticks", ticks, "--save", "link")
            self.assertTrue((self.dir / "link").is_symlink())
            self.assertEqual(self.report(0, "inspect", "target")["tick"], ticks)


class Descriptors(Case):
    def setUp(self) -> None:
        super().setUp()
        self.call(0, "run", "game.json", "--record", "r")

    def assert_added_to_log(self, words: tuple[str, ...], start: bytes, path: str, stream: str, mode: str) -> None:
        """As a script would: it writes to its log before and after the command, through the same descriptor."""
        (self.dir / "log").unlink(missing_ok=True)
        with (self.dir / "log").open(mode, buffering=0) as log:
            log.write(OLDER)
            options = {"pass_fds": [log.fileno()]} if stream == "other" else {stream: log}
            process = self.start(*words, path.format(fd=log.fileno(), pid=os.getpid()), **options)
            self.assertEqual(process.wait(60), 0)
            log.write(b"later")
        text = (self.dir / "log").read_bytes()
        self.assertEqual((text[: len(OLDER + start)], text[-5:]), (OLDER + start, b"later"), (words, path, mode))

    def test_every_output_adds_to_a_redirected_standard_output(self) -> None:
        for words, start in WRITERS:
            for mode in ("ab", "wb"):
                self.assert_added_to_log(words, start, "/dev/stdout", "stdout", mode)

    def test_by_every_name(self) -> None:
        (self.dir / "link").symlink_to("link2")
        (self.dir / "link2").symlink_to("/dev/stderr")
        (self.dir / "fds").symlink_to("/dev/fd")
        names = [("/dev/stderr", "stderr"), ("link", "stderr"), ("log", "stdout"), ("log", "stderr")]
        names += [("/dev/fd/{fd}", "other"), ("fds/{fd}", "other")]
        if os.path.exists("/proc/thread-self"):
            names += [(f"/proc/{process}/fd/{{fd}}", "other") for process in ("self", "thread-self", "{pid}")]
        for path, stream in names:
            for mode in ("ab", "wb"):
                self.assert_added_to_log(*WRITERS[0], path, stream, mode)

    @unittest.skipUnless(os.path.exists("/proc/self/fd"), "needs /proc")
    def test_the_descriptor_of_another_process_is_appended_to(self) -> None:
        self.assert_added_to_log(*WRITERS[0], "/proc/{pid}/fd/{fd}", "stdin", "ab")

    def test_the_report_follows_the_trace(self) -> None:
        with (self.dir / "log").open("wb") as log:
            self.start("run", "game.json", "--ticks", 2, "--json", "--trace", "/dev/stdout", stdout=log).wait(60)
        *trace, report = map(json.loads, (self.dir / "log").read_text().splitlines())
        self.assertEqual(([line["tick"] for line in trace], report["ticks"]), ([0, 1, 2], 2))

    def test_one_that_is_closed_or_only_for_reading_is_refused(self) -> None:
        self.put_older("input", "s")
        with (self.dir / "input").open("rb") as source:
            self.call(2, "run", "game.json", "--trace", "/dev/stdin", stdin=source)
        # Descriptor 3 is closed, so it is the number that the first file to be opened gets.
        self.call(2, "run", "game.json", "--save", "s", "--trace", "/dev/fd/3")
        self.call(2, "upgrade", "r", "/dev/fd/3")
        self.assert_spared("input", "s")
        self.assertEqual(self.verdict("r"), ("ok", 64))


if __name__ == "__main__":
    unittest.main()
