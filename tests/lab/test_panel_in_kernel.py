"""The extension in a real JupyterLab, with a real kernel."""

import re

import pytest
from playwright.sync_api import expect

from tests.lab.browser import button, finished
from tests.lab.notebooks import FIXED_HELPER, HELPER, IMPORTS, LOOP, STEP, TOP_LEVEL_LOOP, TRAINING


def wait_for(file):
    return f"import os, time\nwhile not os.path.exists({file!r}):\n    time.sleep(0.05)"


class TestInAKernel:
    """One notebook and one import of TensorFlow serve all of these."""

    PREDICT = "exec('def unseen(x): return x + 1')\n\ndef predict(x):\n    return unseen(tf.matmul(x, w))"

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

    def test_a_benchmark_waits_for_a_busy_kernel_and_cancelling_leaves_the_cell_running(self, lab):
        self.start_last_cell(lab, wait_for("go"))
        lab.until("panel.sessionContext.session.kernel.status === 'busy'")
        row = lab.row("step")
        button(row, "Verify").click()
        button(row, "Cancel").click()
        expect(row.locator(".tfh-run")).to_have_count(0)
        button(row, "Benchmark").click()
        expect(row).to_contain_text("Waiting for the kernel")
        (lab.jupyter.root / "go").touch()
        timed = re.compile(r"The graph agrees.*eager [\d.]+ .?s · graph [\d.]+ .?s.*step\(batch\)")
        expect(finished(row)).to_contain_text(timed)
        assert lab.notebook("cells[6].model.outputs.length") == 0

    def test_a_restructuring_is_verified(self, lab):
        row = lab.panel.locator(".tfh-row", has=lab.page.locator(".tfh-badge", has_text="extract"))
        button(row, "Verify").click()
        expect(finished(row)).to_contain_text("The graph agrees")

    def test_an_uncertain_function_that_nothing_calls_is_verified_and_then_converted(self, lab):
        row = lab.unfolded("predict")
        button(row, "Verify").click()
        lab.dialog.get_by_role("textbox").fill("predict(missing)")
        button(lab.dialog, "Run").click()
        expect(finished(row)).to_contain_text(re.compile("Not run.*missing"))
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
        row = lab.unfolded("predict")
        target = lab.jupyter.root / 'it\'s "mine".tflite'
        target.write_text("older")
        button(row, "Export…").click()
        lab.dialog.get_by_label("Path").fill(target.name)
        lab.dialog.get_by_label("Call").fill("predict(batch)")
        button(lab.dialog, "Export").click()
        expect(lab.dialog).to_contain_text("Replace the existing export?")
        lab.page.keyboard.press("Escape")
        expect(finished(row)).to_contain_text("exists, and was kept")
        expect(row).not_to_contain_text("--force")
        assert target.read_text() == "older"
        button(row, "Export…").click()
        expect(lab.dialog.get_by_label("Path")).to_be_focused()
        expect(lab.dialog.get_by_label("Path")).to_have_value(target.name)
        lab.page.keyboard.press("Enter")
        button(lab.dialog, "Replace").click()
        expect(row).not_to_contain_text("Not exported")
        expect(finished(row)).to_contain_text(f"Exported: {target.name}")
        assert target.read_bytes()[4:8] == b"TFL3"

    def test_the_magics_output_jumps_and_converts_and_the_cells_run_again(self, lab):
        self.start_last_cell(lab, "assert (w.numpy() == before).all()\n%load_ext tf_hybrid_nb\n%hybridize")
        output = lab.page.locator(".tfh-output")
        output.locator(".tfh-place[title='In [3], line 1']").first.click()
        lab.until("cells[2].editor.hasFocus()")
        button(output.get_by_role("listitem").filter(has=button(lab.page, "step")), "Convert").click()
        button(lab.panel, "Run cells 2, 3 and 4…").click()
        button(lab.dialog, "Run").click()
        lab.until("cells[2].model.executionCount > 7")
        self.start_last_cell(lab, "hasattr(step, 'get_concrete_function')")
        expect(lab.page.locator(".jp-OutputArea-executeResult")).to_contain_text("True")


