"""Write each student's notebook, and tell nbgrader about the set."""

from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory

from course_lib.whole_files import contents

from .course import Course, save
from .notebook import student_notebook
from .problems import load
from .roster import Roster


def register(course: Course, name: str) -> None:
    """nbgrader learns the cells and their points from one notebook, which holds no questions."""
    someones = load(name).with_numbers(next(iter(course.variants(name).values())))
    specimen = student_notebook(someones, "", "")
    for cell in specimen.cells:
        cell.source = ""
    specimen.cells[0].source = "This copy is empty. Ask your teacher for the notebook with your own numbers."
    data = nbformat.writes(specimen).encode()
    source = course.notebook("source", ".", name)
    if contents(source) == data and course.notebook("release", ".", name).exists():
        return
    save(source, data)
    config = course.config()
    directory = CourseDirectory(config=config, assignment_id=name)
    try:
        GenerateAssignment(directory, config=config, force=True).start()
    except NbGraderException:
        raise ValueError(
            f"nbgrader refused {name}. Once marking has begun, parts cannot come or go."
        ) from None


def hand_out(course: Course, name: str, roster: Roster, secret: bytes) -> tuple[Path, list[str]]:
    """Returns the folder, and the students whose notebooks there differ and were left alone."""
    course.enrol(roster)
    variants = course.deal(name, load(name), roster, secret)
    register(course, name)
    folder = course.root / "handouts" / name
    left_alone = []
    for student, full_name in roster.items():
        notebook = student_notebook(load(name).with_numbers(variants[student]), student, full_name)
        data = nbformat.writes(notebook).encode()
        path = folder / student / f"{name}.ipynb"
        if contents(path) in (None, data):
            save(path, data)
        else:
            left_alone.append(student)
    return folder, left_alone
