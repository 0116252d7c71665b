"""Reads the declarations of the C API's headers. It knows only the few forms in which those headers are written."""
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

BASIC_SIZES = {"uint8_t": 1, "uint32_t": 4, "int32_t": 4, "float": 4, "uint64_t": 8, "int64_t": 8, "double": 8}
POINTER_SIZE = 8  # FXS_POINTER pads it on 32-bit targets.


@dataclass(frozen=True)
class Member:
    """A struct's member, or a function's parameter."""

    name: str
    type: str
    length: int = 0  # Of an array.

    @property
    def is_pointer(self) -> bool:
        return self.type.endswith("*")


@dataclass(frozen=True)
class Function:
    name: str
    result: str
    parameters: tuple[Member, ...]


@dataclass(frozen=True)
class Header:
    aliases: dict[str, str]
    structs: dict[str, list[Member]]
    enums: list[dict[str, int]]
    constants: dict[str, int]  # Those of the enums, and the bits that are macros.
    functions: list[Function]

    def basic_type(self, type: str) -> str:
        return self.aliases.get(type, type)

    def size_of(self, type: str) -> int:
        if type.endswith("*"):
            return POINTER_SIZE
        if type in self.structs:
            return sum(map(self.size_of_member, self.structs[type]))
        return BASIC_SIZES[self.basic_type(type)]

    def size_of_member(self, member: Member) -> int:
        return self.size_of(member.type) * max(member.length, 1)

    def offsets(self, struct: str) -> dict[str, int]:
        """No struct has hidden padding, so each member follows the one before."""
        offsets, end = {}, 0
        for member in self.structs[struct]:
            offsets[member.name] = end
            end += self.size_of_member(member)
        return offsets


def read(path: Path, unwritten: Mapping[Path, str] | None = None) -> Header:
    """`unwritten` gives the text of files that are about to be generated."""
    text = re.sub(r"/\*.*?\*/", "", _with_includes(path, unwritten or {}, set()), flags=re.DOTALL)
    macros = {name: 1 << int(shift) for name, shift in re.findall(r"#define (\w+) \(UINT64_C\(1\) << (\d+)\)", text)}
    text = re.sub(r"^#(.*\\\n)*.*$", "", text, flags=re.MULTILINE)
    enums = [dict(map(_constant, body.split(","))) for body in re.findall(r"enum \{(.*?)\}", text, re.DOTALL)]
    return Header(
        aliases={name: type for type, name in re.findall(r"typedef (\w+) (\w+);", text)},
        structs={
            name: [_member(line) for line in body.split(";")[:-1]]
            for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text, re.DOTALL)
        },
        enums=enums,
        constants={name: value for enum in enums for name, value in enum.items()} | macros,
        functions=[
            Function(name, result, tuple(_member(each) for each in parameters.split(",") if each != "void"))
            for result, name, parameters in re.findall(r"^([\w *]+) (fxs_\w+)\(([^)]*)\);", text, re.MULTILINE)
        ],
    )


def _with_includes(path: Path, unwritten: Mapping[Path, str], seen: set[Path]) -> str:
    if path in seen:
        return ""
    seen.add(path)
    text = unwritten[path] if path in unwritten else path.read_text(encoding="utf-8")
    return re.sub(r'#include "(.+)"', lambda match: _with_includes(path.parent / match[1], unwritten, seen), text)


def _constant(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"(\w+) = (\d+)(?: << (\d+))?", text.strip())
    if not match:
        raise SystemExit(f"cannot read the C constant '{text.strip()}'")
    return match[1], int(match[2]) << int(match[3] or 0)


def _member(text: str) -> Member:
    text = " ".join(text.split())
    if match := re.fullmatch(r"FXS_POINTER\((.+), (\w+)\)", text):
        return Member(match[2], match[1])
    if match := re.fullmatch(r"(.+) (\w+)(?:\[(\d+)\])?", text):
        return Member(match[2], match[1], int(match[3] or 0))
    raise SystemExit(f"cannot read the C declaration '{text}'")
