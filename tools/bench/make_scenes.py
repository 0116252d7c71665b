#!/usr/bin/env python3
"""Writes the benchmark's scenes into a folder, as NAME.json or NAME-SIZE.json. The same name gives the same file."""
import argparse
import itertools
import json
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import rigid_scenes as rigid
from scene_builder import EARTH, Pair, Scene, disc, pill, polar, rounded, slab

STANDARD = """crowd-1000 crowd-10000 gas-10000 clump-2000 pool carrom pyramid-40 pile-2000 rays-10000 mixed-5000
army-5000 marbles-5000 alone sleepers-100000 statics-100000 large_pyramid many_pyramids-10 joint_grid-100 smash-120
tumbler-45 spinner-3000 ragdolls-200 spawn-2000 drum-2000 plough-2000 compounds-1000 firm_crowd-10000""".split()


def crowd(count: int) -> Scene:
    """pushing units, of which a sixtieth turn on each tick"""
    scene = Scene(300, world={"response": "push", "substeps": 3}).swarm(count, 0.5, 3, named=True)
    for second, phase in itertools.product(range(5), range(60)):
        for unit in range(phase, count, 60):
            scene.steer(60 * second + phase, str(unit), scene.any_way(3))
    return scene


def firm_crowd(count: int) -> Scene:
    """the same crowd, with `firm_pushes`"""
    scene = crowd(count)
    scene.data["world"]["firm_pushes"] = True
    return scene


def gas(count: int) -> Scene:
    """sparse discs that lose no energy"""
    return Scene(300, world={"sleep": False}, defaults={"restitution": 1}).swarm(count, 0.2, 5)


def clump(count: int) -> Scene:
    """packed discs that hardly bounce"""
    return Scene(300, world={"sleep": False}, defaults={"restitution": 0.2}).swarm(count, 0.6, 5)


def honeycomb(pitch: float, cells: Iterator[tuple[int, int]]) -> list[Pair]:
    """Centers of touching pieces, from steps along two axes that lie 30 degrees either side of x."""
    x, y = polar(pitch, math.pi / 6)
    return [((up + down) * x, (up - down) * y) for up, down in cells]


def pool() -> Scene:
    """a break on a table without pockets, played to rest"""
    scene = Scene(10000, True, defaults={"mass": 0.17, "restitution": 0.95, "ground_friction": 0.2})
    scene.enclose(2.54, 1.27, 0.125, restitution=0.65)
    scene.add((-0.635, 0.1), disc(0.05715), name="cue")
    for x, y in honeycomb(0.05725, ((up, down) for up in range(5) for down in range(5 - up))):
        scene.add((x + 0.635, y), disc(0.05715))
    scene.steer(0, "cue", (8, -0.625))
    return scene


def carrom() -> Scene:
    """the opening strike on a board without pockets, played to rest"""
    scene = Scene(10000, True, defaults={"mass": 0.0055, "restitution": 0.9, "ground_friction": 0.7})
    scene.enclose(0.74, 0.74, 0.0625, restitution=0.7)
    scene.add((0.1, -0.25), disc(0.0413), name="striker", mass=0.015)
    steps = range(-2, 3)
    for y, x in honeycomb(0.0319, ((up, down) for up in steps for down in steps if up + down in steps)):
        scene.add((x, y), disc(0.0318))
    scene.steer(0, "striker", (-1.5, 4))
    return scene


