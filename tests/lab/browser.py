"""Driving JupyterLab and Notebook 7 in Chromium."""

import contextlib
import re
import shutil

from playwright.sync_api import expect, sync_playwright

TIMEOUT_MS = 60_000
_FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
_FLAGS += ["--disable-component-update", "--disable-sync"]
_NOTEBOOK = "jupyterapp.shell.currentWidget"


@contextlib.contextmanager
def chromium():
    """The system's, or else Playwright's. With neither, this fails: `make browser` gets one."""
    installed = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=installed, args=_FLAGS) as browser:
        yield browser


class Lab:
    """One browser page."""

    def __init__(self, browser, jupyter):
        self.jupyter = jupyter
        self.page = browser.new_page(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
        self.page.set_default_timeout(TIMEOUT_MS)
        self.panel = self.page.locator("#tf-hybrid-nb-panel")
        self.notice = self.panel.locator(".tfh-notice")
        self.dialog = self.page.locator(".jp-Dialog-content")

    def visit(self, route):
        self.page.goto(f"{self.jupyter.url}{route}?token={self.jupyter.token}")
        self.page.wait_for_function("window.jupyterapp?.commands.hasCommand('tf-hybrid-nb:open')")
        self.page.evaluate("jupyterapp.restored.then(() => null)")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)
        self.command("tf-hybrid-nb:open")

    def open(self, *cells, kernel=None, state="ready", **options):
        """Open a new notebook, by default without a kernel, and wait for its analysis."""
        path = self.jupyter.write(*cells, **options)
        preference = {"name": kernel} if kernel else {"shouldStart": False, "canStart": False}
        self.command("docmanager:open", path=path, kernelPreference=preference)
        self.page.wait_for_function(
            f"path => {_NOTEBOOK}?.context?.isReady && {_NOTEBOOK}.context.path === path", arg=path
        )
        self.wait(state)
        return path

    def close_notebooks(self):
        self.page.evaluate("[...jupyterapp.shell.widgets('main')].filter(w => w.context).forEach(w => w.dispose())")

    def wait(self, state="ready"):
        expect(self.panel).to_have_attribute("data-state", re.compile(f"{state}|error"))
        has_failed = self.panel.get_attribute("data-state") == "error"
        assert has_failed == (state == "error"), self.jupyter.log.read_text()[-3000:]

    def command(self, command, **arguments):
        self.page.evaluate(
            "([id, args]) => jupyterapp.commands.execute(id, args).then(() => null)", [command, arguments]
        )

    def change_setting(self, name, value):
        tokens = "[...(jupyterapp.pluginRegistry ?? jupyterapp)._services.keys()]"
        token = f"{tokens}.find(token => token.name.endsWith(':ISettingRegistry'))"
        registry = f"(await jupyterapp.resolveRequiredService({token}))"
        self.page.evaluate(f"async arg => {registry}.set('tf-hybrid-nb:plugin', ...arg)", [name, value])

    def notebook(self, script, argument=None):
        """Evaluate JavaScript in which `panel` is the active notebook, `cells` its cells and `arg` the argument."""
        scope = f"const panel = {_NOTEBOOK}, cells = panel.content.widgets;"
        return self.page.evaluate(f"async arg => {{ {scope} return await ({script}); }}", argument)

    def until(self, script, argument=None):
        scope = f"const panel = {_NOTEBOOK}, cells = panel.content.widgets;"
        self.page.wait_for_function(f"arg => {{ {scope} return {script}; }}", arg=argument, polling=100)

    @property
    def sources(self):
        return self.notebook("cells.map(cell => cell.model.sharedModel.getSource())")

    def set_source(self, index, source):
        self.notebook("cells[arg[0]].model.sharedModel.setSource(arg[1])", [index, source])

    def select(self, index):
        self.notebook("panel.content.activeCellIndex = arg", index)

    def run_all(self):
        self.notebook("panel.sessionContext.ready")
        self.command("notebook:run-all-cells")

    def run(self, index):
        self.select(index)
        self.command("notebook:run-cell")

    def value(self, expression):
        """The `repr` of an expression in the kernel."""
        request = "{code: '', silent: true, user_expressions: {value: arg}}"
        reply = self.notebook(f"panel.sessionContext.session.kernel.requestExecute({request}).done", expression)
        return reply["content"]["user_expressions"]["value"]["data"]["text/plain"]

    def unfolded(self, name):
        toggle = self.row(name).locator(".tfh-row-toggle")
        if toggle.get_attribute("aria-expanded") == "false":
            toggle.click()
        return self.row(name)

    def row(self, name):
        return self.panel.locator(f".tfh-row[data-name='{name}']")

    @property
    def underlines(self):
        return self.page.locator(".jp-NotebookPanel:visible .tfh-underline")

    def expect_underlined(self, text):
        """Highlighting may split one underline into several elements."""
        pieces = "[...panel.node.querySelectorAll('.tfh-underline')]"
        self.until(f"{pieces}.map(piece => piece.textContent).join('') === arg", text)

    def hover(self):
        self.page.mouse.move(0, 0)
        self.underlines.first.hover()
        return self.page.locator(".cm-tooltip-lint")


def finished(row):
    """The result of the row's trial or export."""
    run = row.locator(".tfh-run")
    expect(run).to_have_attribute("data-phase", "done", timeout=3 * TIMEOUT_MS)
    return run


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)
