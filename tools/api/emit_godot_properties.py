"""Emits the properties of the Godot nodes, with the description's defaults, ranges and meanings.

The nodes show a chosen few of the fields. Any other reaches GDScript through FixstepNative.
"""
import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from model import Api, Field, raw
from output import fill_sections, one_line
from spelling import NOTICE, snake, text_of, wrap

FOLDER = "bindings/godot/addons/fixstep"


@dataclass(frozen=True)
class Property:
    """`path` leads to a field, and ends in x or y for one coordinate of a vector."""

    path: str
    name: str = ""
    default: Any = None  # In place of the engine's.
    meaning: str = ""
    is_turn: bool = False  # An angle or its rate, whose sign changes with the direction of y.
    hint: str = ""


P = Property
LAYERS = "PROPERTY_HINT_LAYERS_2D_PHYSICS"
VELOCITY = [P(f"velocity.{axis}", meaning="Of the center of mass, in pixels a second.") for axis in "xy"]
GRAVITY = "In pixels a second squared."

# For each class: its file, its record, and its properties. A string starts a group in the inspector.
NODES: dict[str, tuple[str, str, Sequence[object]]] = {
    "FixstepWorld2D": (
        "world",
        "WorldSettings",
        [P("tick_rate"), P("gravity.x", meaning=GRAVITY), P("gravity.y", default=980, meaning=GRAVITY)]
        + ["Solver", P("substeps"), P("sleep"), P("settle_speed"), P("max_speed"), P("push_strength")]
        + [P("firm_pushes"), P("table_gravity", default=3924), P("restitution_mixing"), P("friction_mixing")],
    ),
    "FixstepObject2D": (
        "object",
        "BodyDef",
        [P("enabled"), "Collision", P("category", "collision_layer", hint=LAYERS, meaning="The layers that it is on.")]
        + [P("mask", "collision_mask", hint=LAYERS, meaning="Two objects meet if each has a layer of the other here.")]
        + [P("group", "collision_group"), P("scope", "collision_scope")],
    ),
    "FixstepBody2D": (
        "body",
        "BodyDef",
        [P("type"), P("response"), P("mass"), P("friction", default=Decimal("0.6")), P("restitution")]
        + [P("gravity_scale"), "Motion", *VELOCITY, P("angular_velocity", is_turn=True), P("linear_damping")]
        + [P("angular_damping"), P("ground_friction"), P("ground_contact"), P("max_speed"), P("frozen"), P("lock_x")]
        + [P("lock_y"), "Contacts", P("rolling_resistance"), P("surface_speed"), P("hit_threshold")]
        + [P("push_priority"), P("nose_height"), P("scenery")],
    ),
    "FixstepBall2D": (
        "ball",
        "BodyDef",
        [P(f"ball.{name}_friction") for name in ("sliding", "rolling", "spinning", "least")]
        + [P("ball.friction_falloff")],
    ),
    "FixstepCharacter2D": ("character", "BodyDef", [P("mass"), P("gravity_scale"), P("max_speed"), *VELOCITY]),
    "FixstepSensor2D": ("sensor", "BodyDef", [P("senses_sensors"), P("pocket"), P("pocket_speed")]),
    "FixstepZone2D": (
        "zone",
        "BodyDef",
        [P("zone.acceleration.x"), P("zone.acceleration.y"), P("zone.ground_friction"), P("zone.linear_damping")]
        + [P("zone.sliding_friction"), P("zone.rolling_friction")],
    ),
    "FixstepJoint2D": (
        "joint",
        "JointDef",
        [P("type", default="revolute"), P("collide_connected"), P("length"), P("max_force")]
        + ["Spring", P("frequency"), P("damping_ratio"), "Motor", P("motor_speed"), P("max_motor_force")]
        + ["Breaking", P("break_force"), P("break_torque"), "Limits", P("lower"), P("upper")],
    ),
}


def emit(api: Api) -> dict[str, str]:
    files, tables = {}, []
    for class_name, (file, record, entries) in NODES.items():
        exports = [_Export(api, record, each) if isinstance(each, Property) else each for each in entries]
        properties = [each for each in exports if isinstance(each, _Export)]
        lines = list(dict.fromkeys(each.enum() for each in properties if each.field.type.plain.kind == "enum"))
        for each in exports:
            lines += each.lines() if isinstance(each, _Export) else [f'@export_group("{each}")']
        path = f"{FOLDER}/nodes/{file}.gd"
        files[path] = fill_sections(path, {"properties": text_of([*lines, '@export_group("")'])})
        tables += [f'\t&"{class_name}": {{', *(f"\t\t{each.row()}," for each in properties), "\t},"]
    return files | {f"{FOLDER}/generated/fields.gd": _fields_file(api, tables)}


