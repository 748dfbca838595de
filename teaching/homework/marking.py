"""Have nbgrader mark each submission that is new or has changed, several at a time."""

import json
import logging
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from nbgrader.converters import Autograde
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.log import get_logger

from .course import Course
from .restoring import fingerprint

_stopping = threading.Event()  # after Ctrl-C, a worker finishes the submission in hand and takes no other


def outcome(course: Course, student: str, name: str) -> dict[str, Any] | None:
    """What marking found, if it was finished and is up to date."""
    try:
        found = json.loads(course.notebook("autograded", student, name).read_bytes())["metadata"]["homework"]
        return (
            found
            if "verdicts" in found and found["fingerprint"] == fingerprint(course, student, name)
            else None
        )
    except (OSError, ValueError, KeyError):
        return None


def waiting(course: Course, name: str) -> list[str]:
    handed_in = [each for each in course.variants(name) if course.notebook("submitted", each, name).exists()]
    return [student for student in handed_in if outcome(course, student, name) is None]


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, lambda *_: _stopping.set())
    get_logger().setLevel(logging.CRITICAL)  # a student's endless loop is no emergency
    warnings.filterwarnings("ignore", module="nbgrader")  # SQLAlchemy's, about how nbgrader adds rows


def _autograde(course: Course, student: str, name: str) -> str:
    """Returns what went wrong on the teacher's side, if anything did."""
    if _stopping.is_set():
        return ""
    config = course.config()
    directory = CourseDirectory(config=config, assignment_id=name, student_id=student, notebook_id=name)
    log = logging.getLogger("autograde")
    log.handlers = [logging.FileHandler(course.root / "marking.log", encoding="utf-8", delay=True)]
    log.setLevel(logging.ERROR)
    try:
        Autograde(directory, config=config, log=log, force=True).start()
    except NbGraderException:
        return f"{student} could not be marked. The reason is in {course.root / 'marking.log'}."
    return ""


def mark(course: Course, name: str, students: list[str], jobs: int | None = None) -> Iterator[str]:
    """Yields once for each student, with any trouble."""
    jobs = jobs or min(4, os.process_cpu_count() or 1)
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)
    try:
        for done in as_completed([pool.submit(_autograde, course, student, name) for student in students]):
            yield done.result()
    except KeyboardInterrupt:
        print("\nFinishing the submissions in hand.", file=sys.stderr)
        raise
    except BrokenProcessPool:
        raise ValueError("A marking process was killed. Run the command again, with --jobs 1.") from None
    finally:
        pool.shutdown(cancel_futures=True)
