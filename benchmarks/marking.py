"""Mark a class's generated submissions, and compare each mark with the one that it should get.

python -m benchmarks.marking [STUDENTS]
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from teaching.homework.course import Course
from teaching.homework.problems import Part, load

# What goes into one answer's cell, and the cause that the teacher should be given.
ACCIDENTS = {
    "loop": ("while True:\n    pass", "ran out of time"),
    "memory": ("hoard = np.ones(400_000_000)", "ran out of memory"),
    "crash": ("import os\nos._exit(1)", "crashed the kernel"),
    "error": ("1 / 0", "ended with an error"),
}
BROKEN = [*ACCIDENTS, "not a notebook", "renamed", "deleted", "edited", "copied", "blank"]


class Expected(NamedTuple):
    total: int
    note: str  # a phrase in the teacher's notes, or nothing if there should be no note
    mistakes: list[str]  # that the student's page should name


def homework(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "teaching.homework", *map(str, arguments)]
    return subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=True)


def cell(notebook: NotebookNode, identifier: str) -> NotebookNode:
    return next(each for each in notebook.cells if each.id == identifier)


def solved(course: Course, name: str, student: str) -> tuple[NotebookNode, list[Part]]:
    """A student's handout with the right answers in it, and the parts that mark themselves."""
    notebook = nbformat.read(course.root / "handouts" / name / student / f"{name}.ipynb", 4)
    parts = list(load(name).with_numbers(course.variants(name)[student]).parts.values())
    for part in parts:
        cell(notebook, part.name if part.is_written else f"{part.name}-answer").source = (
            part.solution or "Because."
        )
    return notebook, [part for part in parts if not part.is_written]


def submit(course: Course, name: str, student: str, kind: str, folder: Path) -> Expected:
    """Write one submission, under the kind of name that a learning platform gives it."""
    rng = random.Random(student)
    other = next(each for each in course.variants(name) if each != student)
    notebook, parts = solved(course, name, other if kind == "copied" else student)
    path = folder / f"{student}_attempt_2027-01-11-09-00-00_{name}.ipynb"
    victim = rng.choice(parts)
    lost, note, mistakes = [], "", []
    if kind == "partly right":
        lost = rng.sample(parts, rng.randint(1, 5))
        for part in lost:
            cell(notebook, f"{part.name}-answer").source, say = rng.choice(part.wrong_solutions())
            mistakes.append(say)
    elif kind in ACCIDENTS:
        cell(notebook, f"{victim.name}-answer").source, note = ACCIDENTS[kind]
        lost = [victim]
    elif kind == "renamed":
        path, note = folder / f"final version ({rng.randint(1, 10**9)}).ipynb", "names no student"
    elif kind == "deleted":
        notebook.cells.remove(cell(notebook, f"{victim.name}-answer"))
        notebook.cells.remove(cell(notebook, rng.choice(parts).name))
        lost, note = [victim], "Cells were deleted"
    elif kind == "edited":
        cell(notebook, f"{victim.name}-answer").source = victim.wrong_solutions()[0][0]
        cell(notebook, victim.name).source = str(victim.points)
        lost, note = [victim], "Checks were edited"
    elif kind == "blank":
        notebook = nbformat.read(course.root / "handouts" / name / student / f"{name}.ipynb", 4)
        lost = parts
    elif kind in ("copied", "not a notebook"):
        lost, note = parts, f"made for {other}" if kind == "copied" else kind
    text = nbformat.writes(notebook)
    path.write_text(text[: len(text) // 2] if kind == "not a notebook" else text, encoding="utf-8")
    return Expected(sum(part.points for part in parts if part not in lost), note, mistakes)


def marks(course: Course, name: str) -> dict[str, dict[str, str]]:
    with (course.root / "marks" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def faults(course: Course, name: str, expected: dict[str, Expected]) -> list[str]:
    """Every way in which the marks, the notes and the named mistakes differ from what is expected."""
    found = []
    rows = marks(course, name)
    for student, (total, note, mistakes) in expected.items():
        row = rows[student]
        if row["total"] != str(total):
            found.append(f"{student} got {row['total']!r}, and should get {total}. {row['notes']}")
            continue
        if note not in row["notes"] or (row["notes"] and not note):
            found.append(f"{student} has the notes {row['notes']!r}, and should have {note!r}.")
        verdicts = nbformat.read(course.notebook("autograded", student, name), 4).metadata.homework.verdicts
        said = " ".join(verdict.text for verdict in verdicts.values())
        found += [f"{student} was not told: {say}" for say in mistakes if say not in said]
    return found


def new_class(folder: Path, name: str, size: int) -> Course:
    rows = [f"s{number:03},Student {number}" for number in range(1, size + 1)]
    (folder / "roster.csv").write_text("\n".join(["id,name", *rows]))
    homework("hand-out", folder / "class", name, folder / "roster.csv")
    (folder / "inbox").mkdir()
    return Course.open(folder / "class")


def processor_time() -> float:
    """Of the commands that have ended. Unlike the clock, it leaves out the machine's other work."""
    return os.times().children_user + os.times().children_system


def main(size: int = 150, name: str = "homework1") -> None:
    # Of every five, one is broken, one is right, and three are partly right.
    kinds = [
        BROKEN[i // 5 % len(BROKEN)] if i % 5 == 0 else "right" if i % 5 == 1 else "partly right"
        for i in range(size)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        start = time.perf_counter()
        course = new_class(folder, name, size)
        print(f"Handing out to {size} students: {time.perf_counter() - start:.0f} s", flush=True)
        students = zip(course.variants(name), kinds)
        expected = {
            student: submit(course, name, student, kind, folder / "inbox") for student, kind in students
        }
        for label in ("Marking", "Marking again, with nothing new"):
            start, used = time.perf_counter(), processor_time()
            homework("mark", course.root, name, folder / "inbox", "--jobs", 2)
            seconds, used = time.perf_counter() - start, processor_time() - used
            print(f"{label}: {seconds:.0f} s, using {used:.0f} s of processor time", flush=True)
        found = faults(course, name, expected)
    if hasattr(os, "getloadavg"):
        print("Load over the last 1, 5 and 15 minutes:", *(f"{load:.1f}" for load in os.getloadavg()))
    if found:
        sys.exit("\n".join(found))
    print(f"All {size} got the marks, the notes and the feedback that they should.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 150)