def _fields_file(api: Api, tables: list[str]) -> str:
    records = [api.records[name] for name in ("WorldSettings", "BodyDef", "Shape", "JointDef")]
    whole = {field.name for each in records for field in each.fields if "int" in field.type.plain.kind}
    defaults = {field.name: _value(field, field.fallback) for field in records[1].fields if field.fallback is not None}
    return text_of(
        [
            f"# {NOTICE}",
            "extends RefCounted",
            "",
            "## PLAIN is as the engine has it, FLIPPED has the other sign, and a negative OPTIONAL is left out.",
            "enum Form { PLAIN, FLIPPED, OPTIONAL, CHOICE }",
            "",
            "## For each class and property: its path in a definition, its form, and the names of its choices.",
            *["const BY_CLASS: Dictionary[StringName, Dictionary] = {", *tables, "}"],
            "## The keys of a scene whose numbers are not fixed-point.",
            *["const WHOLE: Array[String] = [", *(f'\t"{name}",' for name in sorted(whole)), "]"],
            "## What a body has for a key that a scene leaves out.",
            "const BODY_DEFAULTS: Dictionary[String, Variant] = {",
            *(f'\t"{name}": {json.dumps(value)},' for name, value in defaults.items()),
            "}",
        ]
    )


def _value(field: Field, value: Any) -> Any:
    """A default as a definition holds it."""
    if isinstance(value, list):
        return [raw(each) for each in value]
    return raw(value) if field.type.plain.kind == "fixed" else value


class _Export:
    def __init__(self, api: Api, record: str, property: Property) -> None:
        self.property = property
        self.path: list[str | int] = []
        self.axis = ""
        for part in property.path.split("."):
            if part in ("x", "y"):
                self.axis = part
                self.path.append("xy".index(part))
            else:
                self.field = next(field for field in api.records[record].fields if field.name == part)
                self.path.append(part)
                record = self.field.type.plain.name
        self.name = property.name or self.field.name + (f"_{self.axis}" if self.axis else "")
        self.choices = [value.key for value in api.enums[record].values] if record in api.enums else []
        known = (property.default, self.field.default, self.field.fallback)
        default = next((each for each in known if each is not None), None)
        self.default = default["xy".index(self.axis)] if isinstance(default, list) else default
        # A joint's limits may be negative, so its node has a switch for them.
        self.is_optional = default is None and self.field.range is not None and self.field.range[0] >= 0

    def enum(self) -> str:
        return f"enum {self.field.type.plain.name} {{ {', '.join(key.upper() for key in self.choices)} }}"

    def row(self) -> str:
        is_flipped = self.property.is_turn or self.axis == "y"
        form = "CHOICE" if self.choices else "OPTIONAL" if self.is_optional else "FLIPPED" if is_flipped else "PLAIN"
        choices = f", {json.dumps(self.choices)}" if self.choices else ""
        row = f'&"{self.name}": [{json.dumps(self.path)}, Form.{form}{choices}]'
        return row if len(row) < 110 else row.replace(f"{choices}]", f",\n\t\t\t{choices[2:]}]")

    def lines(self) -> list[str]:
        meaning = self.property.meaning or self.field.meaning
        if self.is_optional:
            meaning = meaning.replace("Left out:", "If negative:") if "Left out:" in meaning else f"{meaning} -1: none."
        parts = meaning.split("`")
        meaning = "".join(f"[code]{snake(part)}[/code]" if place % 2 else part for place, part in enumerate(parts))
        annotation, type, default = self._declaration()
        return [
            *wrap(meaning, "## "),
            annotation,
            f"var {self.name}: {type} = {default}:",
            f'\tget: return _read(&"{self.name}", {self.name})',
            f'\tset(value): {self.name} = _write(&"{self.name}", value, {self.name})',
        ]

    def _declaration(self) -> tuple[str, str, str]:
        kind, limits = self.field.type.plain.kind, self.field.range
        if self.choices:
            return "@export", self.field.type.plain.name, f"{self.field.type.plain.name}.{self.default.upper()}"
        if kind == "bool":
            return "@export", "bool", json.dumps(self.default)
        if self.property.hint:
            return f'@export_custom({self.property.hint}, "")', "int", str(self.default)
        if kind not in ("fixed", "vec2"):
            return f"@export_range({limits[0]}, {limits[1]})" if limits else "@export", "int", str(self.default)
        number = -1 if self.is_optional else self.default or 0
        hint = ["degrees" if self.property.is_turn else "fixed"]
        hint += [one_line(-1 if self.is_optional else limits[0]), one_line(limits[1])] if limits else []
        text = {0: "0", 1: "Fix.ONE", -1: "-Fix.ONE"}.get(number, f"{number} * Fix.ONE")  # type: ignore[arg-type]
        return (
            f'@export_custom(PROPERTY_HINT_NONE, "{",".join(hint)}")',
            "int",
            text if number % 1 == 0 else str(raw(number)),
        )
