"""Find whose each downloaded file is, and copy it to where nbgrader looks."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from course_lib.whole_files import contents

from .course import Course, save
from .roster import Roster
from .submission import read_submission

NOTES = "collected.txt"  # beside a submission: anything odd about how it arrived
_OWN_FOLDERS = ("handouts", "submitted", "autograded", "replaced", "feedback", "source", "release")


class File(NamedTuple):
    """Of a student's several files, the greatest is marked."""

    is_notebook: bool
    is_this_set: bool
    is_named: bool  # after the student, by the platform or by a folder
    modified: float
    path: Path


def _words(text: str) -> list[str]:
    """In lower case and without accents, as platforms write names."""
    letters = [c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c)]
    return re.findall(r"[^\W_]+", "".join(letters))


def _spellings(roster: Roster) -> dict[str, set[str]]:
    """Who may be meant by each run of letters: an identifier, or a name with either end first."""
    spellings = defaultdict(set)
    for student, name in roster.items():
        words = _words(name)
        turns = ["".join(words[i:] + words[:i]) for i in range(len(words))]
        for spelling in ["".join(_words(student)), *turns]:
            if not re.fullmatch(r"\d{0,3}", spelling):  # the 2 in "homework (2)" is nobody
                spellings[spelling].add(student)
    return spellings


def _named_in(path: Path, roster: Roster, spellings: dict[str, set[str]]) -> set[str]:
    """The first mention counts, since a platform puts its own label before the name that the student chose."""
    for piece in path.with_suffix("").parts:
        if piece in roster:
            return {piece}
        words = _words(piece)
        for start in range(len(words)):
            for end in range(len(words), start, -1):
                if students := spellings.get("".join(words[start:end])):
                    return students
    return set()


def _files(folder: Path) -> list[Path]:
    def is_litter(path: Path) -> bool:
        return any(piece.startswith((".", "__MACOSX")) for piece in path.relative_to(folder).parts)

    return sorted(path for path in folder.rglob("*") if not path.is_dir() and not is_litter(path))


def _store(course: Course, name: str, student: str, file: File, notes: list[str]) -> str:
    """Returns why the file was not taken, if it was not."""
    target = course.notebook("submitted", student, name)
    new, old = file.path.read_bytes(), contents(target)

    def archived(data: bytes) -> Path:
        return course.root / "replaced" / student / name / f"{hashlib.sha256(data).hexdigest()[:12]}.ipynb"

    if old not in (None, new):
        if archived(new).exists():
            return f"a later submission from {student} has replaced it"
        if not (file.is_notebook and file.is_this_set) and read_submission(target).set_name == name:
            return f"it is not a notebook of this set, and {student} has already handed one in"
        save(archived(old or b""), old or b"")
    save(target.with_name(NOTES), "\n".join(notes).encode(errors="replace"))
    save(target, new)
    return ""


def collect(course: Course, name: str, folder: Path) -> list[str]:
    """Returns a line for each file that was not taken. Nothing in `folder` is changed."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. If the submissions came as a zip file, unpack it first.")
    is_ours = any(folder.resolve().is_relative_to(course.root / own) for own in _OWN_FOLDERS)
    if is_ours or course.root.is_relative_to(folder.resolve()):
        raise ValueError(f"{folder} holds the class's own files. Name a folder with only submissions in it.")
    names = course.names()
    roster = {student: names[student] for student in course.variants(name)}
    spellings = _spellings(roster)
    handed_in = defaultdict(list)
    not_taken = {}
    for path in _files(folder):
        if path.is_symlink() or not path.is_file():
            not_taken[path] = "it is a link, or not a plain file"
            continue
        try:
            submission = read_submission(path)
        except OSError as error:
            not_taken[path] = str(error.strerror)
            continue
        named = _named_in(path.relative_to(folder), roster, spellings)
        owners = named if len(named) == 1 else (named or set(roster)) & {submission.made_for}
        if not owners:
            not_taken[path] = "its owner is unknown. Put it in a folder named after the student's identifier"
        for owner in owners:
            is_this_set = submission.set_name in ("", name)
            handed_in[owner].append(
                File(submission.is_notebook, is_this_set, bool(named), path.stat().st_mtime, path)
            )

    for student, files in handed_in.items():
        *others, chosen = sorted(files)
        shown = chosen.path.relative_to(folder)
        notes = []
        if not chosen.is_named:
            notes.append(
                f"The name {shown} names no student, so it was taken to be from the notebook's owner."
            )
        elif name not in chosen.path.name and chosen.path.stem != student:
            notes.append(f"The file was renamed, to {chosen.path.name}.")
        if rivals := [other.path for other in others if other.is_notebook]:
            notes.append(f"There were {len(rivals) + 1} notebooks, and {shown} was marked.")
            not_taken |= dict.fromkeys(rivals, f"{shown} was marked for {student} instead")
        if reason := _store(course, name, student, chosen, notes):
            not_taken[chosen.path] = reason
    return [f"Not taken: {path.relative_to(folder)}: {reason}." for path, reason in not_taken.items()]


def strangers(course: Course, name: str) -> list[str]:
    """nbgrader's exchange collects from anyone, whether or not they were given numbers."""
    known = course.variants(name)
    students = sorted(path.parent.name for path in course.root.glob(f"submitted/*/{name}"))
    return [
        f"Not marked: {student} was never handed this set." for student in students if student not in known
    ]
