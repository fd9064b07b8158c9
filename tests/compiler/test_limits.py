"""Code past a limit of the build step is refused at once, and code just within it builds.

Usage: test_limits.py PITH_KERNELS COMPILER...
"""

from __future__ import annotations

import resource
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
REFUSAL_SECONDS, BUILD_SECONDS = 5, 60  # of processor time, which a busy machine does not stretch


def kernel(body: str, before: str = "") -> str:
    return (
        f"#include <pith/kernel.h>\n{before}\n"
        f"PITH_FOR(deep, i, (INOUT, unsigned, y)) {{ unsigned x = y[i];\n{body}\ny[i] = x; }}\n"
    )


def helpers(depth: int, body: str, star: str = "") -> str:
    """Each calls the one before, which `body` knows as @. With a star, they take a pointer."""
    bodies = [f"{star}x + 1", *(body.replace("@", f"f{k}") for k in range(depth))]
    text = "".join(
        f"static unsigned f{k}(unsigned {star}x) {{ return {each}; }}\n" for k, each in enumerate(bodies)
    )
    return kernel(f"x = f{depth}({star and '&'}x);", text)


def types(depth: int, form: str) -> str:
    text = "".join(f"typedef {form.format(f't{k}', f't{k + 1}')};\n" for k in range(depth))
    return kernel(f"t{depth} v = {{0}}; x += sizeof v;", f"typedef unsigned t0;\n{text}")


@dataclass(frozen=True)
class Shape:
    source: Callable[[int], str]
    within: int
    beyond: int
    message: str


BRACKETS = "brackets nest more than 250 deep"
NESTING = "nest more than 1500 deep"
OPERATIONS = "operations nest more than 4000 deep"
TYPES = "structs nest more than 32 deep"

SHAPES = {
    "parentheses": Shape(lambda n: kernel(f"x = {'x ^ (1 + ' * n}x{')' * n};"), 240, 251, BRACKETS),
    "blocks": Shape(lambda n: kernel(f"{'if (x++) {' * n}x = 1;{'}' * n}"), 240, 251, BRACKETS),
    "conversions": Shape(lambda n: kernel(f"x = {'(unsigned)(float)' * (n // 2)}x;"), 1450, 1502, NESTING),
    "prefixes": Shape(lambda n: kernel(f"x = {'~ ' * n}x;"), 1450, 1501, NESTING),
    "sums": Shape(lambda n: kernel(f"x = x{' + x' * n};"), 3950, 4001, OPERATIONS),
    "choices": Shape(lambda n: kernel(f"x = {'x == 1 ? 2 : ' * n}x;"), 1450, 1501, NESTING),
    "else_ifs": Shape(lambda n: kernel(f"{'if (x == 1) x = 2; else ' * n}x = 3;"), 1450, 1501, NESTING),
    "unbraced_loops": Shape(lambda n: kernel(f"{'while (x < 9) ' * n}++x;"), 240, 1501, NESTING),
    "arrays": Shape(lambda n: types(n, "{} {}[1]"), 31, 33, TYPES),
    "structs": Shape(lambda n: types(n, "struct {{ {} m; }} {}"), 31, 33, TYPES),
    "calls": Shape(lambda n: helpers(n, "@(x) + 1"), 280, 1501, NESTING),
    "doubling_calls": Shape(lambda n: helpers(n, "@(x) ^ @(x + 1)"), 17, 24, "more than 4000000 operations"),
    "doubling_pointer_calls": Shape(
        lambda n: helpers(n, "@(x) ^ @(x)", "*"), 14, 15, "more than 50000 calls"
    ),
}


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


class Limits(unittest.TestCase):
    def build(self, source: str, seconds: int) -> subprocess.CompletedProcess[str]:
        program, *compiler = sys.argv[1:]
        command = [program, "--debug", "deep.h", "-o", "deep.o", "--", *compiler, "-w", f"-I{INCLUDE}"]
        before = processor_seconds()
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "deep.h").write_text(source)
            ran = subprocess.run(
                command, cwd=folder, capture_output=True, text=True, timeout=4 * seconds + 60, check=False
            )
        self.assertLess(processor_seconds() - before, seconds)
        return ran

    def test_code_just_within_a_limit_builds(self) -> None:
        for name, shape in SHAPES.items():
            with self.subTest(name):
                ran = self.build(shape.source(shape.within), BUILD_SECONDS)
                self.assertEqual(ran.returncode, 0, ran.stderr[:1000])

    def test_code_past_a_limit_is_refused_at_once(self) -> None:
        for name, shape in SHAPES.items():
            for size in (shape.beyond, 10 * shape.beyond):
                with self.subTest(name, size=size):
                    ran = self.build(shape.source(size), REFUSAL_SECONDS)
                    self.assertEqual(ran.returncode, 1, ran.stderr[:1000])
                    self.assertRegex(ran.stderr, r"deep\.h:\d+: error: .* more than \d+")
                    if size == shape.beyond:
                        self.assertIn(shape.message, ran.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
