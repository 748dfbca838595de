"""Work with the lessons as files."""

import argparse
import sys
from pathlib import Path

from .notebook_files import copy_lessons, lesson_paths, refresh


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m course_lib", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, what in (
        ("copy", "the lessons"),
        ("solutions", "the lessons, with their solutions filled in,"),
    ):
        command = commands.add_parser(name, help=f"write {what} into a folder; nothing is overwritten")
        command.add_argument("folder", type=Path)
    command = commands.add_parser("refresh", help="run lessons and store their outputs")
    command.add_argument("notebooks", type=Path, nargs="*", help="all of them, if none is named")
    options = parser.parse_args(arguments)
    try:
        if options.command == "refresh":
            for path in options.notebooks or lesson_paths():
                refresh(path)
                print("Refreshed", path.name)
        else:
            written, kept = copy_lessons(
                options.folder.expanduser(), solutions=options.command == "solutions"
            )
            for path in kept:
                print(f"Left {path.name} alone: it is already there.")
            print(f"Wrote {len(written)} lessons to {options.folder}.")
    except OSError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main(sys.argv[1:])
