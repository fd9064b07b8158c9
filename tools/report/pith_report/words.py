"""Numbers and lists as people write them."""

import math
from collections.abc import Iterable, Sequence

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def figure(value: float) -> str:
    """About three significant digits."""
    if value and not 1e-3 <= abs(value) < 1e6:
        return f"{value:.2g}"
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:.3g}"


def _scaled(amount: float, step: float, units: Sequence[str]) -> str:
    for unit in units[:-1]:
        if abs(amount) < step - 0.5:
            return figure(amount) + unit
        amount /= step
    return figure(amount) + units[-1]


def seconds(value: float) -> str:
    return _scaled(value * 1e9, 1000, (" ns", " µs", " ms", " s"))


def size(count: float) -> str:
    return _scaled(count, 1024, (" B", " KiB", " MiB", " GiB", " TiB"))


def rate(per_second: float, unit: str) -> str:
    return _scaled(per_second, 1000, [f" {prefix}{unit}/s" for prefix in ("", "k", "M", "G", "T")])


def short(value: float) -> str:
    return _scaled(value, 1000, ("", "k", "M", "G", "T"))


def times(ratio: float) -> str:
    """A ratio below 1 never rounds up to it."""
    if 0.1 <= ratio < 9.995:
        return f"{min(ratio, 0.99) if ratio < 1 else ratio:.2f}×"
    return f"{ratio:.1f}×" if 1 < ratio < 99.95 else figure(ratio) + "×"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 else figure(round(100 * share)) + "%"


def exact(value: float | str) -> str:
    """A parameter's value, in full or as a power."""
    if isinstance(value, str):
        return value
    for base in (10, 2) if 1e4 <= value < 1e20 else ():
        power = round(math.log(value, base))
        if base**power == value:
            return str(base) + str(power).translate(SUPERSCRIPTS)
    digit, _, tens = f"{value:.0e}".partition("e+")
    if value >= 1e6 and float(f"{value:.0e}") == value:
        return f"{digit}×10{str(int(tens)).translate(SUPERSCRIPTS)}"
    return repr(value).removesuffix(".0")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[str], most: int = 6) -> str:
    """As "a, b and c", without repeats."""
    names = [item for item in dict.fromkeys(items) if item]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
