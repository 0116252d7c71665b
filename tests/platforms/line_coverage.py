"""Counts the lines of the simulation that the replays reach, from what gcov kept while they were verified.

usage: line_coverage.py BUILD   lists the lines that the last runs of that build did not reach
"""
import json
import os
import sys
from collections import defaultdict
from pathlib import Path

from runs import output_of, require

FOLDERS = [f"src/{name}" for name in ("base", "math", "geometry", "state", "broadphase", "dynamics", "world")]
LEAST_PERCENT = 90


def top_folder(path: str) -> str:
    """src/dynamics, for a file in it or in any of its subfolders."""
    return "/".join(Path(path).parts[:2])


def forget(build: Path) -> None:
    for counts in build.rglob("*.gcda"):
        counts.unlink()


def reachable_functions(build: Path) -> set[str]:
    """What the linker keeps in a program that only verifies replays: no queries, drawing, checkpoints or threads."""
    return {line.split()[-1] for line in output_of("nm", build / "bin/fixstep_verify_only").splitlines()}


def read_lines(build: Path) -> tuple[dict[tuple[str, int], bool], int]:
    """Whether each line that counts was run, and the number of lines that do not count."""
    functions = reachable_functions(build)
    reached: dict[tuple[str, int], bool] = defaultdict(bool)
    every_line = set()
    for counts in build.rglob("*.gcda"):
        report = json.loads(output_of("gcov", "--json-format", "--stdout", counts))
        for file in report["files"]:
            path = os.path.relpath(Path(report["current_working_directory"], file["file"]))
            for line in file["lines"] if top_folder(path) in FOLDERS else []:
                every_line.add((path, line["line_number"]))
                if "function_name" not in line or line["function_name"] in functions:
                    reached[path, line["line_number"]] |= line["count"] > 0
    return reached, len(every_line) - len(reached)


def share(lines: list[bool]) -> str:
    return f"{100 * sum(lines) / len(lines):.1f}%, {sum(lines)} of {len(lines)} lines"


def check(build: Path) -> str:
    reached, left_out = read_lines(build)
    report = []
    for folder in FOLDERS:
        lines = [was_run for (path, _), was_run in reached.items() if top_folder(path) == folder]
        require(lines, f"gcov has no counts for {folder}")
        report.append(f"         {folder}: {share(lines)}")
    lines = list(reached.values())
    text = "\n".join([f"       they reach {share(lines)}; {left_out} more are out of any replay's reach", *report])
    require(100 * sum(lines) > LEAST_PERCENT * len(lines), f"the replays must reach over {LEAST_PERCENT}%\n{text}")
    return text


def list_unreached(build: Path) -> None:
    for (path, number), was_run in sorted(read_lines(build)[0].items()):
        if not was_run:
            print(f"{path}:{number}: {Path(path).read_text().splitlines()[number - 1].strip()}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    list_unreached(Path(sys.argv[1]))
