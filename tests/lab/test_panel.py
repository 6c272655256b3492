"""The extension in a real JupyterLab. One page serves all tests, because loading it is what takes the time."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from tests.lab.browser import TIMEOUT_MS, Lab, button, chromium
from tests.lab.jupyter import Jupyter

REPORT_TYPE = "application/vnd.tf-hybrid-nb.report+json"
IMPORTS = "import numpy as np\nimport tensorflow as tf\n\nw = tf.Variable(tf.ones((4, 4)))"
HELPER = "def scale(x):\n    return np.mean(x)"
STEP = """def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(tf.matmul(x, w)))
    w.assign_sub(0.001 * tape.gradient(loss, w))
    return loss / scale(x)"""
LOOP = "batch = tf.ones((8, 4))\nfor _ in range(20):\n    loss = step(batch)"
TRAINING = (IMPORTS, HELPER, STEP, LOOP)
FIXED_HELPER = HELPER.replace("np.mean", "tf.reduce_mean")
RENEWAL = "step = tf.function(step.python_function)  # trace again, in case other cells have changed"
CONVERTED = [IMPORTS, FIXED_HELPER, "@tf.function\n" + STEP, LOOP.replace("for _", f"{RENEWAL}\nfor _")]
NOISY_HELPER = "def scale(x):\n    return x + np.random.normal(size=(8, 4))"
TOP_LEVEL_LOOP = """batch = tf.ones((8, 4))
for epoch in range(100):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(tf.matmul(batch, w)))
    w.assign_sub(0.001 * tape.gradient(loss, w))
    if epoch % 50 == 0:
        print(epoch, loss.numpy())"""
UNDO = "ControlOrMeta+z"


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    with Jupyter(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def shared_lab(browser, jupyter):
    lab = Lab(browser, jupyter)
    lab.visit("lab")
    return lab


@pytest.fixture
def lab(shared_lab):
    yield shared_lab
    shared_lab.page.unroute_all(behavior="ignoreErrors")
    if shared_lab.dialog.count():
        shared_lab.page.keyboard.press("Escape")
    shared_lab.close_notebooks()
    shared_lab.command("tf-hybrid-nb:open")


def cursor(lab):
    return lab.notebook("[panel.content.activeCellIndex, panel.content.activeCell.editor.getCursorPosition()]")


def hover_fix_and_undo(lab):
    lab.expect_underlined("np.mean(x)")
    hover = lab.hover()
    expect(hover).to_contain_text("np.mean")
    expect(hover).to_contain_text("step → scale")
    button(hover, "Action: Fix.").click()
    expect(lab.underlines).to_have_count(0)
    assert lab.sources == [IMPORTS, FIXED_HELPER, STEP, LOOP]
    lab.until("cells[1].editor.hasFocus()")
    lab.page.keyboard.press(UNDO)
    lab.expect_underlined("np.mean(x)")
    assert lab.sources == list(TRAINING)


def test_opening_a_notebook_without_a_kernel_lists_worthwhile_functions_first(lab):
    expect(lab.panel).to_contain_text("No notebook")
    lab.open(new_markdown_cell("# Title"), "def greet():\n    print('hello')", *TRAINING)
    expect(lab.panel.locator(".tfh-headline")).to_have_text("1 function worth converting")
    expect(lab.panel.locator(".tfh-name")).to_have_text(["step", "scale", "greet"])
    expect(lab.row("step")).to_contain_text("fixable")
    expect(lab.row("step")).to_contain_text("Reached through step → scale")
    expect(lab.page.locator(".tfh-status")).to_have_text("1 suggestion")

    button(lab.row("step"), "Diff").click()
    expect(lab.row("step").locator("ins")).to_have_text(
        ["+    return tf.reduce_mean(x)", "+@tf.function", f"+{RENEWAL}"]
    )
    button(lab.row("step"), "Go to cell 4, line 2").click()
    lab.until("cells[3].editor.hasFocus()")
    assert cursor(lab) == [3, {"line": 1, "column": 11}]

    button(lab.panel, "1 no tensors").click()
    expect(lab.panel.locator(".tfh-name")).to_have_text(["greet"])
    button(lab.row("greet"), "Go to cell 2, line 1").click()
    lab.until("cells[1].editor.hasFocus()")


def test_hover_fix_and_undo(lab):
    lab.open(*TRAINING)
    hover_fix_and_undo(lab)


def test_underlines_follow_typing_and_undoing_a_fix_keeps_the_typing(lab):
    lab.open(IMPORTS, "def scale(x):\n    return x", STEP, LOOP)
    expect(lab.row("step")).to_contain_text("ready")
    lab.page.locator(".jp-Cell .cm-content").nth(1).click()
    lab.page.keyboard.press("ControlOrMeta+End")
    lab.page.keyboard.type(" * np.mean(x) * 2")
    lab.expect_underlined("np.mean(x)")
    button(lab.row("step"), "Fix").click()
    expect(lab.underlines).to_have_count(0)
    lab.until("cells[1].editor.hasFocus()")
    lab.page.keyboard.press(UNDO)
    assert lab.sources[1] == "def scale(x):\n    return x * np.mean(x) * 2"


def test_a_fix_across_cells_is_undone_by_one_command(lab):
    lab.open(*TRAINING)
    button(lab.row("step"), "Convert").click()
    expect(lab.panel.locator(".tfh-notice")).to_contain_text("Run cells 2, 3 and 4 again")
    assert lab.sources == CONVERTED

    lab.set_source(1, FIXED_HELPER + "  # mine")
    lab.command("tf-hybrid-nb:undo")
    expect(lab.panel.locator(".tfh-notice")).to_contain_text("Nothing was undone: you have edited cell 2")
    assert lab.sources[1:3] == [FIXED_HELPER + "  # mine", CONVERTED[2]]

    lab.set_source(1, FIXED_HELPER)
    lab.command("tf-hybrid-nb:undo")
    assert lab.sources == list(TRAINING)


def test_the_keyboard_alone_applies_everything_safe(lab):
    lab.open(*TRAINING)
    lab.command("tf-hybrid-nb:open")
    expect(lab.panel).to_be_focused()
    lab.page.keyboard.press("End")
    expect(button(lab.panel, "scale fixable")).to_be_focused()
    lab.page.keyboard.press("ArrowUp")
    lab.page.keyboard.press("Enter")
    expect(button(lab.panel, "step fixable")).to_have_attribute("aria-expanded", "false")
    lab.page.keyboard.press("Shift+Tab")
    lab.page.keyboard.press("Enter")
    expect(lab.panel).to_contain_text("Nothing to convert")
    assert lab.sources == CONVERTED


def test_an_unsafe_fix_shows_its_diff_first_and_is_refused_once_the_text_is_newer(lab):
    lab.open(IMPORTS, NOISY_HELPER, STEP, LOOP)
    expect(button(lab.panel, "Apply everything safe")).to_have_count(0)
    button(lab.row("step"), "Convert (unsafe)…").click()
    expect(lab.dialog).to_contain_text("Unsafe")
    expect(lab.dialog.locator("ins").first).to_contain_text("tf.random.normal")
    lab.set_source(1, "# someone else's edit\n" + NOISY_HELPER)
    button(lab.dialog, "Apply").click()
    expect(lab.panel).to_contain_text("the notebook was edited in the meantime")
    assert lab.sources[1:3] == ["# someone else's edit\n" + NOISY_HELPER, STEP]

    button(lab.row("step"), "Convert (unsafe)…").click()
    button(lab.dialog, "Apply").click()
    expect(lab.panel).to_contain_text("Changed cells")
    assert lab.sources[1].startswith("# someone else's edit\ndef scale(x):\n    return x + tf.")


def test_a_click_on_an_outdated_report_fixes_the_text_as_it_is_now(lab):
    lab.open(*TRAINING)
    lab.command("tf-hybrid-nb:toggle-typing")
    try:
        lab.wait()
        lab.set_source(1, "# moves every offset\n" + HELPER)
        lab.wait("outdated")
        button(lab.row("step"), "Fix").click()
        expect(lab.panel).to_contain_text("Changed cell 2")
        assert lab.sources[1] == "# moves every offset\n" + FIXED_HELPER
    finally:
        lab.command("tf-hybrid-nb:toggle-typing")


def test_a_late_answer_for_older_text_is_dropped(lab):
    lab.open(IMPORTS, FIXED_HELPER, STEP, LOOP)
    held = []
    lab.page.route("**/tf-hybrid-nb/check*", lambda route: held.append(route), times=1)
    with lab.page.expect_request("**/tf-hybrid-nb/check*"):
        lab.set_source(1, NOISY_HELPER)
    with lab.page.expect_event("requestfailed", lambda request: "np.random" in (request.post_data or "")):
        lab.set_source(1, HELPER)
    lab.expect_underlined("np.mean(x)")


def test_moved_and_deleted_cells(lab):
    lab.open("x = 1", IMPORTS, "y = 2", HELPER, STEP, LOOP)
    lab.select(3)
    lab.command("notebook:move-cell-up")
    expect(button(lab.row("step"), "Go to cell 3, line 2")).to_be_visible()
    lab.expect_underlined("np.mean(x)")
    lab.select(0)
    lab.command("notebook:delete-cell")
    button(lab.row("step"), "Convert").click()
    expect(lab.panel).to_contain_text("Changed cells 2, 4 and 5")
    assert lab.sources == [IMPORTS, FIXED_HELPER, "y = 2", *CONVERTED[2:]]

    lab.select(3)
    lab.command("notebook:move-cell-up")
    lab.command("tf-hybrid-nb:undo")
    assert lab.sources == [IMPORTS, HELPER, STEP, "y = 2", LOOP]
    lab.notebook("panel.model.sharedModel.deleteCell(1)")
    expect(lab.row("scale")).to_have_count(0)
    expect(lab.row("step")).to_contain_text("uncertain")
    lab.expect_underlined("scale(x)")


def test_an_off_screen_cell_is_reached_underlined_and_fixed(lab):
    filler = [f"a{number} = 1\n\n\n\nb{number} = 2" for number in range(40)]
    lab.open(IMPORTS, *filler, HELPER, STEP, LOOP)
    assert not lab.notebook("cells[41].node.isConnected && cells[41].node.getBoundingClientRect().top < innerHeight")
    button(lab.row("step"), "Go to cell 42, line 2").click()
    expect(lab.underlines.first).to_be_in_viewport()
    lab.notebook("panel.content.scrollToItem(0)")
    button(lab.row("step"), "Convert").click()
    expect(lab.panel).to_contain_text("Changed cells 42, 43 and 44")
    assert lab.sources[41:43] == CONVERTED[1:3]


def test_a_place_in_a_module_opens_that_file(lab):
    (lab.jupyter.root / "scaling.py").write_text(f"import numpy as np\n\n{HELPER}\n")
    lab.open(IMPORTS, "from scaling import scale", STEP, LOOP)
    button(lab.row("step"), "Go to scaling.py, line 4").click()
    lab.until("panel.context.path === 'scaling.py' && panel.content.editor.getCursorPosition().line === 3")


def test_the_panel_follows_the_active_notebook(lab):
    first = lab.open(*TRAINING)
    second = lab.open(*(source.replace("step", "update") for source in TRAINING))
    button(lab.row("update"), "Convert").click()
    expect(lab.panel).to_contain_text("Changed cells")
    lab.command("docmanager:open", path=first)
    expect(lab.row("step")).to_contain_text("fixable")
    expect(lab.panel.locator(".tfh-notice")).to_have_count(0)
    lab.command("tf-hybrid-nb:undo")
    assert lab.sources == list(TRAINING)
    lab.command("docmanager:open", path=second)
    expect(lab.row("update")).to_contain_text("ready")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_emoji_before_a_blocker(lab, line_end):
    helper = f"def scale(x):  # 🎲{line_end}    pair = ('🚀👩‍🔬', np.mean(x)){line_end}    return pair[1]"
    lab.open(IMPORTS, helper, STEP, LOOP)
    lab.expect_underlined("np.mean(x)")
    expect(lab.row("step").locator("mark")).to_have_text("np.mean(x)")
    button(lab.row("step"), "Fix").click()
    expect(lab.underlines).to_have_count(0)
    fixed = helper.replace("np.mean", "tf.reduce_mean").replace(line_end, "\n")
    lab.until("cells[1].editor?.hasFocus()")
    assert lab.sources[1] == lab.notebook("cells[1].editor.doc.toString()") == fixed
    lab.page.keyboard.press(UNDO)
    lab.expect_underlined("np.mean(x)")


def test_markup_in_a_source_stays_text(lab):
    markup = "<b class='injected'>$x$</b>"
    lab.open(IMPORTS, f'def scale(x):\n    return np.mean(x) * len("{markup}")', STEP, LOOP)
    button(lab.row("step"), "Diff").click()
    expect(lab.row("step").locator(".tfh-excerpt")).to_contain_text(markup)
    expect(lab.row("step").locator("del")).to_contain_text(markup)
    expect(lab.hover()).to_be_visible()
    expect(lab.page.locator(".injected")).to_have_count(0)


def test_a_locked_cell_stops_the_whole_fix(lab):
    lab.open(IMPORTS, HELPER, new_code_cell(STEP, metadata={"editable": False}), LOOP)
    button(lab.row("step"), "Convert").click()
    expect(lab.panel).to_contain_text("cell 3 cannot be edited")
    assert lab.sources == list(TRAINING)


def test_a_restructuring_shows_its_diff_and_applies(lab):
    lab.open(IMPORTS, TOP_LEVEL_LOOP)
    expect(lab.panel.locator(".tfh-headline")).to_have_text("1 restructuring")
    expect(lab.panel.locator("ins", has_text="@tf.function")).to_be_visible()
    button(lab.panel, "Apply").click()
    expect(lab.panel).to_contain_text("Nothing to convert")
    assert "@tf.function" in lab.sources[1]


def test_the_fuse_setting_offers_one_loop_and_says_why_not_the_other(lab):
    step = "@tf.function\n" + STEP.replace(" / scale(x)", "")
    loop = "for i in range(2000):\n    loss = step(batch)"
    lab.open(IMPORTS, step, "batch = tf.ones((8, 4))", loop, loop + "\n    print(loss)")
    expect(lab.panel).to_contain_text("Nothing to convert")
    try:
        lab.change_setting("fuse", True)
        expect(lab.panel.locator(".tfh-headline")).to_have_text("1 restructuring")
        expect(lab.panel.locator(".tfh-section", has_text="Not fused")).to_contain_text("after every step")
        button(lab.panel, "Apply").click()
        expect(lab.panel).to_contain_text("Nothing to convert")
        assert ["tf.range" in source for source in lab.sources[3:]] == [True, False]
    finally:
        lab.change_setting("fuse", False)


def test_settings_hide_underlines_and_rules(lab):
    def ignore(*rules):
        lab.change_setting("ignore", list(rules))

    lab.open(*TRAINING)
    button(lab.row("step"), "numpy-on-tensor").click()
    expect(lab.dialog.locator("pre").first).to_be_visible()
    button(lab.dialog, "Close").click()
    lab.command("tf-hybrid-nb:toggle-underlines")
    expect(lab.underlines).to_have_count(0)
    lab.command("tf-hybrid-nb:toggle-underlines")
    lab.expect_underlined("np.mean(x)")
    try:
        ignore("numpy-on-tensors")
        expect(lab.panel.get_by_role("alert")).to_contain_text("Did you mean numpy-on-tensor?")
        ignore("numpy-on-tensor")
        expect(lab.row("step")).to_contain_text("fixable")
        expect(lab.panel.locator(".tfh-finding")).to_have_count(0)
        expect(lab.underlines).to_have_count(0)
    finally:
        ignore()


def test_another_language_and_an_unreachable_server(lab):
    lab.open("f <- function(x) x", language="R")
    expect(lab.panel).to_contain_text("Not a Python notebook")
    lab.page.route("**/tf-hybrid-nb/check*", lambda route: route.abort(), times=1)
    lab.open(*TRAINING, state="error")
    expect(lab.panel.get_by_role("alert")).to_contain_text("The Jupyter server does not answer")
    button(lab.panel, "Try again").click()
    expect(lab.row("step")).to_be_visible()


def test_with_the_panel_closed_a_notification_offers_run_and_undo(lab):
    lab.open(*TRAINING)
    lab.command("application:toggle-right-area")
    button(lab.hover(), "Action: Convert step.").click()
    toast = lab.page.locator(".Toastify__toast")
    expect(button(toast, "Run cells 2, 3 and 4")).to_be_visible()
    button(toast, "Undo").click()
    lab.expect_underlined("np.mean(x)")
    assert lab.sources == list(TRAINING)
    lab.page.locator(".jp-NotebookPanel-toolbar [data-command='tf-hybrid-nb:open']").click()
    expect(lab.panel).to_be_visible()


def test_a_saved_output_is_not_trusted(lab):
    planted = {"summary": "", "safety": "safe", "edits": [{"index": 0, "start": 0, "end": 0, "text": "planted()"}]}
    html = '<p onclick="window.ran = 1">saved <span class="tfh-place" title="cell 2, line 2">here</span></p>'
    report = {"functions": [{"name": "step", "conversion": planted}, None, {"name": 3, "conversion": 1}]}
    outputs = [
        new_output("display_data", {"text/html": html, REPORT_TYPE: report}),
        new_output("display_data", {"text/plain": "<b>plain</b>", REPORT_TYPE: {"functions": "damaged"}}),
    ]
    lab.open(IMPORTS, HELPER, new_code_cell(STEP, outputs=outputs), LOOP)
    output = lab.page.locator(".tfh-output")
    expect(output.last).to_have_text("<b>plain</b>")
    expect(output.locator("[onclick]")).to_have_count(0)
    output.get_by_role("link", name="here").press("Enter")
    lab.until("cells[1].editor.hasFocus()")
    button(output, "Convert").click()
    expect(lab.panel).to_contain_text("Changed cells")
    assert lab.sources == CONVERTED


class TestInAKernel:
    """One notebook and one import of TensorFlow serve all of these."""

    PREDICT = "exec('def unseen(x): return x + 1')\n\ndef predict(x):\n    return unseen(tf.matmul(x, w))"
    WAIT = "import os, time\nwhile not os.path.exists('go'):\n    time.sleep(0.05)"

    @pytest.fixture(scope="class")
    @classmethod
    def lab(cls, shared_lab):
        shared_lab.open(*TRAINING, cls.PREDICT, TOP_LEVEL_LOOP, "before = w.numpy()", kernel="python3")
        shared_lab.run_all()
        yield shared_lab
        shared_lab.notebook("panel.sessionContext.shutdown()")
        shared_lab.close_notebooks()

    def start_last_cell(self, lab, source):
        lab.set_source(6, source)
        lab.select(6)
        lab.notebook("void jupyterapp.commands.execute('notebook:run-cell')")

    def unfold(self, row):
        if row.locator(".tfh-row-toggle").get_attribute("aria-expanded") == "false":
            row.locator(".tfh-row-toggle").click()

    def finished(self, row):
        run = row.locator(".tfh-run")
        expect(run).to_have_attribute("data-phase", "done", timeout=3 * TIMEOUT_MS)
        return run

    def test_a_benchmark_waits_for_a_busy_kernel_and_cancelling_leaves_the_cell_running(self, lab):
        self.start_last_cell(lab, self.WAIT)
        lab.until("panel.sessionContext.session.kernel.status === 'busy'")
        row = lab.row("step")
        button(row, "Verify").click()
        button(row, "Cancel").click()
        expect(row.locator(".tfh-run")).to_have_count(0)
        button(row, "Benchmark").click()
        expect(row).to_contain_text("Waiting for the kernel")
        (lab.jupyter.root / "go").touch()
        timed = re.compile(r"The graph agrees.*eager [\d.]+ .?s · graph [\d.]+ .?s.*step\(batch\)")
        expect(self.finished(row)).to_contain_text(timed)
        assert lab.notebook("cells[6].model.outputs.length") == 0

    def test_a_restructuring_is_verified(self, lab):
        row = lab.panel.locator(".tfh-row", has=lab.page.locator(".tfh-badge", has_text="extract"))
        button(row, "Verify").click()
        expect(self.finished(row)).to_contain_text("The graph agrees")

    def test_an_uncertain_function_that_nothing_calls_is_verified_and_then_converted(self, lab):
        row = lab.row("predict")
        self.unfold(row)
        button(row, "Verify").click()
        lab.dialog.get_by_role("textbox").fill("predict(missing)")
        button(lab.dialog, "Run").click()
        expect(self.finished(row)).to_contain_text(re.compile("Not run.*missing"))
        expect(button(row, "Convert…")).to_have_count(0)
        button(row, "Another call…").click()
        lab.dialog.get_by_role("textbox").fill('predict(tf.ones((len("a {b} $c"), 4)))')
        button(lab.dialog, "Run").click()
        expect(row).to_contain_text("The graph agrees")
        button(row, "Convert…").click()
        button(lab.dialog, "Apply").click()
        expect(row).to_contain_text("The notebook has changed since")
        assert "@tf.function\ndef predict" in lab.sources[4]
        button(lab.panel, "Undo").click()
        button(lab.panel, "Dismiss").click()

    def test_export_asks_before_it_replaces(self, lab):
        row = lab.row("predict")
        target = lab.jupyter.root / 'it\'s "mine".tflite'
        target.write_text("older")
        self.unfold(row)
        button(row, "Export…").click()
        lab.dialog.get_by_label("Path").fill(target.name)
        lab.dialog.get_by_label("Call").fill("predict(batch)")
        button(lab.dialog, "Export").click()
        expect(lab.dialog).to_contain_text("Replace the existing export?")
        assert target.read_text() == "older"
        button(lab.dialog, "Replace").click()
        expect(row).not_to_contain_text("Not exported")
        expect(self.finished(row)).to_contain_text("Exported and validated")
        assert target.read_bytes()[4:8] == b"TFL3"

    def test_the_magics_output_jumps_and_converts_and_the_cells_run_again(self, lab):
        self.start_last_cell(lab, "assert (w.numpy() == before).all()\n%load_ext tf_hybrid_nb\n%hybridize")
        output = lab.page.locator(".tfh-output")
        output.locator(".tfh-place[title='In [3], line 1']").first.click()
        lab.until("cells[2].editor.hasFocus()")
        button(output.get_by_role("listitem").filter(has=button(lab.page, "step")), "Convert").click()
        button(lab.panel, "Run cells 2, 3 and 4").click()
        lab.until("cells[2].model.executionCount > 7")
        self.start_last_cell(lab, "hasattr(step, 'get_concrete_function')")
        expect(lab.page.locator(".jp-OutputArea-executeResult")).to_contain_text("True")


def test_a_kernel_without_the_package_a_dying_one_and_none(lab):
    hide = """import sys
