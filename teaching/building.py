"""The steps that the website and the slides have in common, from the command line to the filled folder."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.originals import published_lessons

from . import own_folder, web
from .recording.lessons import Lesson, record_all


def parser_for(command: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python start.py {command}", description=description)
    parser.add_argument("folder", type=lambda text: Path(text).expanduser())
    return parser


def build(command: str, folder: Path, write: Callable[[list[Lesson], Path], None]) -> None:
    """`write` gets the recorded lessons and an empty draft folder. Trouble ends the program with one line."""
    try:
        own_folder.check(folder, command)  # before the long wait
        web.install()
        lessons = record_all(published_lessons())
        with TemporaryDirectory() as scratch:
            draft = Path(scratch) / command
            draft.mkdir()
            write(lessons, draft)
            own_folder.fill(folder, draft, command)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command carries on from the lessons that are already recorded.")
    print(f"Done. Open {folder / 'index.html'}.")
    if failures := [f"{lesson.path.name}: {lesson.failure}" for lesson in lessons if lesson.failure]:
        sys.exit("\n".join(["These lessons did not run, so their pictures stand still:", *failures]))
