#!/usr/bin/env python3
"""Checks that each file includes only from its own folder and those above it in the layout.

usage: check_includes.py FILE...   (from the root of the repository)
"""
import os
import re
import sys
from collections.abc import Iterator

CORE = ["include"] + [f"src/{name}" for name in "base math geometry state broadphase dynamics world drivers".split()]
LAYOUT = CORE + ["src/io", "src/lockstep", "src/capi", "tools", "tests"]
PUBLIC_ONLY = ["examples", "bindings"]
INCLUDE_PATH = ["include", "src", "tools", "tests"]
NOT_FOR_CORE = re.compile(r"(nlohmann|spdlog|fmt|CLI|enet)/|(fstream|iostream|filesystem)$")
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def folder_of(path: str) -> str | None:
    return next((folder for folder in LAYOUT + PUBLIC_ONLY if path.startswith(folder + "/")), None)


def resolve(name: str, includer: str) -> str | None:
    """The repository's file that an include names, if any."""
    paths = (os.path.normpath(os.path.join(root, name)) for root in [os.path.dirname(includer)] + INCLUDE_PATH)
    return next((path for path in paths if os.path.isfile(path)), None)


def faults(path: str) -> Iterator[str]:
    own = folder_of(path)
    if own is None:
        yield f"{path}: is in no folder of the layout"
        return
    allowed = ["include", own] if own in PUBLIC_ONLY else LAYOUT[: LAYOUT.index(own) + 1]
    with open(path, encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            if not (match := INCLUDE.match(line)):
                continue
            target = resolve(match[1], path)
            if target and folder_of(target) not in allowed:
                yield f"{path}:{number}: {own} may not include {target}"
            # The public headers also declare the file readers, which may name streams and paths.
            elif not target and own in CORE[1:] and NOT_FOR_CORE.match(match[1]):
                yield f"{path}:{number}: the core does no I/O, so it may not include {match[1]}"


def main(paths: list[str]) -> int:
    found = [fault for path in paths for fault in faults(path)]
    print(*found, f"{len(paths)} files, {len(found)} includes out of place", sep="\n")
    return 1 if found or not paths else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
