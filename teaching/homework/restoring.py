"""Before a submission runs, put its work back into a fresh copy of that student's own notebook."""

import hashlib
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from nbconvert import NotebookExporter
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import is_grade, is_solution

from .course import Course
from .notebook import student_notebook
from .problems import load, set_path
from .submission import Cell, Submission, read_submission


def fingerprint(course: Course, student: str, name: str) -> str:
    """A mark is out of date once the submission, its time, the problems or the limits change."""
    submitted = course.notebook("submitted", student, name)
    files = [submitted, *submitted.parent.glob("timestamp.txt"), set_path(name), course.settings]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _without_tags(text: str) -> str:
    """The teacher's browser will show this. A space after < ends any tag, and leaves mathematics as it is."""
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", text)


def _added(cell: Cell) -> NotebookNode:
    return (
        new_code_cell(cell.source) if cell.kind == "code" else new_markdown_cell(_without_tags(cell.source))
    )


def _sorted_out(
    submission: Submission, own: dict[str, NotebookNode]
) -> tuple[dict[str, Cell], dict[str, list[Cell]]]:
    """The cells that were handed out, and the student's additions after each of them."""
    found: dict[str, Cell] = {}
    additions = defaultdict(list)
    last = "checks"
    for cell in submission.cells:
        if cell.grade_id in own and cell.grade_id not in found:
            found[cell.grade_id] = cell
            last = cell.grade_id
        else:
            additions[last].append(cell)
    return found, additions


def _notes(submission: Submission, found: dict[str, Cell], notebook: NotebookNode) -> list[str]:
    if not submission.is_notebook:
        return ["The file is not a notebook, or is damaged."]
    stamp = notebook.metadata.homework
    if submission.set_name not in ("", stamp.set):
        return [f"The notebook is for another set, {submission.set_name[:40]}."]
    notes = []
    if submission.made_for not in ("", stamp.student):
        notes.append("The notebook was made for another student, whose numbers differ.")
    if missing := [cell.id for cell in notebook.cells if cell.id not in found]:
        notes.append(f"Cells were deleted: {', '.join(missing[:4])}{' and more' if missing[4:] else ''}.")
    checks = [cell for cell in notebook.cells if is_grade(cell)]
    edited = [cell.id for cell in checks if _is_edited(cell, found)]
    if edited and submission.made_for in ("", stamp.student):
        notes.append(f"Checks were edited, and have been put back: {', '.join(edited)}.")
    return notes


def _is_edited(cell: NotebookNode, found: dict[str, Cell]) -> bool:
    is_locked_code = cell.cell_type == "code" and not is_solution(cell)
    return is_locked_code and cell.id in found and found[cell.id].source != cell.source


def _written_answer(cell: NotebookNode, found: dict[str, Cell], nearby: list[Cell]) -> str:
    """nbgrader gives 0 to a cell that is as it was handed out. If there is any doubt, the teacher should look."""
    if cell.id not in found:
        return "*This cell was missing. The answer may be in another.*"
    if found[cell.id].source == cell.source and any(other.source.strip() for other in nearby):
        return "*This cell was left empty. The answer may be in the one beside it.*"
    return _without_tags(found[cell.id].source)


def restore(submission: Submission, notebook: NotebookNode) -> None:
    """Fill `notebook`, which is as it was handed out, with the student's answers and added cells."""
    found, additions = _sorted_out(submission, {cell.id: cell for cell in notebook.cells})
    notes = _notes(submission, found, notebook)
    cells = []
    for cell in notebook.cells:
        if _is_edited(cell, found):  # it may hold an import or an answer, so it runs as an added cell
            cells.append(_added(found[cell.id]))
        elif is_solution(cell) and cell.cell_type == "code":
            # In a missing cell, three dots would undo an answer that was given in an added one.
            cell.source = found[cell.id].source if cell.id in found else "# This cell was missing."
        elif is_solution(cell) and submission.cells:
            cell.source = _written_answer(cell, found, additions[f"{cell.id}-question"] + additions[cell.id])
        cells += [cell, *map(_added, additions[cell.id])]
    notebook.cells = cells
    notebook.metadata.homework.update(notes=notes, made_for=submission.made_for)


class RestoringExporter(NotebookExporter):
    """nbgrader reads each submission through this, so even a file that is no notebook gets a mark and a cause."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        course = Course(Path(self.config.CourseDirectory.root))
        student, name = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        if Path(filename) != course.notebook("submitted", student, name):  # the second pass, on our own copy
            return super().from_filename(filename, resources, **options)
        problem_set = load(name).with_numbers(course.variants(name)[student])
        notebook = student_notebook(problem_set, student, course.names()[student])
        notebook.metadata.homework.fingerprint = fingerprint(course, student, name)
        restore(read_submission(Path(filename)), notebook)
        return self.from_notebook_node(notebook, resources, **options)
