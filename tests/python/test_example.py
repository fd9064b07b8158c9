import runpy
from pathlib import Path

import pytest

import pith


@pytest.mark.skipif(pith.device().name == "check", reason="it would record millions of iterations")
def test_the_example_runs(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/python/first_steps.py"))
    assert "stop='converged'" in capsys.readouterr().out
