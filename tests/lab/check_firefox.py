"""The main journey in the system's Firefox. `make test-firefox` runs it; its name keeps it out of `make test`."""

import pytest
from playwright.sync_api import expect

from tests.lab.browser import button, finished, firefox
from tests.lab.notebooks import CONVERTED, FIXED_HELPER, TRAINING


@pytest.fixture(scope="module")
def browser():
    with firefox() as browser:
        yield browser


def test_from_a_blocker_to_a_graph_and_back(lab):
    assert "Firefox" in lab.page.evaluate("navigator.userAgent")
    lab.open(*TRAINING, kernel="python3")
    lab.run_all()
    lab.expect_underlined("np.mean(x)")
    button(lab.hover(), "Action: Fix.").click()
    lab.until("cells[1].editor.hasFocus()")
    assert lab.sources[1] == FIXED_HELPER
    lab.page.keyboard.press("ControlOrMeta+z")
    lab.expect_underlined("np.mean(x)")

    row = lab.row("step")
    button(row, "Verify").click()
    expect(finished(row).locator("strong")).to_have_text("The graph agrees")
    button(row, "Convert").dblclick()
    expect(lab.panel).to_contain_text("Nothing to convert")
    expect(lab.panel).to_be_focused()
    assert lab.sources == CONVERTED
    button(lab.notice, "Run cells 2, 3 and 4…").click()
    button(lab.dialog, "Run").click()
    expect(lab.notice).not_to_contain_text("Run")
    assert lab.value("step.experimental_get_tracing_count()") == "1"

    button(lab.notice, "Undo").click()
    expect(lab.notice).to_contain_text("Restored cells 2, 3 and 4")
    assert lab.sources == list(TRAINING)
    lab.notebook("panel.sessionContext.shutdown()")
