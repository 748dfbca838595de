"""Build the website and time it. Its browser tests serve it in the same way."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from teaching.recording.lessons import CACHE

from .in_browser import SETUP
from .lab import Lab, running_lab
from .timing import Row, speedup, within

EXPLORERS = {
    "first_look": "00_start_here",
    "stacked_layers": "01_linear",
    "sigmoid_neuron": "02_sigmoid",
    "hinges": "03_relu",
    "step_size": "04_backpropagation",
    "psi_family": "06_psi_family",
    "dip": "07_the_dip",
}
# As `Lab.move` times a widget: from a random point of the screen's frame until the new picture is painted.
_MOVE = """async (figure, by) => {
    const slider = figure.querySelector('[type=range]');
    await new Promise(done => setTimeout(done, 17 * Math.random()));
    const start = performance.now();
    slider.stepUp(by);
    slider.dispatchEvent(new Event('input'));
    await Promise.all([...figure.querySelectorAll('img')].map(image => image.decode()));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - start) / 1000;
}"""
LOAD_EVERY_PICTURE = """() => Promise.all([...document.images].map(image => {
    image.loading = 'eager';
    return image.decode();
}))"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def served(site: Path) -> Iterator[str]:
    """The site's address on loopback. It is under a sub-path, as on GitHub Pages, and nothing is compressed."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


def bytes_untouched(page: Page, address: str) -> int:
    """All that a reader fetches who scrolls to the end, and touches no control. Cached files count too."""
    page.goto(address, wait_until="networkidle")
    page.evaluate(LOAD_EVERY_PICTURE)
    sizes = page.evaluate("() => performance.getEntries().map(entry => entry.encodedBodySize ?? 0)")
    return int(sum(sizes))


def _megabytes(what: str, size: int, limit: float) -> Row:
    return Row(what, f"{size / 1e6:.3g} MB", "", "", f"under {limit} MB", size < limit * 1e6)


def website() -> Iterator[Row]:
    shutil.rmtree(CACHE, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch) / "course"
        for what in ("A build from nothing", "A build with the recordings kept"):
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "teaching.site", site], check=True, stdout=subprocess.DEVNULL
            )
            yield within(what, time.perf_counter() - start, 15 * 60)
        size = sum(file.stat().st_size for file in site.rglob("*") if file.is_file())
        yield _megabytes("The site, with the slides", size, 200)
        with served(site) as address, running_lab() as lab:
            reader = lab.page.context.browser.new_page(viewport=lab.page.viewport_size)  # type: ignore[union-attr]
            lessons = [f"{address}notebooks/{page.name}" for page in site.glob("notebooks/*.html")]
            heaviest = max(bytes_untouched(reader, lesson) for lesson in lessons)
            yield _megabytes("The heaviest lesson, untouched", heaviest, 1.5)
            for name, lesson in EXPLORERS.items():
                ours = _on_the_site(reader, f"{address}notebooks/{lesson}.html", name)
                yield within(f"{name}: a slider move", ours, 0.03)
                yield speedup(name, ours, "interact", _with_interact(lab, name), 5)


def _on_the_site(page: Page, address: str, explorer: str) -> float:
    page.goto(address)
    figure = page.locator(".cell", has_text=f"cl.explorers.{explorer}()").locator(".recording")
    figure.locator("[type=range]").first.focus()  # which fetches its pictures
    page.wait_for_timeout(1000)
    seconds = []
    for move in range(44):
        seconds.append(figure.evaluate(_MOVE, 1 if move % 4 < 2 else -1))
        page.wait_for_timeout(60)
    return float(statistics.median(seconds[4:]))


def _with_interact(lab: Lab, explorer: str) -> float:
    lab.open(lab.write(f"{explorer}.ipynb", [SETUP, f"with_interact(cl.explorers.{explorer}())"]))
    lab.run_all()
    lab.page.wait_for_timeout(2000)  # interact replaces its first picture once it is on show
    lab.output(1).locator("img").scroll_into_view_if_needed()
    seconds = []
    for move in range(44):
        seconds.append(lab.move(lab.output(1), "ArrowRight" if move % 4 < 2 else "ArrowLeft"))
        lab.page.wait_for_timeout(60)
    return statistics.median(seconds[4:])
