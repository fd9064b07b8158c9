"""Takes the request that `pith report` puts on standard input, and writes the folder."""

import json
import os
import signal
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from . import results, words
from .drawing.canvas import CREATOR, configure
from .page import Page
from .sections import compose
from .slides import slides
from .study import RefusalError, Study


def _is_our_figure(path: Path) -> bool:
    with path.open("rb") as file:
        return f"<dc:title>{CREATOR}</dc:title>".encode() in file.read(4096)


def _make_folders(folder: Path, names: Mapping[str, bytes]) -> None:
    try:
        (folder / "figures").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RefusalError(f"cannot write into '{folder}': {error.strerror}") from error
    for path in (folder / name for name in names):
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise RefusalError(f"cannot write '{path}'")


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Nothing is replaced until all is written. Then an earlier report's other figures are removed."""
    _make_folders(folder, files)
    with tempfile.TemporaryDirectory(prefix=".pith-", dir=folder) as staging:
        for number, content in enumerate(files.values()):
            Path(staging, str(number)).write_bytes(content)
        for number, name in enumerate(files):
            Path(staging, str(number)).replace(folder / name)
    for path in (folder / "figures").glob("*.svg"):
        if f"figures/{path.name}" not in files and path.is_file() and _is_our_figure(path):
            path.unlink()


def _announce(line: str) -> int:
    """Returns the exit status. A reader that has left, as `head` does, gets no message."""
    try:
        os.write(sys.stdout.fileno(), results.printable(line).encode() + b"\n")
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print("pith: cannot write standard output:", error.strerror, file=sys.stderr)
        return 1
    return 0


def main() -> int:
    """The request is {"files": [{"name", "document"}], "baseline"}, and the one argument is the folder."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    request = json.load(sys.stdin.buffer)
    folder = Path(sys.argv[1])
    try:
        study = Study(
            [results.read(file["name"], file["document"]) for file in request["files"]], request["baseline"]
        )
        configure()
        report = compose(study)
        files = {"slides.pdf": slides(report), **Page(report).files()}
        _write(folder, files)
    except RefusalError as error:
        print("pith:", results.printable(str(error)), file=sys.stderr)
        return 2
    except OSError as error:
        print(
            "pith:",
            results.printable(f"cannot write the report in '{folder}': {error.strerror}"),
            file=sys.stderr,
        )
        return 1
    return _announce(f"Wrote index.html, slides.pdf and {words.count(len(files) - 2, 'figure')} in {folder}")