def pile(count: int) -> Scene:
    """three shapes dropped into a wide bin, where they may not sleep"""
    scene = Scene(600, world=EARTH, defaults={"friction": 0.5})
    columns = math.isqrt(3 * count - 1) + 1
    rows = -(-count // columns)
    scene.enclose(1.5 * columns + 1, 1.5 * rows + 2)
    for row, column in (divmod(index, columns) for index in range(count)):
        x = 1.5 * (column - (columns - 1) / 2) + scene.dice.uniform(-0.1, 0.1)
        shape = scene.dice.choice([disc(1), slab(0.9, 0.9), pill(1.2, 0.6)])
        scene.add((x, 1.5 * (row - rows / 2)), shape, angle=scene.any_angle())
    return scene


def rays(count: int) -> Scene:
    """scattered static shapes, with ten rays of length 20 for each"""
    scene = Scene(1, queries=[])
    side, spots = scene.spread(count, 0.05)
    for spot in spots:
        shape = scene.dice.choice([disc(1), slab(0.7, 0.7), pill(1, 0.5)])
        scene.add(spot, shape, type="static", angle=scene.any_angle())
    for _ in range(10 * count):
        x, y = (side * (scene.dice.random() - 0.5) for _ in range(2))
        dx, dy = scene.any_way(20)
        scene.data["queries"].append({"type": "raycast", "from": (x, y), "to": (x + dx, y + dy)})
    return scene


def mixed(count: int) -> Scene:
    """four shapes in sizes from 0.3 to 3 and densities from 0.5 to 5, bouncing with friction"""
    scene = Scene(300, world={"sleep": False}, defaults={"restitution": 0.6, "friction": 0.3})
    side, spots = scene.spread(count, 0.7)
    scene.enclose(3 * side, 3 * side)
    for x, y in spots:
        size = 0.3 * 10 ** scene.dice.random()
        pentagon = {"type": "polygon", "points": [polar(size / 2, corner * math.tau / 5) for corner in range(5)]}
        shape = scene.dice.choice([disc(size), slab(0.8 * size, 0.55 * size), pill(size, 0.4 * size), pentagon])
        mass = size * size * scene.dice.uniform(0.5, 5)
        scene.add((3 * x, 3 * y), shape, mass=mass, angle=scene.any_angle(), velocity=scene.any_way(6))
    return scene


def army(count: int) -> Scene:
    """a crowd of three sizes and masses, among pillars"""
    scene = Scene(300, world={"response": "push", "substeps": 3})
    side, spots = scene.spread(count, 0.7)
    scene.enclose(side, side)
    for index, spot in enumerate(spots):
        size = scene.dice.choice([0.6, 0.6, 0.8, 1])
        if index % 50 == 0:
            scene.add(spot, slab(0.7, 0.7), type="static", angle=scene.any_angle())
            continue
        scene.add(spot, disc(size), name=str(index), mass=size**3, velocity=scene.any_way(3))
        for tick in range(index % 60, 300, 60):
            scene.steer(tick, str(index), scene.any_way(3))
    scene.data["commands"].sort(key=lambda order: order["tick"])
    return scene


def marbles(count: int) -> Scene:
    """a gas of rough discs, each of its own size from 0.3 to 1 and its own density from 0.5 to 5"""
    scene = Scene(300, world={"sleep": False}, defaults={"restitution": 0.9, "friction": 0.2})
    side, spots = scene.spread(count, 0.4)
    scene.enclose(side, side)
    for spot in spots:
        size = scene.dice.uniform(0.3, 1)
        scene.add(spot, disc(size), mass=size * size * scene.dice.uniform(0.5, 5), velocity=scene.any_way(5))
    return scene


def alone() -> Scene:
    """100 discs that never stop; run this and the next two with --warm-up 120"""
    return Scene(720, defaults={"restitution": 1}).swarm(100, 0.2, 5)


def with_bystanders(count: int, **keys: Any) -> Scene:
    scene = alone()
    reach = math.isqrt(count) // 2 + 10
    steps = range(-2 * reach, 2 * reach + 1, 2)
    by_ring = sorted((max(abs(x), abs(y)), x, y) for x in steps for y in steps)
    outside_the_walls = [(x, y) for ring, x, y in by_ring if ring > 12]
    for spot in outside_the_walls[:count]:
        scene.add(spot, disc(1), **keys)
    return scene


def sleepers(count: int) -> Scene:
    """the same discs, walled off in a field of resting bodies"""
    return with_bystanders(count)


def statics(count: int) -> Scene:
    """the same discs, walled off in a field of static bodies"""
    return with_bystanders(count, type="static")


MAKERS: list[Callable[..., Scene]] = [crowd, firm_crowd, gas, clump, pool, carrom, pile, rays, mixed]
MAKERS += [army, marbles, alone, sleepers, statics]
MAKERS += [rigid.pyramid, rigid.large_pyramid, rigid.many_pyramids, rigid.joint_grid, rigid.smash, rigid.tumbler]
MAKERS += [rigid.spinner, rigid.ragdolls, rigid.spawn, rigid.drum, rigid.plough, rigid.compounds]
# Where SIZE is a side, or the room is fixed, it has a lower limit than a count of bodies has.
LARGEST: dict[Callable[..., Scene], int] = {
    rigid.pyramid: 1400,
    rigid.many_pyramids: 130,
    rigid.joint_grid: 700,
    rigid.smash: 1200,
    rigid.tumbler: 46,
    rigid.spinner: 3000,
}


def usage_name(maker: Callable[..., Scene]) -> str:
    return maker.__name__ + "-SIZE" * maker.__code__.co_argcount


def main() -> None:
    kinds = "\n".join(f"  {usage_name(maker):18} {maker.__doc__}" for maker in MAKERS)
    parser = argparse.ArgumentParser(description=__doc__, epilog=kinds, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=STANDARD, help="such as pool or gas-500; default: the standard set")
    args = parser.parse_args()
    makers = {usage_name(maker): maker for maker in MAKERS}
    for name in args.names:
        kind, dash, size = name.partition("-")
        maker = makers.get(kind + ("-SIZE" if dash else ""))
        if not maker or (dash and not (size.isdecimal() and 0 < int(size) <= 1_000_000)):
            parser.error(f"there is no scene '{name}'; SIZE goes from 1 to 1000000, and the scenes are:\n{kinds}")
        if maker in LARGEST and int(size) > LARGEST[maker]:
            parser.error(f"the SIZE of {kind} goes up to {LARGEST[maker]}")
        args.folder.mkdir(parents=True, exist_ok=True)
        scene = maker(int(size)) if dash else maker()
        (args.folder / f"{name}.json").write_text(json.dumps(rounded(scene.data)))


if __name__ == "__main__":
    main()
