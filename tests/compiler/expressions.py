"""Random expressions without side effects, whose value C defines for every value of their variables."""

from __future__ import annotations

import random
from dataclasses import dataclass, replace

from c_types import (
    BOOL,
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    SCALARS,
    U64,
    UNSIGNED,
    Array,
    Record,
    Scalar,
    Type,
    common,
    promoted,
)

ITERATIONS = 67  # of each launch, and the length of its inputs

# What every kernel may use. A NaN's sign and payload are not specified, so `tidy` stands before whatever
# could show them.
PRELUDE = """\
#include <math.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum colour { RED, GREEN = 5, BLUE };
typedef enum { DOWN = -1, LEVEL, UP } slope;

static inline double tidy(double x) { return x == x ? x : 0x1.5p-3; }
static inline double within(double x, double low, double high) { return x > low && x < high ? x : 1; }
static inline float withinf(float x, float low, float high) { return x > low && x < high ? x : 1; }
static inline uint64_t mix(uint64_t h, uint64_t x) { return (h ^ h >> 29 ^ x) * 0x9e3779b97f4a7c15u + 1; }
static inline uint64_t mix_real(uint64_t h, double x)
{
    uint64_t pattern;
    x = tidy(x);
    memcpy(&pattern, &x, sizeof x);
    return mix(h, pattern);
}
"""

