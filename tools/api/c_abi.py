"""Lays the description out as C structs. The emitters for C, C# and TypeScript all work from this layout.

The header of the last release fixes the place of each member, bit and constant that it has. Whatever is newer is
appended, so programs that were compiled against that header keep working.
"""
from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field as default

import c_header
import c_rules
from c_header import Header, Member
from model import ROOT, Api, Enum, Field, Handle, Record, Type, Variant

RELEASES = ROOT / "tools/api/released"
BITS_PER_WORD = 64
PLAIN_TYPES = {
    "bool": "fxs_bool",
    "fixed": "fxs_fixed",
    "vec2": "fxs_vec2",
    "vec3": "fxs_vec3",
    "quaternion": "fxs_quaternion",
    "int32": "int32_t",
    "uint32": "uint32_t",
    "uint64": "uint64_t",
    "enum": "uint32_t",
    "string": "const char*",
}
LIST_ITEMS = ("record", "variant", "handle", "fixed", "vec2", "vec3", "int32", "uint32", "uint64")


@dataclass(frozen=True)
class Bit:
    """Says that a value is given. A struct has as many words of bits as it needs: `fields`, `fields2`..."""

    name: str
    prefix: str
    number: int

    @property
    def word(self) -> str:
        index = self.number // BITS_PER_WORD
        return f"fields{index + 1}" if index else "fields"

    @property
    def shift(self) -> int:
        return self.number % BITS_PER_WORD

    @property
    def constant(self) -> str:
        return (self.prefix + ("" if self.word == "fields" else self.word + "_") + self.name).upper()


@dataclass(frozen=True)
class Slot:
    """The members that hold one value. The cases of a variant share the slots that suit them."""

    name: str
    type: Type  # Never a setting.
    bit: Bit | None
    flag: str = ""  # For a value that can be cleared, the member that says that it is present.

    @property
    def count(self) -> str:
        """For a list, the member that holds its length."""
        item = self.name.removesuffix("ies") + "y" if self.name.endswith("ies") else self.name.removesuffix("s")
        return item + "_count" if self.type.kind == "list" else ""


@dataclass(frozen=True)
class Use:
    """A field, and the slot that holds it."""

    field: Field
    slot: Slot
    required: bool


@dataclass(frozen=True)
class Case:
    """An alternative of a variant. The struct's `type` says which one it holds."""

    record: Record
    constant: str
    number: int
    uses: list[Use]


@dataclass
class Struct:
    name: str  # In C++.
    meaning: str
    members: list[Member] = default(default_factory=list)
    slots: dict[str, Slot] = default(default_factory=dict)
    bits: list[Bit] = default(default_factory=list)
    uses: list[Use] = default(default_factory=list)  # Those outside the cases.
    irregular: list[Field] = default(default_factory=list)
    variant: Variant | None = None
    variant_field: str = ""  # Empty if the whole struct is the variant.
    cases: list[Case] = default(default_factory=list)

    @property
    def c_name(self) -> str:
        return c_rules.struct_name(self.name)

    @property
    def case_slots(self) -> list[Slot]:
        return list({use.slot.name: use.slot for case in self.cases for use in case.uses}.values())

    @property
    def words(self) -> list[str]:
        return list(dict.fromkeys(bit.word for bit in self.bits))


@dataclass(frozen=True)
class Abi:
    """A struct comes after those that it refers to."""

    handles: list[Handle]
    shared: list[Record]
    enums: dict[str, Enum]
    inputs: dict[str, Struct]
    results: dict[str, Struct]

    @property
    def structs(self) -> list[Struct]:
        return [*self.inputs.values(), *self.results.values()]


def is_struct(type: Type) -> bool:
    return type.kind in ("record", "variant")


def is_padding(member: Member) -> bool:
    return member.name.startswith("reserved")


def last_release() -> Header:
    newest = max(RELEASES.iterdir(), key=lambda folder: [int(part) for part in folder.name.split(".")])
    return c_header.read(newest / "fixstep/fixstep.h")


def lay_out(api: Api, release: Header | None = None) -> Abi:
    api = c_rules.as_seen_from_c(api)
    released = release or last_release()
    inputs: dict[str, Struct] = {}

    def add_input(name: str) -> None:
        if name in inputs:
            return
        struct = _Builder(api, released, name, is_result=False).build()
        for slot in struct.slots.values():
            held = slot.type.of or slot.type
            if is_struct(held):
                add_input(held.name)
        inputs[name] = struct

    for name in c_rules.INPUTS:
        add_input(name)
    results = {name: _Builder(api, released, name, is_result=True).build() for name in c_rules.RESULTS}
    shared = [record for record in api.records.values() if record.is_shared]
    abi = Abi(list(api.handles.values()), shared, api.enums, inputs, results)
    _check_constants(abi, released)
    return abi


