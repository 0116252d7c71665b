"""What the benchmark's scenes are made with."""
import math
import random
from typing import Any

Object = dict[str, Any]
Pair = tuple[float, float]

GRAVITY = {"gravity": [0, -10]}
EARTH = {"gravity": [0, -10], "sleep": False}


def disc(diameter: float) -> Object:
    return {"type": "circle", "radius": diameter / 2}


def slab(width: float, height: float) -> Object:
    return {"type": "box", "width": width, "height": height}


def pill(length: float, thickness: float) -> Object:
    return {"type": "capsule", "length": length, "radius": thickness / 2}


def placed(shape: Object, offset: Pair, angle: float = 0) -> Object:
    return {**shape, "offset": offset, "angle": angle}


def polar(length: float, angle: float) -> Pair:
    return length * math.cos(angle), length * math.sin(angle)


def rounded(value: Any) -> Any:
    """Six decimals keep the files small, and the same whatever the platform's sine."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [rounded(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value


class Scene:
    def __init__(self, ticks: int, until_settled: bool = False, **sections: Any) -> None:
        self._positions: dict[str, Pair] = {}
        self.dice = random.Random(2024)
        self.data: Object = {"format": "fixstep-scene", "version": 1, **sections, "bodies": []}
        self.data["run"] = {"ticks": ticks, "until_settled": until_settled}

    def add(self, position: Pair, shape: Object | list[Object], **keys: Any) -> None:
        self.data["bodies"].append(
            {"position": position, "shapes" if isinstance(shape, list) else "shape": shape, **keys}
        )
        if "name" in keys:
            self._positions[keys["name"]] = position

    def hinge(self, a: str, b: str, pivot: Pair, **keys: Any) -> None:
        """Joins two bodies whose angle is 0, at a point of the world."""
        anchor_a, anchor_b = ((pivot[0] - x, pivot[1] - y) for x, y in (self._positions[a], self._positions[b]))
        joint = {"type": "revolute", "a": a, "b": b, "anchor_a": anchor_a, "anchor_b": anchor_b, **keys}
        self.data.setdefault("joints", []).append(joint)

    def steer(self, tick: int, name: str, velocity: Pair) -> None:
        order = {"tick": tick, "do": "set_velocity", "body": name, "value": velocity}
        self.data.setdefault("commands", []).append(order)

    def enclose(self, width: float, height: float, wall: float = 1, **keys: Any) -> None:
        """Walls in a space whose middle is the origin."""
        for side in (-0.5, 0.5):
            self.add((side * (width + wall), 0), slab(wall, height + 2 * wall), type="static", **keys)
            self.add((0, side * (height + wall)), slab(width + 2 * wall, wall), type="static", **keys)

    def any_angle(self) -> float:
        return self.dice.uniform(-math.pi, math.pi)

    def any_way(self, length: float) -> Pair:
        return polar(length, self.any_angle())

    def any_within(self, half_side: float) -> Pair:
        return self.dice.uniform(-half_side, half_side), self.dice.uniform(-half_side, half_side)

    def spread(self, count: int, share: float) -> tuple[float, list[Pair]]:
        """A square that `count` discs of diameter 1 fill by `share`: its side, and spots in no order, none touching."""
        cell = math.sqrt(math.pi / (4 * share))
        columns = math.isqrt(count - 1) + 1
        slack = (cell - 1.01) / 2

        def along(index: int) -> float:
            return (index - (columns - 1) / 2) * cell + self.dice.uniform(-slack, slack)

        cells = self.dice.sample(range(count), count)
        return columns * cell, [(along(index % columns), along(index // columns)) for index in cells]

    def swarm(self, count: int, share: float, speed: float, named: bool = False) -> "Scene":
        side, spots = self.spread(count, share)
        self.enclose(side, side)
        for index, spot in enumerate(spots):
            self.add(spot, disc(1), velocity=self.any_way(speed), **({"name": str(index)} if named else {}))
        return self
