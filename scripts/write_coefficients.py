#!/usr/bin/env python3
"""Writes include/pith/kernel/math/coefficients.h, which has every constant of the math functions.

With --check it changes nothing, and fails if that file differs. It needs mpmath.

A polynomial is fitted by least squares on Chebyshev's nodes, with Lawson's weights to level the error. Its
coefficients are then rounded from the lowest up, and after each the higher ones are fitted again.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mpmath as mp

mp.mp.prec = 400
HEADER = Path(__file__).resolve().parents[1] / "include/pith/kernel/math/coefficients.h"
NODES, LEVELLING_ROUNDS, LONGEST_CHAIN = 160, 12, 7

Real = Any  # mpmath has no annotations
Function = Callable[[Real], Real]


@dataclass(frozen=True)
class Precision:
    type: str
    suffix: str
    bits: int
    short_bits: int  # of a factor whose product with any exponent is exact

    def pick(self, single: Any, double: Any) -> Any:
        return single if self.bits == 24 else double

    def rounded(self, x: Real, bits: int = 0) -> Real:
        with mp.workprec(bits or self.bits):
            return +mp.mpf(x)

    def literal(self, x: Real) -> str:
        digits, exponent = float(self.rounded(x)).hex().split("p")
        return f"{digits.rstrip('0').rstrip('.')}p{int(exponent)}{self.suffix.upper()}"


PRECISIONS = (Precision("float", "f", 24, 15), Precision("double", "", 53, 41))


@dataclass(frozen=True)
class Fit:
    name: str
    meaning: str
    interval: tuple[Real, Real]
    terms: int
    target: Function
    weight: Function  # what an error in the polynomial does to the result


def ln_gamma_remainder(z: Real) -> Real:
    return mp.loggamma(z) - (z - 0.5) * mp.log(z) + z - mp.log(2 * mp.pi) / 2


def scaled_erfc(x: Real) -> Real:
    s = 3 * (1 + x) / (1 - x)
    return mp.erfc(s) * mp.exp(s**2) * (1 + 2 * s)


def logarithm_fit(p: Precision, name: str, base: Real) -> Fit:
    return Fit(
        name,
        f"{name}(1 + x) = x {name}(e) + x^2 P(x)",
        (mp.sqrt(0.5) - 1, mp.sqrt(2) - 1),
        p.pick(9, 21),
        lambda x: (mp.log1p(x) - x) / x**2 / mp.log(base),
        lambda x: x**2 / mp.log1p(x) * mp.log(base),
    )


def odd_fit(name: str, meaning: str, end: Real, terms: int, function: Function) -> Fit:
    return Fit(
        name,
        f"{meaning} = s + s^3 P(x), for x = s^2",
        (0, mp.mpf(end) ** 2),
        terms,
        lambda x: (function(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        lambda x: x * mp.sqrt(x) / function(mp.sqrt(x)),
    )


def fits(p: Precision) -> Iterator[Fit]:
    reach = mp.log(2) / 2 + 0.001
    yield Fit(
        "exp",
        "e^x = 1 + x + x^2 P(x)",
        (-reach, reach),
        p.pick(5, 10),
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: x**2 / mp.exp(x),
    )
    yield Fit(
        "exp2",
        "2^x = 1 + x P(x)",
        (-0.5, 0.5),
        p.pick(6, 11),
        lambda x: (2**x - 1) / x,
        lambda x: x / 2**x,
    )
    yield Fit(
        "expm1",
        "e^x - 1 = x + x^2 / 2 + x^3 P(x)",
        (-reach, reach),
        p.pick(5, 10),
        lambda x: (mp.expm1(x) - x - x**2 / 2) / x**3,
        lambda x: x**3 / mp.expm1(x),
    )
    yield from (logarithm_fit(p, *each) for each in (("log", mp.e), ("log2", 2), ("log10", 10)))
    yield Fit(
        "atanh",
        "2 atanh(s) = 2 s + 2 s^3 / 3 + s^5 P(x), for x = s^2",
        (0, (3 - mp.sqrt(8)) ** 2),
        p.pick(3, 7),
        lambda x: 2 * (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1 - x / 3) / x**2,
        lambda x: x**2 / 2,
    )
    octant = mp.pi / 4 + p.pick(0.004, 0.0001)
    yield odd_fit("sin", "sin(s)", octant, p.pick(4, 6), mp.sin)
    yield Fit(
        "cos",
        "cos(s) = 1 - x / 2 + x^2 P(x), for x = s^2",
        (0, octant**2),
        p.pick(3, 6),
        lambda x: (mp.cos(mp.sqrt(x)) - 1 + x / 2) / x**2,
        lambda x: x**2 / mp.cos(mp.sqrt(x)),
    )
    yield odd_fit("asin", "asin(s)", 0.5, p.pick(5, 12), mp.asin)
    yield odd_fit("atan", "atan(s)", 1, p.pick(9, 20), mp.atan)
    yield odd_fit("sinh", "sinh(s)", 1, p.pick(4, 7), mp.sinh)
    yield odd_fit("tanh", "tanh(s)", 0.625, p.pick(5, 11), mp.tanh)
    yield Fit(
        "erf",
        "erf(s) = s + s P(x), for x = s^2",
        (0, 1),
        p.pick(7, 12),
        lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x) - 1,
        lambda x: mp.sqrt(x) / mp.erf(mp.sqrt(x)),
    )
    yield Fit(
        "erf_tail",
        "erf(1 + x) = 1 - e^P(x)",
        (0, p.pick(3, 5)),
        p.pick(7, 18),
        lambda x: mp.log(mp.erfc(1 + x)),
        lambda x: mp.erfc(1 + x),
    )
    end = p.pick(10.25, 27.5)
    yield Fit(
        "erfc",
        "erfc(s) e^(s^2) (1 + 2 s) = G(x) = G(0) + x P(x), for x = (s - 3) / (s + 3)",
        (-1, (end - 3) / (end + 3)),
        p.pick(10, 23),
        lambda x: (scaled_erfc(x) - scaled_erfc(mp.mpf(0))) / x,
        lambda x: x,
    )
    yield Fit(
        "gamma",
        "ln gamma(2 + x) = (1 - euler) x + x^2 P(x)",
        (-0.5, 0.625),
        p.pick(9, 20),
        lambda x: (mp.loggamma(2 + x) - (1 - mp.euler) * x) / x**2,
        lambda x: x,
    )
    yield Fit(
        "stirling",
        "ln gamma(z) = (z - 1/2) ln z - z + ln(2 pi) / 2 + P(x) / z, for x = 1 / z^2",
        (0, 1 / 2.625**2),
        p.pick(4, 12),
        lambda x: ln_gamma_remainder(1 / mp.sqrt(x)) / mp.sqrt(x),
        mp.sqrt,
    )
    yield Fit(
        "sinc",
        "sin(pi s) / (pi s) = 1 - pi^2 x / 6 + x^2 P(x), for x = s^2",
        (0, 0.25),
        p.pick(4, 7),
        lambda x: (mp.sincpi(mp.sqrt(x)) - 1 + mp.pi**2 * x / 6) / x**2,
        lambda x: x**2 / mp.sincpi(mp.sqrt(x)),
    )


def solve(fit: Fit, p: Precision) -> tuple[list[Real], Real]:
    """The rounded coefficients, the lowest first, and the largest weighted error that they leave."""
    low, high = map(mp.mpf, fit.interval)
    nodes = [(low + high + (high - low) * mp.cospi((k + mp.mpf(0.5)) / NODES)) / 2 for k in range(NODES)]
    targets, weights = [fit.target(x) for x in nodes], [abs(fit.weight(x)) for x in nodes]
    powers = [[x**k for x in nodes] for k in range(2 * fit.terms)]

    def normal_equations(shares: list[Real]) -> tuple[list[Real], list[Real]]:
        squares = [share * weight**2 for share, weight in zip(shares, weights, strict=True)]
        pulls = [square * target for square, target in zip(squares, targets, strict=True)]
        return [mp.fdot(squares, row) for row in powers], [mp.fdot(pulls, row) for row in powers]

    def completed(known: list[Real], moments: list[Real], right: list[Real]) -> list[Real]:
        free = range(len(known), fit.terms)
        matrix = mp.matrix([[moments[i + j] for j in free] for i in free])
        return [*known, *mp.lu_solve(matrix, [right[i] - mp.fdot(known, moments[i:]) for i in free])]

    def errors(terms: list[Real]) -> list[Real]:
        each = zip(nodes, targets, weights, strict=True)
        return [abs(mp.polyval(terms[::-1], x) - target) * weight for x, target, weight in each]

    shares = [mp.mpf(1)] * NODES
    for _ in range(LEVELLING_ROUNDS):
        found = errors(completed([], *normal_equations(shares)))
        shares = [share * error / max(found) for share, error in zip(shares, found, strict=True)]
    equations = normal_equations(shares)
    terms: list[Real] = []
    while len(terms) < fit.terms:
        terms.append(p.rounded(completed(terms, *equations)[len(terms)]))
    return terms, max(errors(terms))


def polynomial(fit: Fit, p: Precision) -> Iterator[str]:
    """A long one runs as two chains, of the odd and the even terms, which halves its latency."""
    terms, error = solve(fit, p)
    spelt, fma = [p.literal(term) for term in terms], f"pith_fma{p.suffix}_"
    yield f"\n/* {fit.meaning}; error 2^{float(mp.log(error, 2)):.1f} */"
    yield f"PITH_FUNCTION {p.type} pith_{fit.name}_fit{p.suffix}_({p.type} x)\n{{"
    if len(terms) > LONGEST_CHAIN:
        yield f"    const {p.type} square = x * x;"
        for name, chain in (("odd", spelt[3::2]), ("sum", spelt[2::2])):
            yield f"    {p.type} {name} = {chain[-1]};"
            yield from (f"    {name} = {fma}({name}, square, {term});" for term in chain[-2::-1])
        yield f"    sum = {fma}(odd, x, sum);"
        spelt = spelt[:2]
    else:
        yield f"    {p.type} sum = {spelt.pop()};"
    yield from (f"    sum = {fma}(sum, x, {term});" for term in spelt[:0:-1])
    yield f"    return {fma}(sum, x, {spelt[0]});\n}}"


def constants(p: Precision) -> Iterator[str]:
    def parts(name: str, x: Real, count: int = 1, bits: int = 0) -> Iterator[str]:
        for ending in ("", "_LOW", "_LOWEST")[:count]:
            part = p.rounded(x, 0 if ending else bits)
            yield f"#define PITH_{name}{ending}_F{p.pick(32, 64)}_ ({p.literal(part)})"
            x -= part

    yield from parts("LN2", mp.log(2), 2)
    yield from parts("SHORT_LN2", mp.log(2), 2, p.short_bits)
    yield from parts("SHORT_LOG10_2", mp.log10(2), 2, p.short_bits)
    yield from parts("LOG2_E", 1 / mp.log(2), 2)
    yield from parts("LOG10_E", 1 / mp.log(10), 2)
    yield from parts("HALF_PI", mp.pi / 2, 3)
    yield from parts("TWO_OVER_PI", 2 / mp.pi)
    yield from parts("SQRT_HALF", mp.sqrt(0.5))
    yield from parts("TWO_THIRDS", mp.mpf(2) / 3, 2)
    yield from parts("ERFC_MIDDLE", scaled_erfc(mp.mpf(0)), 2)
    yield from parts("GAMMA_SLOPE", 1 - mp.euler, 2)
    yield from parts("STIRLING", (mp.log(2 * mp.pi) - 1) / 2, 2)
    yield from parts("SINC_CURVE", -(mp.pi**2) / 6, 2)


def angle_table() -> Iterator[str]:
    count = 20
    with mp.workprec(64 * count + 64):
        bits = int(mp.ldexp(2 / mp.pi, 64 * (count - 1)))
    words = [f"0x{bits >> 64 * k & (1 << 64) - 1:016X}UL" for k in reversed(range(count))]
    yield "\n/* The bits of 2 / pi, after a word for its whole part. */"
    yield "PITH_CONSTANT uint64_t pith_two_over_pi_[] = {"
    yield from ("    " + ", ".join(words[k : k + 4]) + "," for k in range(0, count, 4))
    yield "};"


def lines() -> Iterator[str]:
    yield (
        "/* Written by scripts/write_coefficients.py. "
        "A LOW constant is what rounding left of the one before, and"
    )
    yield " * a SHORT one times any exponent is exact. A polynomial's error is its share of the result's. */"
    yield "#ifndef PITH_KERNEL_MATH_COEFFICIENTS_H\n#define PITH_KERNEL_MATH_COEFFICIENTS_H"
    yield "/* clang-format off */"
    yield from angle_table()
    for p in PRECISIONS:
        yield f"\n/* ---- {p.type} ---- */\n"
        yield from constants(p)
        for fit in fits(p):
            yield from polynomial(fit, p)
    yield "\n/* clang-format on */\n#endif"


def main() -> int:
    text = "\n".join(lines()) + "\n"
    if "--check" not in sys.argv[1:]:
        HEADER.write_text(text)
    elif text != HEADER.read_text():
        print(f"{HEADER} is out of date; run {sys.argv[0]}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
