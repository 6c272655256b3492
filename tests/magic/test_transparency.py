"""A `%%hybridize` cell behaves as the same cell without the magic. Nothing here imports TensorFlow."""

import pytest

from tests.kernel import REPORT_TYPE, Kernel

CLEAR = "from IPython.display import clear_output, display\n"


def seen(run):
    others = [output for output in run.outputs if REPORT_TYPE not in output.get("data", {})]
    shown = [output.get("data") or output["ename"] for output in others if output["output_type"] != "stream"]
    return run.status, run.stdout, run.stderr, shown


@pytest.mark.parametrize(
    "body",
    [
        "x = 20\nx + 1",
        "21;",
        "pwd",
        "\n\n  x = 1\n  x",
        ">>> 1 + 1",
        "print('a')\n1 / 0",
        "import asyncio\nawait asyncio.sleep(0, 'done')",
        "import asyncio\nawait asyncio.sleep(0)\n1 / 0",
        "names = !echo a\n%precision 3\nnames",
        "%%capture out\nprint('hidden')",
        "from __future__ import annotations\ndef f(x: Missing): ...\nf.__annotations__",
        "import sys\nprint('warning', file=sys.stderr)",
        "get_ipython().run_cell('print(1)');",
        CLEAR + "for i in range(3):\n    display(i)\n    clear_output(wait=True)",
        CLEAR + "for i in range(3):\n    clear_output(wait=True)\n    print(i)",
        CLEAR + "print(1)\nclear_output(wait=True)\n1 / 0",
    ],
)
def test_the_cell_shows_what_it_would_without_the_magic(kernel, body):
    plain, run = kernel.run(body), kernel.run(f"%%hybridize\n{body}")
    assert seen(run) == seen(plain)
    assert len(run.bundles) == 1


@pytest.mark.parametrize(
    "head",
    ["%%hybridize", "\n%%hybridize --diff", "%%hybridize\n%%time", "%%time\n%%hybridize", "%%hybridize\n%%hybridize"],
)
def test_the_cell_runs_once(kernel, head):
    kernel.ok("runs = []")
    run = kernel.ok(f"{head}\ndef f(): ...\nruns.append(1)")
    assert kernel.value("runs") == [1]
    assert run.function("f")["line"] == head.count("\n") + 2


def test_the_last_value_is_kept(kernel):
    count = kernel.ok("%%hybridize\n6 * 7").reply["execution_count"]
    assert kernel.value(f"(_, Out[{count}])") == (42, 42)


def test_a_traceback_has_the_editors_line_numbers_and_none_of_our_frames(kernel):
    run = kernel.run("%%hybridize\n\ndef f():\n    return 1 / 0\nf()")
    assert "line 5" in run.traceback
    assert "----> 4     return 1 / 0" in run.traceback
    assert "tf_hybrid_nb" not in run.traceback


def test_a_syntax_error_is_shown_once_and_alone(kernel):
    run = kernel.run("%%hybridize\ndef f(:")
    assert [output["output_type"] for output in run.outputs] == ["error"]


@pytest.mark.parametrize("wait", ["time.sleep(60)", "for _ in range(600): await asyncio.sleep(0.1)"])
def test_an_interrupt_stops_the_cell_and_nothing_else(kernel, wait):
    code = f"%%hybridize --apply\nimport asyncio, threading, time\nthreading.Timer(0.2, print, ['go']).start()\n{wait}"
    run = kernel.run(code, interrupt_on="go")
    assert run.status == "error"
    assert run.next_input is None
    assert kernel.ok("%%hybridize\ndef f(): ...").function("f")


def test_no_run_runs_nothing(kernel):
    run = kernel.ok("%%hybridize --no-run\ndef f(): ...\nran = True")
    assert run.function("f")["line"] == 2
    assert kernel.value("[name for name in ('f', 'ran') if name in globals()]") == []
    assert kernel.ok("%hybridize").report["functions"] == []


def test_a_wrong_option_runs_nothing(kernel):
    run = kernel.run("%%hybridize --dif\nran = True")
    assert (run.status, run.stderr) == ("error", "UsageError: Unknown option --dif. Did you mean --diff?\n")
    assert not kernel.value("'ran' in globals()")


