"""The lessons' Colab copies, run with Colab's versions. Colab's own front end cannot be run here."""

import ast
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from test_installation import committed, copy_of_the_project, fresh_python

from course_lib.notebook_files import lesson_paths, read
from course_saving import WIDGET_VIEW
from teaching.colab import colab_copy

HERE = Path(__file__).parent
LESSONS = {path.name[:2]: path for path in lesson_paths()}
GITHUB = "https://github.com/someone/course"
SWEEP = f"import runpy\nrunpy.run_path({str(HERE / 'findings' / 'every_lesson.py')!r})['controls_work']()"

pytestmark = pytest.mark.xdist_group("colab")  # so that the environment is built once


def copy_of(number, repository):
    return colab_copy(LESSONS[number], read(LESSONS[number]), repository)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def set_up_cell(repository):
    return code_cells(copy_of("00", repository))[0].source


def links(notebook):
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    return re.findall(r"\]\(([^)]*)\)", "\n".join(prose))


@pytest.mark.parametrize("number", LESSONS)
def test_a_copy_gains_one_cell_and_has_no_link_to_a_file_beside_it(number):
    lesson = read(LESSONS[number])
    copy = colab_copy(LESSONS[number], lesson, GITHUB)
    nbformat.validate(copy)
    assert lesson == read(LESSONS[number])
    assert code_cells(copy)[1:] == code_cells(lesson) and len(copy.cells) == len(lesson.cells) + 1
    assert len(links(copy)) == len(links(lesson))
    assert all(link.startswith("https://") for link in links(copy))


@pytest.mark.parametrize("ending", ["", "/", ".git"])
def test_a_link_leads_to_the_next_copy_on_colab(ending):
    folder = "https://colab.research.google.com/github/someone/course/blob/colab"
    assert f"{folder}/02_sigmoid.ipynb" in links(copy_of("01", GITHUB + ending))


def test_away_from_github_a_link_to_a_lesson_becomes_its_text():
    lesson = nbformat.v4.new_notebook()
    prose = "See [the map](00_start_here.ipynb#The-map) and [a paper](https://example.org)."
    lesson.cells = [nbformat.v4.new_markdown_cell(prose), nbformat.v4.new_code_cell()]
    copy = colab_copy(LESSONS["01"], lesson, "https://example.org/course.git")
    assert copy.cells[0].source == "See the map and [a paper](https://example.org)."


def test_the_repository_stays_text():
    repository = 'file:///it\'s "my" {course}\n$HOME\\'
    nodes = ast.walk(ast.parse(set_up_cell(repository)))
    assert f"git+{repository}" in [node.value for node in nodes if isinstance(node, ast.Constant)]


@pytest.mark.slow
def test_a_failed_installation_stops_the_cell_and_says_why(tmp_path, clean_environment):
    command = [fresh_python(tmp_path / "bare"), "-c", set_up_cell((tmp_path / "mistyped").as_uri())]
    done = subprocess.run(command, cwd=tmp_path, env=clean_environment, capture_output=True, text=True)
    assert "RuntimeError: The course could not be installed" in done.stderr and "mistyped" in done.stderr
    assert "ready" not in done.stdout


