"""The kinds of answer: a formula, a function, numbers, a choice, or anything that meets a condition.

Each judge lists the `mistakes` that it knows by name: pairs of a wrong answer and what to say about it.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from inspect import isfunction, signature
from itertools import permutations
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from ..maths.activation import Activation
from ..maths.formulas import parse
from ..maths.symbols import GREEK, Array, keyword
from ..views.markup import literal
from .checking import NotAttempted, is_blank

Mistakes = Sequence[tuple[Any, str]]
PROBES = np.array([1.0, -1.0, 0.5, -0.3, 2.1, -1.7])


def _close(given: Array, expected: Array, relative: float, absolute: float = 1e-12) -> bool:
    return given.shape == expected.shape and bool(np.allclose(given, expected, relative, absolute))


def _usual_slip(given: Array, expected: Array) -> str:
    """A wrong sign or a lost factor, if that is all that separates the two."""
    telling = np.abs(expected) > 1e-9
    if given.shape != expected.shape or not telling.any():
        return ""
    if _close(-given, expected, 1e-6):
        return "The sign is reversed."
    factor = float((given[telling] / expected[telling])[0])
    if telling.sum() > 1 and factor and _close(given, factor * expected, 1e-6):
        return f"It is {factor:.4g} times the right value: look for a lost or extra factor, as from the chain rule."
    return ""


def _brief(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_brief, value))
    if isinstance(value, list):
        return f"[{_brief(tuple(value))}]"
    with np.printoptions(precision=4, threshold=12):
        return f"{value:.5g}" if isinstance(value, float) else " ".join(str(value).split())


def _expression(answer: Any) -> sp.Expr:
    if isinstance(answer, str):
        return parse(answer)
    if isinstance(answer, Activation | sp.Lambda):
        return answer.expr
    return sp.sympify(answer.rhs if isinstance(answer, sp.Eq) else answer, strict=True).doit()


@dataclass(frozen=True)
class Formula:
    """Any algebra with the values of `expected`, in any symbols; or a Python function of them, x first."""

    expected: str
    mistakes: Mistakes
    starter: str | None = None  # the bug that the lesson hands out
    also: Sequence[str] = ()  # other right answers, which are not the same function
    at: Mapping[str, ArrayLike] = field(
        default_factory=dict
    )  # six values for a symbol that needs special ones

    def fault(self, answer: Any) -> str | None:
        names = sorted(map(keyword, parse(self.expected).free_symbols), key=lambda name: (name != "x", name))
        rng = np.random.default_rng(0)
        # Everything but x is positive, with μ > λ, so that answers need only be right inside their family.
        points = {name: (rng.uniform(0.2, 0.9, 6) + (name == "mu")).round(2) for name in names}
        if "x" in points:
            points["x"] = PROBES
        points |= {name: np.asarray(values, dtype=float) for name, values in self.at.items()}
        right, *others = (next(_readings(text, points)) for text in (self.expected, *self.also))
        readings = list(_readings(answer, points))
        if not readings:
            return f"Your answer has too many symbols. It should be in terms of {_pretty(names)} alone."
        if any(_close(values, accepted, 1e-6) for values in readings for accepted in (right, *others)):
            return None
        given = readings[0]
        named = (
            message
            for wrong, message in self.mistakes
            if any(_close(values, next(_readings(wrong, points)), 1e-6) for values in readings)
        )
        i = int(np.argmin(np.isclose(given, right, 1e-6)))
        place = ", ".join(f"{_pretty([name])} = {values[i]:g}" for name, values in points.items())
        example = f"At {place} yours gives {given[i]:.5g}, and the right value is {right[i]:.5g}."
        if self.starter and isinstance(answer, str) and answer == self.starter:
            raise NotAttempted(f"The bug is still there. {example}")
        return f"{next(named, None) or _usual_slip(given, right)} {example}".strip()


def _pretty(names: list[str]) -> str:
    return ", ".join(GREEK.get(name, name) for name in names)


def _readings(answer: Any, points: dict[str, Array]) -> Iterator[Array]:
    """The answer's values at `points`, for each way of matching its own symbols to ours."""
    if callable(answer) and not isinstance(answer, sp.Basic | Activation):
        values = [answer(*point[: len(signature(answer).parameters)]) for point in zip(*points.values())]
        if is_blank(values):
            raise NotAttempted
        yield np.array(values, dtype=float)
        return
    expr = _expression(answer)
    shared = {symbol: keyword(symbol) for symbol in expr.free_symbols if keyword(symbol) in points}
    own = sorted(expr.free_symbols - shared.keys(), key=str)
    for names in permutations([name for name in points if name not in shared.values()], len(own)):
        meaning = shared | dict(zip(own, names))
        numbers = [
            expr.xreplace({s: sp.Float(points[n][i], 30) for s, n in meaning.items()}).evalf()
            for i in range(6)
        ]
        yield np.array([float(number) if number.is_real else np.nan for number in numbers])


def _flat(result: Any) -> Array:
    parts = result if isinstance(result, tuple | list) else [result]
    return np.concatenate([np.ravel(np.asarray(part, dtype=float)) for part in parts])


