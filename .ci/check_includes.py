#!/usr/bin/env python3
"""Checks that each file includes only from its own layer and those above it.

usage: check_includes.py FILE...   (from the root of the repository)
"""
import os
import re
import sys
from collections.abc import Iterator

# Each line is a layer, whose folders may include one another. Every folder under src/ must be named. Elsewhere, a
# folder stands for its subfolders too.
CORE = """
    src/base
    src/base/{containers,reflect,simd,tasks}
    src/math
    src/geometry
    src/geometry3d
    src/state src/state/{fields,bodies,contacts,forces,joints,particles}
    src/broadphase
    src/dynamics/step
    src/dynamics/islands
    src/dynamics/integrate
    src/dynamics/table
    src/dynamics/collide
    src/dynamics/movers
    src/dynamics/{solver,joints}
    src/dynamics/crowd
    src/dynamics/ccd
    src/dynamics/sensors
    src/dynamics/particles
    src/dynamics
    src/world src/world/{commands,queries}
    src/world/{character,character3d,tables}
    src/drivers
    src/tiles
"""
ON_TOP_OF_CORE = """
    src/io/files
    src/io/binary
    src/io/json
    src/io/snapshot
    src/io/scene
    src/io/replay
    src/io/diff
    src/io/import
    src/io/import/{tiled,surfaces}
    src/lockstep
    src/net/transport src/net/websocket
    src/net src/net/server
    src/capi src/capi/generated
    src/net/c
    tools
    tests
"""
PUBLIC_ONLY = ["examples", "bindings"]
INCLUDE_PATH = ["include", "src", "tools", "tests"]
NOT_FOR_CORE = re.compile(r"(nlohmann|spdlog|fmt|CLI|enet)/|(fstream|iostream|filesystem)$")
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def expand(word: str) -> list[str]:
    """Expands braces as a shell does."""
    parent, _, names = word.rstrip("}").partition("{")
    return [parent + name for name in names.split(",")]


def number_layers(text: str) -> dict[str, int]:
    lines = enumerate(text.splitlines())
    return {folder: layer for layer, line in lines for word in line.split() for folder in expand(word)}


LAYERS = number_layers("include" + CORE + ON_TOP_OF_CORE)
CORE_FOLDERS = number_layers(CORE).keys()


def folder_of(path: str) -> str:
    return os.path.dirname(path) if path.startswith("src/") else path.partition("/")[0]


def may_include(own: str, other: str) -> bool:
    if own in PUBLIC_ONLY:
        return other in ("include", own)
    if (own, other) == ("tests", "examples"):
        return True
    return other in LAYERS and LAYERS[other] <= LAYERS[own]


def resolve(name: str, includer: str) -> str | None:
    """The repository's file that an include names, if any."""
    paths = (os.path.normpath(os.path.join(root, name)) for root in [os.path.dirname(includer)] + INCLUDE_PATH)
    return next((path for path in paths if os.path.isfile(path)), None)


def faults(path: str) -> Iterator[str]:
    own = folder_of(path)
    if own not in LAYERS and own not in PUBLIC_ONLY:
        yield f"{path}: the folder {own} is in no layer: add it to .ci/check_includes.py"
        return
    with open(path, encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            if not (match := INCLUDE.match(line)):
                continue
            target = resolve(match[1], path)
            if target and not may_include(own, folder_of(target)):
                yield f"{path}:{number}: {own} may not include {target}"
            # The public headers also declare the file readers, which may name streams and paths.
            elif not target and own in CORE_FOLDERS and NOT_FOR_CORE.match(match[1]):
                yield f"{path}:{number}: the core does no I/O, so it may not include {match[1]}"


def main(paths: list[str]) -> int:
    found = [fault for path in paths for fault in faults(path)]
    print(*found, f"{len(paths)} files, {len(found)} includes out of place", sep="\n")
    return 1 if found or not paths else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
