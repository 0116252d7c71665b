#!/usr/bin/env python3
"""Runs clang-tidy on every source file of a configured build.

Most of clang-tidy's time goes on library headers, so the files of a folder are checked together as one translation
unit. Files whose private names clash are moved on to another unit.
"""
import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The builds report compiler warnings, and one of Highway's targets shows the same code as all of them.
EXTRA_FLAGS = ["-w", "-DHWY_COMPILE_ONLY_STATIC"]


@dataclass
class Group:
    """Files that are compiled alike."""

    compiler: str
    flags: list[str]
    files: list[Path]


def read_groups(build: Path, only: list[Path]) -> list[Group]:
    alike: dict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if file.is_relative_to(build) or not any(file.is_relative_to(path) for path in only):
            continue
        words = shlex.split(entry["command"])
        includes_itself = "HWY_TARGET_INCLUDE" in file.read_text()
        alike[file if includes_itself else file.parent, tuple(words[: words.index("-o")])].append(file)
    groups = [Group(words[0], [*words[1:], *EXTRA_FLAGS], sorted(files)) for (_, words), files in alike.items()]
    return sorted(groups, key=lambda group: -len(group.files))


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)


def units(group: Group, merged: Path) -> Iterator[Path]:
    """Translation units that together hold each of the group's files once. Each overwrites the one before."""
    waiting = group.files
    while waiting:
        batch = waiting
        while len(batch) > 1:
            merged.write_text("".join(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in batch))
            result = run(group.compiler, *group.flags, "-fsyntax-only", "-ferror-limit=0", merged)
            if result.returncode == 0:
                break
            blamed = set(re.findall(r"^(.+?):\d+:\d+: (?:fatal )?error:", result.stdout, re.MULTILINE))
            kept = batch[:1] + [file for file in batch[1:] if str(file) not in blamed]
            batch = kept if len(kept) < len(batch) else batch[: len(batch) // 2]
        yield merged if len(batch) > 1 else batch[0]
        waiting = [file for file in waiting if file not in batch]


def check(group: Group) -> bool:
    clean = True
    with tempfile.TemporaryDirectory() as folder:
        for unit in units(group, Path(folder, "merged.cpp")):
            result = run("clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit, "--", *group.flags)
            if result.returncode != 0:
                print(result.stdout, flush=True)
                clean = False
    return clean


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="configured with Clang and without precompiled headers")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="only these files and folders")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    groups = read_groups(args.build.resolve(), [path.resolve() for path in args.paths])
    with ThreadPoolExecutor(args.jobs) as pool:
        clean = all(list(pool.map(check, groups)))
    print(f"clang-tidy read {sum(len(group.files) for group in groups)} files: {'clean' if clean else 'faults found'}")
    return 0 if clean and groups else 1


if __name__ == "__main__":
    sys.exit(main())
