"""An exercise: a check, a hint and a worked solution."""

import html
import re
import warnings
from dataclasses import dataclass
from textwrap import dedent
from typing import Any, Protocol

from ..views.markup import literal


class NotAttempted(Exception):
    pass


class Judge(Protocol):
    def fault(self, answer: Any) -> str | None:
        """What is wrong with `answer`, in Markdown, or None if it is right."""


@dataclass(frozen=True, repr=False)
class Feedback:
    status: str  # correct, wrong, not attempted, hint or solution
    text: str

    def _repr_markdown_(self) -> str:
        headings = {"correct": "✔ Correct", "wrong": "✘ Not yet", "not attempted": "○ Not attempted"}
        return f"**{headings.get(self.status, self.status.capitalize())}.** {self.text}"

    def __repr__(self) -> str:
        return f"{self.status}: {html.unescape(re.sub('</?code>', '', self.text))}"


def is_blank(answer: Any) -> bool:
    if isinstance(answer, tuple | list):
        return any(map(is_blank, answer))
    return answer is ... or answer is None or (isinstance(answer, str) and not answer.strip(" ."))


@dataclass(frozen=True, repr=False)
class Exercise:
    name: str
    judge: Judge
    clue: str
    code: str  # the solution, as it would stand in the exercise's cell
    why: str

    def check(self, answer: Any) -> Feedback:
        help_line = f"For help, run `ex.{self.name}.hint()` or `ex.{self.name}.solution()`."
        try:
            if is_blank(answer):
                raise NotAttempted
            with warnings.catch_warnings(action="ignore"):
                fault = self.judge.fault(answer)
        except NotAttempted as reason:
            return Feedback("not attempted", f"{reason} {help_line}".strip())
        except (Exception, SystemExit) as error:
            fault = f"Trying your answer raised {literal(f'{type(error).__name__}: {error}')}"
            if isinstance(answer, str) and isinstance(error, ValueError):
                fault = f"That could not be read. {literal(error)}"
        return Feedback("correct", self.why) if fault is None else Feedback("wrong", f"{fault} {help_line}")

    def hint(self) -> Feedback:
        return Feedback("hint", self.clue)

    @property
    def solution_code(self) -> str:
        return dedent(self.code).strip()

    def solution(self) -> Feedback:
        return Feedback("solution", f"{self.why}\n\n```python\n{self.solution_code}\n```")

    def __repr__(self) -> str:
        return f"<Exercise {self.name}: call .check(answer), .hint() or .solution()>"
