"""The ways to run a lesson that the site can offer. Without a repository's address, it invents none."""

import argparse
import re
from pathlib import Path
from urllib.parse import quote, urlsplit

from course_lib.notebook_files import decode, encode
from course_lib.originals import original

from ..colab import colab_address, colab_copy


def repository_address(text: str) -> str:
    """The address that git would clone, from any that a browser or `git remote` shows."""
    text = re.sub(r"^(?:ssh://)?git@([^:/]+)[:/]", r"\1/", text.strip())
    address = urlsplit(text if "://" in text else f"https://{text}")
    folders = address.path.strip("/").removesuffix(".git").split("/")
    if address.username or address.password:
        raise argparse.ArgumentTypeError("take the name and password out, since the site would publish them")
    if address.scheme not in ("https", "http") or "." not in address.netloc or len(folders) < 2:
        raise argparse.ArgumentTypeError("it should look like https://github.com/OWNER/REPOSITORY")
    if address.netloc.lower().removeprefix("www.") == "github.com":
        return f"https://github.com/{folders[0]}/{folders[1].removesuffix('.git')}"
    return f"{address.scheme}://{address.netloc}{address.path.rstrip('/')}"


def binder_address(name: str, repository: str) -> str:
    on_github = repository.removeprefix("https://github.com/")
    source = f"gh/{quote(on_github)}" if on_github != repository else f"git/{quote(repository, safe='')}"
    return f"https://mybinder.org/v2/{source}/HEAD?urlpath=lab/tree/notebooks/{name}"


def launch_links(name: str, repository: str | None) -> dict[str, str]:
    """By their labels, for a page in the folder of lessons."""
    if repository is None:
        return {}
    binder = {"Run on Binder": binder_address(name, repository)}
    if colab := colab_address(name, repository):
        return binder | {"Open in Colab": colab}
    return binder | {"Copy to upload to Colab": f"../colab/{name}"}


def write_notebooks(lessons: list[Path], folder: Path, repository: str | None) -> None:
    """Each lesson beside its page, to download, and its copy for Colab."""
    for lesson in lessons:
        notebook = original(lesson)
        (folder / "notebooks" / lesson.name).write_bytes(notebook)
        if repository:
            (folder / "colab").mkdir(exist_ok=True)
            copy = colab_copy(lesson, decode(notebook), repository)
            (folder / "colab" / lesson.name).write_bytes(encode(copy))
