"""The pictures of the page in the manual: `python docs/figures/screenshots.py`.

It needs Playwright, and `chromium` on PATH.
"""

import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

IMAGES = Path(__file__).parents[1] / "images"
PATIENCE = 300_000
"""In milliseconds. The first deal may have to compile the rules."""


def deal(page: Page, game: str, seed: int, agents: list[str]) -> None:
    page.check(f"[value={game}]")
    page.fill("[name=seed]", str(seed))
    for seat, agent in enumerate(agents):
        page.get_by_label(f"Who plays seat {seat}").select_option(agent)
    page.click("#start")


def dorasure(page: Page) -> None:
    """The viewer, at a policy's choice of where to move."""
    deal(page, "dorasure", 3, ["trained"] * 4)
    page.wait_for_selector("figure")
    page.fill("#scrub", "30")
    while True:
        expect(page.locator("#working")).to_be_empty()
        if page.locator(".move").count() > 10:
            return
        page.click("#next")


def dead_of_winter(page: Page) -> None:
    """A person's turn in the third round, reached by following the hints."""
    deal(page, "dead-of-winter", 2, ["", "veteran", "trained", "veteran"])
    page.select_option("#pace", "0")
    while True:
        page.wait_for_selector("#dock:not([aria-busy=true]) button.move")
        page.click("#hint")
        hint = page.locator("button.move.chosen")
        hint.wait_for()
        if page.get_by_text("Crisis of round 3").count() and page.locator(".group kbd").count():
            return
        hint.press("Enter")


def main() -> None:
    expect.set_options(timeout=PATIENCE)
    command = [sys.executable, "-m", "turncoat.cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            [address] = re.findall(r"http://\S+", server.stdout.readline())
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                for name, arrange in (("dorasure", dorasure), ("dead-of-winter", dead_of_winter)):
                    page = browser.new_page(viewport={"width": 1500, "height": 860})
                    page.set_default_timeout(PATIENCE)
                    page.goto(address)
                    arrange(page)
                    page.mouse.move(0, 0)
                    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
                    small = picture.quantize(method=Image.Quantize.FASTOCTREE)
                    small.save(IMAGES / f"{name}.png", optimize=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
