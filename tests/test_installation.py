import re
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import nbformat
import pytest

from course_lib.notebook_files import lesson_paths

ROOT = Path(__file__).parents[1]


def copy_of_the_project(folder):
    """The project's files, without anything that git ignores."""
    ignored = [line.strip("/").split("/")[-1] for line in (ROOT / ".gitignore").read_text().split()]
    return shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", *ignored))


def committed(folder):
    """The git URL of a new repository that holds `folder` as it is."""
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m test"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True, capture_output=True)
    return folder.as_uri()


@pytest.fixture
def clone(tmp_path):
    return copy_of_the_project(tmp_path / "my course")


@pytest.fixture
def run(clean_environment):
    def call(*command, cwd, **extra):
        done = subprocess.run(
            list(map(str, command)), cwd=cwd, env=clean_environment | extra, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    return call


def fresh_python(folder):
    venv.create(folder, with_pip=True)
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


SAVE_A_LIVE_PLOT = """
import asyncio, sys, nbformat.v4 as v4
from jupyter_server.serverapp import ServerApp
server = ServerApp()
server.initialize(["--ip=127.0.0.1"], new_httpserver=False)
data = {"text/plain": "<Live plot: x>", "image/png": "AAAA", "application/vnd.jupyter.widget-view+json": {}}
notebook = v4.new_notebook(cells=[v4.new_code_cell(outputs=[v4.new_output("display_data", data)])])
saving = server.contents_manager.save({"type": "notebook", "content": notebook}, "saved.ipynb")
asyncio.run(saving)
saved = open("saved.ipynb").read()
assert "image/png" in saved and "widget-view" not in saved and "sympy" not in sys.modules
"""


@pytest.mark.slow
def test_nbval_fails_a_cell_with_an_unknown_magic(clone, clean_environment):
    cell = nbformat.v4.new_code_cell("%no_such_magic")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), clone / "notebooks" / "magic.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "notebooks/magic.ipynb"]
    done = subprocess.run(command, cwd=clone, env=clean_environment, capture_output=True, text=True)
    assert "1 failed" in done.stdout and "%no_such_magic" in done.stdout


def test_the_licence_field_covers_the_data():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert set(project["license"].split(" AND ")) == {"MIT", "CC-BY-4.0", "Apache-2.0"}
    assert "course_lib/data/README.md" in project["license-files"]


def test_the_workflow_has_current_actions_and_the_newest_python():
    workflow = (ROOT / ".github/workflows/ci.yml").read_text(encoding="utf-8")
    assert min(map(int, re.findall(r"uses: actions/[\w-]+@v(\d+)", workflow))) >= 7
    assert '"3.15"' in workflow and "bookworm" in workflow  # Debian, since Ubuntu's chromium is a snap


def dockerfile(clone, run):
    pytest.importorskip("repo2docker", reason="repo2docker is not installed: pip install -e '.[dev]'")
    return run(
        sys.executable,
        "-m",
        "repo2docker",
        "--no-build",
        "--user-name",
        "jovyan",
        "--user-id",
        "1000",
        ".",
        cwd=clone,
    )


def install_step(text):
    return re.search(r"bin/pip (install --no-cache-dir -r) \"(\S+)\"", text)


def test_binder_copies_the_project_and_then_installs_it(clone, run):
    text = dockerfile(clone, run)
    assert "py-2d3-2e14" in text and install_step(text)[2] == "binder/requirements.txt"
    assert re.search(r"COPY .*src/ \$\{REPO_DIR\}", text).start() < install_step(text).start()


@pytest.mark.slow
def test_binders_install_step_runs_a_lesson(clone, run, tmp_path):
    step, python = install_step(dockerfile(clone, run)), fresh_python(tmp_path / "binder")
    run(
        python,
        "-m",
        "pip",
        "install",
        "jupyterlab==4.5.*",
        "ipywidgets==8.1.*",
        "ipykernel==7.4.*",
        cwd=clone,
    )  # the image's
    run(python, "-m", "pip", *step[1].split(), step[2], cwd=clone)
    assert run(python, "-m", "jupyterlab", "--version", cwd=clone).startswith("4.5")
    assert " passed" in run(python, "-m", "pytest", "--nbval", "notebooks/06_psi_family.ipynb", cwd=clone)
    run(python, "-c", SAVE_A_LIVE_PLOT, cwd=tmp_path)


@pytest.mark.slow
def test_a_wheel_and_a_git_url_each_run_a_lesson_outside_the_checkout(clone, run, tmp_path):
    python = fresh_python(tmp_path / "elsewhere")
    run(python, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, clone, cwd=tmp_path)
    repository = committed(clone.rename(tmp_path / "repository"))
    for number, source in enumerate((next(tmp_path.glob("*.whl")), f"git+{repository}")):
        folder = tmp_path / f"lessons{number}"
        run(python, "-m", "pip", "install", source, cwd=tmp_path)
        assert f"Wrote {len(lesson_paths())}" in run(python, "-m", "course_lib", "copy", folder, cwd=tmp_path)
        assert " passed" in run(
            python, "-m", "pytest", "--nbval", "09_learning_from_images.ipynb", cwd=folder
        )
        assert "site-packages" in run(
            python, "-c", "import course_lib as cl; cl.stored_study(); print(cl)", cwd=folder
        )
        run(python, "-c", SAVE_A_LIVE_PLOT, cwd=folder)
        run(python, "-m", "pip", "uninstall", "-y", "activation-functions-course", cwd=tmp_path)
