"""Times the HeCBench programs that you have built against Pith's workloads, at the same sizes."""

import argparse
import difflib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peer import Run, run_peer
from table import VERSIONS, Case, NotComparable, UsageError, read_table

Json = dict[str, Any]
IMPLEMENTATION = "hecbench"


@dataclass
class Options:
    folder: Path
    workloads: list[str]
    backend: str
    threads: int
    turns: int
    timeout: int
    pith: Path
    table: Path
    peer_version: str
    json: Path | None


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> Options:
    here = Path(__file__).resolve().parent
    example = "example: %(prog)s ~/HeCBench --backend cuda --json hecbench.json"
    parser = argparse.ArgumentParser(description=__doc__, epilog=example)
    add = parser.add_argument
    add("folder", type=Path, help="HeCBench, or its src/, with each program built in its own folder")
    add("workloads", nargs="*", metavar="workload", help="all of them if none is named")
    add("--backend", choices=VERSIONS, required=True, help="against the -cuda or the -omp programs")
    cores = os.environ.get("OMP_NUM_THREADS") or len(os.sched_getaffinity(0))
    add("--threads", type=positive, default=cores, metavar="N", help="for both sides (%(default)s)")
    add("--turns", type=positive, default=3, metavar="N", help="runs of each side (%(default)s)")
    add("--timeout", type=positive, default=900, metavar="SECONDS", help="for a program (%(default)s)")
    add("--pith", type=Path, default=here.parents[1] / "build/pith", metavar="FILE", help="(%(default)s)")
    add("--table", type=Path, default=here / "programs.toml", metavar="FILE", help="(%(default)s)")
    add("--peer-version", default="", metavar="TEXT", help="recorded in place of the folder's commit")
    add("--json", type=Path, metavar="FILE", help="where the results go, for `pith compare`")
    return Options(**vars(parser.parse_intermixed_args()))


def chosen_entries(options: Options) -> list[Case | NotComparable]:
    entries = read_table(options.table, VERSIONS[options.backend])
    for name in options.workloads:
        if name not in entries:
            nearest = "".join(
                f"; did you mean '{near}'?" for near in difflib.get_close_matches(name, entries, 1)
            )
            raise UsageError(f"{options.table} has no workload '{name}'{nearest}")
    return [entries[name] for name in dict.fromkeys(options.workloads or entries)]


def commit_of(sources: Path) -> str:
    if not (sources.parent / ".git").exists():
        return "unknown"
    git = subprocess.run(
        ["git", "-C", sources, "rev-parse", "--short", "HEAD"], capture_output=True, check=False
    )
    return git.stdout.decode().strip() or "unknown"


