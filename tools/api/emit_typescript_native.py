"""Emits what TypeScript needs to call fixstep.h, and the list of functions that the WebAssembly module exports."""
import typescript_text as ts
from c_abi import is_padding, lay_out
from c_header import Function, Header
from emit_c_types import whole_header
from model import Api
from output import WIDTH
from typescript_text import layout_name, literal
from spelling import NOTICE, camel, text_of

EXPORTS = "bindings/js/exports.txt"
# The importers are a module of their own, which a game loads only if it uses one.
IMPORT_EXPORTS = "bindings/js/import-exports.txt"
IMPORT_PREFIX = "fxs_import_"
# The module has neither files nor threads.
LEFT_OUT = {"fxs_record_to_file", "fxs_match_player_record_to_file", "fxs_world_set_threads", "fxs_world_set_simd"}
# TypeScript writes and reads a game's fields itself, since a call for each field would be slow.
LEFT_OUT |= {
    f"fxs_state_{name}"
    for name in "create begin_save begin_load bool int32 int64 uint32 uint64 fixed vec2 handle text".split()
    + "begin_record begin_list end finish".split()
}
# What the importers' module needs to hand over its results.
IN_BOTH_MODULES = {
    "fxs_last_error",
    "fxs_mesh_points",
    "fxs_mesh_indices",
    "fxs_heightmap_grid",
    "fxs_heightmap_heights",
}
# Lists of the names in fixstep.h's own enums, by their first constant and the prefix to drop.
NAME_LISTS = {
    "statuses": ("FXS_OK", "FXS_"),
    "replayStatuses": ("FXS_REPLAY_OK", "FXS_REPLAY_"),
    "figureKinds": ("FXS_FIGURE_BOUNDS", "FXS_FIGURE_"),
    "tablePresets": ("FXS_TABLE_PRESET_POOL", "FXS_TABLE_PRESET_"),
    "upAxes": ("FXS_UP_Z", "FXS_UP_"),
    "certainties": ("FXS_CERTAINTY_CONFIRMED", "FXS_CERTAINTY_"),
    "noticeKinds": ("FXS_NOTICE_JOINED", "FXS_NOTICE_"),
    "sessionStatuses": ("FXS_SESSION_JOINING", "FXS_SESSION_"),
}
# The constants that the hand-written code uses.
CONSTANT_PREFIXES = (
    "FXS_QUERY_",
    "FXS_CHARACTER_",
    "FXS_DRAW_",
    "FXS_FIGURE_",
    "FXS_REQUEST_",
    "FXS_SEAT_",
    "FXS_HOST_",
)


def emit(api: Api) -> dict[str, str]:
    header = whole_header(lay_out(api))
    functions = [each for each in header.functions if each.name not in LEFT_OUT]
    constants = {name[4:]: value for name, value in header.constants.items() if name.startswith(CONSTANT_PREFIXES)}
    tables = {
        "constants": constants,
        **{name: _names(header, *source) for name, source in NAME_LISTS.items()},
        "layouts": {layout_name(name): _layout(header, name) for name in header.structs},
    }
    lines = [
        line
        for name, table in tables.items()
        for line in [*literal(f"export const {name} = ", table, " as const;"), ""]
    ]
    engine = [each for each in functions if not each.name.startswith(IMPORT_PREFIX)]
    importers = [each for each in functions if each.name.startswith(IMPORT_PREFIX) or each.name in IN_BOTH_MODULES]
    lines += [*_interface("Functions", header, engine), "", *_interface("ImportFunctions", header, importers)]
    return {
        f"{ts.FOLDER}/abi.ts": ts.source_file(lines),
        EXPORTS: _exports(engine),
        IMPORT_EXPORTS: _exports(importers),
    }


def _interface(name: str, header: Header, functions: list[Function]) -> list[str]:
    return [f"export interface {name} {{", *(line for each in functions for line in _signature(header, each)), "}"]


def _exports(functions: list[Function]) -> str:
    return text_of([f"# {NOTICE}", "_malloc", "_free", *(f"_{each.name}" for each in functions)])


def _names(header: Header, first: str, prefix: str) -> list[str]:
    enum = next(each for each in header.enums if first in each)
    if list(enum.values()) != list(range(len(enum))):
        raise SystemExit(f"the constants from {first} on must count up from 0")
    return [name.removeprefix(prefix).lower() for name in enum]


def _layout(header: Header, struct: str) -> dict[str, int]:
    offsets = header.offsets(struct)
    members = (member.name for member in header.structs[struct] if not is_padding(member))
    return {"sizeof": header.size_of(struct), **{camel(name): offsets[name] for name in members}}


def _signature(header: Header, function: Function) -> list[str]:
    def type_of(type: str) -> str:
        return "bigint" if header.basic_type(type) in ("uint64_t", "int64_t") else "number"

    parameters = [f"{camel(each.name)}: {type_of(each.type)}" for each in function.parameters]
    head, tail = f"  {function.name}: (", f") => {type_of(function.result)};"
    if len(line := head + ", ".join(parameters) + tail) <= WIDTH:
        return [line]
    return [head, *(f"    {each}," for each in parameters), "  " + tail]
