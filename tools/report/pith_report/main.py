"""Takes the request that `pith report` puts on standard input, and hands the report's files back to it."""

import io
import json
import signal
import sys
import tarfile
from collections.abc import Mapping

from . import results
from .drawing.canvas import configure
from .page import Page
from .sections import compose
from .sections.solves import read_solve
from .slides import slides
from .study import RefusalError, Study


def _send(descriptor: int, files: Mapping[str, bytes]) -> None:
    with open(descriptor, "wb") as pipe, tarfile.open(fileobj=pipe, mode="w|") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def main() -> int:
    """The one argument is the descriptor of a pipe, which gets the files as a tar archive."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    request = json.load(sys.stdin.buffer)
    try:
        study = Study(request) if request["files"] else None
        configure()
        report = compose(study, [read_solve(document) for document in request["solves"]])
        files = {"slides.pdf": slides(report), **Page(report).files()}
    except RefusalError as error:
        print("pith:", results.printable(str(error)), file=sys.stderr)
        return 2
    _send(int(sys.argv[1]), files)
    return 0