class Absent:
    def find_spec(name, *_):
        if name == "tf_hybrid_nb":
            raise ModuleNotFoundError(f"No module named {name!r}")
sys.meta_path.insert(0, Absent)"""
    die = "import os\nget_ipython().extension_manager.load_extension = lambda name: os._exit(1)"
    lab.open(*TRAINING, kernel="python3")
    lab.notebook("panel.sessionContext.ready")
    run = lab.row("step").locator(".tfh-run")
    for code, message in [(hide, "lacks tf-hybrid-nb"), (die, "The kernel stopped or restarted")]:
        lab.notebook("panel.sessionContext.session.kernel.requestExecute({code: arg}).done", code)
        button(lab.row("step"), "Verify").click()
        expect(run).to_contain_text(message)
    lab.dialog.get_by_role("button").click()  # JupyterLab's own word about the restart
    lab.notebook("panel.sessionContext.shutdown()")
    button(lab.row("step"), "Verify").click()
    expect(run).to_contain_text("This notebook has no kernel")


def test_a_request_without_a_token_is_refused(browser, jupyter):
    with browser.new_context() as stranger:
        response = stranger.request.post(jupyter.url + "tf-hybrid-nb/check", data={"path": "a.ipynb", "cells": []})
        assert response.status == 403


def test_notebook_7(browser, jupyter):
    notebook = Lab(browser, jupyter)
    notebook.visit("notebooks/" + notebook.write(*TRAINING))
    expect(notebook.row("step")).to_contain_text("fixable")
    hover_fix_and_undo(notebook)
    notebook.page.close()
