"""Emits the C API as the tables from which the Godot add-on's library makes its methods: see native/tables.hpp.

A parameter's role follows from the conventions at the top of fixstep.h. A function that follows none is left out, and
is named at the top of the tables.
"""
from dataclasses import dataclass

import c_rules
from c_abi import Abi, Slot, is_padding, lay_out
from c_header import Function, Header, Member
from emit_c_types import clang_format, whole_header
from model import Api, Type
from spelling import NOTICE, text_of, wrap

FOLDER = "bindings/godot/native/generated"
KINDS = {
    "fxs_bool": "Bool",
    "void": "Byte",
    "uint8_t": "Byte",
    "int32_t": "Int32",
    "uint32_t": "Uint32",
    "int64_t": "Int64",
    "uint64_t": "Int64",
    "size_t": "Int64",
    "float": "Float",
    "double": "Double",
    "const char*": "Text",
}
SCALARS = {"Bool": 1, "Byte": 1, "Int32": 4, "Uint32": 4, "Int64": 8, "Float": 4, "Double": 8, "Text": 8}
# native/irregular_methods.cpp has these, or has replaced them.
BY_HAND = ["format_fixed", "state_text", "world_draw", "world_predict_paths", "last_error", "fail"]
TYPES_USED_BY_HAND = ["double_", "event", "figure", "shot", "settle_options", "body_path", "path_point"]
# Pointers that are read, and then written.
IN_OUT = ["state", "character", "value", "state_begin_list.count"]
LENGTHS = {"event_ticks": "event_count"}


class Irregular(Exception):
    """A declaration that follows no known convention."""


@dataclass(frozen=True)
class Parameter:
    name: str
    role: str
    type: str
    link: int = 0


def emit(api: Api) -> dict[str, str]:
    abi = lay_out(api)
    tables = _Tables(abi, whole_header(abi, "net.h"))
    externs = [f"extern const Type {name};" for name in TYPES_USED_BY_HAND]
    types = ["#pragma once", "", '#include "tables.hpp"', "", *_namespace("fixstep::godot::types", externs)]
    files = {f"{FOLDER}/types.hpp": types, f"{FOLDER}/tables.cpp": tables.lines()}
    return {path: clang_format(path, text_of([f"// {NOTICE}", *lines])) for path, lines in files.items()}


def _namespace(name: str, lines: list[str]) -> list[str]:
    return [f"namespace {name} {{", "", *lines, "", f"}}  // namespace {name}", ""]


def _short(name: str) -> str:
    return name.removeprefix("fxs_")


def _target(type: str) -> str:
    return type.removeprefix("const ").rstrip("*")


def _is_length(parameter: Member) -> bool:
    return not parameter.is_pointer and (parameter.name in ("count", "size") or parameter.name.endswith("_count"))


