"""The panel's Profile and Speed up, in a real JupyterLab."""

from playwright.sync_api import expect

from tests.lab.browser import TIMEOUT_MS, button
from tests.lab.notebooks import IMPORTS, TOP_LEVEL_LOOP

# So long that neither start-up nor tracing decides, however busy the machine is. A run cuts it short.
LONG_LOOP = TOP_LEVEL_LOOP.replace("range(100)", "range(1_000_000)").replace("epoch % 50 == 0", "loss < 0")


def test_profile_and_speed_up_run_the_editors_cells(lab):
    lab.open(IMPORTS, LONG_LOOP, kernel="python3")
    section, before = lab.panel.locator(".tfh-speed"), lab.sources
    done = section.locator("[data-phase='done']")
    button(section, "Profile…").click()
    expect(lab.dialog).to_contain_text("downloads and file writes included")
    button(lab.dialog, "Run").click()
    expect(done).to_contain_text("eager operations", timeout=3 * TIMEOUT_MS)
    expect(done.locator(".tfh-heat").first).to_contain_text("tape")
    assert lab.sources == before
    lab.set_source(1, LONG_LOOP.replace("0.001", "0.002"))
    before = lab.sources
    button(section, "Speed up…").click()
    button(lab.dialog, "Run").click()
    expect(done).to_contain_text("× as fast", timeout=5 * TIMEOUT_MS)
    lab.until("cells[1].model.sharedModel.getSource().includes('@tf.function')")
    button(lab.panel, "Undo").click()
    lab.until("cells[1].model.sharedModel.getSource() === arg", before[1])
