"""Emits the public C# types: handles, enums, definitions, commands and results."""
import c_rules
import csharp_names as names
from c_abi import Abi, Case, Slot, Struct, Use, is_struct, lay_out
from c_header import Header
from emit_c_types import meaning_of, whole_header
from csharp_names import INDENT, block, slot_type, statement, summary, type_name, type_of
from model import Api, Handle
from spelling import camel, pascal, respell, snake

# The types of the fields that Marshalling.cs converts by hand.
IRREGULAR_TYPES = {("BodyDef", "shape"): "Shape?", ("WorldSettings", "bounds"): "WorldBounds?"}
# Callers may name their arguments, so these names of release 1.0 stay.
VALUE_PARAMETERS = {
    "SetBody": "changes",
    "SetWorld": "changes",
    "SetJoint": "definition",
    "SetVelocity": "velocity",
    "SetGravity": "gravity",
    "SetEnabled": "enabled",
    "SetShapeEnabled": "enabled",
    "ApplyImpulse": "impulse",
    "ApplyAngularImpulse": "impulse",
    "ApplyForce": "force",
    "ApplyTorque": "torque",
}
KEYWORDS = {"base", "checked", "default", "event", "fixed", "in", "lock", "object", "out", "params", "ref", "string"}


def emit(api: Api) -> dict[str, str]:
    abi = lay_out(api)
    header = whole_header(abi)
    definitions = [struct for struct in abi.inputs.values() if struct.name != "Command"]
    files: dict[str, tuple[list[str], list[str]]] = {
        "Ids": (["using System;"], [line for handle in abi.handles for line in _handle(handle)]),
        "Enums": ([], _enums(abi)),
        "Definitions": ([], [line for struct in definitions for line in _definition(struct)]),
        "Command": ([], _command(abi.inputs["Command"])),
        "Results": (
            ["using System.Runtime.InteropServices;", "#pragma warning disable CS0649 // The library writes them."],
            [line for struct in abi.results.values() for line in _result(struct, header)],
        ),
    }
    return {f"{names.FOLDER}/{name}.g.cs": names.source_file(*parts) for name, parts in files.items()}


def _handle(handle: Handle) -> list[str]:
    name = handle.name
    noun = snake(name).removesuffix("_id").replace("_", " ")
    body = [
        "public readonly ulong Bits;",
        "",
        f"public {name}(ulong bits) => Bits = bits;",
        "",
        "/// <summary>Small, and unique among those that exist, so it can index the game's own arrays.</summary>",
        "public int Index => unchecked((int)Bits);",
        *([] if name in c_rules.NEVER_NULL else ["public bool IsNull => Bits == 0;"]),
        "",
        f"public static bool operator ==({name} a, {name} b) => a.Bits == b.Bits;",
        f"public static bool operator !=({name} a, {name} b) => a.Bits != b.Bits;",
        f"public bool Equals({name} other) => Bits == other.Bits;",
        f"public override bool Equals(object obj) => obj is {name} other && Equals(other);",
        "public override int GetHashCode() => Index;",
        f'public override string ToString() => $"{noun} {{Index}}.{{Bits >> 32}}";',
    ]
    lines = [line and INDENT * 2 + line for line in body]
    return block(f"public readonly struct {name} : IEquatable<{name}>", lines, 1, handle.meaning)


def _enums(abi: Abi) -> list[str]:
    def enum(name: str, meaning: str, values: list[tuple[str, int, str]]) -> list[str]:
        body = [
            line for each, number, text in values for line in [*summary(text, 2), f"{INDENT * 2}{each} = {number},"]
        ]
        return block(f"public enum {name} : uint", body, 1, meaning)

    lines = []
    for each in abi.enums.values():
        values = [(value.name, number, value.meaning) for number, value in enumerate(each.values)]
        lines += enum(type_name(each.name), each.meaning, values)
    for struct in abi.inputs.values():
        if struct.cases:
            values = [(names.case_name(case.record), case.number, "") for case in struct.cases]
            lines += enum(names.case_enum(struct.name), "", values)
    return lines


def _definition(struct: Struct) -> list[str]:
    def field(type: str, name: str, meaning: str = "") -> list[str]:
        return [*summary(meaning, 2), f"{INDENT * 2}public {type} {name};"]

    body = field(names.case_enum(struct.name), "Type") if struct.cases else []
    for slot in struct.case_slots:
        body += field(slot_type(slot), pascal(slot.name), _users(struct, slot))
    for use in struct.uses:
        name = pascal(use.slot.name)
        body += field(slot_type(use.slot), name, meaning_of(struct, use.field, use.slot))
        if use.slot.flag:
            body += field("bool", f"Clear{name}", f"Drops an earlier `{use.slot.name}`, if no new one is given.")
    for each in struct.irregular:
        body += field(IRREGULAR_TYPES[struct.name, each.name], pascal(each.name), each.meaning)
    if struct.cases:
        body += ["", *(line for case in struct.cases for line in _factories(struct, case))]
    return block(f"public struct {type_name(struct.name)}", body, 1, struct.meaning)


