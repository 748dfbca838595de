"""Build the website from the committed lessons and the manual."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.cmd.build import build_main

from .. import web
from ..building import build, parser_for
from ..recording.lessons import Lesson
from ..slides.files import write_decks
from .launching import repository_address, write_notebooks
from .pages import write_sources


def write_site(lessons: list[Lesson], folder: Path, repository: str | None) -> None:
    print("Writing the pages.", flush=True)
    with TemporaryDirectory() as scratch:
        sources = Path(scratch) / "sources"
        write_sources(lessons, sources, repository)
        settings = ["--conf-dir", str(Path(__file__).parent), "--doctree-dir", f"{scratch}/trees", "--quiet"]
        if build_main([str(sources), str(folder), *settings]):
            raise ValueError("Sphinx failed; the reason is above.")
    web.copy_static_files(lessons, folder)
    write_notebooks([lesson.path for lesson in lessons], folder, repository)
    write_decks(lessons, folder / "slides", root="../")


def main(arguments: list[str]) -> None:
    parser = parser_for("site", __doc__)
    parser.add_argument(
        "--repository",
        metavar="URL",
        type=repository_address,
        help="the public address of your copy of the course, for the Binder and Colab buttons",
    )
    options = parser.parse_args(arguments)
    build("site", options.folder, lambda lessons, draft: write_site(lessons, draft, options.repository))


if __name__ == "__main__":
    main(sys.argv[1:])
