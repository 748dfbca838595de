"""Read the structure of the course from the lessons' own text: its parts and their questions."""

import re
from typing import NamedTuple

from .recording.lessons import Lesson

_PART = re.compile(r"\| \*\*(?P<name>.+)\*\* \| \|")
_ENTRY = re.compile(r"\| \[.+\]\((?P<file>\w+\.ipynb)\) \| (?P<question>.+) \|")
_OPENING = re.compile(r"^(?P<lead>.*?)\*\*(?P<question>[^*]+\?)\*\*", re.MULTILINE)


class Entry(NamedTuple):
    lesson: Lesson
    question: str


def opening(lesson: Lesson) -> tuple[str, str]:
    """The lesson's first question, which is in bold, and the sentences that lead up to it."""
    found = _OPENING.search(lesson.notebook.cells[0].source)
    return (found["lead"], found["question"]) if found else ("", "")


def parts(lessons: list[Lesson]) -> dict[str, list[Entry]]:
    """From the map in the first lesson. A lesson that the map omits joins the part of the one before it."""
    mapped = {}
    part = ""
    for line in (line for cell in lessons[0].notebook.cells for line in cell.source.splitlines()):
        if heading := _PART.fullmatch(line):
            part = heading["name"]
        elif entry := _ENTRY.fullmatch(line):
            mapped[entry["file"]] = (part, entry["question"])

    found: dict[str, list[Entry]] = {}
    part, _ = next(iter(mapped.values()))
    for lesson in lessons:
        part, question = mapped.get(lesson.path.name, (part, opening(lesson)[1]))
        found.setdefault(part, []).append(Entry(lesson, question))
    return found
