"""Emits the tables by which TypeScript writes and reads definitions and commands, and the readers of results."""
from typing import Any

import c_rules
import typescript_text as ts
from c_abi import Abi, Bit, Slot, Struct, Use, is_struct, lay_out
from c_header import Header
from emit_c_types import whole_header
from model import Api, Type
from typescript_text import Code, layout_name, literal, type_name
from emit_typescript_types import is_count, is_generic, may_be_null
from spelling import camel

# JavaScript's bitwise operators give signed results, so these may be negative.
BIT_SETS = ("category", "mask")
RESULT_READERS = {
    "bool": "v.getBool({})",
    "fixed": "get({})",
    "vec2": "v.getVec2({}, get)",
    "vec3": "v.getVec3({}, get)",
    "quaternion": "v.getQuaternion({}, get)",
    "int32": "v.getI32({})",
    "uint32": "v.getU32({})",
    "uint64": "v.getU64({})",
}


def emit(api: Api) -> dict[str, str]:
    abi = lay_out(api)
    header = whole_header(abi)
    choices = [
        line
        for enum in abi.enums.values()
        for line in literal(
            f"export const {ts.list_name(enum.name)} = ", [each.key for each in enum.values], " as const;"
        )
    ]
    forms = ['import type { Form } from "../records.js";', 'import * as choices from "./choices.js";', ""]
    for struct in abi.inputs.values():
        forms += [*literal(f"export const {_form_name(struct.name)}: Form = ", _form(struct, header), ";"), ""]
    readers = ['import * as v from "../values.js";', 'import * as choices from "./choices.js";']
    readers += ['import type * as t from "./types.js";', ""]
    readers += [line for struct in abi.results.values() for line in _reader(abi, struct, header)]
    files = {"choices": choices, "forms": forms, "results": readers}
    return {f"{ts.FOLDER}/{name}.ts": ts.source_file(lines) for name, lines in files.items()}


def _form_name(struct: str) -> Code:
    return Code(layout_name(c_rules.struct_name(struct)) + "Form")


def _form(struct: Struct, header: Header) -> dict[str, Any]:
    offsets = header.offsets(struct.c_name)

    def fields(uses: list[Use]) -> dict[str, Any]:
        return {camel(use.field.name): _field(use, offsets) for use in uses}

    form: dict[str, Any] = {"name": layout_name(struct.c_name), "size": header.size_of(struct.c_name)}
    form["fields"] = fields(struct.uses) | {
        each.name: _irregular(struct, each.name, offsets) for each in struct.irregular
    }
    if struct.variant:
        cases = {case.record.key: {"number": case.number, "fields": fields(case.uses)} for case in struct.cases}
        form["variant"] = {"key": struct.variant.tag, "at": offsets["type"], "cases": cases}
    return form


def _value(type: Type, name: str) -> dict[str, Any]:
    if is_struct(type):
        return {"kind": "record", "form": _form_name(type.name)}
    if type.kind == "enum":
        return {"kind": "choice", "names": Code(f"choices.{ts.list_name(type.name)}")}
    if type.kind == "shared":
        return {"kind": camel(type.name)}
    if type.name in c_rules.NEVER_NULL:
        return {"kind": "numbered"}
    if type.kind == "uint64" and name != "key":
        return {"kind": "count"}
    return {"kind": "bits" if type.kind == "uint32" and name in BIT_SETS else type.kind}


def _bit_place(bit: Bit, offsets: dict[str, int]) -> int:
    return 8 * offsets[bit.word] + bit.shift


def _places(slot: Slot, offsets: dict[str, int]) -> dict[str, int]:
    members = {"at": slot.name, "countAt": slot.count, "flagAt": slot.flag}
    places = {key: offsets[member] for key, member in members.items() if member}
    return places | ({"bit": _bit_place(slot.bit, offsets)} if slot.bit else {})


def _field(use: Use, offsets: dict[str, int]) -> dict[str, Any]:
    type = use.slot.type
    marks = {"required": use.required and not use.field.inlined, "inlined": use.field.inlined}
    field = _value(type.of or type, use.field.name) | _places(use.slot, offsets)
    return field | {name: True for name, applies in marks.items() if applies}


def _irregular(struct: Struct, name: str, offsets: dict[str, int]) -> dict[str, Any]:
    if name == "shape":
        shapes = struct.slots["shapes"]
        return _value(shapes.type.item, name) | _places(shapes, offsets) | {"shortFor": "shapes"}
    bit = next(bit for bit in struct.bits if bit.name == name)
    return {"kind": name, "at": 0, "bit": _bit_place(bit, offsets)}


def _reader(abi: Abi, struct: Struct, header: Header) -> list[str]:
    """Plain code and not a table, since a game reads thousands of these in each frame."""
    offsets = header.offsets(struct.c_name)
    values = {}
    for use in struct.uses:
        offset = offsets[use.slot.name]
        values[camel(use.field.name)] = Code(_read(abi, struct, use).format(f"at + {offset}" if offset else "at"))
    name = type_name(struct.name)
    signature = f"<N>(at: number, get: v.Get<N>): t.{name}<N>" if is_generic(abi, struct) else f"(at: number): t.{name}"
    return [f"export function read{name}{signature} {{", *literal("return ", values, ";", "  "), "}", ""]


def _read(abi: Abi, struct: Struct, use: Use) -> str:
    type = use.slot.type
    if is_struct(type):
        return f"read{type_name(type.name)}({{}}{', get' if is_generic(abi, abi.results[type.name]) else ''})"
    if type.kind == "enum":
        return f"choices.{ts.list_name(type.name)}[v.getU32({{}})]"
    if type.kind == "handle":
        return f"v.{'getOptional' if may_be_null(struct, use) else 'getHandle'}<t.{type_name(type.name)}>({{}})"
    return "v.getCount({})" if is_count(use) else RESULT_READERS[type.kind]
