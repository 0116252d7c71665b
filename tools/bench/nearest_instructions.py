#!/usr/bin/env python3
"""Counts with callgrind what it costs for each unit to find its nearest enemy, and prints Markdown."""
import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from callgrind import count_instructions

WORK = ("step", "batch", "singly", "loop")


def instructions_a_tick(benchmark: Path, scene: Path, measure: str, work: str) -> float:
    options = ["--engines", "fixstep", "--measures", measure, "--repeats", "1"]
    total, report = count_instructions([benchmark, scene, *options], f"*counted_{work}(*")
    ticks = re.search(r", (\d+) ticks", report)
    if not ticks:
        sys.exit(f"{benchmark} did not say how many ticks it played:\n{report}")
    return total / int(ticks[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", type=Path, help="fixstep_bench, from a Release build")
    parser.add_argument("--units", type=int, default=600)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        name = f"crowd-{args.units}"
        maker = Path(__file__).with_name("make_scenes.py")
        subprocess.run([sys.executable, maker, folder, name], check=True, stdout=subprocess.DEVNULL)
        print("| Armies | The step | `nearest_batch` | `nearest`, one at a time | A loop over the enemies |")
        print("|---|---|---|---|---|")
        for armies, measure in (("out of sight", "nearest-apart"), ("in a melee", "nearest-melee")):
            scene = Path(folder, f"{name}.json")
            step, *rest = (instructions_a_tick(args.benchmark, scene, measure, work) for work in WORK)
            cells = " | ".join(f"{count:,.0f} ({count / step:.2f} steps)" for count in rest)
            print(f"| {armies} | {step:,.0f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
