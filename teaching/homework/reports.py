"""From nbgrader's gradebook: a table of marks, a page for each student, and a list of what needs a look."""

import csv
import io
import itertools
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.api import Gradebook

from course_lib.whole_files import contents

from .collecting import NOTES
from .course import Course, save
from .marking import outcome
from .pages import page
from .problems import load


@dataclass
class Result:
    student: str
    name: str
    # By the name of each part. A score is None while it waits for the teacher.
    scores: dict[str, float | None] = field(default_factory=dict)
    verdicts: dict[str, dict[str, str]] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    by_hand: set[str] = field(default_factory=set)
    penalty: float = 0
    notes: list[str] = field(default_factory=list)
    private_notes: list[str] = field(default_factory=list)  # for the teacher alone

    @property
    def total(self) -> float:
        return sum(score or 0 for score in self.scores.values()) - self.penalty

    @property
    def is_waiting(self) -> bool:
        return None in self.scores.values()


def _read_marks(result: Result, book: Gradebook, name: str) -> None:
    marked = book.find_submission_notebook(name, name, result.student)
    result.penalty = marked.late_submission_penalty or 0
    for comment in marked.comments:
        if comment.manual_comment:
            result.comments[comment.name.removesuffix("-answer")] = comment.manual_comment
    for grade in marked.grades:
        has_mark = grade.auto_score is not None or grade.manual_score is not None
        result.scores[grade.name] = grade.score if has_mark else None
        if grade.manual_score is not None:
            result.by_hand.add(grade.name)
            if grade.needs_manual_grade:
                result.private_notes.append(
                    f"Your mark for {grade.name} is kept, but predates the last marking."
                )


def _result(course: Course, book: Gradebook, student: str, name: str) -> Result:
    result = Result(student, book.find_student(student).last_name or student)
    submitted = course.notebook("submitted", student, name)
    if not submitted.exists():
        strays = ", ".join(sorted(path.name for path in submitted.parent.glob("*.ipynb")))
        result.notes.append(
            f"Not marked: rename {strays} to {submitted.name}." if strays else "Nothing was handed in."
        )
        return result
    found = outcome(course, student, name)
    if found is None:
        result.notes.append("Not marked yet. Run the command again.")
        return result
    result.verdicts = found["verdicts"]
    result.notes = found["notes"]
    result.private_notes = (contents(submitted.with_name(NOTES)) or b"").decode(errors="replace").splitlines()
    if found["made_for"] not in ("", student):
        result.private_notes.append(f"It was made for {found['made_for'][:64]}.")
    elif found["answers_of"]:
        result.notes.append("Several answers fit another student's numbers.")
        result.private_notes.append(f"They fit those of {found['answers_of']}.")
    _read_marks(result, book, name)
    return result


def results(course: Course, name: str) -> list[Result]:
    with course.gradebook() as book:
        return [_result(course, book, student, name) for student in sorted(course.variants(name))]


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def table(everyone: list[Result], name: str) -> bytes:
    parts = load(name).parts
    out_of = sum(part.points for part in parts.values())
    text = io.StringIO()
    # With the text in quotes, a semicolon in a name cannot start a new cell.
    writer = csv.writer(text, quoting=csv.QUOTE_STRINGS)
    writer.writerow(["id", "name", *parts, "late penalty", "total", "out of", "status", "notes"])
    for result in everyone:
        scores = [result.scores.get(part.name) for part in parts.values()]
        status = "written answer to mark" if result.is_waiting else "marked" if result.scores else "no mark"
        sums = [result.penalty, result.total] if result.scores else [None, None]
        numbers = [int(n) if n is not None and n == int(n) else n for n in [*scores, *sums, out_of]]
        notes = " ".join(result.notes + result.private_notes)
        writer.writerow([result.student, _as_text(result.name), *numbers, status, _as_text(notes)])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark at the start


def save_table(path: Path, data: bytes) -> Path | None:
    """If the teacher has typed into the last table, it is moved aside. Returns where to."""
    as_written = path.with_name(f".{path.name}")
    aside = None
    if path.exists() and contents(path) not in (data, contents(as_written)):
        names = (path.with_stem(f"{path.stem}-edited-{number}") for number in itertools.count(1))
        aside = path.rename(next(other for other in names if not other.exists()))
    save(as_written, data)
    save(path, data)
    return aside


def save_feedback(course: Course, name: str, everyone: list[Result]) -> None:
    variants = course.variants(name)
    for result in everyone:
        if not result.scores:
            continue
        problem_set = load(name).with_numbers(variants[result.student])
        path = course.notebook("feedback", result.student, name).with_suffix(".html")
        save(path, page("feedback", set=problem_set, result=result))
        for file in ("timestamp.txt", "submission_secret.txt"):  # nbgrader's exchange returns a page by these
            if data := contents(course.notebook("submitted", result.student, name).with_name(file)):
                save(path.with_name(file), data)


def write_reports(course: Course, name: str, about_files: list[str]) -> list[str]:
    """Returns what to tell the teacher."""
    everyone = results(course, name)
    notes = [f"{each.student}: {note}" for each in everyone for note in each.notes + each.private_notes]
    # Students chose some of these words, and they go to a terminal.
    lines = ["".join(c if c.isprintable() else "?" for c in line) for line in about_files + notes]
    path = course.root / "marks" / f"{name}.csv"
    save(path.with_name(f"{name}-notes.txt"), "".join(f"{line}\n" for line in lines).encode())
    save_feedback(course, name, everyone)
    if aside := save_table(path, table(everyone, name)):
        lines.append(f"The last table had been edited, and is kept as {aside.name}. Its edits are not read.")
    if count := sum(each.is_waiting for each in everyone):
        lines.append(f"Written answers to mark in formgrader: {count}.")
    return [*lines, f"The marks are in {path}, and the pages in {course.root / 'feedback'}."]
