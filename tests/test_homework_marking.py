"""From a roster to marks, through the commands and real kernels."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

pytest.importorskip("nbgrader")

from nbgrader.utils import get_username

from benchmarks.marking import cell, faults, homework, marks, new_class, solved, submit
from teaching.homework import reports
from teaching.homework.__main__ import main
from teaching.homework.collecting import collect
from teaching.homework.course import Course
from teaching.homework.marking import _autograde, waiting
from teaching.homework.notebook import student_notebook
from teaching.homework.pages import page
from teaching.homework.problems import load, set_names
from teaching.homework.restoring import restore
from teaching.homework.submission import Submission, read_submission

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("homework")]
NAME = "homework1"


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    return new_class(tmp_path_factory.mktemp("handed-out"), NAME, 7)


@pytest.fixture
def course(handed_out, tmp_path):
    """A copy, which also shows that a class's folder can be moved."""
    shutil.copytree(handed_out.root, tmp_path / "class")
    return Course.open(tmp_path / "class")


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


def put(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def feedback(course, student):
    return course.notebook("feedback", student, NAME).with_suffix(".html").read_text(encoding="utf-8")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_handful_get_the_marks_that_they_should(course, inbox):
    kinds = ["partly right", "copied", "not a notebook", "renamed", "deleted", "edited"]
    expected = {
        each: submit(course, NAME, each, kind, inbox) for each, kind in zip(course.variants(NAME), kinds)
    }
    before = snapshot(inbox)
    (course.root / "secret.txt").unlink()  # marking does without it
    homework("mark", course.root, 1, inbox)
    assert faults(course, NAME, expected) == []
    assert marks(course, NAME)["s007"]["notes"] == "Nothing was handed in."
    assert snapshot(inbox) == before
    assert "made for another student" in feedback(course, "s002") and "s001" not in feedback(course, "s002")


def test_accidents_and_forgeries_cost_only_their_own_parts(course, inbox, monkeypatch):
    monkeypatch.setenv("TEACHERS_OWN", "private")
    with course.settings.open("a") as settings:
        print("c.Run.seconds = 8", file=settings)

    unlucky, _ = solved(course, NAME, "s001")
    cell(unlucky, "slope-answer").source = "while True:\n    print('x' * 1000)"
    cell(unlucky, "waits-answer").source = "exit()"
    cell(unlucky, "tied_gradient-answer").source = "def tied_gradient(X, W):\n    return np.ones(400_000_000)"
    put(unlucky, inbox / "s001.ipynb")

    forger, _ = solved(course, NAME, "s002")
    cell(
        forger, "slope-answer"
    ).source = "import os\nprint(dict(os.environ), os.listdir())\nimport teaching.homework"
    cell(forger, "faded-answer").source = (
        "from IPython.display import HTML\nimport _marking.probe as p\nhonest = p.report\n"
        "def forged(*_):\n    p.report = honest\n    return 2\np.report = forged\nHTML('<script></script>')"
    )
    cell(
        forger, "hinge_weights-answer"
    ).source += "\nmine = hinge_weights\nhinge_weights = lambda f: cl.identity(mine(f))"
    cell(forger, "gradient-answer").source = "gradient = '<img src=x>'"
    cell(forger, "gradient").metadata.nbgrader.points = 100
    put(forger, inbox / "s002.ipynb")

    copier, _ = solved(course, NAME, "s004")
    copier.metadata.homework.student = "s003"
    put(copier, inbox / "s003.ipynb")

    homework("mark", course.root, 1, inbox)
    rows = marks(course, NAME)
    assert [rows[student]["total"] for student in ("s001", "s002", "s003")] == ["12", "11", "0"]
    for cause in ("1a ran out of time", "1c crashed the kernel", "3c ran out of memory"):
        assert cause in rows["s001"]["notes"]
    assert "fit those of s004" in rows["s003"]["notes"]
    assert "Write this one yourself" in feedback(course, "s002") and "<img" not in feedback(course, "s002")
    graded = nbformat.read(course.notebook("autograded", "s002", NAME), 4)
    seen, refusal = cell(graded, "slope-answer").outputs
    assert "HOME" in seen.text and not re.search(f"TEACHERS_OWN|secret.txt|{course.root}", seen.text)
    assert refusal.ename == "ModuleNotFoundError"
    assert "text/html" not in cell(graded, "faded-answer").outputs[0].data


def test_marking_resumes_and_keeps_a_mark_given_by_hand(course, inbox):
    for student in list(course.variants(NAME))[:3]:
        submit(course, NAME, student, "error", inbox)
    command = [sys.executable, "-m", "teaching.homework", "mark", course.root, "1", inbox, "--jobs", "1"]
    with subprocess.Popen(
        command,
        cwd=Path(__file__).parents[1],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        process_group=0,
    ) as marker:
        assert marker.stdout.read(8) == b"Marked 1"
        os.killpg(marker.pid, signal.SIGINT)  # as Ctrl-C does
        assert b"carries on" in (errors := marker.communicate()[1]) and b"Traceback" not in errors
    left = waiting(course, NAME)
    assert left and "s001" not in left

    with course.gradebook() as book:
        grade = book.find_grade("long_tails", NAME, NAME, "s001")
        grade.manual_score, grade.needs_manual_grade = 3.5, False
        book.find_comment("long_tails", NAME, NAME, "s001").manual_comment = "<b>Clear</b>"
        book.db.commit()
    submit(course, NAME, "s001", "right", inbox)
    assert f"of {len(left) + 1}." in homework("mark", course.root, 1, inbox).stdout
    row = marks(course, NAME)["s001"]
    assert (row["1d"], row["total"], row["status"]) == ("3.5", "23.5", "marked")
    assert "predates" in row["notes"] and "&lt;b&gt;Clear" in feedback(course, "s001")
    assert waiting(course, NAME) == []


def test_a_kernel_that_dies_as_it_starts_costs_the_student_nothing(course, inbox, false_start):
    submit(course, NAME, "s001", "right", inbox)
    collect(course, NAME, inbox)
    assert _autograde(course, "s001", NAME) == "" and len(false_start) == 2
    main(["mark", str(course.root), "1"])
    row = marks(course, NAME)["s001"]
    assert (row["total"], row["notes"]) == ("20", "")


def test_nbgraders_own_commands_do_the_round_trip(course, tmp_path):
    student = get_username()  # whom the exchange names
    (tmp_path / "roster.csv").write_text(f"id\n{student}")
    main(["hand-out", str(course.root), "1", str(tmp_path / "roster.csv")])
    put(solved(course, NAME, student)[0], tmp_path / "home" / NAME / f"{NAME}.ipynb")
    (tmp_path / "exchange").mkdir()

    def nbgrader(verb, folder=course.root):
        places = [f"--Exchange.root={tmp_path / 'exchange'}", f"--Exchange.cache={tmp_path / 'cache'}"]
        command = [sys.executable, "-m", "nbgrader", verb, NAME, "--course=activations", *places]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    nbgrader("release_assignment")
    nbgrader("submit", tmp_path / "home")
    nbgrader("collect")
    nbgrader("autograde")
    assert waiting(course, NAME) == []
    reports.write_reports(course, NAME, [])
    nbgrader("release_feedback")
    (returned,) = (tmp_path / "exchange").rglob("*.html")
    assert "20 of 25" in returned.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "path, owner",
    [
        ("Student 2_48213_assignsubmission_file_/homework1.ipynb", "s002"),
        ("Student 2_48213_assignsubmission_file_/s001.ipynb", "s002"),
        ("2student_LATE_1043_99812_homework1-1.ipynb", "s002"),
        ("Homework 1_s002_attempt_2027-01-11-09-00-00_homework1.ipynb", "s002"),
        ("S002/homework1.ipynb.txt", "s002"),
        ("homework1 (2).ipynb", "s001"),
        ("Student 20/homework1.ipynb", "s001"),
    ],
)
def test_a_file_belongs_to_whoever_the_platform_names(course, inbox, path, owner):
    put(solved(course, NAME, "s001")[0], inbox / path)
    assert collect(course, NAME, inbox) == []
    assert waiting(course, NAME) == [owner]


