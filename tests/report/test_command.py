"""`pith report`, as a user runs it. The environment's PITH names the command."""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from samples import document, run, study

MARKUP = "<script>alert(1)</script>"
MATHEMATICS = r"$\frac{$ &amp;"


class Command(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = os.environ | {
            "PITH_PYTHON": sys.executable,
            "PITH_DEVICE": "serial",
            "PYTHONPATH": "",
        }

    def pith(self, status: int, line: str) -> subprocess.CompletedProcess[str]:
        command = [os.environ["PITH"], *line.split()]
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertEqual(len(done.stderr.splitlines()), min(status, 1), done.stderr)
        return done

    def save(self, name: str, content: object) -> None:
        (self.folder / name).write_text(json.dumps(content))

    def test_a_real_run_and_labels_that_look_like_code(self) -> None:
        self.pith(0, "run stream --sweep n=1e3..1e5:10 --repeat 2 --limits --json run.json")
        runs = [
            run(name, "cuda", 1, implementation=who)
            for name in (MARKUP, MATHEMATICS, "bell\a")
            for who in ("pith", "../../" + MARKUP)
        ]
        self.save(
            "odd.json", document(*runs, cpu=MARKUP, missing=[{"implementation": "mkl", "reason": MARKUP}])
        )
        figures = self.folder / "out" / "figures"
        self.pith(0, "report run.json odd.json -o out")

        page = (self.folder / "out" / "index.html").read_text()
        self.assertNotIn("<script", page)
        self.assertIn("&lt;script&gt;alert(1)", page)
        sources = re.findall(r'(?:src|srcset|href)="([^#"][^"]*)"', page)
        embedded = [
            base64.b64decode(url.removeprefix("data:image/svg+xml;base64,"), validate=True) for url in sources
        ]
        for path in figures.iterdir():
            self.assertIn(path.read_bytes(), embedded)
        for svg in embedded:
            self.assertEqual([e.tag for e in ElementTree.fromstring(svg).iter() if "script" in e.tag], [])
        texts = {element.text for element in ElementTree.parse(figures / "verdicts.svg").iter()}
        self.assertLessEqual({MARKUP, MATHEMATICS, r"bell\x07", "stream"}, texts)
        expected = {"roofline-serial.svg", "size-stream-triad.svg", "peer-script-alert-1-script-cuda.svg"}
        self.assertLessEqual(expected, {path.name for path in figures.iterdir()})
        self.assertIn(b"/MediaBox [ 0 0 960 540 ]", (self.folder / "out" / "slides.pdf").read_bytes())

        (figures / "mine.svg").write_text("<svg/>")
        self.save("failed.json", document(run("a", "cuda", 1, verdict="FAIL")))
        self.pith(0, "report failed.json -o out")
        self.assertEqual({path.name for path in figures.iterdir()}, {"verdicts.svg", "mine.svg"})

    def test_files_of_format_1_are_drawn_whole(self) -> None:
        stored = sorted((Path(__file__).parents[1] / "compatibility" / "format-1").glob("*.json"))
        for path in stored:
            (self.folder / path.name).write_bytes(path.read_bytes())
        self.pith(0, f"report {' '.join(path.name for path in stored)} -o out")
        page = (self.folder / "out" / "index.html").read_text()
        for path in stored:
            for result in json.loads(path.read_text())["results"]:
                self.assertIn(result["workload"], page)
        self.assertIn("its time includes uploading the random samples", page)
        drawn = {path.stem.split("-")[0] for path in (self.folder / "out" / "figures").iterdir()}
        self.assertLessEqual({"verdicts", "peer", "roofline", "size", "threads"}, drawn)

    def test_solves_are_drawn_alone_and_beside_runs(self) -> None:
        self.pith(0, "solve poisson2d:30 --precond amg --history --json amg.json")
        self.pith(1, "solve poisson2d:30 --precond jacobi --max-iter 20 --history --json jacobi.json")
        self.save("runs.json", document(run("stream", "cuda", 1)))
        odd = json.loads((self.folder / "amg.json").read_text())
        self.save("odd.json", odd | {"matrix": MARKUP, "history": [None, 0, 1e300], "residual": None})
        for more in ("", "runs.json"):
            self.pith(0, f"report amg.json jacobi.json odd.json {more} -o out")
            self.assertIn("2 of 3 solves converged", (self.folder / "out" / "index.html").read_text())
            self.assertNotIn("<script", (self.folder / "out" / "index.html").read_text())
            self.assertIn("cg with jacobi", (self.folder / "out" / "figures" / "residuals.svg").read_text())
        self.pith(0, "solve poisson2d:3 --json brief.json")
        self.assertIn("solve with --history", self.pith(2, "report brief.json -o out").stderr)

    def test_compare_and_report_agree(self) -> None:
        peers = document(
            *(run(name, "cuda", seconds) for name, seconds in (("a", 2), ("a", 3), ("b", 5), ("c", 7))),
            run("a", "cuda", 11, implementation="cub"),
            run("b", "cuda", 13, implementation="cub", verdict="UNCHECKED"),
            run("c", "cuda", 17, implementation="cub", verdict="FAIL"),
        )
        self.save("peers.json", peers)
        (comparison,) = json.loads(self.pith(0, "compare peers.json --json -").stdout)["comparisons"]
        self.assertAlmostEqual(comparison["geometric_mean"], study(peers).peers[0].mean)

    def test_refusals_name_the_cause_and_write_nothing(self) -> None:
        self.save("good.json", document(run("a", "cuda", 1, verdict="FAIL")))
        self.save("later.json", document() | {"format": 2})
        self.save("none.json", document())
        (self.folder / "cut.json").write_text('{"format": 1, "results": [')
        for line, cause in (
            ("good.json", "needs result files and a folder"),
            ("good.json later.json -o out", "later.json: has format 2"),
            ("cut.json -o out", "cut.json:1: truncated"),
            ("none.json -o out", "hold no results"),
            ("good.json -o good.json", "cannot write into 'good.json'"),
        ):
            self.assertIn(cause, self.pith(2, f"report {line}").stderr)

        (self.folder / "matplotlib.py").write_text("raise ImportError")
        self.environment["PYTHONPATH"] = str(self.folder)
        self.assertIn("needs the Python module matplotlib", self.pith(2, "report good.json -o out").stderr)
        self.environment["PITH_PYTHON"] = "absent-python"
        self.assertIn("cannot start 'absent-python'", self.pith(2, "report good.json -o out").stderr)
        self.assertFalse((self.folder / "out").exists())
