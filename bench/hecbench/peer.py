"""Runs one HeCBench program, and reads its time and verdict from what it prints."""

import math
import os
import random
import re
import signal
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from table import SECONDS, Case


@dataclass(frozen=True)
class Run:
    verdict: str  # PASS, FAIL or UNCHECKED
    seconds: float = math.nan
    reason: str = ""


def write_locations(folder: Path) -> None:
    """Stands in for HeCBench's list of 2^21 cities, with places spread over the globe as Pith's are.

    Every latitude is 1 more than a multiple of 4, so no two places are within 2 degrees of being antipodes,
    for which the geodesic program need not end.
    """
    path = folder / "locations.txt"
    if path.exists():
        return
    generator = random.Random(1)
    latitudes = (math.degrees(math.asin(generator.uniform(-1, 1))) for _ in range(2**16))
    lines = (f"{4 * round((at - 1) / 4) + 1} {generator.uniform(-180, 180):.4f}\n" for at in latitudes)
    path.write_text("".join(lines) * 2**5, encoding="ascii")


def environment_of(case: Case, threads: int | None) -> dict[str, str]:
    """The user's environment, with the settings under which the programs do best."""
    settings = {
        "CUDA_MODULE_LOADING": "EAGER",  # or the first timed launch loads the kernel
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # large pages, which Pith's views have too
        "OMP_PROC_BIND": "true",
    }
    if threads:
        # The limit holds back the programs that ask for a GPU's 256 threads.
        count = "1" if case.one_thread else str(threads)
        settings |= {"OMP_NUM_THREADS": count, "OMP_THREAD_LIMIT": count}
    return dict(os.environ) | settings | case.environment


def judge(case: Case, output: str) -> Run:
    """The run that printed `output` and ended well."""
    if (case.failed and re.search(case.failed, output)) or (
        case.passed and not re.search(case.passed, output)
    ):
        return Run("FAIL", reason="its own check did not pass")
    texts = [text for match in re.finditer(case.timing, output) for text in match.groups()]
    if not texts:
        return Run("FAIL", reason="it printed no timing line")
    if len(texts) > 1 and not case.combine:
        return Run("FAIL", reason=f"it printed {len(texts)} times where one was expected")
    try:
        times = [float(text) for text in texts]
    except ValueError:
        times = [math.nan]
    if not all(0 < time < math.inf for time in times):
        return Run("FAIL", reason=f"it printed {' and '.join(texts)} as its time")
    time = min(times) if case.combine == "min" else sum(times)
    return Run("PASS" if case.passed else "UNCHECKED", time * SECONDS[case.unit] * case.scale)


def run_peer(case: Case, program: Path, folder: Path, threads: int | None, timeout: float) -> Run:
    """Runs `program` in `folder`, where it may leave files."""
    if case.needs_locations:
        write_locations(folder)
    lines: list[str] = []
    stopped = False
    timed_out = threading.Event()
    with subprocess.Popen(
        ["stdbuf", "--output=L", program, *case.arguments.split()],
        cwd=folder,
        env=environment_of(case, threads),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:

        def give_up() -> None:
            timed_out.set()
            process.kill()

        timer = threading.Timer(timeout, give_up)
        try:
            timer.start()
            for line in process.stdout or ():
                lines.append(line)
                if case.stop_after and re.search(case.stop_after, line):
                    stopped = True
                    break
            else:
                process.wait()
        finally:
            timer.cancel()
            process.kill()

    if timed_out.is_set():
        return Run("FAIL", reason=f"it ran for more than {timeout:g} s")
    if stopped or process.returncode == 0:
        return judge(case, "".join(lines))
    code = process.returncode
    ending = f"it exited with status {code}" if code > 0 else f"it was killed ({signal.strsignal(-code)})"
    return Run("FAIL", reason=f"{ending}: {lines[-1].strip()}" if lines else ending)