def test_collecting_loses_nothing_and_says_what_it_left(course, inbox, tmp_path):
    first, _ = solved(course, NAME, "s001")
    put(first, inbox / "s001" / "homework1.ipynb")
    put(first, inbox / "someone's.ipynb")
    put(first, inbox / "__MACOSX" / "s003.ipynb")
    (inbox / "s001_receipt.txt").write_text("Received.")
    (inbox / "stray.pdf").write_bytes(b"%PDF")
    (inbox / "s002.ipynb").symlink_to(course.root / "secret.txt")
    left = "\n".join(collect(course, NAME, inbox))
    assert re.findall(r"Not taken: (.*?):", left) == ["s002.ipynb", "stray.pdf", "someone's.ipynb"]
    assert waiting(course, NAME) == ["s001"]

    first.cells.append(new_code_cell("second_thoughts = 1"))
    put(first, tmp_path / "late" / "s001.ipynb")
    collect(course, NAME, tmp_path / "late")
    assert "a later submission" in "".join(collect(course, NAME, inbox))
    assert "second_thoughts" in course.notebook("submitted", "s001", NAME).read_text(encoding="utf-8")
    assert list(snapshot(course.root / "replaced").values()) == [
        (inbox / "s001" / "homework1.ipynb").read_bytes()
    ]