def ask_pith(options: Options, arguments: Sequence[str]) -> Json:
    """The document of a `pith` command, which has one even if a check failed."""
    command = [str(options.pith.absolute()), *arguments, "--json", "-"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise UsageError(f"cannot run Pith: {error}") from error
    if not done.stdout:
        cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise UsageError(f"`pith {' '.join(arguments)}` gave no result: {cause}")
    return dict(json.loads(done.stdout))


def run_pith(options: Options, case: Case) -> Json:
    arguments = ["run", case.workload, "--backend", options.backend, "--threads", str(options.threads)]
    for name, value in case.params.items():
        arguments += ["--set", f"{name}={value}"]
    return dict(ask_pith(options, arguments)["results"][0])


def peer_result(case: Case, ours: Json, runs: list[Run], version: str) -> Json:
    """Stands against `ours`. Only the last of the runs can have failed."""
    shared = (
        "workload",
        "backend",
        "device",
        "compute_units",
        "params",
        "bytes",
        "operations",
        "fits_in_cache",
    )
    result = {key: ours[key] for key in shared}
    result |= {
        "implementation": IMPLEMENTATION,
        "implementation_version": version,
        "verdict": runs[-1].verdict,
    }
    result |= {"arguments": case.arguments, "covers": case.covers}
    if runs[-1].verdict == "FAIL":
        return result | {"reason": runs[-1].reason, "seconds": None}
    times = [run.seconds for run in runs]
    return result | {
        "seconds": {"median": statistics.median_low(times), "min": min(times), "max": max(times)}
    }


def take_turns(options: Options, case: Case, program: Path, scratch: Path) -> tuple[Json, Json]:
    """Pith's result and the peer's: the median turn of each, unless one fails, which ends the turns."""
    results: list[Json] = []
    runs: list[Run] = []
    for _ in range(options.turns):
        results.append(run_pith(options, case))
        runs.append(run_peer(case, program, scratch, options.threads, options.timeout))
        if "FAIL" in (results[-1]["verdict"], runs[-1].verdict):
            break
    if results[-1]["verdict"] == "FAIL":
        ours = results[-1]
    else:
        ours = sorted(results, key=lambda result: result["seconds"]["median"])[(len(results) - 1) // 2]
    return ours, peer_result(case, ours, runs, options.peer_version)


def summary(ours: Json, theirs: Json) -> str:
    sides = {"Pith": ours, "HeCBench": theirs}
    words = ", ".join(
        f"{side} FAIL ({r['reason']})"
        if r["verdict"] == "FAIL"
        else f"{side} {r['seconds']['median'] * 1e3:.4g} ms {r['verdict']}"
        for side, r in sides.items()
    )
    if ours["seconds"] and theirs["seconds"]:
        return f"{theirs['seconds']['median'] / ours['seconds']['median']:.2f}  {words}"
    return words


def list_missing(document: Json, workload: str, cause: str) -> str:
    document["missing"].append({"implementation": IMPLEMENTATION, "reason": f"{workload}: {cause}"})
    return f"missing: {cause}"


def measure(options: Options, entry: Case | NotComparable, document: Json, scratch: Path) -> str:
    """Adds the entry to the document, and says what came of it."""
    if isinstance(entry, NotComparable):
        reason = f"the -{VERSIONS[options.backend]} program: {entry.reason}"
        document["not_comparable"].append(
            {"workload": entry.workload, "implementation": IMPLEMENTATION, "reason": reason}
        )
        return f"not comparable: {entry.reason}"
    program = Path(f"{entry.folder or entry.workload}-{VERSIONS[options.backend]}", entry.program)
    if not (options.folder / program).is_file():
        return list_missing(document, entry.workload, f"{program} is not built")
    results = take_turns(options, entry, options.folder / program, scratch)
    document["results"] += results
    return summary(*results)


def write_document(document: Json, path: Path) -> None:
    """Replaces the file only once the new one is complete."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_text(json.dumps(document, indent=2) + "\n", encoding="utf-8")
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise UsageError(f"cannot write {path}: {error.strerror}") from error


def benchmark(options: Options) -> int:
    entries = chosen_entries(options)
    if not options.folder.is_dir():
        raise UsageError(f"{options.folder} is not a folder")
    if options.json and (options.json.is_dir() or not os.access(options.json.parent, os.W_OK)):
        raise UsageError(f"cannot write {options.json}")
    inner = options.folder / "src"
    options.folder = (inner if inner.is_dir() else options.folder).resolve()
    options.peer_version = options.peer_version or commit_of(options.folder)

    machine = ask_pith(options, ["devices"])["machine"]
    document: Json = {"format": 1, "machine": machine, "results": [], "missing": [], "not_comparable": []}
    interrupted = False
    with tempfile.TemporaryDirectory() as scratch:
        for entry in entries:
            try:
                skips = interrupted and isinstance(entry, Case)
                outcome = None if skips else measure(options, entry, document, Path(scratch))
            except KeyboardInterrupt:
                interrupted, outcome = True, None
            outcome = outcome or list_missing(document, entry.workload, "the run was interrupted")
            print(f"{entry.workload:<12} {outcome}", flush=True)
    if options.json:
        write_document(document, options.json)
    return int(interrupted or any(result["verdict"] == "FAIL" for result in document["results"]))


def main() -> int:
    try:
        return benchmark(parse_options())
    except UsageError as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
