"""Emits the public TypeScript types."""
import c_rules
import typescript_text as ts
from c_abi import Abi, Struct, Use, is_struct, lay_out
from emit_c_types import meaning_of
from model import Api, Type
from typescript_text import comment, type_name
from spelling import camel

# The types of the fields that have no member of their own in C.
IRREGULAR_TYPES = {("BodyDef", "shape"): "Shape<N>", ("WorldSettings", "bounds"): "Bounds<N> | null"}
# The handles in results that are never null.
ALWAYS_SET = {("ShapeRef", "body")}
PLAIN_TYPES = {"bool": "boolean", "fixed": "N", "int32": "number", "uint32": "number", "string": "string"}
INPUT_TYPES = {
    "vec2": "Vector<N>",
    "vec3": "Vector3<N>",
    "quaternion": "Rotation<N>",
    "uint64": "bigint | number",
    "ParticleId": "ParticleLike<N>",
}
RESULT_TYPES = {"vec2": "Vec2<N>", "vec3": "Vec3<N>", "quaternion": "Quaternion<N>"}


def emit(api: Api) -> dict[str, str]:
    abi = lay_out(api)
    lines = [
        "// In `BodyDef<N>` and its like, N is the type of the numbers: `number` or `Fixed`, and going in, either.",
        f'import type {{ {", ".join(sorted(each.name for each in abi.shared))} }} from "../meshes.js";',
        'import type { Bounds, Handle, ParticleLike, Scalar } from "../types.js";',
        'import type { Quaternion, Rotation, Vec2, Vec3, Vector, Vector3 } from "../types.js";',
        'import type * as choices from "./choices.js";',
        "",
    ]
    for handle in abi.handles:
        lines += [
            *comment(handle.meaning),
            f'export type {type_name(handle.name)} = Handle<"{type_name(handle.name)}">;',
        ]
    lines += [""]
    for enum in abi.enums.values():
        meaning = "\n".join(
            [enum.meaning, *(f'- "{each.key}": {each.meaning}' for each in enum.values if each.meaning)]
        )
        lines += comment(meaning.strip())
        lines += [f"export type {type_name(enum.name)} = (typeof choices.{ts.list_name(enum.name)})[number];"]
    lines += ["", *(line for struct in abi.inputs.values() for line in _input(abi, struct))]
    lines += [line for struct in abi.results.values() for line in _result(abi, struct)]
    return {f"{ts.FOLDER}/types.ts": ts.source_file(lines)}


def is_count(use: Use) -> bool:
    """64 bits are a count, which a `number` holds, unless they are a key."""
    return use.slot.type.kind == "uint64" and use.field.name != "key"


def may_be_null(struct: Struct, use: Use) -> bool:
    type = use.slot.type
    return (
        type.kind == "handle"
        and type.name not in c_rules.NEVER_NULL
        and (struct.name, use.field.name) not in ALWAYS_SET
    )


def is_generic(abi: Abi, struct: Struct) -> bool:
    """Whether its type depends on the kind of numbers."""
    type_of = _result_type if struct.name in abi.results else lambda abi, _, use: _input_type(abi, use.slot.type)
    uses = struct.uses + [use for case in struct.cases for use in case.uses]
    return any(text == "N" or "<N>" in text or " N[" in text for text in (type_of(abi, struct, use) for use in uses))


def _generic_name(abi: Abi, struct: Struct, parameter: str = "N") -> str:
    return type_name(struct.name) + (f"<{parameter}>" if is_generic(abi, struct) else "")


def _input_type(abi: Abi, type: Type) -> str:
    if type.kind == "list":
        item = _input_type(abi, type.item)
        return f"readonly ({item})[]" if "|" in item else f"readonly {item}[]"
    if is_struct(type):
        return _generic_name(abi, abi.inputs[type.name])
    return INPUT_TYPES.get(type.name or type.kind) or type_name(type.name) or PLAIN_TYPES[type.kind]


def _property(abi: Abi, struct: Struct, use: Use, indent: str) -> list[str]:
    meaning = meaning_of(struct, use.field, use.slot) + (" Null for none." if use.slot.flag else "")
    type = ("number" if is_count(use) else _input_type(abi, use.slot.type)) + (" | null" if use.slot.flag else "")
    return [*comment(meaning.strip(), indent), f"{indent}{camel(use.field.name)}{'' if use.required else '?'}: {type};"]


def _flat(abi: Abi, uses: list[Use]) -> list[Use]:
    """With those of each inlined record in its place."""
    return [each for use in uses for each in (abi.inputs[use.slot.type.name].uses if use.field.inlined else [use])]


def _input(abi: Abi, struct: Struct) -> list[str]:
    name = _generic_name(abi, struct, "N = Scalar")
    body = [line for use in struct.uses if not use.field.inlined for line in _property(abi, struct, use, "  ")]
    bases = [_input_type(abi, use.slot.type) for use in struct.uses if use.field.inlined]
    for field in struct.irregular:
        body += [*comment(field.meaning, "  "), f"  {camel(field.name)}?: {IRREGULAR_TYPES[struct.name, field.name]};"]
    if not struct.variant:
        extends = f" extends {', '.join(bases)}" if bases else ""
        return [*comment(struct.meaning), f"export interface {name}{extends} {{", *body, "}", ""]
    union = f"{struct.variant.name}<N = Scalar>"
    lines = [*comment(struct.variant.meaning), f"export type {union} ="]
    for case in struct.cases:
        tag = f'      {struct.variant.tag}: "{case.record.key}";'
        properties = [line for use in _flat(abi, case.uses) for line in _property(abi, struct, use, "      ")]
        lines += ["  | {", *comment(case.record.meaning, "      "), tag, *properties, "    }"]
    lines[-1] += ";"
    if not struct.variant_field:
        return [*lines, ""]
    parts = " & ".join([f"{struct.variant.name}<N>", *bases])
    return [*lines, "", *comment(struct.meaning), f"export type {name} = {parts} & {{", *body, "};", ""]


def _result_type(abi: Abi, struct: Struct, use: Use) -> str:
    type = use.slot.type
    if is_struct(type):
        return _generic_name(abi, abi.results[type.name])
    if type.kind == "uint64":
        return "number" if is_count(use) else "bigint"
    name = RESULT_TYPES.get(type.kind) or type_name(type.name) or PLAIN_TYPES[type.kind]
    return name + (" | undefined" if may_be_null(struct, use) else "")


def _result(abi: Abi, struct: Struct) -> list[str]:
    lines = [*comment(struct.meaning), f"export interface {_generic_name(abi, struct, 'N = number')} {{"]
    for use in struct.uses:
        lines += [*comment(use.field.meaning, "  "), f"  {camel(use.field.name)}: {_result_type(abi, struct, use)};"]
    return [*lines, "}", ""]