class Colab:
    """An environment with Colab's Python and packages, an empty folder to work in, and the course's git URL."""

    def __init__(self, home, python):
        subprocess.run([python, "-m", "venv", home / "environment"], check=True)
        self.python = str(home / "environment" / "bin" / "python")
        self.folder = home / "content"
        self.folder.mkdir()
        self.repository = committed(copy_of_the_project(home / "repository"))
        # The kernel must not see this checkout or this run's coverage.
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "COV"))}
        self.run("pip", "install", "--no-deps", "--no-compile", "-r", HERE / "colab" / "shipped.txt")

    def run(self, *module):
        command = [self.python, "-m", *module]
        done = subprocess.run(command, cwd=self.folder, env=self.variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    def packages(self):
        return set(self.run("pip", "list", "--format=freeze").split())

    def write(self, notebook, *more_code):
        notebook.cells += map(nbformat.v4.new_code_cell, more_code)
        nbformat.write(notebook, self.folder / "lesson.ipynb")
        return "lesson.ipynb"

    def execute(self, notebook, *more_code):
        name = self.write(notebook, *more_code)
        self.run("nbconvert", "--to=notebook", "--execute", "--inplace", name)
        return read(self.folder / name)


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    python = shutil.which("python3.13") or pytest.skip("Colab's tests need python3.13 on the PATH")
    return Colab(tmp_path_factory.mktemp("colab"), python)


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


@pytest.mark.slow
def test_the_set_up_cell_adds_only_the_course_and_needs_no_restart(colab):
    colab.run("pip", "uninstall", "--yes", "activation-functions-course")
    shipped = colab.packages()
    assert "ipywidgets==7.7.1" in shipped
    set_up = set_up_cell(colab.repository)
    use = "import course_lib\nprint(course_lib.__file__)"
    first, location, second = outputs(colab.execute(nbformat.v4.new_notebook(), set_up, use, set_up))
    assert first.text == second.text == "The course is ready.\n"
    assert "python3.13/site-packages" in location.text
    assert [package.split("==")[0] for package in colab.packages() ^ shipped] == [
        "activation-functions-course"
    ]


# Between them these show every kind of output and control, and read the language model.
@pytest.mark.slow
@pytest.mark.parametrize("number", ["00", "08", "13", pytest.param("17", marks=pytest.mark.model)])
def test_a_lesson_runs_with_colabs_versions(colab, number):
    stored = [output.data for output in outputs(read(LESSONS[number])) if "data" in output]
    shown = outputs(colab.execute(copy_of(number, colab.repository), SWEEP))
    assert [output.text for output in shown if output.get("name") == "stderr"] == []
    bundles = [output.data for output in shown if output.get("data")]  # a finished progress bar is empty
    assert [set(data) - {WIDGET_VIEW} for data in bundles] == [set(data) for data in stored]
    assert [WIDGET_VIEW in data for data in bundles] == [
        data["text/plain"].startswith("<Live") for data in stored
    ]


@pytest.fixture
def classic(colab):
    """Runs cells in the classic notebook, a front end for ipywidgets 7, and gives their outputs on the page."""
    pytest.importorskip("playwright", reason="browser tests need Playwright: pip install -e '.[dev]'")
    from benchmarks.lab import CHROMIUM, browser_page, serving

    if CHROMIUM is None:
        pytest.skip("browser tests need Chromium on the PATH")
    server = serving([colab.python, "-m", "nbclassic"], colab.folder, colab.variables)
    with server as (address, token), browser_page() as page:

        def run(*cells):
            name = colab.write(nbformat.v4.new_notebook(), set_up_cell(colab.repository), *cells)
            page.goto(f"{address}notebooks/{name}?token={token}")
            page.wait_for_function("() => window.Jupyter?.notebook?.kernel?.widget_manager")
            page.wait_for_function("() => Jupyter.notebook.kernel.info_reply.status === 'ok'")
            page.evaluate("() => Jupyter.notebook.execute_all_cells()")
            return [page.locator(".code_cell .output").nth(1 + index) for index in range(len(cells))]

        yield run


@pytest.mark.slow
def test_the_controls_work_in_a_browser_on_ipywidgets_7(classic):
    from playwright.sync_api import expect

    @contextmanager
    def redrawing(output):
        picture = output.locator(".course-live img")
        before = picture.get_attribute("src")
        yield
        expect(picture).not_to_have_attribute("src", before, timeout=60_000)
        picture.evaluate("img => img.decode()")

    curves, box, playground = classic(
        "import course_lib as cl\ncl.explorers.psi_family()", "cl.FormulaBox('x')", "cl.Playground()"
    )
    with redrawing(curves):
        curves.locator(".ui-slider-handle").first.press("ArrowRight")
    with redrawing(curves):
        curves.get_by_role("checkbox").first.click()
    with redrawing(box):
        box.get_by_role("textbox").fill("x + a sin(x)")
    with redrawing(box):
        box.locator(".ui-slider-handle").press("ArrowRight")
    with redrawing(playground):
        playground.get_by_role("combobox").first.select_option("spiral")
    playground.get_by_role("button", name="Play").click()
    playground.get_by_text(re.compile(r"epoch [1-9]\d")).wait_for()  # these come from the background task


@pytest.mark.slow
def test_a_progress_bar_comes_and_goes_in_a_browser(classic, tmp_path):
    seen = tmp_path / "seen"
    (bar,) = classic(f"""
import os, time, course_lib as cl
for _ in cl.progress(range(9000)):
    time.sleep(0.01)
    if os.path.exists({str(seen)!r}):
        break
""")
    bar.get_by_text("/9000").wait_for()
    seen.touch()
    bar.get_by_text("/9000").wait_for(state="hidden")
