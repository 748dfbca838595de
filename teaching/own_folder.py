"""Fill a folder with built files, and never replace a file that somebody else wrote or changed."""

import hashlib
import shutil
from pathlib import Path

RECEIPT = ".built-by-the-course"  # a line for each file that was put there, with its digest


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


def _line(file: Path, folder: Path) -> str:
    return f"{hashlib.sha256(file.read_bytes()).hexdigest()} {file.relative_to(folder).as_posix()}"


def check(folder: Path, purpose: str) -> None:
    """Raise unless `folder` is new, empty, or was filled by the same command."""
    if folder.exists() and not folder.is_dir():
        raise FileExistsError(f"{folder} is a file. Name a new folder.")
    if folder.exists() and any(folder.iterdir()) and _receipt(folder)[:1] != [purpose]:
        raise FileExistsError(f"{folder} holds files that `{purpose}` did not make. Name a new folder.")


def _receipt(folder: Path) -> list[str]:
    receipt = folder / RECEIPT
    return receipt.read_text(encoding="utf-8").splitlines() if receipt.exists() else []


def _write_receipt(folder: Path, purpose: str, lines: set[str]) -> None:
    (folder / RECEIPT).write_text("\n".join([purpose, *sorted(lines)]), encoding="utf-8")


def fill(folder: Path, draft: Path, purpose: str) -> None:
    """Move the files of `draft` into `folder`, and remove those left from the last build. Others stay."""
    check(folder, purpose)
    earlier = set(_receipt(folder)[1:])
    ours = {file for file in _files(folder) if _line(file, folder) in earlier}
    targets = {folder / file.relative_to(draft): file for file in _files(draft)}
    if theirs := sorted(str(target) for target in targets.keys() - ours if target.exists()):
        raise FileExistsError(
            f"Nothing was written, so as to keep your changes to {', '.join(theirs)}. "
            "Move or delete what you changed, and build again."
        )
    new = {_line(file, draft) for file in targets.values()}
    folder.mkdir(parents=True, exist_ok=True)
    _write_receipt(folder, purpose, earlier | new)  # so that after Ctrl-C both builds' files count as ours
    for file in ours:
        file.unlink()
    for target, file in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, target)
    _write_receipt(folder, purpose, new)
