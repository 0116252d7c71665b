"""Shows that the matrix can fail: a runner with one rounding changed must desync at the tick that arithmetic gives.

CMakeLists.txt makes that runner. It rounds a velocity that is cut to `max_speed` toward zero instead of to nearest.
"""
import itertools
import json
import math
from fractions import Fraction
from pathlib import Path

from runs import ask, require
from targets import Target

SCENE = Path("tests/platforms/scenes/speed-limit.json")
RAW_ONE = 2**32


def first_tick_that_differs() -> int:
    """The scene's one body falls from rest until it passes the speed limit, and only then is anything cut."""
    world = json.loads(SCENE.read_text(), parse_float=Fraction)["world"]
    x, y = world["gravity"]
    gravity = math.isqrt(x * x + y * y)
    require(gravity**2 == x * x + y * y, "the scene's gravity must have a whole length")
    cut = [Fraction(part * world["max_speed"] * RAW_ONE, gravity) for part in (x, y)]
    require(any(round(part) != math.trunc(part) for part in cut), "both roundings give the same bits in this scene")
    return next(tick for tick in itertools.count() if Fraction(gravity * tick, world["tick_rate"]) > world["max_speed"])


def check(target: Target, replays: list[Path]) -> str:
    answers = ask(target, "verify", "off", 1, *replays, program="fixstep_platform_mutant")
    expected = f"desync at tick {first_tick_that_differs()}"
    got = answers.get(f"{SCENE.stem}.replay")
    require(got == expected, f"{SCENE.stem}.replay gave '{got}', not '{expected}'")
    caught = sum(answers[replay.name] != "ok" for replay in replays)
    return f"{expected}, as worked out; {caught} of {len(replays)} replays catch it"
