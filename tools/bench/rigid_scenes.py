"""Rigid bodies under load and on joints. Those from large_pyramid to spinner follow Box2D's own benchmarks."""
import itertools
import math
from dataclasses import dataclass

from scene_builder import EARTH, GRAVITY, Object, Pair, Scene, disc, pill, placed, polar, slab

ROUGH = {"friction": 0.6}


def stack_pyramid(scene: Scene, rows: int, middle: float = 0, floor: float = 0) -> None:
    for wide in range(rows, 0, -1):
        for place in range(wide):
            scene.add((middle + place + (1 - wide) / 2, floor + rows - wide + 0.5), slab(1, 1))


def pyramid(rows: int) -> Scene:
    """a stack of boxes that may not sleep"""
    scene = Scene(300, world=EARTH, defaults=ROUGH)
    scene.add((0, -0.5), slab(2 * rows + 10, 1), type="static")
    stack_pyramid(scene, rows)
    return scene


def large_pyramid() -> Scene:
    """a pyramid of 100 rows"""
    return pyramid(100)


def many_pyramids(side: int) -> Scene:
    """SIZE shelves, each with SIZE pyramids of ten rows"""
    scene = Scene(200, world=EARTH, defaults=ROUGH)
    for shelf in range(side):
        scene.add((5.5 * (side - 1), 12 * shelf - 0.25), slab(11 * side, 0.5), type="static")
    for place, shelf in itertools.product(range(side), repeat=2):
        stack_pyramid(scene, 10, 11 * place, 12 * shelf)
    return scene