def test_help(kernel):
    assert "--unsafe-fixes" in kernel.ok("%hybridize --help").stdout
    assert "--unsafe-fixes" in kernel.ok("%%hybridize?").reply["payload"][0]["data"]["text/plain"]


def test_run_cell_magic_runs_the_code_and_reports(kernel):
    run = kernel.ok(r"get_ipython().run_cell_magic('hybridize', '', 'def f(): return 3\nf()')")
    assert (run.result, run.function("f")["line"]) == ("3", 2)
    failed = kernel.run("get_ipython().run_cell_magic('hybridize', '', '1 / 0')")
    assert [error["ename"] for error in failed.errors] == ["ZeroDivisionError"]


@pytest.mark.parametrize(
    "part", ["engine.check", "magic.reporting.replay", "magic.reporting.bundle", "magic.options.parse"]
)
def test_a_fault_of_ours_does_not_stop_the_cell(kernel, part):
    patch = f"mock.patch('tf_hybrid_nb.{part}', side_effect=KeyError('bug'))"
    kernel.ok(f"from unittest import mock\nfault = {patch}\nfault.start();")
    run = kernel.run("%%hybridize\n6 * 7")
    kernel.ok("fault.stop()")
    assert (run.status, run.result, run.errors) == ("ok", "42", [])
    assert "a fault of its own: KeyError('bug')" in run.stderr


def test_unloading_leaves_nothing_and_reloading_doubles_nothing(kernel):
    state = (
        "[len(part) for shell in [get_ipython()] for part in (*shell.events.callbacks.values(), shell.configurables,"
        " shell.input_transformer_manager.line_transforms, *shell.magics_manager.magics.values())]"
    )
    kernel.ok("%unload_ext tf_hybrid_nb")
    unloaded = kernel.value(state)
    assert "not found" in kernel.run("%%hybridize\n1").stderr
    kernel.ok("def f(): ...\n%load_ext tf_hybrid_nb\n%reload_ext tf_hybrid_nb")
    assert kernel.ok("%hybridize").function("f")
    assert len(kernel.ok("%%hybridize\n1").bundles) == 1
    assert kernel.ok("%%hybridize\n%unload_ext tf_hybrid_nb").stderr == ""
    assert kernel.value(state) == unloaded


def test_loading_imports_nothing_heavy():
    with Kernel() as kernel:
        kernel.ok("%load_ext tf_hybrid_nb\nimport sys")
        heavy = {"tensorflow", "numpy", "libcst", "rich", "jinja2", "tf_hybrid_nb.engine"}
        assert kernel.value(f"sorted({heavy} & sys.modules.keys())") == []


def test_cells_from_before_loading_count_as_far_as_they_ran(kernel):
    kernel.reset()
    first = kernel.ok("def early(): ...")
    keeps_tracebacks = kernel.value("hasattr(get_ipython().history_manager, 'exceptions')")
    kernel.run("def reached(): ...\n1 / 0" + "\ndef unreached(): ..." * keeps_tracebacks)
    kernel.run("def broken(:")
    kernel.ok("%load_ext tf_hybrid_nb")
    kernel.run("\ndef also_reached(): ...\n[][0]\ndef also_unreached(): ...")
    run = kernel.ok("%hybridize")
    assert [function["name"] for function in run.report["functions"]] == ["early", "reached", "also_reached"]
    early = run.function("early")
    assert (early["cell"], early["execution_count"]) == (None, first.reply["execution_count"])


def test_an_edited_cell_replaces_its_old_version(kernel):
    kernel.ok("def old(): ...", cell_id="a")
    kernel.ok("def new(): ...", cell_id="a")
    assert [function["name"] for function in kernel.ok("%hybridize").report["functions"]] == ["new"]


def test_reset_forgets_the_cells_before_it(kernel):
    kernel.ok("def gone(): ...")
    kernel.ok("%reset -f")
    assert kernel.ok("%hybridize").report["functions"] == []
