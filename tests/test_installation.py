import importlib.util
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def clone(tmp_path):
    """The project's files, without anything that git ignores."""
    ignored = [line.strip("/").split("/")[-1] for line in (ROOT / ".gitignore").read_text().split()]
    return shutil.copytree(ROOT, tmp_path / "my course", ignore=shutil.ignore_patterns(".git", *ignored))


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


def test_start_installs_once_and_repairs_an_interrupted_install(clone, monkeypatch):
    spec = importlib.util.spec_from_file_location("start", clone / "start.py")
    start = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(start)
    calls, half_written = [], clone / ".venv" / "half-written"

    def pip(command, cwd):
        calls.append(command)
        if len(calls) == 2:
            half_written.touch()
            raise KeyboardInterrupt
        return 0

    monkeypatch.setattr(start.subprocess, "call", pip)
    with pytest.raises(KeyboardInterrupt):
        start.install()
    start.install()
    start.install()
    assert len(calls) == 4 and not half_written.exists()
    (clone / "pyproject.toml").write_text("# new requirements")
    start.install()
    assert len(calls) == 6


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
    assert "py-2d3-2e12" in text and install_step(text)[2] == "binder/requirements.txt"
    assert re.search(r"COPY .*src/ \$\{REPO_DIR\}", text).start() < install_step(text).start()


@pytest.mark.slow
def test_binders_install_step_runs_a_lesson(clone, run, tmp_path):
    step, python = install_step(dockerfile(clone, run)), fresh_python(tmp_path / "binder")
    run(
        python,
        "-m",
        "pip",
        "install",
        "jupyterlab==4.4.*",
        "ipywidgets==8.1.*",
        "ipykernel==7.0.*",
        cwd=clone,
    )  # the image's
    run(python, "-m", "pip", *step[1].split(), step[2], cwd=clone)
    assert run(python, "-m", "jupyterlab", "--version", cwd=clone).startswith("4.4")
    assert " passed" in run(python, "-m", "pytest", "--nbval", "notebooks/06_psi_family.ipynb", cwd=clone)


@pytest.mark.slow
def test_a_wheel_and_a_git_url_each_run_a_lesson_outside_the_checkout(clone, run, tmp_path):
    python = fresh_python(tmp_path / "elsewhere")
    run(python, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, clone, cwd=tmp_path)
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m test"):
        run("git", *command.split(), cwd=clone)
    repository = clone.rename(tmp_path / "repository")
    for number, source in enumerate((next(tmp_path.glob("*.whl")), f"git+{repository.as_uri()}")):
        folder = tmp_path / f"lessons{number}"
        run(python, "-m", "pip", "install", source, cwd=tmp_path)
        assert "Wrote 14" in run(python, "-m", "course_lib", "copy", folder, cwd=tmp_path)
        assert " passed" in run(
            python, "-m", "pytest", "--nbval", "09_learning_from_images.ipynb", cwd=folder
        )
        assert "site-packages" in run(
            python, "-c", "import course_lib as cl; cl.stored_study(); print(cl)", cwd=folder
        )
        run(python, "-m", "pip", "uninstall", "-y", "activation-functions-course", cwd=tmp_path)