@dataclass(frozen=True)
class Function:
    """Any function with the values of `expected` on `cases`. `starter` is the bug that the lesson hands out."""

    expected: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    mistakes: Mistakes
    starter: Callable[..., Any] | None = None
    tails: bool = False  # tiny values must be right in relative terms too, and nothing may overflow

    def _agrees(self, given: Any, expected: Any) -> bool:
        return _close(_flat(given), _flat(expected), 1e-6, 1e-300 if self.tails else 1e-8)

    def _behaves_like(self, answer: Callable[..., Any], other: Callable[..., Any]) -> bool:
        for case in self.cases:
            (first, spilt), (second, other_spilt) = _call(answer, case), _call(other, case)
            if not self._agrees(np.nan_to_num(_flat(first)), np.nan_to_num(_flat(second))):
                return False
            if self.tails and spilt != other_spilt:
                return False
        return True

    def fault(self, answer: Any) -> str | None:
        if not callable(answer):
            return "Pass the function itself, without calling it."
        if self.tails and not _takes_arrays(answer, self.cases[0]):
            answer = np.vectorize(answer)  # these questions are about single values, so `math.exp` is fair
        for case in self.cases:
            (given, overflowed), (right, _) = _call(answer, case), _call(self.expected, case)
            if is_blank(given):
                raise NotAttempted
            if self._agrees(given, right) and not (overflowed and self.tails):
                continue
            example = f"With {literal(_arguments(answer, case))} it returns {literal(_brief(given))}"
            example += "." if self._agrees(given, right) else f" instead of {literal(_brief(right))}."
            example += " A step on the way overflows." * overflowed
            if self.starter and self._behaves_like(answer, self.starter):
                raise NotAttempted(f"The bug is still there. {example}")
            named = (message for wrong, message in self.mistakes if self._behaves_like(answer, wrong))
            everything = (_flat([_flat(_call(f, c)[0]) for c in self.cases]) for f in (answer, self.expected))
            return f"{next(named, None) or _usual_slip(*everything)} {example}".strip()
        return None


def _takes_arrays(function: Callable[..., Any], case: tuple[Any, ...]) -> bool:
    try:
        _call(function, (np.tile(case[0], 2), *case[1:]))
    except (TypeError, ValueError):
        return False
    return True


def _arguments(function: Callable[..., Any], case: tuple[Any, ...]) -> str:
    names = function.__code__.co_varnames[: function.__code__.co_argcount] if isfunction(function) else ()
    return (
        ", ".join(f"{n} = {_brief(value)}" for n, value in zip(names, case))
        if len(names) == len(case)
        else _brief(case)
    )


def _call(function: Callable[..., Any], case: tuple[Any, ...]) -> tuple[Any, bool]:
    """The result on a copy of the inputs, and whether NumPy overflowed on the way."""
    overflows: list[str] = []
    inputs = [np.float64(value) if isinstance(value, float) else deepcopy(value) for value in case]
    with np.errstate(all="ignore", over="call", call=lambda kind, _: overflows.append(kind)):
        try:
            return function(*inputs), bool(overflows)
        except OverflowError:
            return np.nan, True


@dataclass(frozen=True)
class Numbers:
    """A number or a tuple of them, as floats, fractions, SymPy or text."""

    expected: float | tuple[float, ...]
    mistakes: Mistakes
    tolerance: float = 0.005

    def fault(self, answer: Any) -> str | None:
        if isinstance(answer, str) and isinstance(self.expected, tuple):
            answer = re.sub(r"^[(\[](.*)[)\]]$", r"\1", answer.strip()).split(",")
        parts = answer if isinstance(answer, tuple | list | np.ndarray) else [answer]
        expressions, right = [_expression(part) for part in parts], _flat(self.expected)
        if len(expressions) != len(right) or not all(expr.is_number for expr in expressions):
            return f"Give {'one number' if len(right) == 1 else f'{len(right)} numbers'}, with no symbols or units."
        given = np.array(expressions, dtype=float)
        if _close(given, right, self.tolerance):
            return None
        named = (message for wrong, message in self.mistakes if _close(given, _flat(wrong), self.tolerance))
        if _close(given, right, 10 * self.tolerance):
            return next(named, None) or "That is close, but not it. Check each step, and do not round early."
        reversed_sign = "The sign is reversed." * _close(-given, right, self.tolerance)
        return next(named, None) or reversed_sign or f"{literal(_brief(tuple(given)))} is not it."


@dataclass(frozen=True)
class Choice:
    expected: str
    mistakes: Mistakes

    def fault(self, answer: Any) -> str | None:
        letter = re.sub(r"[\s().'\"]", "", str(answer)).lower()
        return (
            None
            if letter == self.expected
            else dict(self.mistakes).get(letter, 'Answer with one letter, like "a".')
        )


@dataclass(frozen=True)
class Condition:
    """For a question with many right answers. Each of the `mistakes` holds a phrase from `fault`'s reply."""

    test: Callable[[Any], str | None]
    mistakes: Mistakes

    def fault(self, answer: Any) -> str | None:
        return self.test(answer)


def attempted(function: Callable[..., Any], *inputs: Any) -> Any:
    """For conditions on a function: its result, unless it is still the blank that the lesson gave."""
    result = function(*inputs)
    if is_blank(result):
        raise NotAttempted
    return result
