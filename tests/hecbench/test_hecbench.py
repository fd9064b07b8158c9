"""Runs bench/hecbench against shell scripts that stand in for HeCBench's programs. PITH names the command."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parents[2] / "bench/hecbench"
PITH = os.environ.get("PITH", "build/pith")
ENTRY = r"""
[norm2]
arguments = "7 -x"
params = { n = 1000 }
timing = 'took (\S+) ms'
unit = "ms"
covers = "one norm"
"""


class Hecbench(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="with space ")))
        self.output = self.root / "results.json"

    def start(self, script: str, keys: str = "", *options: str) -> subprocess.CompletedProcess[str]:
        """Runs the table of ENTRY and `keys`, with `script` as norm2's program."""
        program = self.root / "src/norm2-omp/main"
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        (self.root / "table.toml").write_text(ENTRY + keys)
        command = [sys.executable, "-B", f"{BENCH}/run.py", str(self.root), "--backend=openmp", "--threads=2"]
        command += [f"--pith={PITH}", f"--table={self.root}/table.toml", f"--json={self.output}", "--turns=1"]
        return subprocess.run([*command, *options], capture_output=True, text=True, timeout=120, check=False)

    def peer(self, script: str, keys: str = "", *options: str) -> Any:
        done = self.start(script, keys, *options)
        ours, theirs = json.loads(self.output.read_text())["results"]
        self.assertEqual((ours["verdict"], ours["params"]), ("PASS", {"n": 1000}))
        for key in ("workload", "backend", "device", "params"):
            self.assertEqual(theirs[key], ours[key])
        self.assertEqual(theirs["implementation"], "hecbench")
        self.assertEqual(done.returncode, int(theirs["verdict"] == "FAIL"), done.stderr)
        return theirs

    def assert_fails(self, reason: str, script: str, keys: str = "", *options: str) -> None:
        result = self.peer(script, keys, *options)
        self.assertEqual((result["verdict"], result["seconds"]), ("FAIL", None))
        self.assertIn(reason, result["reason"])

    def assert_refused(self, cause: str, keys: str, *options: str) -> None:
        self.output.write_text("earlier results")
        done = self.start("echo took 1 ms", keys, *options)
        self.assertEqual((done.returncode, done.stderr.count("\n")), (2, 1), done.stderr)
        self.assertIn(cause, done.stderr)
        self.assertEqual(self.output.read_text(), "earlier results")

    def test_turns_give_the_median(self) -> None:
        script = "echo >> turns; n=$(wc -l < turns); echo took $((n * n * 250)) ms; echo PASS"
        result = self.peer(script, "passed = 'PASS'", "--turns=3")
        self.assertEqual(result["verdict"], "PASS")
        self.assertEqual(result["seconds"], {"median": 1, "min": 0.25, "max": 2.25})

    def test_times_are_combined_and_scaled(self) -> None:
        script = "echo took $1 ms; echo took $OMP_THREAD_LIMIT ms"
        summed = self.peer(script, "combine = 'sum'\nscale = 1000")
        self.assertAlmostEqual(summed["seconds"]["median"], 9)
        self.assertEqual(summed["verdict"], "UNCHECKED")
        least = self.peer(script, "combine = 'min'\nomp.one_thread = true\ncuda.scale = 5")
        self.assertAlmostEqual(least["seconds"]["median"], 0.001)

    def test_a_long_check_is_cut_short(self) -> None:
        result = self.peer("echo took 500 ms; exec sleep 600", "stop_after = 'took'")
        self.assertEqual((result["verdict"], result["seconds"]["median"]), ("UNCHECKED", 0.5))

    def test_locations_are_there_to_read(self) -> None:
        result = self.peer("echo took $(wc -l < locations.txt) ms", "needs_locations = true")
        self.assertAlmostEqual(result["seconds"]["median"], 2**21 / 1000)

    def test_bad_runs_fail(self) -> None:
        self.assert_fails("no timing line", "printf 'done \\377'")
        self.assert_fails("2 times", "echo took 1 ms; echo took 2 ms")
        self.assert_fails("0.000 as its time", "echo took 0.000 ms")
        self.assert_fails("own check", "echo took 1 ms", "passed = 'PASS'")
        self.assert_fails("own check", "echo took 1 ms PASS FAIL", "passed = 'PASS'\nfailed = 'FAIL'")
        self.assert_fails("status 3: no memory", "echo took 1 ms; echo no memory >&2; exit 3")
        self.assert_fails("killed", "echo took 1 ms; kill -KILL $$")
        self.assert_fails("more than 1 s", "echo took 1 ms; exec sleep 600", "", "--timeout=1")

    def test_what_is_not_run_is_listed(self) -> None:
        done = self.start("exit 1", "program = 'other'\n[lrn]\nomp.not_comparable = 'it does less'")
        document = json.loads(self.output.read_text())
        self.assertEqual((done.returncode, document["format"], document["results"]), (0, 1, []))
        self.assertEqual(document["missing"][0]["reason"], "norm2: norm2-omp/other is not built")
        self.assertEqual(document["not_comparable"][0]["workload"], "lrn")
        self.assertIn("it does less", document["not_comparable"][0]["reason"])

    def test_an_interruption_still_writes_the_document(self) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it as ignored
        done = self.start(
            "sleep 0.3; kill -INT $PPID; exec sleep 600", "[lrn]\nnot_comparable = 'it does less'"
        )
        document = json.loads(self.output.read_text())
        self.assertEqual((done.returncode, len(document["not_comparable"])), (1, 1))
        self.assertEqual(document["missing"][0]["reason"], "norm2: the run was interrupted")

    def test_bad_usage_is_refused(self) -> None:
        self.assert_refused("did you mean 'norm2'", "", "nrom2")
        self.assert_refused("pased", "pased = 'PASS'")
        self.assert_refused("'hours'", "omp.unit = 'hours'")
        self.assert_refused("line 8", "passed = PASS")
        self.assert_refused("gave no result", "omp.params = { n = -1 }")
        self.assert_refused("cannot run Pith", "", f"--pith={self.root}/absent")

    def test_the_real_table_matches_the_suite(self) -> None:
        listing = json.loads(subprocess.check_output([PITH, "list", "--json", "-"]))
        known = {w["name"]: {p["name"] for p in w["parameters"]} for w in listing["workloads"]}
        table = tomllib.loads((BENCH / "programs.toml").read_text())
        self.assertEqual(set(table), set(known) - {"stream", "euler", "plasma"})
        for name, entry in table.items():
            for keys in (entry, entry.get("cuda", {}), entry.get("omp", {})):
                self.assertLessEqual(set(keys.get("params", ())), known[name], name)
        for backend in ("cuda", "openmp"):
            done = self.start("", "", f"--table={BENCH}/programs.toml", f"--backend={backend}", "adam")
            self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    unittest.main()
