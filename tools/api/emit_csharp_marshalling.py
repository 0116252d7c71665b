"""Emits the C# that converts each definition and command to and from its C struct."""
import csharp_names as names
from c_abi import Slot, Struct, is_struct, lay_out
from c_rules import struct_name
from csharp_names import bit_arguments, block, native_name, statement, type_name, type_of
from model import Api
from spelling import pascal


def emit(api: Api) -> dict[str, str]:
    methods = [line for struct in lay_out(api).inputs.values() for line in _to_native(struct) + _to_value(struct)]
    body = block("internal static unsafe partial class Marshalling", methods, 1)
    return {f"{names.FOLDER}/Marshalling.g.cs": names.source_file([], body)}


def _method(head: str, statements: list[str]) -> list[str]:
    return block(f"internal static {head}", [line for each in statements for line in statement(each, 3)], 2)


def _to_native(struct: Struct) -> list[str]:
    native = native_name(struct.c_name)
    code = [f"var c = new {native} {{ Size = (uint)sizeof({native}) }};"]
    code += ["c.Type = (uint)value.Type;"] if struct.cases else []
    code += [line for slot in struct.slots.values() for line in _write(struct, slot)]
    code += ["WriteIrregularFields(value, ref c, arena);"] if struct.irregular else []
    return _method(f"{native} ToNative(this in {type_name(struct.name)} value, Arena arena)", [*code, "return c;"])


def _write(struct: Struct, slot: Slot) -> list[str]:
    name, kind = pascal(slot.name), slot.type.kind
    source = f"value.{name}"
    given = source
    if slot.bit and not is_struct(slot.type):
        given = f"Put(ref {bit_arguments(struct.name, slot.bit)}, {source})"
    if is_struct(slot.type):
        code = [f"if ({source} != null) c.{name} = (ulong)arena.Copy({source}.Value.ToNative(arena));"]
        code += [f"Put(ref {bit_arguments(struct.name, slot.bit)}, {source});"] if slot.bit else []
    elif kind == "list":
        convert = ", (item, to) => item.ToNative(to)" if is_struct(slot.type.item) else ""
        code = [f"c.{name} = (ulong)arena.CopyAll({given}{convert});"]
        code += [f"c.{pascal(slot.count)} = (uint)({source}?.Length ?? 0);"]
    else:
        forms = {"bool": "Native.Flag({})", "enum": "(uint){}", "string": "(ulong)arena.Copy({})"}
        forms["shared"] = "arena.Hold({})"
        code = [f"c.{name} = {forms.get(kind, '{}').format(given)};"]
    if slot.bit and slot.flag:
        code += [f"c.{pascal(slot.flag)} = Native.Flag({source} != null);"]
        code += [f"if (value.Clear{name}) {bit_arguments(struct.name, slot.bit).replace(',', ' |=')};"]
    return code


def _to_value(struct: Struct) -> list[str]:
    type = type_name(struct.name)
    code = [f"var value = new {type}();"]
    code += [f"value.Type = ({names.case_enum(struct.name)})c.Type;"] if struct.cases else []
    code += [line for slot in struct.slots.values() for line in _read(struct, slot)]
    code += ["ReadIrregularFields(c, ref value);"] if any(each.name == "bounds" for each in struct.irregular) else []
    return _method(f"{type} ToValue(this in {native_name(struct.c_name)} c)", [*code, "return value;"])


def _read(struct: Struct, slot: Slot) -> list[str]:
    name = pascal(slot.name)
    source = f"c.{name}"
    conditions = [f"Has({bit_arguments(struct.name, slot.bit)})"] if slot.bit else []
    if is_struct(slot.type):
        value = f"(({native_name(struct_name(slot.type.name))}*){source})->ToValue()"
        conditions += [f"{source} != 0"]
    elif slot.type.kind == "list":
        item, items = slot.type.item, f"{source}, c.{pascal(slot.count)}"
        value = f"ReadValues<{type_of(item)}>({items})"
        if is_struct(item):
            value = f"ReadStructs({items}, ({native_name(struct_name(item.name))} item) => item.ToValue())"
        if slot in struct.case_slots:
            conditions += [f"c.{pascal(slot.count)} != 0"]
    elif slot.type.kind == "shared":
        value = f"new {type_of(slot.type)}({source})"
        conditions += [f"{source} != 0"]
    else:
        forms = {"bool": "{} != 0", "enum": f"({type_of(slot.type)}){{}}", "string": "Native.Text({})"}
        value = forms.get(slot.type.kind, "{}").format(source)
    code = []
    if slot.flag:
        code = [f"value.Clear{name} = {conditions[0]} && c.{pascal(slot.flag)} == 0;"]
        conditions = [f"c.{pascal(slot.flag)} != 0"]
    return [(f"if ({' && '.join(conditions)}) " if conditions else "") + f"value.{name} = {value};", *code]
