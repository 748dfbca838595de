"""Read a problem set from its file in sets/, and put a student's numbers into it."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

SETS = Path(__file__).with_name("sets")
Numbers = dict[str, float]  # of one problem
Variant = dict[str, Numbers]  # of a whole set, by the title of each problem


@dataclass(frozen=True)
class Part:
    name: str  # of the variable or function that holds the answer
    kind: str  # derive, implement, experiment or write
    points: int
    question: str
    solution: str = ""  # as it would stand in the student's cell
    why: str = ""
    mistakes: Sequence[dict[str, str]] = ()
    rubric: Sequence[dict[str, Any]] = ()
    # An answer is numbers, or a formula in a symbol, or a function of arguments.
    gives: Sequence[str] = ()
    symbol: str = ""
    at: Sequence[float] = ()
    arguments: str = ""
    example: str = ""
    cases: Sequence[str] = ()

    @property
    def is_written(self) -> bool:
        return self.kind == "write"

    def wrong_solutions(self) -> list[tuple[str, str]]:
        """The code of each named mistake, and what to say about it."""
        return [(self.solution.replace(slip["change"], slip["to"]), slip["say"]) for slip in self.mistakes]


@dataclass(frozen=True)
class Problem:
    title: str
    text: str
    parts: list[Part]
    numbers: dict[str, list[float]] = field(default_factory=dict)  # the lowest, the highest, and the step

    def with_numbers(self, numbers: Numbers) -> "Problem":
        parts = [Part(**_filled(vars(part), numbers)) for part in self.parts]
        return replace(self, text=_filled(self.text, numbers), parts=parts)


@dataclass(frozen=True)
class ProblemSet:
    name: str
    title: str
    lessons: str
    problems: list[Problem]

    @property
    def heading(self) -> str:
        return f"Homework {self.name.removeprefix('homework')} · {self.title}"

    @property
    def parts(self) -> dict[str, Part]:
        """By their labels: 1a, 1b and so on."""
        return {label: part for _, parts in self.labelled() for label, part in parts.items()}

    def labelled(self) -> list[tuple[Problem, dict[str, Part]]]:
        return [
            (problem, {f"{number}{chr(ord('a') + i)}": part for i, part in enumerate(problem.parts)})
            for number, problem in enumerate(self.problems, 1)
        ]

    def with_numbers(self, variant: Variant) -> "ProblemSet":
        if new := [problem.title for problem in self.problems if problem.title not in variant]:
            raise ValueError(f"{self.name} was handed out without a problem called {new[0]!r}.")
        return replace(self, problems=[each.with_numbers(variant[each.title]) for each in self.problems])


def _filled(value: Any, numbers: Numbers) -> Any:
    def number(match: re.Match[str]) -> str:
        if match[1] not in numbers:
            raise ValueError(f"A problem uses {match[0]}, which is not among the numbers drawn for it.")
        return f"{numbers[match[1]]:g}"

    if isinstance(value, str):
        return re.sub(r"<<(\w+)>>", number, value).strip("\n")
    if isinstance(value, dict):
        return {key: _filled(item, numbers) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, numbers) for item in value]
    return value


def set_names() -> list[str]:
    return sorted(path.stem for path in SETS.glob("homework*.toml"))


def set_path(name: str) -> Path:
    return SETS / f"{name}.toml"


@cache
def load(name: str) -> ProblemSet:
    try:
        table = tomllib.loads(set_path(name).read_text(encoding="utf-8"))
        problems = [
            Problem(**problem | {"parts": [Part(**part) for part in problem["parts"]]})
            for problem in table.pop("problems")
        ]
        return ProblemSet(name, problems=problems, **table)
    except (tomllib.TOMLDecodeError, KeyError, TypeError) as error:
        raise ValueError(f"{set_path(name)} cannot be read: {error}") from None
