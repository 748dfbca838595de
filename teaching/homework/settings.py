"""The steps that nbgrader takes with this homework. A class's nbgrader_config.py calls this."""

from pathlib import Path

from traitlets.config import Config

# Named in text, so that they are imported only when something is marked.
_OURS = "teaching.homework"
_NBGRADER = "nbgrader.preprocessors"


def configure(c: Config, folder: Path) -> None:
    root = folder.resolve()
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.db_url = f"sqlite:///{root / 'gradebook.db'}?timeout=60"  # several markers share it
    c.GenerateAssignment.preprocessors = [f"{_NBGRADER}.CheckCellMetadata", f"{_NBGRADER}.SaveCells"]
    c.Autograde.create_student = False
    c.Autograde.exporter_class = f"{_OURS}.restoring.RestoringExporter"
    c.Autograde.sanitize_preprocessors = []  # the exporter has done that
    c.Autograde.autograde_preprocessors = [
        f"{_OURS}.running.Run",
        f"{_OURS}.judging.Judge",
        f"{_NBGRADER}.SaveAutoGrades",
        f"{_NBGRADER}.AssignLatePenalties",
    ]
