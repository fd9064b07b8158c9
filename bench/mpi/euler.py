"""Weak scaling of `pith-mpi euler`: each rank has one core, and as many cells whatever their number."""

import argparse
import json
import os
import statistics
import subprocess
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="Pith's build folder")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8, 16])
    parser.add_argument("--side", type=int, default=1024, help="of a rank's cells; by default 1024")
    parser.add_argument("--json", type=Path, required=True, help="where to write the results")
    given = parser.parse_args()
    machine = json.loads(subprocess.check_output([given.build / "pith", "devices", "--json", "-"]))["machine"]
    environment = os.environ | {"OMPI_MCA_rmaps_base_oversubscribe": "1"}
    results = []
    for ranks in given.ranks:
        across = max(k for k in range(1, ranks + 1) if ranks % k == 0 and k * k <= ranks)
        params = {
            "nx": given.side * across,
            "ny": given.side * ranks // across,
            "steps": 8,
            "variant": "blast",
        }
        command = ["mpiexec", "--bind-to", "none", "-n", str(ranks), str(given.build / "pith-mpi"), "euler"]
        command += ["--backend=serial", "--json=-", *(f"--{name}={value}" for name, value in params.items())]
        steps = [
            json.loads(subprocess.check_output(command, env=environment))["seconds"]["step"] for _ in range(3)
        ]
        seconds = {"median": statistics.median(steps), "min": min(steps), "max": max(steps)}
        print(f"ranks={ranks}: {seconds['median'] * 1e3:.1f} ms a step", flush=True)
        case = {"workload": "euler-weak", "params": params | {"ranks": ranks}, "verdict": "UNCHECKED"}
        results.append(
            case | {"backend": "serial", "device": machine["cpu"], "compute_units": ranks, "seconds": seconds}
        )
    given.json.write_text(json.dumps({"format": 1, "machine": machine, "results": results}, indent=1) + "\n")


if __name__ == "__main__":
    main()
