"""A lesson's copy for Google Colab, which opens one notebook on a machine that has never seen the course."""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat

# Colab ships every package that a lesson imports, some in older versions than pyproject.toml asks for.
_SET_UP = """\
# Run this cell first. It installs the course, and leaves Colab's own packages as they are.
# To keep your answers, choose File → Save a copy in Drive.
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("course_lib") is None:
    _source = {source!r}
    _command = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-input", "--quiet", _source]
    _pip = subprocess.run(_command, capture_output=True, text=True)
    if _pip.returncode:
        raise RuntimeError("The course could not be installed.\\n" + _pip.stderr)
    importlib.invalidate_caches()
print("The course is ready.")"""
_GITHUB = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?")
_LESSON_LINK = re.compile(r"\[(?P<text>[^\[\]]*)\]\((?P<name>\d\d_\w+\.ipynb)(?:#[^)]*)?\)")


def colab_address(name: str, repository: str) -> str | None:
    """Where Colab opens the lesson `name`: on GitHub only, in the branch that pages.yml calls colab."""
    if github := _GITHUB.fullmatch(repository):
        return f"https://colab.research.google.com/github/{github[1]}/blob/colab/{name}"
    return None


def colab_copy(lesson: Path, notebook: Any, repository: str) -> Any:
    """A new notebook, with a cell under its title that installs the course from the git URL `repository`."""

    def relink(link: re.Match[str]) -> str:
        address = colab_address(link["name"], repository)
        return f"[{link['text']}]({address})" if address else link["text"]

    copy = deepcopy(notebook)
    for cell in copy.cells:
        if cell.cell_type == "markdown":
            cell.source = _LESSON_LINK.sub(relink, cell.source)
    set_up = nbformat.v4.new_code_cell(_SET_UP.format(source=f"git+{repository}"), id="colab-set-up")
    first_code = [cell.cell_type for cell in copy.cells].index("code")
    copy.cells.insert(first_code, set_up)
    copy.metadata["colab"] = {"name": lesson.name, "toc_visible": True}
    return copy
