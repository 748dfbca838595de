"""Read what a student handed in. Only the cells' text is taken, and never an output."""

from pathlib import Path
from typing import NamedTuple

import nbformat


class Cell(NamedTuple):
    kind: str
    source: str
    grade_id: str


class Submission(NamedTuple):
    cells: list[Cell]
    made_for: str = ""  # a student's identifier
    set_name: str = ""
    is_notebook: bool = True


def _text(value: object) -> str:
    """JSON can spell halves of characters, which no file can hold."""
    return str(value).encode(errors="replace").decode()


def _cell(cell: nbformat.NotebookNode) -> Cell:
    # Some editors drop a cell's metadata, and others its id.
    grade_id = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id") or cell.get("id", "")
    return Cell(_text(cell.cell_type), _text(cell.source), _text(grade_id))


def read_submission(path: Path) -> Submission:
    data = path.read_bytes()
    try:
        notebook = nbformat.convert(nbformat.reader.reads(data.decode("utf-8-sig")), 4)
        stamp = notebook.metadata.get("homework", {})
        cells = [_cell(cell) for cell in notebook.cells]
        return Submission(cells, _text(stamp.get("student", "")), _text(stamp.get("set", "")))
    except Exception:  # a damaged file can fail in any way at all
        return Submission([], is_notebook=False)
