"""Times an iteration of Jacobi-CG on poisson3d over MPI ranks, with Pith and with PETSc.

Strong scaling keeps the grid; weak scaling keeps the points per rank. Each rank has one core.
"""

import argparse
import hashlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
LEAST_TURNS, MOST_TURNS = 2, 9
TOLERANCE = 1e-9  # between the two answers, relative to the largest element
SAMPLES = 50_000  # elements compared, spread over the whole answer


@dataclass(frozen=True)
class Case:
    workload: str
    ranks: int
    side: int
    iterations: int


class Contender:
    """A program on its ranks, which sleep between turns. Its commands are in peers/sparse/process.h."""

    def __init__(self, name: str, program: Path, case: Case, stack: ExitStack) -> None:
        self.name = name
        self.samples: list[float] = []
        self.folder = stack.enter_context(tempfile.TemporaryDirectory())
        launcher = ["mpiexec", "--bind-to", "none", "-n", str(case.ranks)]
        threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_PROC_BIND": "false"}
        slots = {"OMPI_MCA_rmaps_base_oversubscribe": "1"}  # it counts cores, not hardware threads
        self.process = subprocess.Popen(
            [*launcher, str(program), "cg", self.folder, str(case.side), str(case.iterations)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | threads | slots | {"PITH_DEVICE": "serial"},
            text=True,
        )
        stack.enter_context(self.process)

    def ask(self, command: str | None) -> str:
        """Gives the next line of output, after the command if there is one."""
        assert self.process.stdin and self.process.stdout
        if command:
            print(command, file=self.process.stdin, flush=True)
        line: str = self.process.stdout.readline()
        if not line:
            raise OSError(f"{self.name} ended with status {self.process.wait()}")
        return line

    def peak_bytes(self) -> int | None:
        """The most memory that any rank has had; None if the ranks are not the launcher's children."""
        peaks = []
        for status in Path("/proc").glob("[0-9]*/status"):
            try:
                fields = dict(re.findall(r"^(PPid|VmHWM):\s*(\d+)", status.read_text(), re.MULTILINE))
            except OSError:
                continue  # that process has ended
            if int(fields["PPid"]) == self.process.pid:
                peaks.append(int(fields["VmHWM"]) * 1024)
        return max(peaks, default=None)

    def answer(self) -> bytes:
        self.ask("save")
        return Path(self.folder, "answer").read_bytes()


def answers_agree(ours: bytes, theirs: bytes) -> bool:
    step = len(ours) // 8 // SAMPLES | 1
    a, b = (memoryview(answer).cast("d")[::step].tolist() for answer in (ours, theirs))
    bound = TOLERANCE * max(map(abs, b))
    return (
        len(ours) == len(theirs) and bound > 0 and all(abs(x - y) <= bound for x, y in zip(a, b, strict=True))
    )


def measure(case: Case, programs: dict[str, Path], seconds: float) -> list[Json]:
    """Pith's result, and then PETSc's if there is one. The contenders take turns for about `seconds`."""
    with ExitStack() as stack:
        contenders = [Contender(name, program, case, stack) for name, program in programs.items()]
        for contender in contenders:
            contender.ask(None)
        for turn in range(MOST_TURNS):
            if turn >= LEAST_TURNS and sum(sum(c.samples) for c in contenders) * case.iterations > seconds:
                break
            for contender in contenders[:: -1 if turn % 2 else 1]:
                contender.samples.append(float(contender.ask("run")) / case.iterations)
        peaks = [contender.peak_bytes() for contender in contenders]
        answers = [contender.answer() for contender in contenders]

    results: list[Json] = [
        {
            "workload": case.workload,
            "implementation": contender.name,
            "backend": "serial",
            "compute_units": case.ranks,
            "params": {"ranks": case.ranks, "side": case.side, "iterations": case.iterations},
            "verdict": "PASS" if len(answers) == 2 else "UNCHECKED",
            "seconds": {
                "median": statistics.median(contender.samples),
                "min": min(contender.samples),
                "max": max(contender.samples),
            },
            "repetitions": len(contender.samples),
            "peak_resident_bytes_per_rank": peak,
            "answer_sha256": hashlib.sha256(answer).hexdigest(),
        }
        for contender, peak, answer in zip(contenders, peaks, answers, strict=True)
    ]
    if len(answers) == 2 and not answers_agree(*answers):
        for result in results:
            fail(result, "the answers of Pith and PETSc differ")
    return results


def fail(result: Json, reason: str) -> None:
    result.update(verdict="FAIL", reason=reason, seconds=None)


def check_bits(ours: Json, earlier: list[Json]) -> None:
    for other in earlier:
        same_problem = other["implementation"] == "pith" and other["params"]["side"] == ours["params"]["side"]
        if same_problem and other["answer_sha256"] != ours["answer_sha256"]:
            fail(ours, f"the answer's bits are not those on {other['compute_units']} ranks")


def describe(case: Case, results: list[Json]) -> str:
    parts = [
        f"{r['implementation']} {r['seconds']['median'] * 1e3:.3f} ms, "
        f"{(r['peak_resident_bytes_per_rank'] or 0) / 2**20:.0f} MiB a rank"
        if r["seconds"]
        else f"{r['implementation']} FAIL: {r['reason']}"
        for r in results
    ]
    return f"{case.workload} ranks={case.ranks} side={case.side}: {'; '.join(parts)}"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def run(given: argparse.Namespace) -> int:
    machine = json.loads(output_of(given.build / "pith", "devices", "--json", "-"))["machine"]
    document: Json = {"format": 1, "machine": machine, "results": [], "missing": []}
    programs = {"pith": given.build.resolve() / "bench" / "pith-mpi-cg"}
    details: dict[str, Json] = {"pith": {}}
    petsc = (given.petsc or given.build / "peers" / "petsc_program").resolve()
    if petsc.exists():
        programs["petsc"] = petsc
        details["petsc"] = {"implementation_version": output_of(petsc, "version").strip()}
    else:
        document["missing"].append({"implementation": "petsc", "reason": "petsc_program is not built"})

    # The most ranks come first, and the file is rewritten as results arrive, in case the run is cut short.
    for ranks in sorted(given.ranks, reverse=True):
        sides = {"cg-weak": round(given.weak_side * ranks ** (1 / 3)), "cg-strong": given.strong_side}
        for case in (Case(name, ranks, side, given.iterations) for name, side in sides.items()):
            results = measure(case, programs, given.seconds)
            check_bits(results[0], document["results"])
            print(describe(case, results), flush=True)
            document["results"] += [
                r | details[r["implementation"]] | {"device": machine["cpu"]} for r in results
            ]
            given.json.write_text(json.dumps(document, indent=2) + "\n")
    return int(any(result["verdict"] == "FAIL" for result in document["results"]))


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    cores = len(os.sched_getaffinity(0))
    doublings = [2**k for k in range(cores.bit_length())]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="Pith's build folder, after `make bench`")
    parser.add_argument("--petsc", type=Path, help="PETSc's program; by default BUILD/peers/petsc_program")
    parser.add_argument("--ranks", type=positive, nargs="+", default=doublings, help="by default 1 2 4 ...")
    parser.add_argument("--strong-side", type=positive, default=160, help="of the grid; by default 160")
    parser.add_argument("--weak-side", type=positive, default=100, help="of one rank's grid; by default 100")
    parser.add_argument("--iterations", type=positive, default=40, help="of each solve; by default 40")
    parser.add_argument("--seconds", type=float, default=5, help="of turns for each case; by default 5")
    parser.add_argument("--json", type=Path, required=True, help="where to write the results")
    try:
        return run(parser.parse_args())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
