#!/usr/bin/env python3
"""Runs clang-tidy on each translation unit of a configured build, but not again on one that it has found clean."""
import argparse
import hashlib
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
# The builds report compiler warnings, and one of Highway's targets shows the same code as all of them.
EXTRA_FLAGS = ["-w", "-DHWY_COMPILE_ONLY_STATIC"]


@dataclass
class Unit:
    file: str
    compiler: str
    flags: list[str]


def read_units(build: Path) -> list[Unit]:
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        compiler, *flags = shlex.split(entry["command"])
        if "/_deps/" not in entry["file"]:
            units[entry["file"]] = Unit(entry["file"], compiler, [*flags[: flags.index("-o")], *EXTRA_FLAGS])
    return list(units.values())


def run(*command: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)


def fingerprint(unit: Unit, tool: bytes) -> str:
    """Of all that a verdict depends on, wherever the checkout is. Comments count, since they can say NOLINT."""
    text = run(unit.compiler, *unit.flags, "-E", "-frewrite-includes", unit.file).stdout
    whole = b"\0".join([tool, shlex.join(unit.flags).encode(), text])
    return hashlib.sha256(whole.replace(bytes(ROOT), b"")).hexdigest()


def check(unit: Unit, tool: bytes, cache: Path) -> bool:
    found_clean = cache / fingerprint(unit, tool)
    if found_clean.exists():
        return True
    result = run("clang-tidy", "--quiet", f"--config-file={CONFIG}", unit.file, "--", *unit.flags)
    if result.returncode != 0:
        print(result.stdout.decode(errors="replace"), flush=True)
        return False
    found_clean.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="configured with Clang")
    parser.add_argument("words", nargs="*", default=[""], help="only the units whose path holds one of these")
    parser.add_argument("--cache", type=Path, default=ROOT / ".cache/tidy")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    units = [unit for unit in read_units(args.build) if any(word in unit.file for word in args.words)]
    tool = run("clang-tidy", "--version").stdout.split(b"Host CPU")[0] + CONFIG.read_bytes()
    with ThreadPoolExecutor(args.jobs) as pool:
        faulty = list(pool.map(lambda unit: check(unit, tool, args.cache), units)).count(False)
    print(f"clang-tidy: {len(units)} translation units, {faulty} with faults")
    return 1 if faulty or not units else 0


if __name__ == "__main__":
    sys.exit(main())
