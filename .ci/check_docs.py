#!/usr/bin/env python3
"""Checks that the manual is true to the repository.

usage: check_docs.py FIXSTEP PAGE...   (from the root of the repository)

- A block of code comes from the file named in the `<!-- from: PATH -->` line before it, which the tests run.
- A whole scene is played by the command FIXSTEP.
- A link to a file, or to a heading in one, leads somewhere.
- docs/api.md names every type and function of the public C++ headers.
"""
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

CODE = {"c", "cpp", "csharp", "cs", "ts", "js", "cmake", "gdscript"}
BLOCK = re.compile(r"(?:<!-- from: (?P<source>\S+) -->\n)?^```(?P<language>\w*)\n(?P<text>.*?)^```", re.M | re.S)
# These may stand apart from the rest in the file.
PREAMBLE = re.compile(r"^(?:#include .*|using namespace .*|using [\w.]+;|import .*;)$", re.M)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")
PRIVATE = re.compile(r"^namespace detail(?:::\w+)? \{.*?^\}(  //[^\n]*)?$", re.M | re.S)
DECLARATION = re.compile(r"^(?:class|struct|enum class|using) (?:\[\[\w+\]\] )?(\w+)|^[\w[][^=(\n]*[ &](\w+)\(", re.M)


def squeezed(code: str) -> str:
    """A formatter wraps code by its depth, so spacing does not count."""
    return re.sub(r"\s+", "", code)


def is_excerpt(code: str, source: Path) -> bool:
    whole = squeezed(source.read_text(encoding="utf-8"))
    pieces = [*PREAMBLE.findall(code), PREAMBLE.sub("", code)]
    return squeezed(code) in whole or all(squeezed(piece) in whole for piece in pieces)


def refusal(fixstep: str, scene: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scene.json")
        file.write_text(scene, encoding="utf-8")
        result = subprocess.run([fixstep, "run", file], capture_output=True, text=True, check=False)
    return "" if result.returncode == 0 else result.stderr or "the command failed"


def block_faults(fixstep: str, page: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start()) + 1
        if block["source"]:
            if not Path(block["source"]).is_file() or not is_excerpt(block["text"], Path(block["source"])):
                yield f"{page}:{line}: this is not in {block['source']}"
        elif block["language"] in CODE:
            yield f"{page}:{line}: this code does not say which tested file it is from"
        elif block["language"] == "json" and '"fixstep-scene"' in block["text"]:
            if message := refusal(fixstep, block["text"]):
                yield f"{page}:{line}: {message}"


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def link_faults(page: Path) -> Iterator[str]:
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for path, anchor in LINK.findall(prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: the link to {path}{'#' if anchor else ''}{anchor} leads nowhere"


def reference_faults(reference: Path) -> Iterator[str]:
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]*)`", reference.read_text(encoding="utf-8")))))
    for header in sorted(Path("include/fixstep").glob("*.hpp")):
        code = PRIVATE.sub("", header.read_text("utf-8"))
        for name in sorted({header.stem, *(kind or function for kind, function in DECLARATION.findall(code))} - named):
            yield f"{reference}: does not name {name}, from {header}"


def main(fixstep: str, *names: str) -> int:
    pages = [Path(name) for name in names]
    found = [fault for page in pages for fault in (*block_faults(fixstep, page), *link_faults(page))]
    found += reference_faults(Path("docs/api.md"))
    print(*found, f"{len(pages)} pages, {len(found)} faults", sep="\n")
    return 1 if found or not pages else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
