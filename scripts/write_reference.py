#!/usr/bin/env python3
"""Writes docs/reference.md from the comments of include/pith/*.h. Fails if a function has no comment.

A header opens with a comment on its subject. A comment that begins "---- Title ----" starts a section. Any
other describes the declarations that follow it, up to the next blank line.
"""

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/reference.md"

# In the order of reading. A header that is in none of these lists comes last.
RUNTIME_NAMES = "pith status device view copy policy sequence scalars types profile api"
LIBRARY_NAMES = "algorithms map random vector sparse graph solver matrix_market mpi mpi_grid"
RUNTIME, LIBRARIES = RUNTIME_NAMES.split(), LIBRARY_NAMES.split()
KERNEL_LANGUAGE = ["kernel", "generic", "preprocessor"]

PREFACE = """\
<!-- scripts/write_reference.py writes this page. Edit the headers' comments, and run it. -->
# API reference

Every function, type and constant of the host API, as [its header](../include/pith) describes it.
[Kernels](kernels.md) has the kernel language, and [failures](api.md) what a call that fails leaves behind.

| Header | Subject |
|---|---|"""

COMMENT = r"/\*(?:[^*]|\*(?!/))*\*/"
PIECE = re.compile(
    rf"""(?P<blank>\n)
       | (?P<comment>{COMMENT})\n
       | (?P<directive>\#(?:.*\\\n)*.*)\n
       | (?P<function>(?:PITH_FUNCTION|constexpr)\ [^{{]*)\n\{{\n(?s:.*?)\n\}}\n
       | (?P<declaration>(?:typedef.*|enum)\ \{{\n(?s:.*?)\n\}}.*; | \w[^;]*;.*)\n
       | .*\n""",
    re.VERBOSE,
)


@dataclass
class Entry:
    """A comment, and the public declarations that it describes, by name."""

    comment: str = ""
    declarations: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return ", ".join(f"`{name}`" for name in self.declarations)


def declared(piece: re.Match[str]) -> tuple[str, str] | None:
    """The name and the text to show: a function without its body, and a macro without its workings."""
    if piece["directive"]:
        macro = re.match(r'#define (\w+)(?:\([^)]*\)| [\w."]+$|(?= ))', piece["directive"])
        return (macro[1], macro[0]) if macro else None
    text = f"{piece['function']};" if piece["function"] else piece["declaration"] or ""
    if text.startswith("PITH_API "):
        text = re.sub(r"^(PITH_API | {9})", "", text, flags=re.MULTILINE)
    if text.startswith("enum {"):
        first, *_, last = re.findall(r"[{,]\s*(?:/\*.*?\*/\s*)*(\w+)", text, flags=re.DOTALL)
        return f"{first} ... {last}", text
    name = re.match(r"typedef (?:struct|enum) (\w+)", text) or re.search(r"\b(pith_\w+)[(\[;]", text)
    return (name[1], text) if name else None


def is_public(name: str) -> bool:
    return not (name.endswith("_") or "__" in name or name.startswith(("PITH_GENERIC_", "OMPI_", "MPICH_")))


def entries(header: Path) -> Iterator[Entry]:
    """The header's opening comment, and then its sections' titles and its declarations."""
    opening, *pieces = PIECE.finditer(header.read_text() + "\n")
    yield Entry(opening["comment"])
    entry = Entry()
    for piece in pieces:
        if piece["blank"] or piece["comment"]:
            if entry.declarations or entry.comment.startswith("/* ----"):
                yield entry
            entry = Entry(piece["comment"] or "")
        elif (found := declared(piece)) and is_public(found[0]):
            name, text = found
            if not entry.comment and re.search(rf"\b{name}\(", text):
                sys.exit(f"{header.relative_to(ROOT)}: {name} has no comment")
            entry.declarations[name] = text


def anchor(title: str) -> str:
    return "#" + re.sub(r"[^\w -]", "", title).replace(" ", "-").lower()


def prose(comment: str, places: dict[str, str]) -> str:
    """A comment as Markdown, in which each name that has an entry links to it."""

    def mark(match: re.Match[str]) -> str:
        word = match[0]
        if word in places:
            return f"[`{word}`]({places[word]})"
        if word.startswith((" ", "`")):
            return word
        return "\\" + word if word == "*" else f"`{word}`"

    text = textwrap.dedent(re.sub(r"^ \*", "", comment[2:-2], flags=re.MULTILINE)).strip()
    return re.sub(r"^ {4}.*|`[^`]*`|<\S+\.h>|\b(?:pith|PITH)_\w+|\*", mark, text, flags=re.MULTILINE)


def first_sentence(entry: Entry) -> str:
    return " ".join(re.split(r"\.(?:\s|$)", prose(entry.comment, {}))[0].split())


def page() -> Iterator[str]:
    """Its paragraphs."""
    present = {path.stem for path in ROOT.glob("include/pith/*.h")}
    stems = RUNTIME + LIBRARIES + sorted(present.difference(RUNTIME, LIBRARIES, KERNEL_LANGUAGE))
    headers = {f"{stem}.h": list(entries(ROOT / f"include/pith/{stem}.h")) for stem in stems}
    places = {name: anchor(e.title) for found in headers.values() for e in found for name in e.declarations}

    rows = (f"| [`{name}`]({anchor(name)}) | {first_sentence(found[0])} |" for name, found in headers.items())
    yield "\n".join([PREFACE, *rows])

    for name, (opening, *rest) in headers.items():
        yield f"## `{name}`"
        yield prose(opening.comment, places)
        for entry in rest:
            text = prose(entry.comment, places)
            if entry.declarations:
                yield f"#### {entry.title}"
                # The manual's tests would build a block marked c.
                yield "\n".join(["```cpp", *entry.declarations.values(), "```"])
                yield text
            else:
                yield re.sub(r"^---- (.*) ----", r"### \1", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is stale")
    check = parser.parse_args().check
    text = "\n\n".join(filter(None, page())) + "\n"
    if not check:
        PAGE.write_text(text)
    elif text != PAGE.read_text():
        sys.exit("docs/reference.md is stale; run scripts/write_reference.py")


if __name__ == "__main__":
    main()
