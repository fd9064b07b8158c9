"""Times the Python binding against Numba, CuPy, PyAMG and SciPy, and checks every answer.

It needs `pith`, and the peers of the groups that it runs. On cuda those include CuPy.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import kernels
import solves
from contest import Json

import pith


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="+", help="launch, loops, poisson, or Matrix Market files to solve")
    parser.add_argument("--backend", choices=("openmp", "cuda"), nargs="+", default=["openmp"])
    parser.add_argument("--json", type=Path, required=True, help="where to write the results")
    given = parser.parse_args()
    command = Path(pith.__file__).parent / "bin" / "pith"
    machine = json.loads(subprocess.check_output([command, "devices", "--json", "-"]))["machine"]
    devices = [pith.device(name) for name in given.backend]
    results: list[Json] = []
    for subject in given.subjects:
        if subject in ("launch", "loops"):
            group = kernels.launches if subject == "launch" else kernels.loops
            found = [result for device in devices for result in group(device)]
        else:
            found = solves.poisson(devices) if subject == "poisson" else solves.system(Path(subject), devices)
        results += found
        document = {"format": 1, "machine": machine, "results": results}
        given.json.write_text(json.dumps(document, indent=1) + "\n")
    return int(any(r["verdict"] == "FAIL" and r["implementation"] == "pith" for r in results))


if __name__ == "__main__":
    sys.exit(main())
