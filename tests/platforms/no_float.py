"""Finds floating point in compiled x86-64 code: arithmetic, conversions, comparisons, and calls that do them."""
import re
import tempfile
from collections import defaultdict
from pathlib import Path

from runs import output_of, require

# The functions that may use floats, by their demangled names. They hand poses to a renderer.
RENDERING = re.compile(
    r"fixstep::(?:Frame|Interpolator|WorkerTicker|Pose2D|Pose3D|Orientation|detail::orientation)\b"
    r"|::(?:to_float|to_double|way_left|center_pose)\(|\bfloat\b"
)

PREFIXES = r"(?:(?:lock|rep\w*|data16|notrack|bnd|rex\S*|[c-gs]s|\{\w+\})\s+)*"
INSTRUCTION = re.compile(rf"\t{PREFIXES}(\w+)[^<]*(?:<(.+)>)?")
# x87, conversions, fused operations, and whatever else is named for a float type.
FLOAT_INSTRUCTION = re.compile(r"f.+|v?cvt.*|vf.+|(?!v?p|cmps$).+(?:ss|sd|sh|ps|pd|ph)")
# Compilers move, shuffle and mask integers with these too. They never read the bits as a number.
ONLY_MOVES_BITS = re.compile(r"v?(?:(?:mask)?mov|shuf|unpck|and|or|xor|blend|insert|extract|broadcast|gather|test).*")
SOFT_FLOAT_CALL = re.compile(r"__(?:float|fix|extend|trunc)\w+|__[a-z]+[hsdxt][fc][23]")


def math_library() -> set[str]:
    listing = output_of("nm", "--dynamic", "--defined-only", output_of("gcc", "-print-file-name=libm.so.6").strip())
    return {line.split()[-1].partition("@")[0] for line in listing.splitlines()}


def listing_of(file: Path) -> str:
    """Linking first gives each call its target's name, and spares objdump minutes over thousands of sections."""
    with tempfile.TemporaryDirectory() as folder:
        linked = Path(folder, "linked.so")
        output_of("g++", "-shared", "-nodefaultlibs", "-Wl,--whole-archive", file, "-o", linked)
        return output_of("objdump", "-d", "-j.text", "-Mintel", "-C", "--no-show-raw-insn", "--no-addresses", linked)


def disassemble(file: Path) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """The instructions of each function, and the symbols that it refers to."""
    instructions: dict[str, set[str]] = defaultdict(set)
    symbols: dict[str, set[str]] = defaultdict(set)
    function = ""
    for line in listing_of(file).splitlines():
        if line.startswith("<"):
            function = line[1:-2]
        elif match := INSTRUCTION.fullmatch(line):
            instructions[function].add(match[1])
            if match[2]:
                symbols[function].add(match[2].partition("@")[0])
    return instructions, symbols


def faults(file: Path, exempt: re.Pattern[str] = RENDERING) -> tuple[list[str], int, int]:
    """Each use of floats outside the exempt functions, the count of functions, and that of exempt ones with floats."""
    instructions, symbols = disassemble(file)
    libm = math_library()
    uses = {
        function: {name for name in names if FLOAT_INSTRUCTION.fullmatch(name) and not ONLY_MOVES_BITS.fullmatch(name)}
        | {name for name in symbols[function] if name in libm or SOFT_FLOAT_CALL.fullmatch(name)}
        for function, names in instructions.items()
    }
    excused = {function for function, found in uses.items() if found and exempt.search(function)}
    found = []
    for function in sorted(uses):
        # Nor may the simulation call a function that is excused.
        if not exempt.search(function) and (names := uses[function] | (symbols[function] & excused)):
            found.append(f"{function}: {', '.join(sorted(names))}")
    return found, len(uses), len(excused)


def check(build: Path) -> str:
    found, functions, excused = faults(build / "libfixstep_core.a")
    require(not found, "\n".join(["floating point in the simulation", *found]))
    require(excused, "not even the renderers' floats were found, so the disassembly was misread")
    return f"none in the core's {functions} functions, but for {excused} that serve rendering"