def _check_constants(abi: Abi, released: Header) -> None:
    constants = [
        (c_rules.choice_name(enum.name, value.key), number)
        for enum in abi.enums.values()
        for number, value in enumerate(enum.values)
    ]
    for struct in abi.inputs.values():
        constants += [(case.constant, case.number) for case in struct.cases]
        constants += [(bit.constant, 1 << bit.shift) for bit in struct.bits]
    for name, uses in Counter(name for name, _ in constants).items():
        if uses > 1:
            raise SystemExit(f"{uses} constants of the C API would be named {name}")
    for name, value in constants:
        if released.constants.get(name, value) != value:
            raise SystemExit(f"{name} would change from {released.constants[name]} to {value}: only append values")


def _is_zero(value: object) -> bool:
    return all(map(_is_zero, value)) if isinstance(value, list) else not value


def _use(owner: str, field: Field, slot: Slot) -> Use:
    return Use(field, slot, field.required or field.name in c_rules.ALSO_REQUIRED.get(owner, []))


class _Builder:
    """Lays out one struct."""

    def __init__(self, api: Api, released: Header, name: str, is_result: bool) -> None:
        self.api = api
        self.released = released
        self.is_result = is_result
        self.struct = Struct(name, (api.records.get(name) or api.variants[name]).meaning)
        self.old = {member.name: member for member in released.structs.get(self.struct.c_name, [])}
        self.wanted: dict[str, Member] = {}
        self.old_bits = self._released_bits()
        self.next_bit = max(self.old_bits.values(), default=-1) + 1

    def build(self) -> Struct:
        struct = self.struct
        if not self.is_result:
            self._want(Member("size", "uint32_t"))
        fields = self.api.records[struct.name].fields if struct.name in self.api.records else ()
        inline = next((each for each in fields if each.inlined and each.type.kind == "variant"), None)
        if inline or struct.name in self.api.variants:
            struct.variant = self.api.variants[inline.type.name if inline else struct.name]
            struct.variant_field = inline.name if inline else ""
            self._want(Member("type", "uint32_t"))
        for field in fields:
            if field is not inline:
                self._add_field(field)
        if struct.variant:
            self._add_cases(struct.variant)
        struct.bits.sort(key=lambda bit: bit.number)
        struct.members = self._members()
        return struct

    def _released_bits(self) -> dict[str, int]:
        names = [*self.old, *(name for owner, name in c_rules.IRREGULAR if owner == self.struct.name)]
        words = sum(name.startswith("fields") for name in self.old)
        # FXS_VOLUME_MESH is a `type`, though the bit of the member `mesh` would have the same name.
        variants = self.api.variants.values()
        cases = {c_rules.choice_name(each.name, case.key) for each in variants for case in each.alternatives}
        bits = {}
        for name in names:
            for first in range(0, words * BITS_PER_WORD, BITS_PER_WORD):
                constant = Bit(name, c_rules.bit_prefix(self.struct.name), first).constant
                if constant not in cases and (value := self.released.constants.get(constant)):
                    bits[name] = first + value.bit_length() - 1
        return bits

    def _add_field(self, field: Field) -> None:
        struct = self.struct
        if (struct.name, field.name) in c_rules.IRREGULAR:
            struct.irregular.append(field)
            if field.name in self.old_bits:
                self._add_bit(field.name)
            return
        changes = struct.name in c_rules.CHANGES
        needs_bit = not self.is_result and (changes or self._needs_bit(field))
        flag = f"has_{field.name}" if changes and field.type.kind == "setting" else ""
        slot = self._add_slot(field.name, field.type if self.is_result else field.type.plain, needs_bit, flag)
        struct.uses.append(_use(struct.name, field, slot))

    def _add_cases(self, variant: Variant) -> None:
        for number, record in enumerate(variant.alternatives, c_rules.FIRST_CASE.get(variant.name, 0)):
            uses: list[Use] = []
            for field in record.fields:
                slot = self._case_slot(record, field, [use.slot.name for use in uses + self.struct.uses])
                uses.append(_use(record.name, field, slot))
            self.struct.cases.append(Case(record, c_rules.choice_name(variant.name, record.key), number, uses))

    def _case_slot(self, record: Record, field: Field, taken: list[str]) -> Slot:
        """Shares a slot with other cases if one of the usual name suits the field, and else names it after the case."""
        type = field.type.plain
        needs_bit = self._needs_bit(field)
        own_name = f"{record.key}_{field.name}"
        name = own_name if own_name in self.old else c_rules.CASE_MEMBERS.get((record.name, field.name))
        if name is None:
            usual = self._usual_name(field)
            names = [usual, "other_" + usual] if type.kind == "handle" else [usual]
            suitable = (each for each in names if each not in taken and self._suits(each, type, needs_bit))
            name = next(suitable, own_name)
        return self.struct.slots.get(name) or self._add_slot(name, type, needs_bit)

    def _usual_name(self, field: Field) -> str:
        type = field.type.plain
        if type.kind == "handle":
            return c_rules.handle_name(type.name).removeprefix("fxs_")
        if is_struct(type):
            return c_rules.struct_name(type.name).removeprefix("fxs_")
        return c_rules.VALUE_MEMBERS.get(type.kind, field.name) if field.name == "value" else field.name

    def _suits(self, name: str, type: Type, needs_bit: bool) -> bool:
        if slot := self.struct.slots.get(name):
            # Such as two enums: the header does not tell which of them the released member belongs to.
            if name in self.old and slot.type != type and self._c_type(slot.type) == self._c_type(type):
                raise SystemExit(f"two types claim {self.struct.c_name}.{name}: name the new one in CASE_MEMBERS")
            return slot.type == type and (slot.bit is not None or not needs_bit)
        if name in self.wanted or name.startswith(("fields", "reserved")):
            return False
        if member := self.old.get(name):
            return member.type == self._c_type(type) and (name in self.old_bits or not needs_bit)
        return True

    def _needs_bit(self, field: Field) -> bool:
        """Whether zeros cannot stand for a field that is left out. A null pointer always can."""
        type = field.type
        if is_struct(type.plain):
            return False
        if type.kind == "enum":
            return bool(field.default != self.api.enums[type.name].values[0].key)
        return type.kind == "setting" or not _is_zero(field.default)

    def _add_slot(self, name: str, type: Type, needs_bit: bool, flag: str = "") -> Slot:
        has_bit = name in self.old_bits if name in self.old else needs_bit
        slot = Slot(name, type, self._add_bit(name) if has_bit else None, flag)
        self._want(Member(name, self._c_type(type)))
        if slot.count:
            self._want(Member(slot.count, "uint32_t"))
        if flag:
            self._want(Member(flag, "fxs_bool"))
        self.struct.slots[name] = slot
        return slot

    def _add_bit(self, name: str) -> Bit:
        number = self.old_bits.get(name, self.next_bit)
        self.next_bit = max(self.next_bit, number + 1)
        bit = Bit(name, c_rules.bit_prefix(self.struct.name), number)
        self.wanted.setdefault(bit.word, Member(bit.word, "uint64_t"))
        self.struct.bits.append(bit)
        return bit

    def _want(self, member: Member) -> None:
        if member.name in self.wanted:
            raise SystemExit(f"{self.struct.c_name} would have two members named {member.name}")
        if self.old.get(member.name, member) != member:
            raise SystemExit(f"{self.struct.c_name}.{member.name} is released, so its type cannot change")
        self.wanted[member.name] = member

    def _c_type(self, type: Type) -> str:
        if type.kind in ("handle", "shared"):
            return c_rules.handle_name(type.name)
        if type.kind in PLAIN_TYPES and not (self.is_result and type.kind == "string"):
            return PLAIN_TYPES[type.kind]
        if self.is_result:
            if type.name in c_rules.FIXED_SIZE:
                return c_rules.struct_name(type.name)
        elif is_struct(type):
            return f"const {c_rules.struct_name(type.name)}*"
        elif type.kind == "list" and type.item.kind in LIST_ITEMS:
            return self._c_type(type.item) if is_struct(type.item) else f"const {self._c_type(type.item)}*"
        kind = f"{type.kind} of {type.item.kind}" if type.of else type.kind
        raise SystemExit(f"{self.struct.name} has a field of a kind ({kind}) that tools/api/c_abi.py cannot lay out")

    def _members(self) -> list[Member]:
        """The released members, then the new ones from the widest to the narrowest, which leaves no gaps."""
        name = self.struct.name
        for member in self.old.values():
            if not (member.name in (*self.wanted, *c_rules.IRREGULAR_MEMBERS.get(name, [])) or is_padding(member)):
                raise SystemExit(f"{self.struct.c_name}.{member.name} is released, but no field has its place")
        new = [member for member in self.wanted.values() if member.name not in self.old]
        if new and self.old and name in c_rules.FIXED_SIZE:
            raise SystemExit(f"{self.struct.c_name} is held in other structs, so it cannot gain {new[0].name}")
        new.sort(key=lambda member: (-_alignment(member), not member.name.startswith("fields")))
        if not self.old and not self.is_result:
            # `size` leads, and another four bytes go beside it.
            size = new.pop(new.index(self.wanted["size"]))
            partner = next((member for member in new if _alignment(member) == 4), Member("reserved", "uint8_t", 4))
            new = [size, partner, *(member for member in new if member != partner)]
        members = [*self.old.values(), *new]
        if gap := -sum(_alignment(member) * max(member.length, 1) for member in members) % 8:
            count = sum(map(is_padding, members))
            members.append(Member(f"reserved{count + 1}" if count else "reserved", "uint8_t", gap))
        return members


def _alignment(member: Member) -> int:
    return {"fxs_bool": 1, "uint8_t": 1, "int32_t": 4, "uint32_t": 4}.get(member.type, 8)
