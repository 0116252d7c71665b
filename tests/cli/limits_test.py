"""Input past a limit gets its message, under caps on memory and on processor time."""
import json
import resource
import unittest
from pathlib import Path
from typing import Any

from case import DISC, FIXSTEP, Case

MIB = 1 << 20
# A sanitizer reserves terabytes of address space.
SANITIZED = b"__sanitizer_" in Path(FIXSTEP).read_bytes()
HEAD = '{"format": "fixstep-scene", "version": 1, '
LONG_CHAIN = {"type": "chain", "points": [[x, x % 2] for x in range(65536)]}


def capped(mebibytes: int) -> dict[str, Any]:
    def apply() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MIB, mebibytes * MIB))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return {} if SANITIZED else {"preexec_fn": apply}


class Limits(Case):
    def write(self, text: str, name: str = "big") -> str:
        (self.dir / name).write_text(text)
        return name

    def refused(self, message: str, *words: Any, mebibytes: int = 256, **options: Any) -> None:
        self.assertRegex(self.call(2, *words, **capped(mebibytes), **options).stderr, message)

    def replay_with(self, line: str) -> str:
        self.call(0, "run", "game.json", "--ticks", 0, "--record", "r")
        return self.write((self.dir / "r").read_text().partition("\n")[0] + "\n" + line + "\n")

    def test_an_oversize_file_is_not_even_read(self) -> None:
        with (self.dir / "big").open("wb") as file:
            file.truncate(512 * MIB + 1)
        self.refused("big: is larger than the limit of 512 MiB", "run", "big")
        self.refused("big: is larger than the limit of 512 MiB", "run", "game.json", "--load", "big")

    def test_input_without_an_end(self) -> None:
        self.refused("/dev/zero: is larger than the limit", "run", "/dev/zero", mebibytes=1024)
        self.refused("/dev/zero:1: is larger than the limit", "verify", "/dev/zero", mebibytes=1024)

    def test_deep_nesting(self) -> None:
        self.refused("big:1:33: nests deeper than the limit of 32", "run", self.write("[" * 1_000_000))
        self.refused(r"big:2:\d+: nests deeper", "verify", self.replay_with('{"a":' * 200_000))

    def test_too_many_of_a_thing(self) -> None:
        self.refused("bodies: has 1000001 entries, past the limit", "run", self.scene(bodies=[0] * 1_000_001))
        self.refused("run.ticks: must be from 0 to 1000000000", "run", self.scene(run={"ticks": 10**9 + 1}))
        polygon = {"type": "polygon", "points": [[x, x * x] for x in range(33)]}
        self.refused(r"shape.points: .*32", "run", self.scene(bodies=[{"shape": polygon}]))
        self.refused(r"shapes: .*1024", "run", self.scene(bodies=[{"shapes": [DISC] * 1025}]))

    @unittest.skipIf(SANITIZED, "takes minutes under a sanitizer")
    def test_too_many_values(self) -> None:
        name = self.write(HEAD + '"description": [' + "0," * 64_000_000 + "0]}")
        self.refused("more than the limit of 64000000 values", "run", name, mebibytes=1024)

    def test_default_shapes_count_for_each_body(self) -> None:
        # 122 * 65,536 and 7,812 * 1,024 are the last multiples within 8 million.
        chains = {"type": "static", "shape": LONG_CHAIN}
        message = r"\]: the scene has more than the limit of 8000000 vertices"
        self.refused(r"bodies\[122" + message, "run", self.scene(defaults=chains, bodies=[{}] * 9000))
        adds = [{"tick": 0, "do": "add_body", "body": {}}] * 9000
        name = self.scene(defaults={"shapes": [DISC] * 1024}, bodies=[], commands=adds)
        self.refused(r"commands\[7812" + message, "run", name)

    def test_cloth_and_rope_count_by_their_particles(self) -> None:
        self.refused(r"cloth.rows: ", "run", self.scene(particle_systems=[{"cloth": {"columns": 9999, "rows": 9999}}]))
        self.refused(r"rope.segments: ", "run", self.scene(particle_systems=[{"rope": {"segments": 4 * 10**9}}]))
        name = self.scene(particle_systems=[{"cloth": {"columns": 256, "rows": 256}}] * 4096)
        self.refused(r"particle_systems\[15\]: a world holds at most 1000000 particles", "run", name, mebibytes=512)

    def test_a_replay_cannot_claim_ticks_that_it_lacks(self) -> None:
        name = self.replay_with(json.dumps({"end_tick": 10**18, "end_hash": "0" * 16}))
        self.refused("end_tick: must be 0, not 1000000000000000000", "verify", name)

    def test_a_snapshot_cannot_claim_bytes_that_it_lacks(self) -> None:
        self.call(0, "run", "game.json", "--save", "s")
        whole = (self.dir / "s").read_bytes()
        (self.dir / "s").write_bytes(whole[:16] + (2**62).to_bytes(8, "little") + whole[24:])
        self.refused("s: the snapshot is cut short by", "inspect", "s")

    @unittest.skipIf(SANITIZED, "needs the cap")
    def test_running_out_of_memory_is_an_error_like_any_other(self) -> None:
        self.call(0, "run", self.scene(bodies=[{}] * 300_000), "--ticks", 0, "--save", "s", "--record", "r")
        for words in (["run", "game.json"], ["inspect", "s"], ["verify", "r"]):
            self.refused(f"{words[1]}: needs more memory than there is", *words, mebibytes=48)

    @unittest.skipIf(SANITIZED, "needs the cap")
    def test_running_out_of_memory_in_play_keeps_the_recording(self) -> None:
        # The list of events grows for as long as the ball bounces.
        walls = [{"type": "static", "position": [x, 0], "shape": DISC} for x in (-1.1, 1.1)]
        ball = {"name": "n" * 1000, "velocity": [99, 0], "shape": DISC}
        self.scene(bodies=[*walls, ball], defaults={"restitution": 1})
        self.refused("out of memory", "run", "game.json", "--ticks", 10**6, "--events", "--record", "r", mebibytes=48)
        status, ticks = self.verdict("r")
        self.assertEqual((status, ticks > 100), ("incomplete", True))


if __name__ == "__main__":
    unittest.main()
