"""Emits the C++ that converts each of the C API's structs to and from the engine's own."""
import c_rules
from c_abi import Abi, Slot, Struct, Use, is_padding, is_struct, lay_out
from emit_c_types import clang_format, whole_header
from model import Api, Type
from spelling import NOTICE, pascal, text_of

FOLDER = "src/capi/generated"
# These have a `from_c` and a `to_c` in values.hpp.
NUMBERS = ["fixed", "vec2", "vec3", "quaternion"]
BY_HAND = ["capi/irregular_fields.hpp", "capi/shared_values.hpp"]


def emit(api: Api) -> dict[str, str]:
    abi = lay_out(api)
    inputs, results = abi.inputs.values(), abi.results.values()
    readers = [line for struct in inputs for line in _reader(struct)]
    writers = [line for struct in inputs for line in _writer(struct)]
    writers += [line for struct in results for line in _result_writer(struct)]
    files = {
        "conversions.hpp": _file(
            ["#pragma once", ""], ["capi/loans.hpp", "capi/values.hpp", *_includes()], _declare(abi)
        ),
        "from_c.cpp": _file([], ["capi/field_readers.hpp", *BY_HAND], readers),
        "to_c.cpp": _file([], ["capi/field_writers.hpp", *BY_HAND], writers),
        "layout_checks.cpp": _file([], ["capi/boundary.hpp"], _layout_checks(abi)),
    }
    return {f"{FOLDER}/{name}": clang_format(f"{FOLDER}/{name}", text) for name, text in files.items()}


def _includes() -> list[str]:
    return [f"fixstep/{name}.hpp" for name in c_rules.CPP_HEADERS]


def _file(head: list[str], includes: list[str], body: list[str]) -> str:
    lines = [f"// {NOTICE}", *head, *(f'#include "{name}"' for name in includes), ""]
    return text_of(
        [*lines, "namespace fixstep::detail::capi {", "", *body, "", "}  // namespace fixstep::detail::capi"]
    )


def _declare(abi: Abi) -> list[str]:
    lines = [
        f"constexpr uint32_t last_choice({name} /*any*/) {{ return {c_rules.choice_name(name, enum.values[-1].key)}; }}"
        for name, enum in abi.enums.items()
        if enum != c_rules.PRESET
    ]
    lines += ["", "// These read a caller's struct of any version. What it leaves out stays as it is in `cpp`."]
    lines += [f"void from_c(const {each.c_name}* input, {each.name}& cpp);" for each in abi.inputs.values()]
    lines += ["", "// These point into `loans`. They set no bit for a member that lies past the caller's `size`."]
    lines += [
        f"{each.c_name} to_c(const {each.name}& cpp, Loans& loans, uint32_t size = sizeof({each.c_name}));"
        for each in abi.inputs.values()
    ]
    return [*lines, "", *(f"{each.c_name} to_c(const {each.name}& cpp);" for each in abi.results.values())]


def _layout_checks(abi: Abi) -> list[str]:
    header = whole_header(abi)
    return [
        "// Each size is the sum of the members' sizes, so there is no hidden padding, and the offsets that C# and",
        "// TypeScript use are the compiler's.",
        *(f"static_assert(sizeof({name}) == {header.size_of(name)});" for name in header.structs),
    ]


def _generated_uses(struct: Struct) -> list[Use]:
    return [use for use in struct.uses if (struct.name, use.field.name) not in c_rules.CONVERTED_BY_HAND]


def _if(condition: str, statements: list[str]) -> list[str]:
    if len(statements) == 1:
        return [f"if ({condition}) {statements[0]}"]
    return [f"if ({condition}) {{", *statements, "}"]


def _members(slot: Slot) -> list[str]:
    return [f"c.{name}" for name in (slot.name, slot.count, slot.flag) if name]


def _reader(struct: Struct) -> list[str]:
    is_changed = struct.bits or struct.cases
    lines = [f"void from_c(const {struct.c_name}* input, {struct.name}& cpp) {{"]
    lines += [f'{"" if is_changed else "const "}{struct.c_name} c = read_input(input, "");']
    if struct.irregular:
        lines += ["read_irregular_fields(c, cpp);"]
    if struct.cases:
        lines += _read_cases(struct)
    for use in _generated_uses(struct):
        lines += _read_use(use, "cpp", in_case=False)
    lines += [f'require_no_bits("{word}", c.{word});' for word in struct.words]
    lines += [f'require_zeros("{each.name}", c.{each.name});' for each in struct.members if is_padding(each)]
    return [*lines, "}", ""]


def _read_cases(struct: Struct) -> list[str]:
    """Each case zeroes what it reads, so that what is left over belongs to another case."""
    variant = f"cpp.{struct.variant_field}" if struct.variant_field else "cpp"
    lines = ["switch (c.type) {"]
    for case in struct.cases:
        lines += [f"case {case.constant}: {{"]
        lines += [f"{'auto& chosen = ' if case.uses else ''}{variant}.emplace<{case.record.name}>();"]
        lines += [line for use in case.uses for line in _read_use(use, "chosen", in_case=True)]
        lines += ["break;", "}"]
    lines += ["default:", 'refuse_choice("type");', "}"]
    for slot in struct.case_slots:
        bit = [f"c.{slot.bit.word} & {slot.bit.constant}"] if slot.bit else []
        lines += [f'require_unused("{slot.name}", {", ".join([f"c.{slot.count or slot.name}", *bit])});']
    return lines


