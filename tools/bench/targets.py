#!/usr/bin/env python3
"""Runs the benchmark beside Box2D 3, and prints each figure beside its target as Markdown. A miss is no failure."""
import argparse
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from chart import draw_chart

Row = dict[str, str]

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6}
SLOWEST_OVER_MEDIAN = 3
GAIN_OF_TWO_THREADS = 1.6
TURNS = 3
LARGE_SCENES = ("crowd-100000", "pile-10000")
SMALL_SCENES = ("pool", "crowd-1000", "pyramid-40")


@dataclass(frozen=True)
class Case:
    scene: str
    target: float | None  # Times as fast as Box2D 3. The scenes without one show that the gains are general.
    repeats: int = 3
    steady: bool = True
    measure: str = "step"


CASES = [
    Case("crowd-1000", 6, repeats=6),
    Case("crowd-10000", 10),
    Case("gas-10000", 15),
    Case("clump-2000", 2, repeats=4, steady=False),
    Case("pool", 10, repeats=100, steady=False),
    Case("carrom", 5, repeats=100, steady=False),
    Case("rays-10000", 3, repeats=6, steady=False, measure="rays"),
    Case("pyramid-40", 1, repeats=6),
    Case("pile-2000", 1, steady=False),
    Case("army-5000", None),
    Case("marbles-5000", None),
    Case("mixed-5000", None, steady=False),
]


def first_table(text: str) -> dict[str, Row]:
    """Its rows, by engine."""
    table = next(block for block in text.split("\n\n") if block.startswith("|"))
    head, _, *rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()]
    return {row[0]: dict(zip(head, row)) for row in rows}


def seconds(duration: str) -> float:
    number, unit = duration.split()
    return float(number) * SECONDS[unit]


def beside(figure: float, target: float | None, met: bool) -> str:
    return f"{figure:.3g}" if target is None or met else f"**{figure:.3g}, missed**"


def print_row(scene: str, *cells: object) -> None:
    print(f"| `{scene}` | {' | '.join(map(str, cells))} |".replace(" us ", " µs "))


class Benchmark:
    def __init__(self, program: Path, scenes: Path) -> None:
        self._program = program
        self._scenes = scenes

    def run(self, scene: str, *options: object) -> dict[str, Row]:
        file = self._scenes / f"{scene}.json"
        if not file.exists():
            maker = Path(__file__).with_name("make_scenes.py")
            subprocess.run([sys.executable, maker, self._scenes, scene], check=True, stdout=subprocess.DEVNULL)
        done = subprocess.run([self._program, file, *map(str, options)], stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{self._program} failed on {scene}")
        print(done.stdout, file=sys.stderr)
        return first_table(done.stdout)


def compare(benchmark: Benchmark) -> list[tuple[str, float, float | None]]:
    print("| Scene | Fixstep's total | Box2D 3's | Times as fast | Target | Slowest tick over median |")
    print("|---|---|---|---|---|---|")
    ratios = []
    for case in CASES:
        rows = benchmark.run(
            case.scene, "--engines", "fixstep,box2d3", "--measures", case.measure, "--repeats", case.repeats
        )
        own, peer = rows["fixstep"], rows["box2d3"]
        ratio = float(peer["Ratio"])
        evenness = ""
        if case.steady:
            spike = seconds(own["Slowest"]) / seconds(own["Median"])
            evenness = beside(spike, SLOWEST_OVER_MEDIAN, spike <= SLOWEST_OVER_MEDIAN)
        figure = beside(ratio, case.target, ratio >= (case.target or 0))
        print_row(case.scene, own["Total"], peer["Total"], figure, case.target or "", evenness)
        ratios.append((case.scene, ratio, case.target))
    return ratios


def compare_threads(benchmark: Benchmark) -> None:
    print("\n| Scene | One thread | Two | Gain | Target |")
    print("|---|---|---|---|---|")
    for scene in (*LARGE_SCENES, *SMALL_SCENES):
        large = scene in LARGE_SCENES
        options = ("--engines", "fixstep", "--measures", "step", "--repeats", 1 if large else 10)
        # They take turns, and each counts with its best, so that a slow spell of the machine decides nothing.
        totals = [
            benchmark.run(scene, *options, "--threads", threads)["fixstep"]["Total"] for threads in (1, 2) * TURNS
        ]
        one, two = (min(totals[first::2], key=seconds) for first in (0, 1))
        gain = seconds(one) / seconds(two)
        target = GAIN_OF_TWO_THREADS if large else 1
        print_row(scene, one, two, beside(gain, target, gain >= target), target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", type=Path, help="fixstep_bench, built with Box2D 3; its own tables go to stderr")
    parser.add_argument("--chart", type=Path, help="also draw the ratios in this SVG file")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scenes:
        benchmark = Benchmark(args.benchmark.resolve(), Path(scenes))
        ratios = compare(benchmark)
        if args.chart:
            args.chart.write_text(draw_chart(ratios))
        compare_threads(benchmark)


if __name__ == "__main__":
    main()
