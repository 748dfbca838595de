"""Film the slider on the website's front page, for the README: python docs/make_animation.py SITE_FOLDER"""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

MOVES = 9  # to the right, and then back
MILLISECONDS_A_FRAME = 220


def main(site: Path) -> None:
    frames = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((site / "index.html").resolve().as_uri())
        figure = page.locator(".recording")
        for key in ["ArrowRight"] * MOVES + ["ArrowLeft"] * MOVES:
            page.wait_for_timeout(200)
            frames.append(Image.open(io.BytesIO(figure.screenshot())).convert("RGB"))
            figure.get_by_role("slider", name="μ").press(key)
    first, *others = frames
    target = Path(__file__).parent / "pictures" / "slider.gif"
    first.save(target, save_all=True, append_images=others, duration=MILLISECONDS_A_FRAME, loop=3)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