class TestOnChangingCode:
    """One kernel serves all of these. Each starts with its own cells, and none of the earlier names."""

    FAULTY = f"{HELPER}\n\n@tf.function\n{STEP}\n\nstep(tf.ones((8, 4)))"
    MODEL = """class Net(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.out = tf.keras.layers.Dense(3)

    def call(self, rows):
        return self.out(rows)

def noisy(rows):
    return tf.nn.dropout(tf.matmul(rows, w), 0.5)

rows, net = tf.ones((8, 4)), Net()"""
    AGENT = """class Agent:
    def learn(self, states):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.square(tf.tanh(tf.matmul(states, w))))
        w.assign_sub(0.001 * tape.gradient(loss, w))
        losses.append(loss.numpy())
        if len(losses) % 50 == 0:
            plot(losses)

def train():
    for _ in range(200):
        agent.learn(states)

def plot(values):
    print(len(values))"""

    @pytest.fixture(scope="class")
    @classmethod
    def with_kernel(cls, shared_lab):
        shared_lab.open("", kernel="python3")
        shared_lab.notebook("panel.sessionContext.ready")
        yield shared_lab
        shared_lab.notebook("panel.sessionContext.shutdown()")
        shared_lab.close_notebooks()

    @pytest.fixture
    def lab(self, with_kernel):
        yield with_kernel
        if with_kernel.dialog.count():
            with_kernel.page.keyboard.press("Escape")
        if with_kernel.notice.count():
            button(with_kernel.notice, "Dismiss").click()

    def begin(self, lab, *sources):
        lab.value("get_ipython().reset()")
        lab.notebook("panel.model.sharedModel.deleteCellRange(0, cells.length)")
        new = [{"cell_type": "code", "source": source} for source in sources]
        lab.notebook("void panel.model.sharedModel.insertCells(0, arg)", new)
        lab.run_all()
        lab.wait()

    def test_after_a_split_the_half_with_the_fix_runs(self, lab):
        self.begin(lab, IMPORTS, f"{HELPER}\nruns = globals().get('runs', 0) + 1", STEP, LOOP)
        button(lab.row("step"), "Fix").click()
        expect(lab.notice).to_contain_text("Run cell 2 again")
        lab.select(1)
        lab.notebook("cells[1].editor.setCursorPosition({line: 2, column: 0})")
        lab.command("notebook:split-cell-at-cursor")
        button(lab.notice, "Run cell 2").click()
        expect(lab.notice).not_to_contain_text("Run")
        assert lab.value("tf.is_tensor(scale(batch)), runs") == "(True, 1)"

    def test_a_double_click_runs_nothing_and_run_says_what_it_would_cost(self, lab):
        self.begin(lab, f"{IMPORTS}\n{HELPER}", STEP, LOOP)
        trained = lab.value("float(w[0, 0])")
        button(lab.panel, "Apply everything safe").click()
        expect(lab.notice).to_contain_text(re.compile("cell 1 makes a model.*anew.*cell 3 trains"))
        run = button(lab.notice, "Run cells 1, 2 and 3…")
        run.hover()
        lab.page.mouse.down(click_count=2)  # the second half, at the worst place
        lab.page.mouse.up(click_count=2)
        lab.wait()
        assert (lab.value("float(w[0, 0])"), lab.dialog.count()) == (trained, 0)
        run.click()
        expect(lab.dialog).to_contain_text("what it has learnt is lost")
        lab.page.keyboard.press("Enter")
        expect(lab.dialog).to_have_count(0)
        assert lab.value("float(w[0, 0]), hasattr(step, 'python_function')") == f"({trained}, False)"
        lab.run(1)
        expect(lab.notice).to_contain_text("Run cells 1 and 3 again")

    def test_a_split_is_tried_from_its_row_and_from_its_methods(self, lab):
        self.begin(lab, IMPORTS, self.AGENT, "agent, states, losses = Agent(), tf.ones((8, 4)), []\ntrain()")
        split = lab.panel.locator(".tfh-row", has=lab.page.locator(".tfh-badge", has_text="split"))
        button(split, "Verify").click()
        expect(lab.dialog.get_by_role("textbox")).to_have_value("agent.learn(states)")
        lab.page.keyboard.press("Enter")
        expect(finished(split)).to_contain_text("The graph agrees")
        method = lab.unfolded("Agent.learn")
        expect(button(method, "Export…")).to_have_count(0)
        button(method, "Benchmark").click()
        expect(finished(method)).to_contain_text(re.compile(r"The graph agrees.*eager [\d.]+"))

    def test_an_export_shows_its_notes_and_its_errors(self, lab):
        self.begin(lab, IMPORTS, self.MODEL)
        for name, call, said in [
            ("Net.call", "net(rows)", "largest error.*Has the model been trained"),
            ("noisy", "noisy(rows)", "values were not compared.*dropout"),
        ]:
            row = lab.unfolded(name)
            button(row, "Export…").click()
            expect(lab.dialog.get_by_label("Call")).to_have_value(call)
            button(lab.dialog, "Export").click()
            expect(finished(row)).to_contain_text(re.compile(said))

    def test_apply_repairs_a_cell_that_raises_and_run_all_still_stops(self, lab):
        self.begin(lab, f"{IMPORTS}\n%load_ext tf_hybrid_nb", f"%%hybridize --apply\n{self.FAULTY}", "went_on = 1")
        expect(lab.notice).to_contain_text("Changed cell 2. Run cell 2 again")
        assert lab.sources[1] == self.FAULTY.replace("np.mean", "tf.reduce_mean")
        assert lab.value("'went_on' in globals()") == "False"

    def test_apply_leaves_what_was_typed_while_it_ran(self, lab):
        self.begin(lab, f"{IMPORTS}\n%load_ext tf_hybrid_nb", "")
        source = f"%%hybridize --apply\n{HELPER}\n{STEP}\n{LOOP}\n{wait_for('typed')}"
        lab.set_source(1, source)
        lab.select(1)
        lab.notebook("void jupyterapp.commands.execute('notebook:run-cell')")
        lab.until("panel.sessionContext.session.kernel.status === 'busy'")
        lab.page.locator(".jp-Cell .cm-content").nth(1).click()
        lab.page.keyboard.press("ControlOrMeta+End")
        lab.page.keyboard.type("  # mine")
        (lab.jupyter.root / "typed").touch()
        output = lab.page.locator(".tfh-output")
        expect(output).to_contain_text("Nothing was applied: you edited the cell while it ran")
        expect(output).not_to_contain_text("Applied.")
        assert lab.sources[1] == f"{source}  # mine"

    def test_a_trial_of_an_older_helper_says_so_and_a_result_ends_with_its_kernel(self, lab):
        self.begin(lab, IMPORTS, FIXED_HELPER, STEP, LOOP)
        lab.set_source(1, FIXED_HELPER + " * 2")
        row = lab.row("step")
        button(row, "Verify").click()
        expect(finished(row).locator("strong")).to_have_text("The kernel has an older version of cell 2")
        expect(finished(row)).to_have_attribute("data-tone", "warn")
        button(row, "Run cell 2").click()
        expect(row).to_contain_text("The kernel had an older version")
        button(row, "Verify").click()
        expect(row.locator(".tfh-run")).to_have_attribute("data-tone", "good")
        lab.notebook("panel.sessionContext.restartKernel()")
        expect(finished(row).locator("strong")).to_have_text("The kernel has restarted since")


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