LEVELS = ["?", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
PRECEDENCE = {operator: level for level, operators in enumerate(LEVELS) for operator in operators.split()}
PREFIX, PRIMARY = len(LEVELS), len(LEVELS) + 1


@dataclass(frozen=True)
class Value:
    text: str
    type: Scalar
    bits: int = 64  # an integer's magnitude is below 2 ** bits
    level: int = PRIMARY

    def at(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"

    @property
    def size(self) -> int:
        return min(self.bits, self.type.width)


@dataclass(frozen=True)
class Place:
    text: str
    type: Type
    writable: bool = True
    memory: str = "local"  # one pointer stays within one kind
    addressable: bool = True  # not within a union or a packed struct


@dataclass(frozen=True)
class Helper:
    name: str
    result: Scalar
    numbers: tuple[Scalar, ...]
    pointee: Type  # of its first parameter
    writes: bool  # through that


def number(value: int) -> Value:
    return Value(str(value), INT, abs(value).bit_length(), PREFIX if value < 0 else PRIMARY)


def cast(to: Scalar, value: Value) -> Value:
    return Value(
        f"({to.name}){value.at(PREFIX)}", to, value.size if to.signed and not value.type.real else 64, PREFIX
    )


def join(a: Value, operator: str, b: Value, of: Scalar | None = None, bits: int = 64) -> Value:
    level, of = PRECEDENCE[operator], of or common(a.type, b.type)
    return Value(f"{a.at(level)} {operator} {b.at(level + 1)}", of, bits if of.signed else 64, level)


def masked(value: Value, mask: int) -> Value:
    return replace(join(value, "&", number(mask)), bits=mask.bit_length())


def reduced(value: Value, bits: int) -> Value:
    return value if value.size <= bits else replace(join(value, "%", number(2**bits - 3)), bits=bits)


class Expressions:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.places: list[Place] = []  # with none, expressions are constant
        self.helpers: list[Helper] = []
        self.records: list[Record] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def among(self, words: str) -> str:
        return self.random.choice(words.split())

    def literal(self) -> Value:
        if self.chance(0.3):
            text = self.among("0.0 1.0 .5 0.1 3.75 1e10 1e-30 16777217.0 0x1.8p-130 0x1.fffffep127 2.5 7.")
            return Value(text + "f", FLOAT) if self.chance(0.5) else Value(text, DOUBLE)
        if self.chance(0.15):
            return Value(self.among(r"'a' '\377' '\n' '\x80' BLUE DOWN true 017"), INT, 8)
        if self.chance(0.1):
            record = self.random.choice(self.records)
            field = self.random.choice(record.fields)[0]
            forms = [f"sizeof({record.name})", f"alignof({record.name})", f"offsetof({record.name}, {field})"]
            return Value(self.random.choice(forms), U64)
        if self.chance(0.5):
            return number(self.random.randint(-9, 40))
        bits = self.random.choice([7, 8, 15, 16, 31, 32, 33, 63, 64])
        value = self.random.choice([2**bits - 1, 2 ** (bits - 1), self.random.getrandbits(bits)])
        hexadecimal, suffix = self.chance(0.5), self.random.choice(["", "", "u", "l", "ul", "ll", "ull"])
        suffix = "u" if value >= 2**63 and not hexadecimal else suffix
        of = next(
            of
            for of in (INT, UNSIGNED, LONG, U64)
            if value < 2 ** (of.width - of.signed)
            and (of.width == 64 or "l" not in suffix)
            and (not of.signed if "u" in suffix else of.signed or hexadecimal)
        )
        return Value((hex(value) if hexadecimal else str(value)) + suffix, of, value.bit_length())

    def index(self, length: int) -> str:
        if self.chance(0.6):
            return str(self.random.randrange(length))
        return join(cast(UNSIGNED, self.integer(0)), "%", number(length)).text

    def part(self, whole: Place) -> Place:
        of = whole.type
        if isinstance(of, Array):
            return replace(whole, text=f"{whole.text}[{self.index(of.length)}]", type=of.of)
        assert isinstance(of, Record)
        name, field = self.random.choice(of.fields)
        is_pointer = whole.text.startswith("(*") and whole.text.endswith(")")
        text = f"{whole.text[2:-1]}->{name}" if is_pointer else f"{whole.text}.{name}"
        return replace(
            whole, text=text, type=field, addressable=whole.addressable and not of.union and not of.packed
        )

    def scalar_place(self, writable: bool = False) -> tuple[Place, Scalar]:
        place = self.random.choice([each for each in self.places if each.writable or not writable])
        while not isinstance(place.type, Scalar):
            place = self.part(place)
        return place, place.type

    def find(self, of: Type, writable: bool) -> Place | None:
        """Somewhere of this type whose address may be taken, if a few tries come upon one."""
        for _ in range(12):
            place = self.random.choice(self.places)
            while place.type != of and not isinstance(place.type, Scalar):
                place = self.part(place)
            if place.type == of and place.addressable and (place.writable or not writable):
                return place
        return None

    def fitted(self, value: Value, to: Scalar) -> Value:
        """Still of its own type, but sure to convert to `to`."""
        if to.real or to == BOOL or not value.type.real:
            return value
        high = float(2 ** (to.width - to.signed))
        low = -high if to.signed and to != CHAR else -1.0
        if self.places:
            return Value(f"within{'f' * (value.type == FLOAT)}({value.text}, {low}, {high})", value.type)
        text = value.at(PREFIX)
        return Value(f"({text} > {low} && {text} < {high} ? {text} : 1)", value.type)

    def for_type(self, to: Scalar, depth: int) -> str:
        return self.fitted(self.value(depth), to).text

    def integer(self, depth: int) -> Value:
        value, to = self.value(depth), self.random.choice([of for of in SCALARS if not of.real])
        return cast(to, self.fitted(value, to)) if value.type.real else value

    def condition(self) -> Value:
        if self.chance(0.5):
            return masked(self.integer(1), self.random.choice([1, 2, 3, 4]))
        return join(self.value(1), self.among("< > <= >= !="), self.value(0), INT, 1)

    def divisor(self, depth: int) -> Value:
        """Neither 0 nor -1."""
        if self.chance(0.4):
            return number(self.random.choice([1, 2, 3, 7, 8, 10, 256, 1000, -2, -5]))
        small = masked(self.integer(depth), 63)
        return (
            join(small, "+", number(1), bits=7) if self.chance(0.5) else join(number(-2), "-", small, bits=7)
        )

    def arithmetic(self, depth: int) -> Value:
        a, operator, b = self.value(depth), self.among("+ - * /"), self.value(depth)
        of = common(a.type, b.type)
        if of.real:
            return join(a, operator, b)
        if operator == "/":
            return join(a, self.among("/ %"), self.divisor(depth), bits=a.size)
        if of.signed:
            room = min(30, (of.width - 1) // 2 if operator == "*" else of.width - 2)
            a, b = reduced(a, room), reduced(b, room)
        return join(a, operator, b, bits=a.size + b.size if operator == "*" else max(a.size, b.size) + 1)

    def bitwise(self, depth: int) -> Value:
        a, operator, b = self.integer(depth), self.among("& | ^ << >>"), self.integer(depth)
        of = promoted(a.type)
        if operator == "<<" and of.signed:
            return join(masked(a, 0x7FFF), operator, masked(b, 15), of, 30)
        if operator in ("<<", ">>"):
            return join(a, operator, masked(b, of.width - 1), of, a.size)
        return join(a, operator, b, bits=max(a.size, b.size) + 1)

    def logical(self, depth: int) -> Value:
        return join(self.value(depth), self.among("< > <= >= == != && ||"), self.value(depth), INT, 1)

    def unary(self, depth: int) -> Value:
        operator = self.among("- - + ~ !")
        a = self.integer(depth) if operator == "~" else self.value(depth)
        if operator == "-" and a.type.signed and not a.type.real and a.size >= promoted(a.type).width:
            a = reduced(a, 30)
        of = INT if operator == "!" else promoted(a.type)
        return Value(operator + a.at(PRIMARY), of, a.size + 1 if of.signed else 64, PREFIX)

    def conversion(self, depth: int) -> Value:
        to = self.random.choice(SCALARS)
        return cast(to, self.fitted(self.value(depth), to))

    def choice(self, depth: int) -> Value:
        a, b = self.value(depth), self.value(depth)
        return Value(f"{self.value(depth).at(1)} ? {a.text} : {b.text}", common(a.type, b.type), level=0)

    def library(self, depth: int) -> Value:
        """Only functions whose results are exact or correctly rounded."""
        of, f = self.random.choice([(FLOAT, "f"), (DOUBLE, "")])
        a, b = self.value(depth), self.value(depth)
        real = a.text if a.type.real else cast(of, a).text
        whole = reduced(self.integer(0), 8).text
        return self.random.choice(
            [
                Value(f"{self.among('fabs floor ceil trunc round rint sqrt')}{f}({a.text})", of),
                Value(f"{self.among('fmod fdim remainder')}{f}({a.text}, {b.text})", of),
                Value(f"({self.among('fmin fmax')}{f}({a.text}, {b.text}) + 0)", of),  # either zero may win
                Value(f"copysign{f}({a.text}, tidy({b.text}))", of),
                Value(f"fma{f}({a.text}, {b.text}, {self.value(0).text})", of),
                Value(f"ldexp{f}({a.text}, {whole})", of),
                Value(f"!{self.among('isnan isinf isfinite isnormal')}({real})", INT, 1, PREFIX),
                Value(f"!signbit(tidy({real}))", INT, 1, PREFIX),
                Value(f"fpclassify({real})", INT),
                Value(
                    f"{self.among('isless isgreaterequal isunordered')}({real}, ({of.name})({b.text}))",
                    INT,
                    1,
                ),
                Value(f"lround{f}({self.fitted(a, INT).text if a.type.real else whole})", LONG),
                Value(f"ilogb{f}(within{f}(fabs{f}({a.text}), 0, INFINITY))", INT),
                Value(f"abs({whole})", INT) if f else Value(f"labs({whole})", LONG),
            ]
        )

    def call(self, helper: Helper, depth: int) -> Value | None:
        place = self.find(helper.pointee, helper.writes)
        if not place:
            return None
        arguments = [f"&{place.text}", *(self.for_type(of, depth) for of in helper.numbers)]
        return Value(f"{helper.name}({', '.join(arguments)})", helper.result)

    def pure_call(self, depth: int) -> Value:
        pure = [each for each in self.helpers if not each.writes]
        return (self.call(self.random.choice(pure), depth) if pure else None) or self.value(depth)

    def value(self, depth: int) -> Value:
        if depth > 0 and self.chance(0.85):
            forms = (
                [self.arithmetic] * 4
                + [self.bitwise] * 2
                + [self.logical, self.unary, self.conversion, self.choice]
            )
            return self.random.choice(
                forms + [self.library, self.library, self.pure_call] * bool(self.places)
            )(depth - 1)
        if not self.places or self.chance(0.25):
            return self.literal()
        place, of = self.scalar_place()
        return Value(place.text, of)

    def initialiser(self, of: Type) -> str:
        if isinstance(of, Scalar):
            return self.for_type(of, self.random.randrange(2 if self.places else 3))
        if isinstance(of, Array):
            parts = [(f"[{k}]", of.of) for k in range(of.length)]
        else:
            parts = [(f".{name}", field) for name, field in of.fields]
        count = 1 if isinstance(of, Record) and of.union else self.random.randint(1, len(parts))
        if self.chance(0.5):
            return "{" + ", ".join(self.initialiser(part) for _, part in parts[:count]) + "}"
        chosen = self.random.sample(parts, count)
        return "{" + ", ".join(f"{name} = {self.initialiser(part)}" for name, part in chosen) + "}"
