#!/usr/bin/env python3
"""Writes every file that derives from the field lists. Run it through scripts/generate."""
import argparse
import difflib
import importlib
import json
import subprocess
import sys
from decimal import Decimal

import model
from meanings import add_meanings
from output import json_text

# Modules of this folder. Each has `emit(api: model.Api) -> dict[str, str]`, which gives the whole text of its files by
# their paths from the root of the repository.
EMITTERS = [
    "emit_scene_schema",
    "emit_manual",
    "emit_c_types",
    "emit_c_conversions",
    "emit_csharp_types",
    "emit_csharp_native",
    "emit_csharp_marshalling",
    "emit_typescript_types",
    "emit_typescript_native",
    "emit_typescript_marshalling",
    "emit_godot_native",
    "emit_godot_properties",
]


def describe(program: str | None) -> str:
    """The text of the description: from the program, or else as it is checked in."""
    if program is None:
        return (model.ROOT / model.DESCRIPTION).read_text(encoding="utf-8")
    description = json.loads(subprocess.check_output([program]), parse_float=Decimal)
    add_meanings(description)
    return json_text(description) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--describe", metavar="PROGRAM", help=f"describe.cpp, built; without it, {model.DESCRIPTION}")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    options = parser.parse_args()

    files = {model.DESCRIPTION: describe(options.describe)}
    api = model.parse(files[model.DESCRIPTION])
    for name in EMITTERS:
        for path, text in importlib.import_module(name).emit(api).items():
            if path in files:
                raise SystemExit(f"{name} writes {path}, which another emitter writes too")
            files[path] = text

    stale = 0
    for path, text in files.items():
        file = model.ROOT / path
        old = file.read_text(encoding="utf-8") if file.exists() else ""
        if old == text:
            continue
        stale += 1
        if options.check:
            sys.stdout.writelines(difflib.unified_diff(old.splitlines(True), text.splitlines(True), path, "generated"))
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8", newline="\n")
            print(f"Wrote {path}")
    if options.check and stale:
        print(f"{stale} of {len(files)} generated files are out of date: run scripts/generate", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