def _read_use(use: Use, owner: str, in_case: bool) -> list[str]:
    slot, target = use.slot, f"{owner}.{use.field.name}"

    def source(member: str) -> str:
        return f"take(c.{member})" if in_case else f"c.{member}"

    if slot.type.kind == "shared":
        lines = [f"{owner} = read_shared<{slot.type.name}>({source(slot.name)});"]
    elif is_struct(slot.type):
        made = f"{target}.emplace()" if use.field.type.kind == "setting" else target
        lines = [f'read_record("{slot.name}", {source(slot.name)}, {made});']
        if not (slot.bit or (in_case and use.required)):
            lines = _if(f"c.{slot.name} != nullptr", lines)
    elif slot.type.kind == "list":
        most = use.field.range[1] if use.field.range else "UINT32_MAX"
        kind = slot.type.item.kind
        item = slot.type.item.name or (pascal(kind) if kind in NUMBERS else f"{kind}_t")
        lines = [f'{target} = read_list<{item}>("{slot.name}", {source(slot.name)}, {source(slot.count)}, {most});']
    else:
        lines = [f"{target} = {_value_from_c(slot, source(slot.name))};"]
    if slot.flag:
        value = ", ".join(_members(slot)[:-1])
        lines = [f"{target}.reset();", *_if(f'is_present("{slot.name}", c.{slot.flag}, {value})', lines)]
    if slot.bit:
        lines = _if(
            f'take_bit("{slot.name}", c.{slot.bit.word}, {slot.bit.constant}, {", ".join(_members(slot))})', lines
        )
    return lines


def _value_from_c(slot: Slot, source: str) -> str:
    type = slot.type
    if type.kind == "enum":
        return f'read_choice<{type.name}>("{slot.name}", {source})'
    if type.kind == "string":
        return f'&required({source}, "{slot.name}")' if slot.bit else f"text_or_empty({source})"
    forms = {
        "bool": "{} != 0",
        "handle": f"id_from_c<{type.name}>({{}})",
        **dict.fromkeys(NUMBERS, "from_c({})"),
    }
    return forms.get(type.kind, "{}").format(source)


def _writer(struct: Struct) -> list[str]:
    lends = any(member.is_pointer for member in struct.members)
    lines = [
        f"{struct.c_name} to_c(const {struct.name}& cpp, Loans& {'loans' if lends else '/*loans*/'}, uint32_t size) {{"
    ]
    lines += [f"{struct.c_name} c{{.size = size}};"]
    variant = f"cpp.{struct.variant_field}" if struct.variant_field else "cpp"
    for case in struct.cases:
        writes = [line for use in case.uses for line in _write_use(use, "chosen->")]
        test = f"const auto* chosen = std::get_if<{case.record.name}>(&{variant})"
        test = test if writes else f"std::holds_alternative<{case.record.name}>({variant})"
        lines += _if(test, [f"c.type = {case.constant};", *writes])
    for use in _generated_uses(struct):
        lines += _write_use(use, "cpp.")
    if struct.irregular:
        lines += ["write_irregular_fields(cpp, loans, c);"]
    return [*lines, "return c;", "}", ""]


def _write_use(use: Use, owner: str) -> list[str]:
    slot, source = use.slot, owner + use.field.name
    if slot.type.kind == "shared":
        return [f"c.{slot.name} = lend_shared(*{owner.removesuffix('->')}, loans);"]
    is_setting = use.field.type.kind == "setting"
    value = f"*{source}" if is_setting else source
    lines = [f"c.{slot.name} = {_value_to_c(slot.type, value)};"]
    if slot.count:
        lines += [f"c.{slot.count} = count_of({value});"]
    conditions = [source] if is_setting else []
    if slot.flag:
        lines, conditions = _if(source, [*lines, f"c.{slot.flag} = 1;"]), []
    if slot.bit:
        conditions += [f"set_bit(c, c.{slot.name}, c.{slot.bit.word}, {slot.bit.constant})"]
    return _if(" && ".join(conditions), lines) if conditions else lines


def _value_to_c(type: Type, value: str) -> str:
    if is_struct(type):
        return f"lend_record({value}, loans)"
    forms = {
        "list": "lend_list({}, loans)",
        "string": "loans.text({})",
        "enum": "static_cast<uint32_t>({})",
        **dict.fromkeys([*NUMBERS, "handle"], "to_c({})"),
    }
    return forms.get(type.kind, "{}").format(value)


def _result_writer(struct: Struct) -> list[str]:
    lines = [f"{struct.c_name} to_c(const {struct.name}& cpp) {{", f"{struct.c_name} c{{}};"]
    for use in _generated_uses(struct):
        source = f"cpp.{use.field.name}"
        value = f"to_c({source})" if is_struct(use.slot.type) else _value_to_c(use.slot.type, source)
        lines += [f"c.{use.slot.name} = {value};"]
    return [*lines, "return c;", "}", ""]
