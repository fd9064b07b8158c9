"""A report that meets a full disk, a kill or a closed pipe. Each is a fork, which spares the imports."""

import io
import json
import os
import resource
import signal
import sys
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

from samples import document, run

from pith_report.main import main

FILES = ("index.html", "slides.pdf", "figures/verdicts.svg")


def limit_files() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


def die_at_the_limit() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    limit_files()


def close_the_pipe() -> None:
    reading, writing = os.pipe()
    os.close(reading)
    os.dup2(writing, sys.stdout.fileno())


class Writing(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "figures").mkdir()
        for name in FILES:
            (self.folder / name).write_text("old")

    def report(self, mishap: Callable[[], None]) -> tuple[int, str, int]:
        """The exit code, the message, and how many of the files are as they were."""
        files = [{"name": "a.json", "document": document(run("a", "cuda", 1, verdict="FAIL"))}]
        request = json.dumps({"files": files, "baseline": ""}).encode()
        reading, writing = os.pipe()
        child = os.fork()
        if child == 0:
            status = 99
            try:
                sys.argv, sys.stdin = ["report", str(self.folder)], io.TextIOWrapper(io.BytesIO(request))
                os.dup2(writing, sys.stderr.fileno())
                mishap()
                status = main()
            finally:
                os._exit(status)
        os.close(writing)
        with os.fdopen(reading) as errors:
            message = errors.read()
        kept = sum((self.folder / name).read_bytes() == b"old" for name in FILES)
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), message, kept

    def test_a_full_disk_leaves_the_old_report_and_nothing_else(self) -> None:
        message = f"pith: cannot write the report in '{self.folder}': File too large\n"
        self.assertEqual(self.report(limit_files), (1, message, len(FILES)))
        self.assertEqual(len(list(self.folder.rglob("*"))), len(FILES) + 1)

    def test_a_kill_within_a_write_leaves_the_old_report(self) -> None:
        self.assertEqual(self.report(die_at_the_limit), (-signal.SIGXFSZ, "", len(FILES)))
        self.assertEqual([path.stat().st_size for path in self.folder.glob(".pith-*/*")], [1000])

    def test_a_closed_pipe_is_no_fault_of_the_report(self) -> None:
        self.assertEqual(self.report(close_the_pipe), (1, "", 0))
