"""nbgrader's step that gives the marks. It works outside the student's kernel, on the numbers reported from it."""

import json
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import NbGraderPreprocessor

from course_lib.exercises.checking import Feedback
from course_lib.views.markup import literal

from .course import Course
from .keys import flat, resembles, results_in, verdict
from .probe import REPORT
from .problems import Part, load
from .running import STOPPED
from .variants import key_values


def _report_in(cell: NotebookNode) -> dict[str, Any]:
    for output in reversed(cell.outputs):
        if output.output_type == "error":
            return {"trouble": f"{output.ename}: {output.evalue}"}
        try:
            return dict(json.loads(output.data[REPORT]))
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            continue
    return {"trouble": "Its check did not run."}


def _first_error(cells: list[NotebookNode]) -> NotebookNode | None:
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return next((output for output in outputs if output.output_type == "error"), None)


@cache
def _everyones_keys(course: Course, name: str, class_size: int) -> dict[str, list[np.ndarray]]:
    """For the parts whose answers are numbers or functions. Formulas are slow to read, and add little."""
    keys: dict[str, list[np.ndarray]] = {}
    for variant in list(course.variants(name).values())[:class_size]:
        for part in load(name).with_numbers(variant).parts.values():
            if part.gives or part.arguments:
                keys.setdefault(part.name, []).append(key_values(part))
    return keys


def _whose_answers(course: Course, name: str, student: str, wrong: list[tuple[Part, list[Any]]]) -> str:
    """Another student for whom several of these wrong answers are right. One could be chance."""
    if len(wrong) < 2:
        return ""
    students = np.array(list(course.variants(name)))
    keys = _everyones_keys(course, name, len(students))
    fits: Counter[str] = Counter()
    for part, results in wrong:
        fits.update(students[resembles(flat(results), keys[part.name], part)].tolist())
    return next((other for other, count in fits.most_common() if count >= 2 and other != student), "")


def _judge(nb: NotebookNode, label: str, part: Part) -> dict[str, Any]:
    """Put the mark into the part's check cell, and the verdict into the metadata. Returns the kernel's report."""
    ids = [cell.id for cell in nb.cells]
    *above, check = nb.cells[ids.index(f"{part.name}-question") : ids.index(part.name) + 1]
    report = _report_in(check)
    feedback = verdict(part, report)
    if not report and (error := _first_error(above)):
        message = f"{error.ename}: {error.evalue}"[:300]
        feedback = Feedback("wrong", f"Your code gave no answer. It ended with {literal(message)}")
        if error.ename != STOPPED:  # which has been noted already
            nb.metadata.homework.notes.append(f"The code of {label} ended with an error.")
    nb.metadata.homework.verdicts[part.name] = vars(feedback)
    score = part.points if feedback.status == "correct" else 0
    check.outputs = [
        new_output("execute_result", {"text/plain": str(score)}),  # nbgrader reads the mark from this
        new_output("display_data", {"text/markdown": feedback._repr_markdown_()}),
    ]
    return report


class Judge(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course = Course(Path(self.config.CourseDirectory.root))
        student, name = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        nb.metadata.homework.verdicts = {}
        given = []
        for label, part in load(name).with_numbers(course.variants(name)[student]).parts.items():
            if not part.is_written:
                given.append((part, results_in(_judge(nb, label, part), part)))
        verdicts = nb.metadata.homework.verdicts
        wrong = [
            (part, results)
            for part, results in given
            if results and not part.symbol and verdicts[part.name]["status"] == "wrong"
        ]
        nb.metadata.homework.answers_of = _whose_answers(course, name, student, wrong)
        return nb, resources