def joint_grid(side: int) -> Scene:
    """a net of SIZE by SIZE hinged discs that never collide, hung by the middle seven of its top row"""
    scene = Scene(200, world=EARTH, defaults={"mass": 0.5, "mask": 0})
    knots = list(itertools.product(range(side), repeat=2))
    for column, row in knots:
        held = row == 0 and abs(column - side // 2) <= 3
        scene.add((column, -row), disc(0.8), name=f"{column}/{row}", type="static" if held else "dynamic")
    for right, down in ((0, 1), (1, 0)):
        for column, row in knots:
            if column >= right and row >= down:
                scene.hinge(f"{column - right}/{row - down}", f"{column}/{row}", (column - right / 2, down / 2 - row))
    return scene


def smash(columns: int) -> Scene:
    """a heavy block thrown at a weightless wall of touching bricks, SIZE deep"""
    scene = Scene(300, defaults=ROUGH)
    scene.add((-20, 0), slab(8, 8), mass=512, velocity=(40, 0))
    rows = 2 * columns // 3
    for column, row in itertools.product(range(columns), range(rows)):
        scene.add((30 + 0.4 * column, 0.4 * row - 0.2 * rows), slab(0.4, 0.4), mass=0.16)
    return scene


def tumbler(side: int) -> Scene:
    """SIZE by SIZE small boxes in a square drum that a motor turns"""
    scene = Scene(750, world=GRAVITY, defaults=ROUGH)
    scene.add((0, 0), [], name="axle", type="static")
    walls = [placed(slab(1, 20), (x, 0)) for x in (-10, 10)] + [placed(slab(20, 1), (0, y)) for y in (-10, 10)]
    scene.add((0, 0), walls, name="drum", mass=4000)
    scene.hinge("axle", "drum", (0, 0), motor_speed=0.4363, max_motor_force=1e8)
    steps = [0.4 * (step - side / 2) for step in range(side)]
    for x, y in itertools.product(steps, steps):
        scene.add((x, y), slab(0.25, 0.25), mass=0.0625)
    return scene


def spinner(count: int) -> Scene:
    """debris in a round chain, stirred by a long blade on a motor"""
    scene = Scene(500, world=GRAVITY, defaults={"friction": 0.1, "restitution": 0.1})
    rim = [(x, y + 32) for x, y in (polar(40, -math.radians(degree)) for degree in range(360))]
    scene.add((0, 0), {"type": "chain", "points": rim, "loop": True}, name="bowl", type="static")
    scene.add((0, 12), slab(1.2, 40), name="blade", mass=48, friction=0)
    scene.hinge("bowl", "blade", (0, 12), motor_speed=5, max_motor_force=1e9)
    grid = itertools.product(range(3, 60), range(-38, 39))
    spots = [(x, y) for y, x in grid if abs(x) >= 2 and math.dist((x, y), (0, 32)) < 38.5]
    for spot, shape in zip(spots[:count], itertools.cycle([pill(1, 0.5), disc(0.7), slab(0.7, 0.7)])):
        scene.add(spot, shape, mass=0.11)
    return scene


@dataclass(frozen=True)
class Limb:
    """An upright capsule of a doll that stands at the origin. Its hinge is straight above or below its center."""

    name: str
    center: Pair
    length: float
    thickness: float
    mass: float
    parent: str = ""
    hinge_height: float = 0


def doll_limbs() -> list[Limb]:
    limbs = [Limb("trunk", (0, 1.2), 0.7, 0.24, 30), Limb("head", (0, 1.7), 0.3, 0.22, 5, "trunk", 1.55)]
    for side, sign in (("left", -1), ("right", 1)):
        hip, shoulder = 0.09 * sign, 0.2 * sign
        limbs.append(Limb(f"{side} thigh", (hip, 0.68), 0.46, 0.14, 8, "trunk", 0.9))
        limbs.append(Limb(f"{side} shin", (hip, 0.25), 0.46, 0.12, 4, f"{side} thigh", 0.46))
        limbs.append(Limb(f"{side} arm", (shoulder, 1.32), 0.34, 0.1, 2, "trunk", 1.48))
        limbs.append(Limb(f"{side} forearm", (shoulder, 1), 0.34, 0.08, 1.5, f"{side} arm", 1.16))
    return limbs


def ragdolls(count: int) -> Scene:
    """dolls of ten limbs, with stiff and limited hinges, dropped in five rows on a tiled floor"""
    scene = Scene(400, world=GRAVITY, defaults=ROUGH)
    columns = max(1, count // 5)
    for tile in range(3 * columns + 40):
        scene.add((0.5 * tile - 10, -0.25), slab(0.5, 0.5), type="static")
    for doll in range(count):
        row, column = divmod(doll, columns)
        middle, soles = 1.5 * column + scene.dice.uniform(-0.3, 0.3), 3 + 2.5 * row
        for limb in doll_limbs():
            name, x = f"{doll} {limb.name}", middle + limb.center[0]
            shape = placed(pill(limb.length, limb.thickness), (0, 0), math.pi / 2)
            scene.add((x, soles + limb.center[1]), shape, name=name, mass=limb.mass)
            if limb.parent:
                pivot = (x, soles + limb.hinge_height)
                scene.hinge(f"{doll} {limb.parent}", name, pivot, lower=-0.9, upper=0.9, max_motor_force=0.3)
    return scene


def spawn(count: int) -> Scene:
    """bouncy boxes that all appear at once, in a square that they would cover three and a half times"""
    scene = Scene(60, defaults={"restitution": 0.5})
    half_side = 6 * math.sqrt(count / 2000)
    for _ in range(count):
        scene.add(scene.any_within(half_side), slab(0.5, 0.5), velocity=scene.any_within(8))
    return scene


def add_rubble(scene: Scene, spot: Pair) -> None:
    """One of three shapes, which fits in a circle of diameter 1."""
    scene.add(spot, scene.dice.choice([disc(0.9), slab(0.7, 0.7), pill(1, 0.5)]), angle=scene.any_angle())


def drum(count: int) -> Scene:
    """three shapes in a kinematic drum of 24 staves and 4 paddles"""
    scene = Scene(600, world=GRAVITY, defaults=ROUGH)
    columns = math.isqrt(count - 1) + 1
    radius = 0.75 * columns + 3
    stave = slab(1, 2 * (radius + 1) * math.tan(math.pi / 24))
    parts = [placed(stave, polar(radius + 0.5, angle), angle) for angle in (math.tau * i / 24 for i in range(24))]
    paddle = slab(radius / 5, 0.5)
    parts += [placed(paddle, polar(0.9 * radius, angle), angle) for angle in (math.tau * i / 4 for i in range(4))]
    scene.add((0, 0), parts, type="kinematic", angular_velocity=0.3)
    for row, column in (divmod(index, columns) for index in range(count)):
        add_rubble(scene, (1.02 * (column - (columns - 1) / 2), 1.02 * (row - (columns - 1) / 2)))
    return scene


def plough(count: int) -> Scene:
    """a kinematic wedge that drives through half of a long, low pile, which may sleep ahead of it"""
    scene = Scene(600, world=GRAVITY, defaults=ROUGH)
    rows = math.isqrt(count // 12) + 1
    columns = -(-count // rows)
    bay = 2 * rows + 1
    width, height = bay + 1.02 * columns, 4 * rows + 2
    scene.enclose(width, height)
    left, floor = -width / 2, -height / 2
    # Its tip runs under the floor, so that nothing is pinched beneath it.
    wedge = {"type": "polygon", "points": [(0, -0.5), (2 * rows, -0.5), (0, rows)]}
    scene.add((left, floor), wedge, type="kinematic", velocity=(0.05 * columns, 0))
    for column, row in (divmod(index, rows) for index in range(count)):
        add_rubble(scene, (left + bay + 1.02 * (column + 0.5), floor + 1.02 * (row + 0.5)))
    return scene


def compounds(count: int) -> Scene:
    """corners, crosses, dumbbells and hammers dropped into a bin of square tiles"""
    scene = Scene(600, world=GRAVITY, defaults=ROUGH)
    columns = math.isqrt(2 * count - 1) + 1
    width, height = 2 * columns, 2 * -(-count // columns) + 2
    floor = [(x, -1) for x in range(-1, width + 1)]
    for x, y in floor + list(itertools.product((-1, width), range(height))):
        scene.add((x + 0.5, y + 0.5), slab(1, 1), type="static")
    bar = slab(1.2, 0.3)
    kinds: list[list[Object]] = [
        [placed(bar, (0, -0.45)), placed(slab(0.3, 0.9), (-0.45, 0.15))],
        [placed(bar, (0, 0), math.pi / 4), placed(bar, (0, 0), -math.pi / 4)],
        [slab(0.8, 0.2), placed(disc(0.6), (-0.55, 0)), placed(disc(0.6), (0.55, 0))],
        [pill(1.4, 0.25), placed(slab(0.4, 0.8), (0.5, 0))],
    ]
    for row, column in (divmod(index, columns) for index in range(count)):
        scene.add((2 * column + 1, 2 * row + 1), scene.dice.choice(kinds), angle=scene.any_angle())
    return scene
