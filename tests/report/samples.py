"""Made-up result files."""

import json
import os
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from pith_report.study import Study

Document = dict[str, Any]


def run(workload: str, backend: str, seconds: float, n: float = 1000, **members: Any) -> Document:
    return {
        "workload": workload,
        "backend": backend,
        "device": "CPU" if backend == "openmp" else "GPU",
        "compute_units": 16,
        "params": {"n": n},
        "verdict": "PASS",
        "seconds": {"median": seconds, "min": max(0.9 * seconds, 1e-30), "max": min(1.2 * seconds, 1e30)},
        "repetitions": 5,
        "bytes": 8 * n,
        "operations": 2 * n,
        "bound": "memory",
        "precision": "f64",
        **members,
    }


def limits(backend: str, bytes_per_second: float) -> Document:
    rates = {"bytes_per_second": 1, "f32_per_second": 16, "f64_per_second": 8}
    device = {key: run("", backend, 1)[key] for key in ("backend", "device", "compute_units")}
    return device | {key: factor * bytes_per_second for key, factor in rates.items()}


def document(*runs: Document, cpu: str = "Xeon", **members: Any) -> Document:
    return {"format": 1, "machine": {"cpu": cpu, "cores": 16, "commit": "c0ffee"}, "results": runs, **members}


def study(*documents: Document, baseline: str = "") -> Study:
    """From the request of `pith report`, which a stand-in for Python prints."""
    with tempfile.TemporaryDirectory() as folder:
        stand_in = Path(folder, "python")
        stand_in.write_text("#!/bin/sh\ncat\nexit 1\n")
        stand_in.chmod(0o700)
        files = [Path(folder, f"{k}.json") for k in range(len(documents))]
        for file, content in zip(files, documents, strict=True):
            file.write_text(json.dumps(content))
        command = [os.environ["PITH"], "report", *map(str, files), "-o", folder]
        command += ["--baseline", baseline] if baseline else []
        environment = os.environ | {"PITH_PYTHON": str(stand_in)}
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False)
    return Study(json.loads(done.stdout))


def crowded() -> list[Document]:
    """The size of the whole suite on three back ends, with sweeps, peers, a failure and an unchecked run."""
    draw = random.Random(1)
    cases = [(f"size{k % 37}", {"n": 1e9, "variant": f"bilinear_u{k}"}) for k in range(61)]
    speeds = {"cuda": 4e12, "opencl": 3e12, "openmp": 8e10}

    def timed(case: int, backend: str, **members: Any) -> Document:
        seconds = 8e9 / speeds[backend] * 30 ** draw.random()
        workload, params = cases[case]
        return run(
            workload, backend, seconds, 1e9, params=params, operations=1e8 * 1e3 ** draw.random(), **members
        )

    suite = [timed(k, backend) for k in range(61) for backend in speeds]
    suite[4]["verdict"], suite[9]["verdict"] = "FAIL", "UNCHECKED"
    sweeps = [run("stream", b, 1e-5 + 8 * 10**k / speeds[b], 10**k) for k in range(3, 9) for b in speeds]
    sweeps += [timed(k, "openmp", compute_units=threads) for k in range(6) for threads in (1, 2, 4, 8)]
    peers = [
        timed(k, backend, implementation=name)
        for backend in ("cuda", "openmp")
        for name in ("pith", "kokkos-fast-math", "hecbench")
        for k in range(20)
    ]
    return [
        document(*suite, limits=[limits(*item) for item in speeds.items()]),
        document(*sweeps),
        document(*peers),
    ]
