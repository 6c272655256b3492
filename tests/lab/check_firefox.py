"""The main journey in the system's Firefox. `make test-firefox` runs it; its name keeps it out of `make test`.

Playwright needs a Firefox of its own, so Mozilla's client drives this one.
"""

import shutil

import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.lab.notebooks import CONVERTED, FIXED_HELPER, TRAINING

PANEL = "//*[@id='tf-hybrid-nb-panel']"
NOTICE = f"{PANEL}//*[contains(@class, 'tfh-notice')]"
STEP = f"{PANEL}//*[@data-name='step']"
UNDERLINE = "//*[contains(@class, 'tfh-underline')]"
CELLS = "window.jupyterapp.shell.currentWidget.content.widgets"


class Page:
    def __init__(self, driver):
        self.driver = driver
        passing = errors.NoSuchElementException, errors.StaleElementException, errors.JavascriptException
        self._wait = Wait(driver, timeout=120, ignored_exceptions=passing)

    def value(self, script):
        return self.driver.execute_script(f"return {script}", sandbox=None)

    def until(self, script):
        self._wait.until(lambda _: self.value(script), message=script)

    def find(self, path):
        return self._wait.until(lambda driver: driver.find_element(By.XPATH, path), message=path)

    def press(self, scope, label):
        self.find(f"{scope}//button[normalize-space() = '{label}']").click()

    def point_at(self, path):
        return self.driver.actions.sequence("pointer", "mouse").pointer_move(0, 0, origin=self.find(path))

    @property
    def sources(self):
        return self.value(f"{CELLS}.map(cell => cell.model.sharedModel.getSource())")


@pytest.fixture
def page(tmp_path):
    installed = shutil.which("firefox-esr") or shutil.which("firefox")
    assert installed, "Firefox is not installed. On Debian: apt-get install firefox-esr"
    driver = Marionette(bin=installed, port=0, headless=True, gecko_log=str(tmp_path / "firefox.log"))
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=1000)
        yield Page(driver)
    finally:
        driver.cleanup()


def test_from_a_blocker_to_a_graph_and_back(page, jupyter):
    page.driver.navigate(f"{jupyter.url}lab/tree/{jupyter.write(*TRAINING)}?token={jupyter.token}")
    page.until("window.jupyterapp.shell.currentWidget.sessionContext.session.kernel.status === 'idle'")
    page.until("!document.querySelector('#jupyterlab-splash')")
    page.value("window.jupyterapp.commands.execute('notebook:run-all-cells').then(() => null) && null")
    page.until(f"{CELLS}[3].model.executionCount === 4")
    page.find("//button[contains(@class, 'tfh-status')]").click()
    page.find(STEP)

    page.point_at(UNDERLINE).perform()
    page.press("//*[contains(@class, 'cm-tooltip-lint')]", "Fix")
    page.until(f"{CELLS}[1].editor.hasFocus()")
    assert page.sources[1] == FIXED_HELPER
    page.driver.actions.sequence("key", "keys").key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).perform()
    page.find(f"{NOTICE}[contains(., 'Restored cell 2')]")
    page.find(f"{STEP}//mark")

    page.press(STEP, "Verify")
    page.find(f"{STEP}//strong[. = 'The graph agrees']")
    page.point_at(f"{STEP}//button[. = 'Convert']").click().click().perform()
    page.find(f"{PANEL}[contains(., 'Nothing to convert')]")
    assert (page.sources, page.value("document.activeElement.id")) == (CONVERTED, "tf-hybrid-nb-panel")

    page.press(NOTICE, "Run cells 2, 3 and 4…")
    page.press("//dialog", "Run")
    page.until(f"{CELLS}[3].model.executionCount === 7")
    page.press(STEP, "Verify")
    page.find(f"{STEP}//*[contains(@class, 'tfh-run')][@data-tone = 'good']")

    page.press(NOTICE, "Undo")
    page.find(f"{NOTICE}[contains(., 'Restored cells 2, 3 and 4')]")
    assert page.sources == list(TRAINING)
