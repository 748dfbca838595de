"""The folder and the address that `site` and `slides` are given."""

import argparse
import shutil

import pytest

from teaching import own_folder
from teaching.site.launching import launch_links, repository_address


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != own_folder.RECEIPT)
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


@pytest.fixture
def build(tmp_path):
    def build(files, purpose="site"):
        shutil.rmtree(tmp_path / "draft", ignore_errors=True)
        for name, text in files.items():
            (tmp_path / "draft" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "draft" / name).write_text(text)
        own_folder.fill(tmp_path / "out", tmp_path / "draft", purpose)
        return tmp_path / "out"

    return build


def test_a_second_build_replaces_its_own_files_and_keeps_the_users(build):
    out = build({"a.html": "old", "gone/ψ b.html": "old"})
    (out / "lecture.pdf").write_text("mine")
    assert contents(build({"a.html": "new"})) == {"a.html": "new", "lecture.pdf": "mine"}


@pytest.mark.parametrize("name", ["a.html", "b.html"])
def test_a_file_that_the_user_changed_or_added_stops_the_build(build, name):
    out = build({"a.html": "old", "c.html": "old"})
    (out / name).write_text("mine")
    before = contents(out)
    with pytest.raises(FileExistsError, match=name):
        build({"a.html": "new", "b.html": "new", "c.html": "new"})
    assert contents(out) == before


def test_somebody_elses_folder_is_refused(build, tmp_path):
    out = build({"index.html": "decks"}, "slides")
    with pytest.raises(FileExistsError, match="did not make"):
        build({"index.html": "pages"}, "site")
    (out / own_folder.RECEIPT).unlink()
    with pytest.raises(FileExistsError, match="did not make"):
        build({"other.html": "decks"}, "slides")
    with pytest.raises(FileExistsError, match="is a file"):
        own_folder.check(out / "index.html", "site")
    assert contents(out) == {"index.html": "decks"}


def test_a_build_that_was_stopped_midway_can_be_run_again(build, monkeypatch):
    build({"a": "1", "b": "1"})
    move = shutil.move

    def move_one_and_stop(file, target):
        move(file, target)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "move", move_one_and_stop)
        build({"a": "2", "b": "2"})
    assert contents(build({"a": "3", "b": "3"})) == {"a": "3", "b": "3"}


@pytest.mark.parametrize(
    "typed",
    [
        "https://github.com/OWNER/COURSE",
        " https://github.com/OWNER/COURSE.git ",
        "https://www.github.com/OWNER/COURSE/",
        "https://github.com/OWNER/COURSE/tree/main?tab=readme#top",
        "github.com/OWNER/COURSE",
        "git@github.com:OWNER/COURSE.git",
        "ssh://git@github.com/OWNER/COURSE.git",
    ],
)
def test_a_github_address_as_people_paste_it(typed):
    assert launch_links("03_relu.ipynb", repository_address(typed)) == {
        "Run on Binder": "https://mybinder.org/v2/gh/OWNER/COURSE/HEAD?urlpath=lab/tree/notebooks/03_relu.ipynb",
        "Open in Colab": "https://colab.research.google.com/github/OWNER/COURSE/blob/colab/03_relu.ipynb",
    }


def test_another_host_gets_binder_and_a_copy_to_upload():
    binder, colab = launch_links("03_relu.ipynb", repository_address("https://example.org/a/b.git")).values()
    assert binder.startswith("https://mybinder.org/v2/git/https%3A%2F%2Fexample.org%2Fa%2Fb.git/HEAD?")
    assert colab == "../colab/03_relu.ipynb"


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "OWNER/COURSE",
        "https://github.com/OWNER",
        "javascript:alert(1)",
        "https://me:token@github.com/a/b",
    ],
)
def test_what_is_no_public_address_is_refused(typed):
    with pytest.raises(argparse.ArgumentTypeError):
        repository_address(typed)