def _command(struct: Struct) -> list[str]:
    """Unlike a definition it is read-only, and boxes the definitions that it holds so as to stay small."""
    boxed = [slot for slot in struct.case_slots if is_struct(slot.type)]
    body = [f"{INDENT * 2}private object {camel(slot.name)};" for slot in boxed]
    body += ["", f"{INDENT * 2}public CommandType Type {{ get; internal set; }}"]
    for slot in struct.case_slots:
        type, store = slot_type(slot), camel(slot.name)
        head = f"public {type} {pascal(slot.name)}"
        body += summary(_users(struct, slot), 2)
        if slot in boxed:
            accessors = [f"readonly get => ({type}){store};", f"internal set => {store} = value;"]
            body += block(head, [INDENT * 3 + each for each in accessors], 2)[:-1]
        else:
            body += [f"{INDENT * 2}{head} {{ get; internal set; }}"]
    body += ["", *(line for case in struct.cases for line in _factories(struct, case))]
    meaning = "A change to a world, to apply or to schedule. Only those that hold a definition allocate."
    return block("public struct Command", body, 1, meaning)


def _users(struct: Struct, slot: Slot) -> str:
    cases = (names.case_name(case.record) for case in struct.cases if any(use.slot == slot for use in case.uses))
    return f"For {', '.join(cases)}."


def _factories(struct: Struct, case: Case) -> list[str]:
    """The method that makes a case. Where a list is all that the case needs, there is one that takes it as `params`."""
    required = [use for use in case.uses if use.required]
    first_optional = max((at + 1 for at, use in enumerate(case.uses) if use.required), default=0)
    parameters = [_parameter(case, use, at >= first_optional) for at, use in enumerate(case.uses)]
    if len(required) != 1 or required[0].slot.type.kind != "list":
        return _factory(struct, case, case.uses, parameters)
    short = _factory(struct, case, required, ["params " + _parameter(case, required[0], False)])
    return short if case.uses == required else short + _factory(struct, case, case.uses, parameters)


def _factory(struct: Struct, case: Case, uses: list[Use], parameters: list[str]) -> list[str]:
    name = names.case_name(case.record)
    values = [f"Type = {names.case_enum(struct.name)}.{name}"]
    method = f"From{name}" if case.record.is_shared else name  # The field has the plain name.
    values += [f"{pascal(use.slot.name)} = {_parameter_name(case, use)}" for use in uses]
    renamed = {use.field.name: _parameter_name(case, use) for use in uses}
    meaning = respell(case.record.meaning, lambda name: renamed.get(name, name))
    head = statement(f"public static {type_name(struct.name)} {method}({', '.join(parameters)}) =>", 2)
    body = statement(f"new() {{ {', '.join(values)} }};", 3)
    if len(body) > 1:
        body = [f"{INDENT * 3}new()", INDENT * 3 + "{", *(f"{INDENT * 4}{each}," for each in values), INDENT * 3 + "};"]
    return [*summary(meaning, 2), *head, *body, ""]


def _parameter_name(case: Case, use: Use) -> str:
    name = VALUE_PARAMETERS.get(case.record.name, "value") if use.field.name == "value" else camel(use.field.name)
    return "@" + name if name in KEYWORDS else name


def _parameter(case: Case, use: Use, has_default: bool) -> str:
    type = type_of(use.slot.type) if use.required else slot_type(use.slot)
    passing = "in " if use.required and is_struct(use.slot.type) else ""
    default = "null" if type.endswith(("?", "]", "string")) else "false" if type == "bool" else "default"
    return f"{passing}{type} {_parameter_name(case, use)}" + (f" = {default}" if has_default else "")


def _result(struct: Struct, header: Header) -> list[str]:
    """The library writes these in place, so they have the C struct's layout."""
    offsets = header.offsets(struct.c_name)
    fields, flags = [], []
    for use in struct.uses:
        name, place = use.slot.name, f"{INDENT * 2}[FieldOffset({offsets[use.slot.name]})]"
        if use.slot.type.kind == "bool":
            fields += [f"{place} private readonly byte {camel(name)};"]
            flags += [*summary(use.field.meaning, 2), f"{INDENT * 2}public bool {pascal(name)} => {camel(name)} != 0;"]
        else:
            fields += [
                *summary(use.field.meaning, 2),
                f"{place} public readonly {type_of(use.slot.type)} {pascal(name)};",
            ]
    layout = f"{INDENT}[StructLayout(LayoutKind.Explicit, Size = {header.size_of(struct.c_name)})]"
    declaration = block(f"public readonly partial struct {type_name(struct.name)}", [*fields, "", *flags], 1)
    return [*summary(struct.meaning, 1), layout, *declaration]
