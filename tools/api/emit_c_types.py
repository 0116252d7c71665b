"""Emits the C API's handles, constants and structs."""
import subprocess

import c_header
import c_rules
from c_abi import Abi, Case, Slot, Struct, lay_out
from c_header import Header, Member
from model import ROOT, Api, Field
from output import one_line
from spelling import NOTICE, text_of, wrap

PATH = "include/fixstep/c/types.h"
NOLINT = "(modernize-*,readability-identifier-naming,performance-enum-size)"
BITS_IN_AN_ENUM = 31  # A C enum holds an int.


def emit(api: Api) -> dict[str, str]:
    return {PATH: clang_format(PATH, header_text(lay_out(api)))}


def whole_header(abi: Abi, name: str = "fixstep.h") -> Header:
    """All that a header declares, with what it includes, once this emitter's file is written."""
    return c_header.read(ROOT / "include/fixstep" / name, {ROOT / PATH: header_text(abi)})


def clang_format(path: str, text: str) -> str:
    command = ["clang-format", f"--assume-filename={ROOT / path}"]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def meaning_of(struct: Struct, field: Field, slot: Slot) -> str:
    """A field's comment, with its default if that is not zero."""
    if slot.bit and field.default is not None and struct.name not in c_rules.CHANGES:
        return f"{field.meaning} Default: {one_line(field.default)}.".strip()
    return field.meaning


def header_text(abi: Abi) -> str:
    lines = [
        f"/* {NOTICE}",
        " * The plain values of the C API. Include fixstep/fixstep.h, which says how to use them. */",
    ]
    lines += ["#ifndef FIXSTEP_C_TYPES_H", "#define FIXSTEP_C_TYPES_H", "", '#include "basics.h"', ""]
    lines += [f"/* NOLINTBEGIN{NOLINT}: C99. */", ""]
    lines += ["/* ---- Handles. The low 32 bits are an index, the high 32 a generation. ---- */", ""]
    for handle in abi.handles:
        lines += [*_comment(handle.meaning), f"typedef uint64_t {c_rules.handle_name(handle.name)};"]
    lines += ["", "/* ---- Objects that definitions refer to. See c/volumes.h. ---- */", ""]
    for record in abi.shared:
        lines += [*_comment(record.meaning), f"typedef uint64_t {c_rules.handle_name(record.name)};"]
    lines += ["", "/* ---- Choices ---- */", ""]
    for enum in abi.enums.values():
        values = [(c_rules.choice_name(enum.name, each.key), each.meaning) for each in enum.values]
        lines += [*_comment(enum.meaning), *_enum([(name, str(at), text) for at, (name, text) in enumerate(values)])]
    lines += ["/* ---- Definitions and commands ---- */", ""]
    for struct in abi.inputs.values():
        lines += [*_cases(struct), *_bits(struct), *_struct(abi, struct)]
    lines += ["/* ---- Results ---- */", ""]
    for struct in abi.results.values():
        lines += _struct(abi, struct)
    return text_of([*lines, f"/* NOLINTEND{NOLINT} */", "", "#endif"])


def _comment(text: str, indent: str = "") -> list[str]:
    lines = wrap(text.replace("*/", "* /"), indent + " * ", reserve=3)
    if lines:
        lines[0] = lines[0].replace(" * ", "/* ", 1)
        lines[-1] += " */"
    return lines


def _enum(constants: list[tuple[str, str, str]]) -> list[str]:
    """Takes each constant's name, value and comment."""
    if not constants:
        return []
    lines = [line for name, value, text in constants for line in [*_comment(text, "  "), f"  {name} = {value},"]]
    return ["enum {", *lines[:-1], lines[-1].removesuffix(","), "};", ""]


def _cases(struct: Struct) -> list[str]:
    def comment(case: Case) -> str:
        names = (
            use.slot.name + (f" (its `{use.field.name}`)" if _renamed(case, use.field) else "") for use in case.uses
        )
        reads = [f"[{name}]" if use.slot.bit else name for name, use in zip(names, case.uses)]
        return f"Reads {', '.join(reads) or 'nothing'}. {case.record.meaning}"

    if not struct.cases:
        return []
    intro = (
        f"For the `type` of {struct.c_name}. Each lists the members that it reads, in brackets if they have a bit. "
        "The members of the other types must be zero."
    )
    return [*_comment(intro), *_enum([(case.constant, str(case.number), comment(case)) for case in struct.cases])]


def _renamed(case: Case, field: Field) -> bool:
    """Whether the comment calls the field by a name that its member lacks."""
    return f"`{field.name}`" in case.record.meaning and all(use.slot.name != field.name for use in case.uses)


def _bits(struct: Struct) -> list[str]:
    lines = []
    for word in struct.words:
        bits = [bit for bit in struct.bits if bit.word == word]
        lines += _comment(f"For the `{word}` of {struct.c_name}.")
        lines += _enum([(bit.constant, f"1 << {bit.shift}", "") for bit in bits if bit.number < BITS_IN_AN_ENUM])
        lines += [
            f"#define {bit.constant} (UINT64_C(1) << {bit.shift})" for bit in bits if bit.number >= BITS_IN_AN_ENUM
        ]
        lines += [""]
    return lines


def _struct(abi: Abi, struct: Struct) -> list[str]:
    comments = {use.slot.name: meaning_of(struct, use.field, use.slot) for use in struct.uses}
    for slot in struct.slots.values():
        if slot.type.kind == "enum":
            first = c_rules.choice_name(slot.type.name, abi.enums[slot.type.name].values[0].key)
            comments[slot.name] = f"{comments.get(slot.name, '')} One of {first}..."
        if slot.flag:
            comments[slot.flag] = f"With the bit of `{slot.name}`, 0 clears that value."
    comments |= c_rules.IRREGULAR_MEMBERS.get(struct.name, {})
    lines = [*_comment(struct.meaning), f"typedef struct {struct.c_name} {{"]
    for member in struct.members:
        lines += [*_comment(comments.get(member.name, "").strip(), "  "), f"  {_declaration(member)};"]
    return [*lines, f"}} {struct.c_name};", ""]


def _declaration(member: Member) -> str:
    if member.is_pointer:
        return f"FXS_POINTER({member.type}, {member.name})"
    return f"{member.type} {member.name}" + (f"[{member.length}]" if member.length else "")
