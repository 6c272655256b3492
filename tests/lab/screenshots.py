"""Takes the manual's screenshots again: `python -m tests.lab.screenshots`. They show timings, so run it alone."""

import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from tests.lab.browser import Lab, button, chromium, finished
from tests.lab.jupyter import Jupyter
from tf_hybrid_nb.notebook import files
from tf_hybrid_nb.optimize import jobs
from tf_hybrid_nb.optimize.options import FrontEnd, RaceOptions
from tf_hybrid_nb.render.speed_bundle import speed_parts
from tf_hybrid_nb.report import FileReport
from tf_hybrid_nb.settings import Settings

CHECKOUT = Path(__file__).parents[2]
EXAMPLES, IMAGES = CHECKOUT / "example_notebooks", CHECKOUT / "docs" / "images"
SET_UP, HELPERS, TRAINING, *_ = (
    cell.source for cell in nbformat.read(EXAMPLES / "tour.ipynb", as_version=4).cells if cell.cell_type == "code"
)


def speed(browser):
    document = files.read(EXAMPLES / "slow" / "classifier.ipynb").document
    done = jobs.optimize(document, Settings(), RaceOptions(), FrontEnd())
    for name, optimization in (("profile", None), ("optimize", done.optimization)):
        html = speed_parts(FileReport(None, profile=done.profile, optimization=optimization))["text/html"]
        page = browser.new_page(viewport={"width": 860, "height": 200}, device_scale_factor=1.5)
        page.set_content(f'<body style="font-family:system-ui,sans-serif;margin:0;padding:6px 14px">{html}</body>')
        page.screenshot(path=IMAGES / f"{name}.png", full_page=True)


def panel(lab):
    lab.open(SET_UP.partition("\n\n")[2], HELPERS, TRAINING.partition("\n")[2], kernel="python3", name="digits.ipynb")
    lab.run_all()
    row = lab.unfolded("train_step")
    button(row, "Benchmark").click()
    finished(row)
    lab.notebook("panel.content.scrollToItem(0)")
    expect(lab.hover()).to_be_visible()
    lab.page.screenshot(path=IMAGES / "panel.png")


def magic(lab):
    lab.open(SET_UP, HELPERS, TRAINING, kernel="python3")
    lab.page.set_viewport_size({"width": 1150, "height": 1500})
    lab.command("application:toggle-right-area")
    lab.run_all()
    cell = lab.page.locator(".jp-NotebookPanel:visible .jp-Cell").nth(2)
    expect(button(cell, "Convert")).to_be_visible()
    cell.screenshot(path=IMAGES / "magic.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Jupyter(Path(home)) as jupyter, chromium() as browser:
        speed(browser)
        lab = Lab(browser, jupyter)
        lab.visit("lab")
        lab.command("application:toggle-left-area")
        panel(lab)
        lab.close_notebooks()
        magic(lab)
