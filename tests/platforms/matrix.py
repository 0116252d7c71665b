#!/usr/bin/env python3
"""Runs the builds that scripts/matrix made, from the root of the repository, and compares their bits."""
import argparse
import dataclasses
import os
import re
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import line_coverage
import mutation
import no_float
from runs import Failure, ask, output_of, require, stop_wine
from targets import TARGETS, Target, table

REPLAYS = sorted(Path("replays").glob("*.replay"))
SCENES = sorted(Path("examples/scenes").glob("*.json"))
# Integrating velocities and positions, sort, pair search, narrow phase, first impacts, events; 10 passes of the contact
# solver; 6 of joints; 6 of crowds.
PLACES_THAT_SPLIT_WORK = 29
REFERENCE = TARGETS[0]
# QEMU's models of x86 processors, and what may run on each. Highway's SSE4 needs AES, and its AVX2 needs FMA and BMI2.
PROCESSORS = {
    "core2duo": "SCALAR",
    "Nehalem": "SCALAR",
    "Westmere": "SSE4 SCALAR",
    "IvyBridge": "SSE4 SCALAR",
    "Haswell,-fma": "SSE4 SCALAR",
    "Haswell,-xsave": "SSE4 SCALAR",
    "Haswell": "AVX2 SSE4 SCALAR",
}
WINDOWS_OWN_DLLS = {"kernel32.dll", "msvcrt.dll", "advapi32.dll"}


def differences(got: dict[str, str], expected: dict[str, str]) -> str:
    return "; ".join(f"{key}: {got.get(key)}, not {value}" for key, value in expected.items() if got.get(key) != value)


def hosts(target: Target) -> dict[str, Target]:
    """Checks what a target is, and finds where each of its instruction sets runs, best first."""
    about = ask(target, "about")
    wrong = differences(about, target.claims())
    require(not wrong, f"is not what its row says: {wrong}")
    found = dict.fromkeys(about["simd supported"].split(), target)
    if len(found) < len(target.simd):
        emulated = dataclasses.replace(target, launcher=("qemu-x86_64", "-cpu", "max"))
        for simd in ask(emulated, "about")["simd supported"].split():
            found.setdefault(simd, emulated)
    missing = set(target.simd) - set(found)
    require(not missing, f"cannot run {', '.join(missing)}")
    return {**found, "off": target}


def play(target: Target, *words: str | int | Path) -> dict[str, str]:
    answers = ask(target, *words, *REPLAYS)
    wrong = differences(answers, {replay.name: "ok" for replay in REPLAYS})
    require(not wrong, f"{' '.join(map(str, words))}: {wrong}")
    return answers


def check_replays(target: Target) -> str:
    places = hosts(target)
    modes = target.modes()
    for simd, threads in modes:
        split = int(play(places[simd], "verify", simd, threads)["places that split work"])
        require(threads == 1 or split >= PLACES_THAT_SPLIT_WORK, f"{threads} threads had work from only {split} places")
    notes = [f"{simd} under qemu-x86_64" for simd, place in places.items() if place is not target]
    return "; ".join([f"{len(REPLAYS)} replays in each of {len(modes)} modes", *notes])


def check_digests(target: Target, expected: dict[str, str]) -> str:
    require(expected, "there are no digests to compare with")
    places = hosts(target)
    for simd in places.keys() - {"off"}:
        wrong = differences(ask(places[simd], "digest", simd, 1, *SCENES), expected)
        require(not wrong, f"with {simd}, {wrong}")
    return f"{len(expected)} equal to {REFERENCE.name}'s"


def snapshots(target: Target) -> Path:
    return Path(f"build-{target.name}/snapshots")


def best_mode(target: Target) -> tuple[str, int]:
    return next(iter(hosts(target))), target.snapshot_threads()


def save_snapshots(target: Target) -> str:
    shutil.rmtree(snapshots(target), ignore_errors=True)
    snapshots(target).mkdir(parents=True)
    play(target, "save", *best_mode(target), snapshots(target))
    return f"{len(REPLAYS)}, halfway through each replay"


def continue_snapshots(target: Target, writer: Target) -> str:
    play(target, "continue", *best_mode(target), snapshots(writer))
    own, other = ({file.name: file.read_bytes() for file in snapshots(each).iterdir()} for each in (target, writer))
    unlike = sorted(name for name in other if own.get(name) != other[name])
    require(not unlike, f"has other bytes than {writer.name} in {', '.join(unlike)}")
    return f"from {writer.name}'s snapshots, which have the bytes of its own"


