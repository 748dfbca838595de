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


def _judged(part: Part, report: dict[str, Any], above: list[NotebookNode]) -> Feedback:
    """An error in the cells `above` the check is the likely cause of a missing answer."""
    errors = [output for cell in above for output in cell.get("outputs", []) if output.output_type == "error"]
    if errors and not report:
        error = f"{errors[0].ename}: {errors[0].evalue}"
        return Feedback("wrong", f"Your code gave no answer. It ended with {literal(error[:300])}")
    return verdict(part, report)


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


class Judge(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course = Course(Path(self.config.CourseDirectory.root))
        student, name = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        places = {cell.id: index for index, cell in enumerate(nb.cells)}
        verdicts = {}
        wrong = []
        for label, part in load(name).with_numbers(course.variants(name)[student]).parts.items():
            if part.is_written:
                continue
            check = nb.cells[places[part.name]]
            report = _report_in(check)
            feedback = _judged(part, report, nb.cells[places[f"{part.name}-question"] : places[part.name]])
            verdicts[part.name] = vars(feedback)
            score = part.points if feedback.status == "correct" else 0
            # nbgrader reads the mark from the first of these.
            check.outputs = [
                new_output("execute_result", {"text/plain": str(score)}),
                new_output("display_data", {"text/markdown": feedback._repr_markdown_()}),
            ]
            if feedback.text.startswith("Your code gave no answer") and "Stopped" not in feedback.text:
                nb.metadata.homework.notes.append(f"The code of {label} ended with an error.")
            if not score and not part.symbol and (results := results_in(report, part)):
                wrong.append((part, results))
        nb.metadata.homework.update(
            verdicts=verdicts, answers_of=_whose_answers(course, name, student, wrong)
        )
        return nb, resources