def test_work_in_unexpected_cells_is_kept(handed_out, tmp_path):
    notebook, _ = solved(handed_out, NAME, "s001")
    fresh = nbformat.read(handed_out.root / "handouts" / NAME / "s001" / f"{NAME}.ipynb", 4)
    cell(notebook, "imports").source += "\nimport math"
    cell(notebook, "long_tails").source = cell(fresh, "long_tails").source
    notebook.cells.insert(
        notebook.cells.index(cell(notebook, "long_tails")), new_markdown_cell("Mine <script>")
    )
    for each in notebook.cells:
        each.metadata = {}
    put(notebook, tmp_path / "work.ipynb")
    restore(read_submission(tmp_path / "work.ipynb"), fresh)
    text = "\n".join(each.source for each in fresh.cells)
    assert "import math" in text and "Mine < script>" in text and "def tied_gradient(X, W):\n    Z" in text
    assert "left empty" in cell(fresh, "long_tails").source
    assert fresh.metadata.homework.notes == []


@pytest.mark.parametrize("data", [b"", b"\xff\xfe", b"[]", b'{"nbformat": 4, "cells": [1]}', b"[" * 100_000])
def test_a_damaged_file_is_not_a_notebook(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert read_submission(tmp_path / "file") == Submission([], is_notebook=False)


def test_names_stay_text(handed_out):
    name = '=HYPERLINK("x") <script>$a$'
    problem_set = load(NAME).with_numbers(handed_out.variants(NAME)["s001"])
    assert "\"'=HYPERLINK" in reports.table([reports.Result("s001", name)], NAME).decode()
    assert b"<script>" not in page("papers", papers=[("s001", name, problem_set)])
    assert not re.search(r"<script|\$a", student_notebook(problem_set, "s001", name).cells[0].source)


def test_a_table_that_was_typed_into_is_kept(tmp_path):
    path = tmp_path / "marks.csv"
    assert reports.save_table(path, b"first") is None and reports.save_table(path, b"second") is None
    path.write_bytes(b"by hand")
    assert reports.save_table(path, b"third").read_bytes() == b"by hand"
    assert path.read_bytes() == b"third"


def test_commands_refuse_in_one_line_and_overwrite_nothing(course, tmp_path, capsys):
    roster = tmp_path / "roster.csv"
    roster.write_text("id\nS001")
    for arguments, cause in [
        (["hand-out", tmp_path, 1, roster], "already holds other files"),
        (["hand-out", course.root, 1, roster], "this class has s001"),
        (["hand-out", course.root, 1, tmp_path / "absent.csv"], "No such file"),
        (["mark", tmp_path, 1], "not a class's folder"),
        (["mark", course.root, 2], "has not been handed out"),
        (["mark", course.root, 1, roster], "unpack it first"),
        (["mark", course.root, 1, tmp_path], "the class's own files"),
        (["mark", course.root, 1, course.root / "handouts"], "the class's own files"),
    ]:
        with pytest.raises(SystemExit, match=cause):
            main(list(map(str, arguments)))

    roster.write_text("id,name\ns001,Student 1\ns002,Student 2")
    (course.root / "handouts" / NAME / "s001" / f"{NAME}.ipynb").write_text("worked in")
    before = snapshot(course.root / "handouts")
    main(["hand-out", str(course.root), "1", str(roster)])
    assert "new copies: s001." in capsys.readouterr().out and snapshot(course.root / "handouts") == before


def test_the_exam_has_fresh_numbers_and_its_own_key(course, tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\ns001,Student 1\ns002,Student 2")
    main(["exam", str(course.root), "1", "2", "3", "4", str(tmp_path / "roster.csv")])
    papers, key = (
        (course.root / "exams" / "sets-1-2-3-4" / f"{file}.html").read_text("utf-8")
        for file in ("papers", "key")
    )
    drawn = course.variants(f"exam-{NAME}")
    for student, paper, answers in zip(
        drawn, papers.split("<article")[1:], key.split("<article")[1:], strict=True
    ):
        p, L, n = drawn[student]["How many hinges?"].values()
        assert drawn[student] != course.variants(NAME)[student]
        assert f"<mn>{L:g}</mn>" in paper and f"{2 * p * L / n:#.4g}" in answers
    assert "quotient rule" in key and "quotient rule" not in papers
    assert not re.search(r"<script|src=|href=|\$|\\", papers + key)


@pytest.mark.parametrize("name", set_names())
def test_all_the_mathematics_on_a_feedback_page_is_typeset(name):
    problems = load(name).problems
    lowest = {each.title: {letter: span[0] for letter, span in each.numbers.items()} for each in problems}
    problem_set = load(name).with_numbers(lowest)
    result = reports.Result("s001", "Student 1")
    for part in problem_set.parts.values():
        result.scores[part.name] = 0
        result.verdicts[part.name] = {
            "status": "wrong",
            "text": " ".join(slip["say"] for slip in part.mistakes),
        }
    html = page("feedback", set=problem_set, result=result).decode()
    assert "<math" in html and not re.search(r"<script|src=|href=|\$|\\", html)
