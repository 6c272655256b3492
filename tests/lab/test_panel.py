"""The extension in a real JupyterLab, without a kernel."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from tests.lab.browser import Lab, button
from tests.lab.notebooks import (
    CONVERTED,
    FIXED_HELPER,
    HELPER,
    IMPORTS,
    LOOP,
    NOISY_HELPER,
    RENEWAL,
    STEP,
    TOP_LEVEL_LOOP,
    TRAINING,
)

REPORT_TYPE = "application/vnd.tf-hybrid-nb.report+json"
UNDO = "ControlOrMeta+z"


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
    expect(lab.panel).to_be_focused()
    lab.notebook("cells[1].editor.focus()")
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
    expect(lab.row("scale")).to_be_visible()
    lab.command("tf-hybrid-nb:open")
    expect(lab.panel).to_be_focused()
    lab.page.keyboard.press("End")
    expect(button(lab.panel, "scale fixable")).to_be_focused()
    lab.page.keyboard.press("ArrowUp")
    lab.page.keyboard.press("Enter")
    expect(button(lab.panel, "step fixable")).to_have_attribute("aria-expanded", "false")
    for name in ("Speed up…", "Profile…", "Apply everything safe"):
        lab.page.keyboard.press("Shift+Tab")
        expect(button(lab.panel, name)).to_be_focused()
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
    lab.until("cells[1].editor")
    assert lab.sources[1] == lab.notebook("cells[1].editor.doc.toString()") == fixed
    expect(lab.panel).to_be_focused()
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
    assert button(lab.panel, "Apply").bounding_box()["y"] < lab.panel.locator(".tfh-diff").bounding_box()["y"]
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
    lab.page.route("**/tf-hybrid-nb/check*", lambda route: route.abort())
    lab.open(*TRAINING, state="error")
    expect(lab.panel.get_by_role("alert")).to_contain_text("The Jupyter server does not answer")
    lab.command("tf-hybrid-nb:apply-safe")
    expect(lab.notice).to_contain_text("The Jupyter server does not answer")
    lab.page.unroute_all()
    expect(lab.row("step")).to_be_visible()
    expect(lab.panel).not_to_contain_text("does not answer")


def test_with_the_panel_closed_a_notification_offers_run_and_undo(lab):
    lab.open(*TRAINING)
    lab.command("application:toggle-right-area")
    button(lab.hover(), "Action: Convert step.").click()
    toast = lab.page.locator(".Toastify__toast")
    expect(button(toast, "Run cells 2, 3 and 4…")).to_be_visible()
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


def save(lab, path, text):
    content = {"type": "file", "format": "text", "content": text}
    lab.page.evaluate("arg => jupyterapp.serviceManager.contents.save(...arg).then(() => null)", [path, content])


def test_a_module_and_the_settings_are_read_again(lab):
    module, clean = lab.jupyter.root / "helpers.py", f"import numpy as np\nimport tensorflow as tf\n{FIXED_HELPER}\n"
    module.write_text(clean)
    cells = [IMPORTS, "from helpers import scale", STEP, LOOP]
    lab.open(*cells)
    expect(lab.row("step")).to_contain_text("ready")
    module.write_text(clean.replace(FIXED_HELPER, HELPER))  # by an editor that Jupyter does not hear of
    button(lab.row("step"), "Convert").click()
    expect(lab.notice).to_contain_text("Nothing was changed")
    expect(lab.row("step").locator("mark")).to_have_text("np.mean(x)")
    assert lab.sources == cells

    try:
        save(lab, "pyproject.toml", "[tool.tf-hybrid-nb]\nignore = ['numpy-on-tensor']")
        expect(lab.panel.locator(".tfh-finding")).to_have_count(0)
    finally:
        lab.page.evaluate("jupyterapp.serviceManager.contents.delete('pyproject.toml')")
    link = button(lab.row("step"), "Go to helpers.py, line 4")
    expect(link).to_be_visible()
    lab.wait()
    module.write_text("\n\n" + module.read_text())
    link.click()
    lab.until("panel.context.path === 'helpers.py' && panel.content.editor.getCursorPosition().line === 5")


def test_a_finding_that_the_user_has_not_seen_stops_a_click_at_its_diff(lab):
    cells = [IMPORTS, FIXED_HELPER, STEP, LOOP]
    lab.open(*cells)
    lab.command("tf-hybrid-nb:toggle-typing")
    try:
        lab.wait()
        lab.set_source(1, HELPER)
        button(lab.row("step"), "Convert").click()
        expect(lab.dialog.locator("del")).to_contain_text("np.mean")
        lab.page.keyboard.press("Escape")
        expect(lab.dialog).to_have_count(0)
        assert lab.sources == list(TRAINING)
    finally:
        lab.command("tf-hybrid-nb:toggle-typing")


def test_undo_of_one_cell_then_redo_and_a_second_view(lab):
    lab.open(*TRAINING)
    button(lab.row("step"), "Fix").click()
    button(lab.notice, "Undo").click()
    expect(lab.notice).to_contain_text("Restored cell 2. Run cell 2 again")
    expect(lab.panel).to_be_focused()
    assert lab.sources == list(TRAINING)

    lab.notebook("cells[1].model.sharedModel.undo()")
    expect(lab.notice).to_contain_text("Changed cell 2")
    lab.select(0)
    lab.command("notebook:insert-cell-above")
    expect(lab.notice).to_contain_text("Changed cell 3. Run cell 3 again")
    first = lab.notebook("panel.id")
    lab.command("docmanager:clone")
    lab.until("panel.id !== arg", first)
    lab.page.evaluate("id => [...jupyterapp.shell.widgets('main')].find(view => view.id === id).dispose()", first)
    button(lab.notice, "Undo").click()
    expect(lab.notice).to_contain_text("Restored cell 3")
    assert lab.sources == ["", *TRAINING]

    button(lab.notice, "Run cell 3").click()
    expect(lab.notice).to_contain_text("This notebook has no kernel")
    button(lab.notice, "Dismiss").press("Enter")
    expect(lab.notice).to_have_count(0)
    expect(lab.panel).to_be_focused()


def test_undo_after_a_merge_restores_nothing(lab):
    lab.open(*TRAINING)
    button(lab.row("step"), "Convert").click()
    expect(lab.notice).to_contain_text("Changed cells 2, 3 and 4")
    lab.select(2)
    lab.command("notebook:merge-cell-below")
    expect(lab.notice).to_contain_text("Changed cells 2 and 3")
    merged = lab.sources
    button(lab.notice, "Undo").click()
    expect(lab.notice).to_contain_text("Nothing was undone")
    assert lab.sources == merged


def test_a_fix_changes_its_own_line_or_shows_its_diff(lab):
    both = "def scale(x):\n    a = np.mean(x)\n    b = np.max(x)\n    return x * a + b"
    lab.open(IMPORTS, both, STEP, LOOP)
    findings = lab.row("step").locator(".tfh-finding")
    button(findings.first, "Fix").click()
    expect(findings).to_have_count(1)
    assert lab.sources[1] == both.replace("np.mean", "tf.reduce_mean")

    lab.set_source(1, both)
    expect(findings).to_have_count(2)
    button(lab.notice, "Dismiss").click()
    button(findings.last, "Silence").click()
    expect(findings).to_have_count(1)
    expect(lab.notice.locator("p")).to_have_text("Changed cell 2.")
    silenced = both.replace("max(x)", "max(x)  # hybridize: ignore[numpy-on-tensor]")
    assert lab.sources[1] == silenced
    button(findings, "Fix").click()
    expect(findings).to_have_count(0)
    assert lab.sources[1] == silenced.replace("np.mean", "tf.reduce_mean")

    step = STEP.replace("    return", "    top = np.max(x)\n    return top *")
    lab.set_source(1, HELPER)
    lab.set_source(2, step.replace("return top * loss", "return loss * top"))
    expect(findings).to_have_count(2)
    before = lab.sources
    button(findings.filter(has_text="np.mean"), "Fix").click()
    expect(findings).to_have_count(1)
    assert lab.sources == [IMPORTS, FIXED_HELPER, *before[2:]]

    lab.set_source(1, both.replace("max(x)", "max(x * a)"))
    button(findings.filter(has_text="a = np.mean"), "Fix…").click()
    expect(lab.dialog.locator("ins")).to_contain_text(["tf.reduce_mean", "tf.reduce_max"])
    expect(button(lab.dialog, "Apply")).to_be_focused()


def test_the_palette_leads_to_the_panel_and_a_second_enter_types_nothing(lab):
    lab.open(*TRAINING)
    lab.row("step").locator(".tfh-excerpt").click()
    lab.until("cells[1].editor.hasFocus()")
    assert cursor(lab) == [1, {"line": 1, "column": 11}]
    lab.command("apputils:activate-command-palette")
    expect(lab.page.locator(".lm-CommandPalette-input")).to_be_focused()
    lab.page.keyboard.type("Show TensorFlow Graphs Panel")
    expect(lab.page.locator(".lm-CommandPalette-item.lm-mod-active")).to_contain_text("Graphs Panel")
    lab.page.keyboard.press("Enter")
    lab.page.evaluate("new Promise(done => setTimeout(done, 300))")  # the palette takes the focus back a moment later
    expect(lab.panel).to_be_focused()

    button(lab.row("step"), "Convert").press("Enter")
    expect(lab.panel).to_contain_text("Nothing to convert")
    expect(lab.panel).to_be_focused()
    lab.page.keyboard.press("Enter")
    assert lab.sources == CONVERTED
    lab.row("step").locator(".tfh-row-toggle").click()
    assert lab.row("step").inner_text().count("It is a graph already.") == 1


def test_a_long_class_name_gives_way_to_the_method(lab):
    owner = "AnAgentWithAVeryLongAndDescriptiveClassName"
    lab.open(IMPORTS, f"class {owner}:\n    def act(self, x):\n        return tf.matmul(x, w)")
    expect(lab.row(f"{owner}.act")).to_be_visible()
    is_cut = "parts => parts.map(part => part.scrollWidth > part.clientWidth)"
    assert lab.row(f"{owner}.act").locator(".tfh-name > *").evaluate_all(is_cut) == [True, False]


def test_a_request_without_a_token_is_refused(browser, jupyter):
    with browser.new_context() as stranger:
        response = stranger.request.post(jupyter.url + "tf-hybrid-nb/check", data={"path": "a.ipynb", "cells": []})
        assert response.status == 403


def test_notebook_7(browser, jupyter):
    notebook = Lab(browser, jupyter)
    notebook.visit("notebooks/" + jupyter.write(*TRAINING))
    expect(notebook.row("step")).to_contain_text("fixable")
    hover_fix_and_undo(notebook)
    notebook.page.close()
