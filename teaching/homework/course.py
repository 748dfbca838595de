"""A class's folder. It is laid out as nbgrader expects, and also holds each student's numbers."""

import json
import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from course_lib.whole_files import contents, write_whole

from .problems import ProblemSet, Variant
from .roster import Roster, likeness
from .variants import draw

_SETTINGS = """\
import sys
from pathlib import Path

sys.path.append({repository!r})  # where the course is
from teaching.homework.settings import configure

c = get_config()
configure(c, Path(__file__).parent)

c.CourseDirectory.course_id = "activations"
c.Run.seconds = 20  # for one cell
c.Run.total_seconds = 120  # for one submission
c.Run.megabytes = 2000
"""


def save(path: Path, data: bytes) -> None:
    """Write one of the commands' own files, whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if (old := contents(path)) != data:
        write_whole(path, data, replacing=old)


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def open(cls, folder: Path, create: bool = False) -> "Course":
        course = cls(folder.resolve())
        if b"teaching.homework" in (contents(course.settings) or b""):
            return course
        if not create:
            raise ValueError(f"{folder} is not a class's folder. The hand-out command makes one.")
        if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise ValueError(f"{folder} already holds other files. Name a new folder for the class.")
        if set(str(course.root)) & set("[]*?%"):
            raise ValueError(f"nbgrader cannot work in {course.root}, whose path has one of [ ] * ? %.")
        save(course.settings, _SETTINGS.format(repository=str(Path(__file__).parents[2])).encode())
        return course

    @property
    def settings(self) -> Path:
        return self.root / "nbgrader_config.py"

    def config(self) -> Config:
        try:
            return PyFileConfigLoader(str(self.settings)).load_config()
        except (SyntaxError, NameError) as error:
            raise ValueError(f"{self.settings} cannot be read: {error}") from None

    def gradebook(self) -> Gradebook:
        directory = CourseDirectory(config=self.config())
        return Gradebook(directory.db_url, directory.course_id)

    def notebook(self, step: str, student: str, name: str) -> Path:
        """`step` is one of nbgrader's folders, such as submitted or autograded."""
        return self.root / step / student / name / f"{name}.ipynb"

    def names(self) -> Roster:
        with self.gradebook() as book:
            return {each.id: each.last_name or each.id for each in book.students}

    def enrol(self, roster: Roster) -> None:
        known = {likeness(student): student for student in self.names()}
        for student in roster:
            if (earlier := known.get(likeness(student), student)) != student:
                raise ValueError(
                    f"The roster has {student}, where this class has {earlier}. Make them agree."
                )
        with self.gradebook() as book:
            for student, name in roster.items():
                book.update_or_create_student(student, last_name=name)

    def variants(self, paper: str) -> dict[str, Variant]:
        return json.loads(contents(self.root / "numbers" / f"{paper}.json") or "{}")

    def deal(self, paper: str, problem_set: ProblemSet, roster: Roster, secret: bytes) -> dict[str, Variant]:
        """The numbers are kept, so marking needs no secret, and a late arrival changes nobody else's."""
        variants = draw(problem_set, roster, secret + paper.encode(), self.variants(paper))
        save(self.root / "numbers" / f"{paper}.json", json.dumps(variants, indent=1).encode())
        return variants

    def secret(self, file: Path | None) -> bytes:
        if file is None:
            file = self.root / "secret.txt"
            if not file.exists():
                with open(file, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as new:
                    print(secrets.token_hex(32), file=new)
        if len(secret := file.read_bytes().strip()) < 16:
            raise ValueError(f"The secret in {file} is too easy to guess. Give it at least 16 characters.")
        return secret