def check_dll(target: Target) -> str:
    wrong = differences(ask(target, *REPLAYS, program="fixstep_dll_user"), {str(replay): "ok" for replay in REPLAYS})
    require(not wrong, wrong)
    headers = output_of("x86_64-w64-mingw32-objdump", "-p", f"build-{target.name}/bin/fixstep.dll")
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}
    require(needed and needed <= WINDOWS_OWN_DLLS, f"needs {', '.join(sorted(needed))}")
    return f"{len(REPLAYS)} replays through fixstep.dll, which needs only Windows' own DLLs"


def check_intrinsics(target: Target) -> str:
    answers = ask(target, program="fixstep_intrinsics")
    require(answers["wrong"] == "0", f"{answers['wrong']} of {answers['pairs']} pairs are wrong")
    return f"{answers['pairs']} pairs agree with __int128"


def check_dispatch() -> str:
    """QEMU stops a program that uses an instruction which its model lacks."""
    replay = Path("replays/stack.replay")
    for model, expected in PROCESSORS.items():
        emulated = dataclasses.replace(REFERENCE, launcher=("qemu-x86_64", "-cpu", model))
        found = ask(emulated, "about")["simd supported"]
        require(found == expected, f"finds {found} on {model}, not {expected}")
        verdict = ask(emulated, "verify", expected.split()[0], 1, replay)[replay.name]
        require(verdict == "ok", f"on {model}: {verdict}")
    return f"the right instruction set on each of {len(PROCESSORS)} x86 processors"


def check_docs() -> str:
    require(table() in Path("docs/platforms.md").read_text(), f"docs/platforms.md must have this table:\n{table()}")
    return "docs/platforms.md shows this matrix"


def check_unoptimized(target: Target) -> str:
    """The count of lines must see the replays alone, so this runs while nothing else runs that build."""
    build = Path(f"build-{target.name}")
    line_coverage.forget(build)
    return f"{check_replays(target)}\n{line_coverage.check(build)}"


Check = tuple[str, Callable[[], str]]


def passes(check: Check) -> bool:
    name, run = check
    started = time.monotonic()
    try:
        passed, text = True, run()
    except (Failure, OSError) as failure:
        passed, text = False, str(failure)
    print(f"{'ok    ' if passed else 'FAILED'} {name} ({time.monotonic() - started:.0f} s): {text}", flush=True)
    return passed


def rounds(targets: list[Target]) -> list[list[Check]]:
    """The checks of a round run side by side, and need the rounds before."""
    digests: dict[str, str] = {}

    def take_digests() -> str:
        digests.update(ask(REFERENCE, "digest", "off", 1, *SCENES))
        return f"{len(digests)}, without SIMD"

    first: list[Check] = [("docs", check_docs), (f"{REFERENCE.name} digests", take_digests)]
    first.append(("changed rounding", partial(mutation.check, REFERENCE, REPLAYS)))
    first.append(("dispatch", check_dispatch))
    second: list[Check] = []
    third: list[Check] = []
    for target, before in zip(targets, [targets[-1], *targets]):
        counts_lines = target.flags == "-O0"
        first.append((f"{target.name} replays", partial(check_unoptimized if counts_lines else check_replays, target)))
        if counts_lines or target is REFERENCE:
            first.append((f"{target.name} no float", partial(no_float.check, Path(f"build-{target.name}"))))
        if target.system == "Windows":
            third.append((f"{target.name} DLL", partial(check_dll, target)))
            third.append((f"{target.name} intrinsics", partial(check_intrinsics, target)))
        second.append((f"{target.name} digests", partial(check_digests, target, digests)))
        second.append((f"{target.name} saves", partial(save_snapshots, target)))
        third.append((f"{target.name} continues", partial(continue_snapshots, target, before)))
    return [first, second, third]


def main() -> int:
    names = [target.name for target in TARGETS]
    parser = argparse.ArgumentParser(prog="scripts/matrix", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"all by default: {' '.join(names)}")
    parser.add_argument("--list", action="store_true", help="only name the targets that would run")
    args = parser.parse_args()
    if unknown := set(args.targets) - set(names):
        parser.error(f"there is no target {', '.join(sorted(unknown))}. The targets: {' '.join(names)}")
    if not REPLAYS or not SCENES:
        parser.error("found no replays or no scenes")
    targets = [target for target in TARGETS if target is REFERENCE or target.name in (args.targets or names)]
    if args.list:
        print(*(target.name for target in targets))
        return 0

    try:
        with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1)) as pool:
            results = [passed for checks in rounds(targets) for passed in pool.map(passes, checks)]
    finally:
        if any(target.system == "Windows" for target in targets):
            stop_wine()
    print(f"{sum(results)} of {len(results)} checks passed on {len(targets)} of {len(TARGETS)} targets")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
