"""Hand out homework, mark it, or print an exam. docs/homework.md is the manual."""

import argparse
import subprocess
import sys
from pathlib import Path

from .problems import set_names
from .roster import read_roster

# Each command imports its own tools, so that --help is quick, and so that each marking process starts light.


def _hand_out(options: argparse.Namespace) -> None:
    from .course import Course
    from .handing_out import hand_out

    roster = read_roster(options.roster)
    course = Course.open(options.course, create=True)
    print(f"Drawing numbers for {len(roster)} students.", flush=True)
    folder, left_alone = hand_out(course, options.set, roster, course.secret(options.secret))
    if left_alone:
        print(
            f"Left alone, since they differ from new copies: {', '.join(left_alone)}. Delete them to renew them."
        )
    print(f"The notebooks are in {folder}.")


def _exam(options: argparse.Namespace) -> None:
    from .course import Course
    from .exam import write_exam

    roster = read_roster(options.roster)
    course = Course.open(options.course, create=True)
    print(f"Drawing numbers for {len(roster)} students.", flush=True)
    folder = write_exam(course, sorted(set(options.sets)), roster, course.secret(options.secret))
    print(f"Print papers.html and key.html from a browser. They are in {folder}.")


def _mark(options: argparse.Namespace) -> None:
    from .collecting import collect, strangers
    from .course import Course
    from .handing_out import register
    from .marking import mark, waiting
    from .reports import write_reports

    course, name = Course.open(options.course), options.set
    if not course.variants(name):
        raise ValueError(f"{name} has not been handed out in {options.course}.")
    register(course, name)
    not_taken = collect(course, name, options.submissions) if options.submissions else []
    students = waiting(course, name)
    troubles = []
    for count, trouble in enumerate(mark(course, name, students, options.jobs), 1):
        print(f"Marked {count} of {len(students)}.", end="\r" if count < len(students) else "\n", flush=True)
        troubles += [trouble] if trouble else []
    print(*write_reports(course, name, not_taken + strangers(course, name)), sep="\n")
    if troubles:
        sys.exit("\n".join(troubles))


def _rubric(options: argparse.Namespace) -> None:
    from .problems import load

    for label, part in load(options.set).parts.items():
        if part.is_written:
            print(f"{label}. {part.question.strip()}")
            print(*(f"\n[{line['points']}] {line['for']}" for line in part.rubric), sep="")


def _formgrader(options: argparse.Namespace) -> None:
    from .course import Course

    command = [sys.executable, "-m", "jupyterlab", "--LabApp.default_url=/formgrader", *options.more]
    sys.exit(subprocess.call(command, cwd=Course.open(options.course).root))


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _set(text: str) -> str:
    name = f"homework{text.removeprefix('homework')}"
    if name not in set_names():
        numbers = ", ".join(each.removeprefix("homework") for each in set_names())
        raise argparse.ArgumentTypeError(f"there is no set {text!r}; choose from {numbers}")
    return name


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python start.py homework", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    hand_out = commands.add_parser("hand-out", help="write each student's notebook")
    mark = commands.add_parser("mark", help="mark what is new, then write the marks and the feedback")
    formgrader = commands.add_parser("formgrader", help="open nbgrader's page for marking by hand")
    rubric = commands.add_parser("rubric", help="show how to mark a set's written answer")
    exam = commands.add_parser("exam", help="write an exam paper for each student, and the key")
    actions = {hand_out: _hand_out, mark: _mark, formgrader: _formgrader, rubric: _rubric, exam: _exam}
    for command, action in actions.items():
        command.set_defaults(action=action)
    for command in (hand_out, mark, formgrader, exam):
        command.add_argument("course", type=_path, metavar="CLASS", help="the folder for this class")
    for command in (hand_out, mark, rubric):
        command.add_argument("set", type=_set, metavar="SET", help="the number of a problem set")
    exam.add_argument("sets", type=_set, nargs="+", metavar="SET", help="the sets to take questions from")
    for command in (hand_out, exam):
        command.add_argument(
            "roster", type=_path, metavar="ROSTER", help="a CSV file with the columns id and name"
        )
        command.add_argument(
            "--secret", type=_path, metavar="FILE", help="by default, CLASS/secret.txt is made"
        )
    mark.add_argument(
        "submissions", type=_path, nargs="?", metavar="FOLDER", help="files that were handed in"
    )
    mark.add_argument("--jobs", type=int, metavar="N", help="how many to mark at once")
    formgrader.add_argument("more", nargs=argparse.REMAINDER, metavar="OPTION", help="for JupyterLab")
    return parser


def main(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    try:
        options.action(options)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ValueError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command carries on from here.")


if __name__ == "__main__":
    main(sys.argv[1:])
