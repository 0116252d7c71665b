"""The description of the API (schemas/api.json) as typed values, for the emitters.

Numbers of the engine's Fixed type are `int` or `Decimal`, never `float`. `raw` gives their bits.
"""
from __future__ import annotations

import json
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, Union

ROOT = Path(__file__).resolve().parents[2]
DESCRIPTION = "schemas/api.json"

Number = Union[int, Decimal]


@dataclass(frozen=True)
class Type:
    """`kind` is one of:

    bool, fixed, vec2, vec3, quaternion, string, and uint32, uint64 or another integer;
    enum, handle, shared, record or variant, with the C++ `name`;
    setting (a value that may be left out) or list, `of` another type.
    """

    kind: str
    name: str = ""
    of: Type | None = None

    @property
    def item(self) -> Type:
        """What a setting or a list holds."""
        assert self.of is not None, f"a {self.kind} holds no item"
        return self.of

    @property
    def plain(self) -> Type:
        """The type itself or, for a setting, the type of its value."""
        return self.item if self.kind == "setting" else self

    @property
    def innermost(self) -> Type:
        """The type under any settings and lists."""
        return self.of.innermost if self.of else self


@dataclass(frozen=True)
class Field:
    name: str  # The member in C++, and the key in files.
    type: Type
    # As in a file: an enum's key, [x, y] for a vector. None for a setting that is left out, and for a handle, a record
    # or a variant.
    default: Any
    hashed: bool
    meaning: str = ""
    # The least and the most of a number, of each coordinate of a vector, or of a list's length.
    range: tuple[Number, Number] | None = None
    required: bool = False  # A file must give it.
    inlined: bool = False  # In a file, its keys stand directly in its owner's object.
    fallback: Any = None  # What a new body or particle has for a setting that is left out, in the form of `default`.

    @property
    def is_inlined_record(self) -> bool:
        return self.inlined and self.type.kind == "record"


@dataclass(frozen=True)
class Record:
    name: str
    key: str  # In a file, the tag of a variant's alternative.
    meaning: str
    fields: tuple[Field, ...]

    @property
    def is_shared(self) -> bool:
        """Whether it stands for a large value that never changes, such as a mesh. Its one field is that value."""
        return any(field.type == Type("shared", self.name) for field in self.fields)


@dataclass(frozen=True)
class Enumerator:
    name: str
    key: str
    meaning: str


@dataclass(frozen=True)
class Enum:
    name: str
    meaning: str
    values: tuple[Enumerator, ...]  # Numbered from 0.


@dataclass(frozen=True)
class Handle:
    """Two uint32: `index` and `generation`."""

    name: str
    meaning: str


@dataclass(frozen=True)
class Variant:
    name: str
    tag: str  # The key that names the alternative in a file.
    meaning: str
    alternatives: tuple[Record, ...]  # Numbered from 0.


@dataclass(frozen=True)
class Api:
    """Each table is by C++ name. A record comes after the records that it refers to."""

    handles: dict[str, Handle]
    enums: dict[str, Enum]
    records: dict[str, Record]
    variants: dict[str, Variant]

    def flat_fields(self, record: Record) -> list[Field]:
        """A record's fields, with those of each inlined record in its place."""
        return [
            each
            for field in record.fields
            for each in (self.flat_fields(self.records[field.type.name]) if field.is_inlined_record else [field])
        ]

    def reached_from(self, name: str) -> list[Record | Variant]:
        """A record or variant, and then each one that it holds however deep, once."""
        whole: Record | Variant = self.records[name] if name in self.records else self.variants[name]
        if isinstance(whole, Variant):
            held = [record.name for record in whole.alternatives]
        else:
            types = (field.type.innermost for field in whole.fields)
            held = [each.name for each in types if each.kind in ("record", "variant")]
        found = [whole, *(part for each in held for part in self.reached_from(each))]
        return list({each.name: each for each in found}.values())


def raw(number: Number) -> int:
    """The Q32.32 bits of a number: the nearest, with ties away from zero."""
    magnitude = int(abs(Fraction(number)) * 2**32 + Fraction(1, 2))
    return -magnitude if number < 0 else magnitude


def _type(data: dict[str, Any]) -> Type:
    return Type(data["kind"], data.get("name", ""), _type(data["of"]) if "of" in data else None)


def _field(data: dict[str, Any]) -> Field:
    data["type"] = _type(data["type"])
    if "range" in data:
        data["range"] = tuple(data["range"])
    return Field(**data)


def parse(text: str) -> Api:
    data = json.loads(text, parse_float=Decimal)
    api = Api({each["name"]: Handle(**each) for each in data["handles"]}, {}, {}, {})
    for each in data["enums"]:
        values = tuple(Enumerator(**value) for value in each["values"])
        api.enums[each["name"]] = Enum(each["name"], each["meaning"], values)
    for each in data["records"]:
        fields = tuple(map(_field, each["fields"]))
        api.records[each["name"]] = Record(each["name"], each["key"], each["meaning"], fields)
    for each in data["shared"]:
        itself = Field(each["key"], Type("shared", each["name"]), None, True, required=True)
        api.records[each["name"]] = Record(each["name"], each["key"], each["meaning"], (itself,))
    for each in data["variants"]:
        alternatives = tuple(api.records[name] for name in each["alternatives"])
        api.variants[each["name"]] = Variant(each["name"], each["tag"], each["meaning"], alternatives)
    return api


def load() -> Api:
    """The description that is checked in."""
    return parse((ROOT / DESCRIPTION).read_text(encoding="utf-8"))
