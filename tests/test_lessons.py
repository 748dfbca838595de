import copy
import importlib
import re

import nbformat
import pytest

from course_lib.__main__ import main
from course_lib.exercises.checking import Exercise
from course_lib.notebook_files import execute, lesson_paths, read

LESSONS = pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def feedback(notebook):
    texts = (output.get("data", {}).get("text/plain", "") for output in outputs(notebook))
    return [text.split(":")[0] for text in texts if re.match("(correct|wrong|not attempted):", text)]


def questions(path):
    module = importlib.import_module(f"course_lib.exercises.lesson{path.name[:2]}")
    return [name for name, value in vars(module).items() if isinstance(value, Exercise)]


def test_there_are_fourteen():
    assert [path.name[:2] for path in lesson_paths()] == [f"{number:02}" for number in range(14)]


@LESSONS
def test_a_lesson_reads_well_without_a_kernel(path):
    notebook, text = read(path), path.read_text(encoding="utf-8")
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1)) and len(text) < 1_000_000
    assert "widget-view" not in text and "widgets" not in notebook.metadata
    assert not [
        output
        for output in outputs(notebook)
        if output.output_type == "error" or output.get("name") == "stderr"
    ]
    pictures = [output for output in outputs(notebook) if "image/png" in output.get("data", {})]
    assert pictures and all(output.metadata["image/png"]["alt"] for output in pictures)
    assert all((path.parent / link).exists() for link in re.findall(r"\]\((\w+\.ipynb)", text))


@LESSONS
def test_a_lesson_asks_all_its_questions_and_answers_none(path):
    notebook = read(path)
    asked = re.findall(r"ex\.(\w+)\.check", "\n".join(cell.source for cell in notebook.cells))
    assert sorted(asked) == sorted(questions(path)) and len(asked) >= (1 if path.name.startswith("00") else 4)
    assert feedback(notebook) == ["not attempted"] * len(asked)


@pytest.mark.slow
@LESSONS
def test_the_teachers_copy_passes_even_with_every_cell_run_twice(path, tmp_path):
    main(["solutions", str(tmp_path)])
    notebook = read(tmp_path / path.name)
    # Lesson 12's two long cells only assign, so once is enough for them.
    repeats = {cell.id: 1 if "cl.compare(" in cell.source else 2 for cell in notebook.cells}
    notebook.cells = [copy.deepcopy(cell) for cell in notebook.cells for _ in range(repeats[cell.id])]
    for number, cell in enumerate(notebook.cells):
        cell.id = str(number)
    assert feedback(execute(notebook)) == ["correct"] * 2 * len(questions(path))


@pytest.mark.parametrize("command", ["copy", "solutions"])
def test_copying_never_overwrites(command, tmp_path, capsys):
    mine = tmp_path / "my course" / "02_sigmoid.ipynb"
    mine.parent.mkdir()
    mine.write_text("my work")
    main([command, str(mine.parent)])
    assert mine.read_text() == "my work" and len(list(mine.parent.iterdir())) == 14
    assert "Left 02_sigmoid.ipynb alone" in capsys.readouterr().out
    assert ("answer = ..." in (mine.parent / "00_start_here.ipynb").read_text(encoding="utf-8")) == (
        command == "copy"
    )
    with pytest.raises(SystemExit):
        main([command, str(mine)])


def test_refreshing_stores_pictures_and_drops_widgets(tmp_path):
    path = tmp_path / "small.ipynb"
    cells = ["import course_lib as cl, ipywidgets\ncl.explore(cl.phi)", "ipywidgets.IntProgress()"]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel), path
    )
    main(["refresh", str(path)])
    assert [sorted(output.data) for output in outputs(read(path))] == [["image/png", "text/plain"]]
