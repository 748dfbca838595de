"""Read a class list, as a spreadsheet saves it."""

import csv
import io
import re
from pathlib import Path

Roster = dict[str, str]  # the name for each identifier

# Headings, in lower case and without spaces or signs. Where a file has several, the earliest here is used.
_IDENTIFIERS = (
    "id",
    "studentid",
    "identifier",
    "studentnumber",
    "studentno",
    "idnumber",
    "username",
    "userid",
)
_NAMES = ("name", "fullname", "studentname", "student")
_FIRST_NAMES = ("firstname", "givenname", "forename")
_LAST_NAMES = ("lastname", "surname", "familyname")

# An identifier becomes a folder's name, on any system.
_SAFE = re.compile(r"[a-z0-9]([a-z0-9._@-]{0,62}[a-z0-9])?", re.IGNORECASE | re.ASCII)
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def _table(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The headings, and the rows under them with their line numbers. Rows above the headings are a title."""
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        for row in reader:
            headings = list(map(_plain, row))
            if set(headings) & set(_IDENTIFIERS):
                return headings, [(reader.line_num, cells) for cells in reader]
    raise ValueError('no column is headed "id". The first line should read: id,name')


def _cell(row: dict[str, str], headings: tuple[str, ...]) -> str:
    text = next((row[heading] for heading in headings if heading in row), "")
    return re.sub(r"[\s\x00-\x1f]+", " ", text).strip()


def _student(headings: list[str], cells: list[str]) -> tuple[str, str]:
    if any(cell.strip() for cell in cells[len(headings) :]):
        raise ValueError("it has more cells than there are headings. Put quotes round a name with a comma")
    if any("\n" in cell and re.search(r"\n.*[,;\t]", cell) for cell in cells):
        raise ValueError("a cell has swallowed the rows before this one. Look for an unclosed quote")
    row = dict.fromkeys(headings, "") | dict(zip(headings, cells))
    identifier = _cell(row, _IDENTIFIERS)
    if not identifier:
        raise ValueError("the identifier is missing")
    if re.fullmatch(r"\d[.,]\d+E\+?\d+|\d+\.0+", identifier):
        raise ValueError(
            f"the spreadsheet has turned an identifier into {identifier}. Format the column as text"
        )
    if not _SAFE.fullmatch(identifier) or _RESERVED.fullmatch(identifier):
        raise ValueError(
            f"{identifier!r} cannot name a folder. Use A to Z and digits, with . _ - @ between them"
        )
    in_two_parts = f"{_cell(row, _FIRST_NAMES)} {_cell(row, _LAST_NAMES)}".strip()
    return identifier, _cell(row, _NAMES) or in_two_parts or identifier


def likeness(identifier: str) -> str:
    """Some disks ignore case, and a spreadsheet drops leading zeros."""
    return identifier.lower().lstrip("0")


def _roster(text: str) -> Roster:
    headings, rows = _table(text)
    if twice := [heading for heading in _IDENTIFIERS + _NAMES if headings.count(heading) > 1]:
        raise ValueError(f"two columns are headed {twice[0]!r}. Remove one.")
    roster = {}
    lines: dict[str, int] = {}
    for line, cells in rows:
        if not "".join(cells).strip():
            continue
        try:
            identifier, name = _student(headings, cells)
        except ValueError as error:
            raise ValueError(f"line {line}: {error}.") from None
        if earlier := lines.get(likeness(identifier)):
            raise ValueError(
                f"line {line}: {identifier} repeats line {earlier}, ignoring case and leading zeros."
            )
        lines[likeness(identifier)] = line
        roster[identifier] = name
    if not roster:
        raise ValueError("it lists no students.")
    return roster


def read_roster(path: Path) -> Roster:
    try:
        return _roster(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(
            f'{path}: it is not UTF-8 text. In the spreadsheet, save it as "CSV UTF-8".'
        ) from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
