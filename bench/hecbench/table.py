"""Reads the table that says how each HeCBench program is run, and against what."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

VERSIONS = {"cuda": "cuda", "openmp": "omp"}  # Pith's back end, and the suffix of HeCBench's folders
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6}


class UsageError(Exception):
    """Something the user gave is wrong; the message is one line."""


@dataclass(frozen=True)
class Case:
    """One version of a program. After `workload`, the fields are the table's keys."""

    workload: str
    params: dict[str, int | float | str]  # for `pith run --set`: the same size and the same work
    timing: str  # a regular expression whose groups are times
    unit: str  # of those times, a key of SECONDS
    covers: str  # what is inside that time
    folder: str = ""  # without its suffix, if that is not the workload's name
    program: str = "main"
    arguments: str = ""
    combine: str = ""  # "sum" or "min", if several times are expected
    scale: float = 1  # turns the time into that of one of Pith's repetitions
    passed: str = ""  # what the output must match; without it, a run is UNCHECKED
    failed: str = ""  # what the output must not match
    stop_after: str = ""  # the program is ended at the first line that matches
    one_thread: bool = False  # it forks threads for every few hundred elements, and is fastest without them
    needs_locations: bool = False  # it reads locations.txt
    environment: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.unit not in SECONDS:
            raise ValueError(f"the unit is '{self.unit}', not s, ms or us")
        if self.combine not in ("", "sum", "min"):
            raise ValueError(f"combine is '{self.combine}', not sum or min")
        if re.compile(self.timing).groups == 0:
            raise ValueError("the timing has no group")
        for pattern in (self.passed, self.failed, self.stop_after):
            re.compile(pattern)


@dataclass(frozen=True)
class NotComparable:
    workload: str
    reason: str


def read_table(path: Path, version: str) -> dict[str, Case | NotComparable]:
    """The entry of each workload for one of VERSIONS' suffixes."""
    entries: dict[str, Case | NotComparable] = {}
    where = str(path)
    try:
        for workload, section in tomllib.loads(path.read_text(encoding="utf-8-sig")).items():
            where = f"{path}, [{workload}]"
            keys = {key: value for key, value in dict(section).items() if key not in VERSIONS.values()}
            keys |= section.get(version, {})
            reason = keys.get("not_comparable")
            entries[workload] = NotComparable(workload, reason) if reason else Case(workload, **keys)
    except (OSError, TypeError, ValueError, re.error) as error:
        raise UsageError(f"{where}: {error}") from error
    return entries