class _Tables:
    def __init__(self, abi: Abi, header: Header) -> None:
        self.abi = abi
        self.header = header
        self.inputs = {struct.c_name: struct for struct in abi.inputs.values()}
        self.types: dict[str, list[str]] = {}

    def lines(self) -> list[str]:
        for kind, size in SCALARS.items():
            self.types[f"{kind.lower()}_"] = [f"const Type {kind.lower()}_{{Kind::{kind}, {size}}};"]
        for name in TYPES_USED_BY_HAND[1:]:
            self._type(f"fxs_{name}")
        lists, rows, left_out = [], [], []
        for function in self.header.functions:
            name = _short(function.name)
            if name in BY_HAND:
                continue
            try:
                parameters = self._parameters(function)
                result = "nullptr" if function.result == "fxs_status" else f"&types::{self._type(function.result)}"
            except Irregular:
                left_out.append(function.name)
                continue
            items = [f'{{"{p.name}", Role::{p.role}, &types::{p.type}, {p.link}}},' for p in parameters]
            lists += [f"const Parameter of_{name}[]{{", *items, "};"] if items else []
            rows += [f'{{"{name}", call_with_words<{function.name}>, {result}, {f"of_{name}" if items else "{}"}}},']
        constants = [f'{{"{name.removeprefix("FXS_")}", {name}}},' for name in self.header.constants]
        private = [*lists, "", "const Function all_functions[]{", *rows, "};", ""]
        private += ["const Constant all_constants[]{", *constants, "};"]
        body = [*_namespace("types", [line for lines in self.types.values() for line in lines])]
        body += ["namespace {", "", *private, "", "}  // namespace", ""]
        body += [f"const std::span<const {t}> {t.lower()}s{{all_{t.lower()}s}};" for t in ("Function", "Constant")]
        return [
            *wrap(f"Left out, as their parameters follow no convention: {', '.join(left_out) or 'none'}.", "// "),
            '#include "fixstep/net.h"',
            '#include "generated/types.hpp"',
            "",
            *_namespace("fixstep::godot", body),
        ]

    def _type(self, c_type: str) -> str:
        """The name of a type's entry, which is made on first use, after those that it refers to."""
        if kind := KINDS.get(c_type) or KINDS.get(self.header.basic_type(c_type)):
            return f"{kind.lower()}_"
        if c_type not in self.header.structs:
            raise Irregular
        name = _short(c_type)
        if name not in self.types:
            members = self._members(c_type)
            self.types[name] = [
                *[f"const Member members_of_{name}[]{{", *members, "};"],
                f"const Type {name}{{Kind::{self._kind(c_type)}, sizeof({c_type}), members_of_{name}}};",
            ]
        return name

    def _kind(self, struct: str) -> str:
        members = self.header.structs[struct]
        if all(member.type == "fxs_fixed" and member.name in "xyzw" for member in members):
            return "Tuple"
        if struct in self.inputs and self.inputs[struct].cases:
            return "Tagged"
        return "Sized" if members[0].name == "size" else "Struct"

    def _members(self, struct: str) -> list[str]:
        members, offsets = self.header.structs[struct], self.header.offsets(struct)
        lengths = {member.name: self._length_of(member) for member in members if member.is_pointer}
        rows = []
        for place, member in enumerate(members):
            is_plumbing = (place, member.name) == (0, "size") or member.name.startswith("fields") or is_padding(member)
            if is_plumbing or member.name in lengths.values():
                continue
            if member.length:
                raise Irregular
            length = lengths.get(member.name)
            form = "List" if length in offsets else "Pointer" if length else "InPlace"
            type = self._choices(struct, member) or self._type(_target(member.type) if length else member.type)
            word, bit = self._bit(struct, member)
            row = f'"{member.name}", &{type}, {offsets[member.name]}, Form::{form}, {offsets.get(length or "", 0)}'
            rows.append(f"{{{row}, {offsets[word]}, {bit}}}," if bit else f"{{{row}}},")
        return rows

    @staticmethod
    def _length_of(pointer: Member) -> str:
        """The name that the length would have, if the pointer were a list."""
        if pointer.type == "const char*":
            return ""
        return LENGTHS.get(pointer.name) or Slot(pointer.name, Type("list"), None).count

    def _bit(self, struct: str, member: Member) -> tuple[str, str]:
        if definition := self.inputs.get(struct):
            slot = definition.slots.get(member.name)
            shared = (bit for bit in definition.bits if bit.name not in definition.slots)
            bit = slot.bit if slot else next((bit for bit in shared if member.name.startswith(f"{bit.name}_")), None)
            return (bit.word, bit.constant) if bit else ("", "")
        constant = f"FXS_{_short(struct).split('_')[0].rstrip('3')}_{member.name}".upper()
        has_bit = "fields" in self.header.offsets(struct) and constant in self.header.constants
        return ("fields", constant) if has_bit else ("", "")

    def _choices(self, struct: str, member: Member) -> str:
        """In a definition, a choice goes by the name that it has in a scene."""
        definition = self.inputs.get(struct)
        slot = definition and definition.slots.get(member.name)
        if definition and definition.variant and member.name == "type":
            owner, keys = definition.variant.name, [case.record.key for case in definition.cases]
        elif slot and slot.type.kind == "enum":
            owner, keys = slot.type.name, [value.key for value in self.abi.enums[slot.type.name].values]
        else:
            return ""
        name = f"choice_{_short(c_rules.struct_name(owner))}"
        items = [f'{{"{key}", {c_rules.choice_name(owner, key)}}},' for key in keys]
        lines = [f"const Constant names_of_{name}[]{{", *items, "};"]
        self.types.setdefault(name, [*lines, f"const Type {name}{{Kind::Uint32, 4, {{}}, names_of_{name}}};"])
        return name

    def _parameters(self, function: Function) -> list[Parameter]:
        parameters: list[Parameter] = []
        for place, member in enumerate(function.parameters):
            role, c_type, link = self._role(function, place, parameters)
            parameters.append(Parameter(member.name, role, self._type(c_type), link))
        return parameters

    def _role(self, function: Function, place: int, before: list[Parameter]) -> tuple[str, str, int]:
        """A parameter's role, the type of its values, and for a list the place of its length."""
        own = function.parameters[place]
        by_name = {each.name: each for each in function.parameters}
        target = _target(own.type)
        if not own.is_pointer or own.type == "const char*":
            if any(each.role == "List" and each.link == place for each in before):
                return "Length", own.type, 0
            if own.name.endswith("_size") and own.type == "uint32_t":
                item = own.name.removesuffix("_size")
                return "Stride", _target(by_name[item].type) if item in by_name else f"fxs_{item}", 0
            if own.name == "capacity" and "total" in by_name:
                return "Capacity", own.type, 0
            is_most = own.name in ("capacity", "each") and any(each.role == "OutList" for each in before)
            return "Most" if is_most else "Value", own.type, 0
        if own.type.endswith("**"):
            if target == "char":
                return "Lent", "const char*", 0
            is_list = any(name in by_name and by_name[name].is_pointer for name in ("count", "size"))
            return "LentList" if is_list else "Lent", target, 0
        if own.type.startswith("const "):
            if (length := self._length_place(function, place)) is not None:
                return "List", target, length
            if target not in self.header.structs:
                raise Irregular
            return "Pointer", target, 0
        if own.name in IN_OUT or f"{_short(function.name)}.{own.name}" in IN_OUT:
            return "InOut", target, 0
        if own.name in ("total", "count", "size") and any(
            each.role in ("OutList", "LentList", "Lent") for each in before
        ):
            return "Total", target, 0
        return self._output_role(function, own, before), target, 0

    @staticmethod
    def _length_place(function: Function, place: int) -> int | None:
        """A list is followed by its length, or by other lists and then the length that they share."""
        for later, each in enumerate(function.parameters[place + 1 :], place + 1):
            is_own = each.name.removesuffix("_size") == function.parameters[place].name and each.type == "size_t"
            if _is_length(each) or is_own:
                return later
            if not (each.type.startswith("const ") and function.parameters[place].name.endswith("ies")):
                break
        return None

    def _output_role(self, function: Function, own: Member, before: list[Parameter]) -> str:
        target = _target(own.type)
        names = [each.name for each in function.parameters]
        is_batch = own.name == "out" and any(each.role == "Length" and each.name == "count" for each in before)
        handles = [c_rules.handle_name(handle.name) for handle in self.abi.handles]
        # How many floats a batch writes for each item is said only in its comment.
        if target in ("char", "void") or (is_batch and target in ("float", "double")):
            raise Irregular
        is_object = self.header.aliases.get(target) == "uint64_t" and target not in handles
        return "OutList" if "capacity" in names[len(before) :] or (is_batch and not is_object) else "Out"
