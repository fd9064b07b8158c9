"""A report that meets a full disk, a kill, a closed pipe, or its own input in its folder."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from samples import document, run

FILES = ("index.html", "slides.pdf", "figures/verdicts.svg")
REPORT = '"$PITH" report a.json -o out'


class Writing(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "out"
        (self.out / "figures").mkdir(parents=True)
        self.old = json.dumps(document(run("a", "cuda", 1, verdict="FAIL"))).encode()
        for path in (self.folder / "a.json", *(self.out / name for name in FILES)):
            path.write_bytes(self.old)

    def shell(self, line: str, output: int = subprocess.DEVNULL) -> tuple[int, str, int]:
        """The exit code, the message, and how many of the files are as they were. There must be no others."""
        done = subprocess.run(
            line,
            shell=True,
            cwd=self.folder,
            env=os.environ | {"PITH_PYTHON": sys.executable, "PYTHONPATH": ""},
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
        self.assertEqual({str(p.relative_to(self.out)) for p in self.out.rglob("*")}, {"figures", *FILES})
        return done.returncode, done.stderr, sum((self.out / name).read_bytes() == self.old for name in FILES)

    def test_a_full_disk_leaves_the_old_report(self) -> None:
        status, message, kept = self.shell(f"ulimit -f 8; {REPORT}")
        self.assertEqual((status, kept), (1, len(FILES)))
        self.assertRegex(message, r"pith: cannot write \S*out/\S*: File too large\n$")

    @unittest.skipUnless(shutil.which("strace"), "needs strace")
    def test_a_kill_before_the_last_file_is_stored_leaves_the_old_report(self) -> None:
        line = f"exec strace -qo log -e trace=fsync -e inject=fsync:signal=KILL:when={len(FILES)} {REPORT}"
        self.assertEqual(self.shell(line), (-signal.SIGKILL, "", len(FILES)))

    def test_a_closed_pipe_is_no_fault_of_the_report(self) -> None:
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        self.assertEqual(self.shell(REPORT, writing), (1, "", 0))

    def test_an_input_in_the_folder_is_not_replaced(self) -> None:
        message = "pith: -o would write over the input '{}'; name another file\n"
        line = '"$PITH" report out/index.html -o out'
        self.assertEqual(self.shell(line), (2, message.format("out/index.html"), len(FILES)))
        line = f"ln -f a.json out/figures/verdicts.svg; {REPORT}"
        self.assertEqual(self.shell(line), (2, message.format("a.json"), len(FILES)))

    def test_results_may_come_gzipped_on_standard_input(self) -> None:
        (self.folder / "a.json.gz").write_bytes(gzip.compress(self.old))
        self.assertEqual(self.shell('cat a.json.gz | "$PITH" report - -o out'), (0, "", 0))
        self.assertIn("standard input", (self.out / "index.html").read_text())
