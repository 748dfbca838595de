"""A student's notebook: the questions with their numbers, a cell for each answer, and checks of form."""

from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.utils import compute_checksum

from course_lib.views.markup import literal

from .keys import answer_from
from .probe import inputs_of
from .problems import Part, ProblemSet

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_IMPORTS = "import numpy as np\nimport sympy as sp\n\nimport course_lib as cl"
_RULES = """
This set goes with lessons {lessons}. It is worth {points} marks, and takes about two hours. **Its numbers are \
yours alone**, so other students' answers will not fit it.

- Replace each `...` with your answer, and keep its name. Add as many cells as you like.
- Give numbers to at least four significant figures. Better still, let Python work them out, unrounded.
- Give a formula as text, such as `"2.5 x / (1 + e^x)"`, or in SymPy. Put your numbers in it, and round nothing.
- Where a part says *implement*, use NumPy. A function that calls `course_lib`, `autograd` or PyTorch earns nothing.
- The check under an answer says whether it can be read. It does not say whether it is right.
- Your notebook is marked by running it from the top, and each cell should finish within a few seconds. \
Before you hand it in, choose *Kernel → Restart Kernel and Run All Cells*, and save it.

Run the next two cells first. The second is folded away, and holds the checks.
"""


def _tagged(cell: NotebookNode, grade_id: str, **roles: Any) -> NotebookNode:
    """With nbgrader's metadata. Whatever is not a solution is locked."""
    locked = not roles.get("solution")
    defaults = {"schema_version": 3, "grade": False, "solution": False, "task": False, "locked": locked}
    cell.id = grade_id
    cell.metadata.update(deletable=False, editable=not locked, nbgrader=defaults | roles)
    cell.metadata.nbgrader.grade_id = grade_id
    cell.metadata.nbgrader.checksum = compute_checksum(cell)
    return cell


def _starter(part: Part) -> str:
    if part.arguments:
        return f"def {part.name}({', '.join(part.arguments.split())}):\n    return ..."
    if part.symbol:
        return f'# A formula in {part.symbol}\n{part.name} = "..."'
    return f"# In order: {'; '.join(part.gives)}\n{part.name} = ({', '.join('...' for _ in part.gives)})"


def _check(part: Part) -> str:
    if part.arguments:
        shape = np.shape(answer_from(part.solution, part)(*inputs_of(part.example)))
        return f'check_function({part.name}, "{part.arguments}", {part.example}, shape={shape})'
    if part.symbol:
        return f'check_formula({part.name}, "{part.symbol}")'
    return f"check_numbers({part.name}, {len(part.gives)})"


def _cells_of(label: str, part: Part) -> list[NotebookNode]:
    text = f"**{label} · {part.kind} · {part.points} marks.** {part.question}"
    question = _tagged(new_markdown_cell(text), f"{part.name}-question")
    if part.is_written:
        space = new_markdown_cell("*Double-click here, and answer in at most 150 words.*")
        return [question, _tagged(space, part.name, solution=True, grade=True, points=part.points)]
    return [
        question,
        _tagged(new_code_cell(_starter(part)), f"{part.name}-answer", solution=True),
        _tagged(new_code_cell(_check(part)), part.name, grade=True, points=part.points),
    ]


def student_notebook(problem_set: ProblemSet, student: str, name: str) -> NotebookNode:
    """`problem_set` already holds this student's numbers."""
    points = sum(part.points for part in problem_set.parts.values())
    rules = _RULES.format(lessons=problem_set.lessons, points=points)
    title = f"# {problem_set.heading}\n\nFor {literal(name)} ({literal(student)}).\n{rules}"
    checks = Path(__file__).with_name("form.py").read_text(encoding="utf-8").strip()
    cells = [
        _tagged(new_markdown_cell(title), "title"),
        _tagged(new_code_cell(_IMPORTS), "imports"),
        _tagged(new_code_cell(checks, metadata={"jupyter": {"source_hidden": True}}), "checks"),
    ]
    for number, (problem, parts) in enumerate(problem_set.labelled(), 1):
        introduction = new_markdown_cell(f"## {number}. {problem.title}\n\n{problem.text}")
        cells.append(_tagged(introduction, f"problem-{number}"))
        for label, part in parts.items():
            cells += _cells_of(label, part)
    stamp = {"set": problem_set.name, "student": student}
    return new_notebook(cells=cells, metadata={"kernelspec": _KERNEL, "homework": stamp})
