"""`pith-kernels --explain` says of each line what its comment in pass_kernels.h expects.

Usage: test_explain.py PITH_KERNELS COMPILER...
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "tests/model/pass_kernels.h"


def explained(*options: str) -> list[tuple[str, str, str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        files = [f"-I{ROOT}/include", str(KERNELS), "-o", f"{folder}/unit.c"]
        command = [sys.argv[1], "--explain", *options, *files]
        run = subprocess.run([*command, "--", *sys.argv[2:]], capture_output=True, text=True, check=True)
    return re.findall(r"pass_kernels\.h:(\d+): (\w+) on a (CPU|GPU): (.*)", run.stdout)


class Explain(unittest.TestCase):
    def test_each_line_gets_its_remark(self) -> None:
        said = explained()
        expected = [
            (str(number), device, found[2])
            for number, line in enumerate(KERNELS.read_text().splitlines(), 1)
            if (found := re.search(r"/\* ((?:[CG]PU,? ?)+): (.*) \*/", line))
            for device in found[1].split(", ")
        ]
        self.assertGreater(len(expected), 10)
        for number, device, text in expected:
            remarks = [remark for line, _, on, remark in said if (line, on) == (number, device)]
            self.assertIn(text, "\n".join(remarks), f"line {number} on a {device}")

    def test_every_kernel_is_named_for_both_devices(self) -> None:
        names = re.findall(r"^PITH_FOR\w*\((\w+)", KERNELS.read_text(), re.MULTILINE)
        said = {(name, device) for _, name, device, _ in explained()}
        self.assertEqual(said, {(name, device) for name in names for device in ("CPU", "GPU")})

    def test_a_debug_build_runs_every_body_as_written(self) -> None:
        remarks = {remark for *_, remark in explained("--debug")}
        self.assertEqual(len(remarks), 1)
        self.assertIn("as written", remarks.pop())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
