"""Timing contenders in turns, and their results in the format of `pith run`."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any

import pith

Json = dict[str, Any]
TURNS = 5


def take_turns(
    contenders: Mapping[str, Callable[[], object]], wait: Callable[[], object]
) -> dict[str, list[float]]:
    """A turn is as many calls as fill about 20 ms, with one wait, after a call that wakes the threads."""

    def seconds(call: Callable[[], object], count: int) -> float:
        call()
        wait()
        start = time.perf_counter()
        for _ in range(count):
            call()
        wait()
        return (time.perf_counter() - start) / count

    counts = {name: 1 + int(0.02 / seconds(call, 2)) for name, call in contenders.items()}
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(TURNS):
        for name, call in contenders.items():
            time.sleep(0.03)  # for the other side's threads to stop spinning
            samples[name].append(seconds(call, counts[name]))
    return samples


def result(
    workload: str, params: Json, device: pith.Device, name: str, samples: list[float], fault: str = ""
) -> Json:
    times = (
        None if fault else {"median": statistics.median(samples), "min": min(samples), "max": max(samples)}
    )
    print(
        workload,
        *params.values(),
        device.name,
        name,
        f"{times['median']:.3g} s" if times else fault,
        flush=True,
    )
    return {
        "workload": workload,
        "params": params,
        "implementation": name,
        "backend": device.name.partition(":")[0],
        "device": device.model,
        "verdict": "FAIL" if fault else "PASS",
        "reason": fault,
        "seconds": times,
        "repetitions": len(samples),
    }
