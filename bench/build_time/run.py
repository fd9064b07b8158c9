"""Times the build of a five-kernel program for CPU and GPU, with Pith and with Kokkos under nvcc."""

import argparse
import json
import os
import re
import resource
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

Json = dict[str, object]
KERNELS = Path(__file__).resolve().with_name("five_kernels.h")


@dataclass
class Contender:
    implementation: str
    program: Path  # a target of the Ninja build in `folder`, whose name is in each of its own commands
    folder: Path
    samples: list[float] = field(default_factory=list)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def processor_seconds(commands: list[list[str]], folder: Path) -> float:
    """Runs the commands in turn. Their CPU time is what an idle machine would take, even on a busy one."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    uncached = {**os.environ, "CCACHE_DISABLE": "1"}
    for command in commands:
        subprocess.run(command, cwd=folder, env=uncached, check=True, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_build(contender: Contender) -> None:
    """Replays the commands that compile and link the program, without those of the library."""
    name = contender.program.name
    lines = output_of("ninja", "-C", contender.folder, "-t", "commands", name).splitlines()
    commands = [["sh", "-c", line] for line in lines if name in line]
    contender.samples.append(processor_seconds(commands, contender.folder))


def result_of(contender: Contender, machine: Json, can_run: bool) -> Json:
    result: Json = {
        "workload": "build",
        "implementation": contender.implementation,
        "backend": "cuda",
        "device": machine["cpu"],
        "params": {"kernels": 5},
        "verdict": "PASS" if can_run else "UNCHECKED",
        "repetitions": len(contender.samples),
    }
    if can_run and subprocess.run([contender.program], check=False).returncode:
        return result | {"verdict": "FAIL", "reason": "the program failed", "seconds": None}
    samples = contender.samples
    return result | {
        "seconds": {"median": statistics.median(samples), "min": min(samples), "max": max(samples)}
    }


def kokkos_version(peers: Path) -> str:
    found = re.search(r"^PEER_KOKKOS_VERSION:\w+=(.+)$", (peers / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found else ""


def measure(build: Path, peers: Path, turns: int) -> Json:
    machine = json.loads(output_of(build / "pith", "devices", "--json", "-"))["machine"]
    probe = subprocess.run([build / "pith", "devices", "--backend", "cuda"], check=False, capture_output=True)
    pith = Contender("pith", build / "bench" / "five_kernels_pith", build)
    kokkos = Contender("kokkos", peers / "five_kernels_kokkos", peers)
    has_kokkos = kokkos.program.exists()
    for _ in range(turns):
        for contender in [pith, kokkos] if has_kokkos else [pith]:
            time_build(contender)

    results = [result_of(pith, machine, can_run=True)]
    if not has_kokkos:
        reason = "five_kernels_kokkos is not built; it needs Kokkos 4.3 or later with CUDA"
        missing = [{"implementation": "kokkos", "backend": "cuda", "reason": reason}]
        return {"format": 1, "machine": machine, "results": results, "missing": missing}

    # Pith leaves the GPU's code to the first launch, so that cost is given beside the build's.
    with_nvrtc = [
        str(build / "pith-kernels"),
        str(KERNELS),
        "--verify",
        "cuda",
        f"-I{KERNELS.parents[2]}/include",
    ]
    results[0]["setup_seconds"] = {"compile": processor_seconds([with_nvrtc], build)}
    version = {"implementation_version": kokkos_version(peers)}
    results.append(result_of(kokkos, machine, can_run=probe.returncode == 0) | version)
    return {"format": 1, "machine": machine, "results": results, "missing": []}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="Pith's build folder, after `make bench`")
    parser.add_argument("--peers", type=Path, help="the peers' build folder; by default BUILD/peers")
    parser.add_argument(
        "--turns", type=int, choices=range(1, 100), metavar="N", default=3, help="builds of each"
    )
    parser.add_argument("--json", type=Path, required=True, help="where to write the results")
    given = parser.parse_args()
    build = given.build.resolve()
    try:
        document = measure(build, (given.peers or build / "peers").resolve(), given.turns)
        given.json.write_text(json.dumps(document, indent=2) + "\n")
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{parser.prog}: {error}\n{getattr(error, 'stderr', '')}".rstrip(), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
