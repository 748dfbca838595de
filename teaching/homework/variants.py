"""Draw each student's numbers, so that no two students share an answer, and no named mistake is right."""

import hmac
import random
from collections.abc import Iterable

import numpy as np

from .keys import flat, resembles, results_from
from .problems import Numbers, Part, Problem, ProblemSet, Variant

_TRIES = 2000


def key_values(part: Part) -> np.ndarray:
    return flat(results_from(part.solution, part))


def _random_numbers(problem: Problem, rng: random.Random) -> Numbers:
    return {
        name: round(low + step * rng.randint(0, round((high - low) / step)), 9)
        for name, (low, high, step) in problem.numbers.items()
    }


def _is_telling(part: Part, key: np.ndarray) -> bool:
    """Whether the right answer and all the named mistakes can be told apart."""
    seen = [key]
    for code, _ in part.wrong_solutions():
        values = flat(results_from(code, part))
        if resembles(values, seen, part).any():
            return False
        seen.append(values)
    return bool(np.isfinite(key).all())


def _marked_parts(problem: Problem) -> list[Part]:
    return [part for part in problem.parts if not part.is_written]


class _Dealer:
    """Remembers the answers to one problem that are already someone's."""

    def __init__(self, problem: Problem, dealt: Iterable[Problem]) -> None:
        self.problem = problem
        self.taken: dict[str, list[np.ndarray]] = {part.name: [] for part in problem.parts}
        for someones in dealt:
            for part in _marked_parts(someones):
                self.taken[part.name].append(key_values(part))

    def _take(self, parts: list[Part]) -> bool:
        keys = []
        for part in parts:
            keys.append(key_values(part))
            if resembles(keys[-1], self.taken[part.name], part).any():
                return False
        if not all(map(_is_telling, parts, keys)):
            return False
        for part, key in zip(parts, keys):
            self.taken[part.name].append(key)
        return True

    def deal(self, rng: random.Random) -> Numbers:
        for _ in range(_TRIES):
            numbers = _random_numbers(self.problem, rng)
            if self._take(_marked_parts(self.problem.with_numbers(numbers))):
                return numbers
        raise ValueError(
            f"{self.problem.title!r} has run out of numbers. Widen their ranges, and check that each of its "
            "mistakes changes the answer."
        )


def draw(
    problem_set: ProblemSet, students: Iterable[str], secret: bytes, earlier: dict[str, Variant]
) -> dict[str, Variant]:
    """Everyone's numbers. Those that were drawn `earlier` stay as they are."""
    drawn: dict[str, Variant] = {student: {} for student in sorted(students) if student not in earlier}
    if not drawn:
        return earlier
    taken = [problem_set.with_numbers(variant) for variant in earlier.values()]
    for place, problem in enumerate(problem_set.problems):
        dealer = _Dealer(problem, [each.problems[place] for each in taken])
        for student, variant in drawn.items():
            seed = hmac.digest(secret, f"{problem.title}/{student}".encode(), "sha256")
            variant[problem.title] = dealer.deal(random.Random(seed))
    return earlier | drawn
