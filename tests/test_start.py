"""start.py, with pip played by a stand-in. test_installation.py installs for real."""

import ast
import importlib.util
import os
import shutil
from pathlib import Path

import pytest

START = Path(__file__).parents[1] / "start.py"


@pytest.fixture
def start(tmp_path, monkeypatch):
    root = tmp_path / "José Ángel"
    root.mkdir()
    (root / "pyproject.toml").touch()
    spec = importlib.util.spec_from_file_location("start", shutil.copy(START, root))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.installs = 0

    def pip(command, cwd):
        packages = packages_of(module)
        (packages / "pip").mkdir(exist_ok=True)
        (packages / "_editable_impl_activation_functions_course.pth").write_text(str(root), encoding="utf-8")
        module.installs += "install" in command
        return 0

    monkeypatch.setattr(module.subprocess, "call", pip)
    return module


def packages_of(start):
    return next(start.HOME.glob("**/site-packages"))


def test_it_installs_once_and_again_for_new_requirements(start):
    start.install()
    start.install()
    assert start.installs == 1
    (start.HOME / "mine").touch()
    (start.ROOT / "pyproject.toml").write_text("# new requirements")
    start.install()
    assert start.installs == 2 and (start.HOME / "mine").exists()


def test_it_repairs_an_interrupted_install(start, monkeypatch):
    def interrupted(command, cwd):
        (start.HOME / "half-written").touch()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(start.subprocess, "call", interrupted)
        start.install()
    start.install()
    assert start.installs == 1 and not (start.HOME / "half-written").exists()


@pytest.mark.parametrize("fate", ["upgraded", "removed"])
def test_it_installs_again_when_its_python_has_changed(start, fate):
    start.install()
    if fate == "upgraded":  # the packages are in the folder of another version
        packages_of(start).rename(start.HOME / "packages of 3.10")
    else:
        os.remove(start.PYTHON)
    start.install()
    assert start.installs == 2 and start.environment_works()


def test_it_never_clears_an_environment_that_it_did_not_make(start):
    start.HOME.mkdir()
    (start.HOME / "mine").touch()
    start.install()
    assert (start.HOME / "mine").exists()


def test_the_course_is_found_without_its_pth_file(start):
    start.install()
    (pointer,) = packages_of(start).glob("*.pth")
    pointer.unlink()
    (start.ROOT / "stand_in.py").touch()
    assert start.run("stand_in", folder=start.ROOT.parent) == 0


def test_an_old_python_gets_as_far_as_the_message(start, monkeypatch):
    tree = ast.parse(START.read_text(encoding="utf-8"), feature_version=(3, 7))
    assert (
        ast.unparse(tree.body[1]) == "from __future__ import annotations"
    )  # or list[str] raises a TypeError
    monkeypatch.setattr(start.sys, "version_info", (3, 8, 18))
    with pytest.raises(SystemExit, match="3.13 or later"):
        start.main([])


@pytest.mark.parametrize("depth, advice", [(97, "retry"), (98, "too long for Windows")])
def test_a_deep_folder_on_windows_is_named_as_the_cause(start, monkeypatch, depth, advice):
    monkeypatch.setattr(start, "WINDOWS", True)
    monkeypatch.setattr(start, "ROOT", "C" * depth)
    assert advice in start.advice()


def test_each_command_goes_to_its_module(start, monkeypatch):
    commands = []
    monkeypatch.setattr(start, "run", lambda *command, folder=start.ROOT: commands.append((*command, folder)))
    start.main(["refresh", "sub/c.ipynb"])
    start.main(["--no-browser"])
    assert commands == [
        ("course_lib", "refresh", "sub/c.ipynb", None),
        ("course_lib", "own", "my_lessons", start.ROOT),
        (
            "jupyterlab",
            "--LabApp.default_url=/lab/tree/my_lessons/00_start_here.ipynb",
            "--no-browser",
            start.ROOT,
        ),
    ]


@pytest.mark.slow
def test_a_teachers_tools_are_installed_once_and_only_when_needed(start, monkeypatch):
    commands = []
    monkeypatch.setattr(start, "run", lambda *command, folder=start.ROOT: commands.append((*command, folder)))
    installs = []
    for arguments in (
        ["copy", "a"],
        ["site", "b"],
        ["slides", "c"],
        ["homework", "rubric", "1"],
        ["site", "b"],
    ):
        start.main(arguments)
        installs.append(start.installs)
    assert installs == [1, 2, 2, 3, 3]
    assert commands[1] == ("teaching.site", "b", None) and commands[3] == (
        "teaching.homework",
        "rubric",
        "1",
        None,
    )
