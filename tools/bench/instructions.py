#!/usr/bin/env python3
"""Counts the instructions of steps and queries in small scenes, and fails if any count is 5% over instructions.json."""
import argparse
import json
import os
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import make_scenes as scenes
import rigid_scenes as rigid
from callgrind import count_instructions
from scene_builder import Scene, rounded

LIST = Path(__file__).with_suffix(".json")
LEAST_FAILING_RISE = 0.05
STEP = "fixstep::World::step()"

# A command, and the function in it that is counted.
Work = tuple[list[str | Path], str]


def balls() -> Scene:
    """The pool break with balls on cloth, and a cue ball that has follow and side."""
    scene = scenes.pool()
    for body in scene.data["bodies"]:
        if "type" not in body:
            body.update(ground_friction=0, friction=0.06, ball={})
        if body.get("name") == "cue":
            body.update(roll=(20, 120), angular_velocity=40)
    return scene


def cut_short(scene: Scene, ticks: int) -> Scene:
    scene.data["run"]["ticks"] = ticks
    scene.data["commands"] = [order for order in scene.data.get("commands", []) if order["tick"] < ticks]
    return scene


STEPPED: dict[str, Callable[[], Scene]] = {
    "crowd": lambda: cut_short(scenes.crowd(500), 60),
    "firm_crowd": lambda: cut_short(scenes.firm_crowd(500), 60),
    "gas": lambda: cut_short(scenes.gas(1000), 60),
    "clump": lambda: cut_short(scenes.clump(300), 100),
    "mixed": lambda: cut_short(scenes.mixed(200), 60),
    "pool": scenes.pool,
    "carrom": scenes.carrom,
    "balls": balls,
    "pyramid": lambda: cut_short(rigid.pyramid(15), 60),
    "pile": lambda: cut_short(scenes.pile(200), 150),
    "joint_grid": lambda: cut_short(rigid.joint_grid(15), 60),
    "ragdolls": lambda: cut_short(rigid.ragdolls(8), 120),
}


def list_work(programs: Path, folder: Path) -> dict[str, Work]:
    def play(name: str, scene: Scene) -> list[str | Path]:
        path = folder / f"{name}.json"
        path.write_text(json.dumps(rounded(scene.data)))
        return [programs / "fixstep", "run", path]

    work = {name: (play(name, make()), STEP) for name, make in STEPPED.items()}
    work["rays"] = play("rays", scenes.rays(300)), "fixstep::ray_cast(*"
    for scenery in ("primitives", "heightmap", "mesh"):
        command: list[str | Path] = [programs / "fixstep_bench_volumes", scenery]
        command += ["--small", "--alone", "--rays", "2000", "--repeats", "1"]
        work[f"{scenery}_rays"] = command, "*FixstepSpace::cast_ray(*"
        work[f"{scenery}_capsules"] = [*command, "--only", "capsule"], "*FixstepSpace::cast_capsule(*"
    return work


def count_all(programs: Path, only: list[str] | None, profiles: Path | None) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        work = list_work(programs, Path(folder))
        names = only or list(work)
        if unknown := set(names) - set(work):
            sys.exit(f"There is no scene '{min(unknown)}'. The scenes: {' '.join(work)}")

        def count(name: str) -> int:
            return count_instructions(*work[name], profiles / f"{name}.callgrind" if profiles else None)[0]

        return dict(zip(names, pool.map(count, names)))


def report(counts: dict[str, int], listed: dict[str, int]) -> bool:
    """Prints Markdown, and returns whether every count is listed and within its limit."""
    print("| Scene | Listed | Counted | Change |\n|---|---|---|---|")
    passed = True
    for name, count in counts.items():
        before = listed.get(name, 0)
        fails = count >= before * (1 + LEAST_FAILING_RISE)
        change = f"{count / before - 1:+.1%}" if before else "not listed"
        print(f"| `{name}` | {before:,} | {count:,} | {f'**{change}**' if fails else change} |")
        passed = passed and not fails
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the bin folder of a Release build by GCC 12")
    parser.add_argument("--write", action="store_true", help="writes the counts to the list")
    parser.add_argument("--only", nargs="+", metavar="SCENE", help="counts only these")
    parser.add_argument("--profiles", type=Path, metavar="FOLDER", help="keeps each profile, for callgrind_annotate")
    args = parser.parse_args()
    # Valgrind shows a program one and the same processor on every machine that has AVX2, and another on the rest.
    if "avx2" not in Path("/proc/cpuinfo").read_text().split():
        sys.exit("The listed counts are those of x86-64 with AVX2, which this processor lacks.")
    if args.profiles:
        args.profiles.mkdir(parents=True, exist_ok=True)
    listed = json.loads(LIST.read_text())
    counts = count_all(args.programs, args.only, args.profiles)
    passed = report(counts, listed)
    if args.write:
        LIST.write_text(json.dumps({**listed, **counts} if args.only else counts, indent=2) + "\n")
    elif not passed:
        sys.exit(f"A count has risen by {LEAST_FAILING_RISE:.0%} or more. If that is meant, run this with --write.")


if __name__ == "__main__":
    main()
