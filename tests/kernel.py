"""A real IPython kernel for tests.

with Kernel() as kernel:
    kernel.ok("%load_ext tf_hybrid_nb")
    run = kernel.ok("%%hybridize\\ndef step(x): ...")
    assert run.function("step")["verdict"] == "no-tensors"
"""

import ast
import os
import re
import tempfile
from dataclasses import dataclass, field

from jupyter_client.manager import KernelManager

REPORT_TYPE = "application/vnd.tf-hybrid-nb.report+json"
TIMEOUT = 300
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@dataclass
class Run:
    """What a front end holds once a cell has finished. `outputs` are shaped as in a notebook file."""

    reply: dict = field(default_factory=dict)
    outputs: list = field(default_factory=list)
    comm_messages: int = 0  # such as the updates of widgets
    _clear_pending: bool = False

    @property
    def status(self):
        return self.reply["status"]

    @property
    def stdout(self):
        return self._stream("stdout")

    @property
    def stderr(self):
        return self._stream("stderr")

    @property
    def result(self):
        """The text of the last expression's value, or None."""
        return next((output["data"]["text/plain"] for output in self._of_type("execute_result")), None)

    @property
    def errors(self):
        return self._of_type("error")

    @property
    def traceback(self):
        return _COLOUR.sub("", "\n".join(line for error in self.errors for line in error["traceback"]))

    @property
    def bundles(self):
        """The reports that the magics displayed, each with all its MIME types."""
        return [output["data"] for output in self._of_type("display_data") if REPORT_TYPE in output["data"]]

    @property
    def bundle(self):
        assert len(self.bundles) == 1, f"expected one report, got {self.outputs}"
        return self.bundles[0]

    @property
    def report(self):
        return self.bundle[REPORT_TYPE]

    @property
    def text(self):
        return _COLOUR.sub("", self.bundle["text/plain"])

    @property
    def html(self):
        return self.bundle["text/html"]

    @property
    def next_input(self):
        """The text that the kernel asked to put in the cell, or None."""
        payloads = self.reply.get("payload", [])
        return next((payload["text"] for payload in payloads if payload["source"] == "set_next_input"), None)

    def function(self, name):
        """The report's last entry of that name."""
        entries = [entry for entry in self.report["functions"] if entry["name"] == name]
        assert entries, f"no function {name} in {self.report}"
        return entries[-1]

    def receive(self, message):
        kind, content = message["msg_type"], message["content"]
        self.comm_messages += kind.startswith("comm_")
        if kind == "clear_output":
            self._clear_pending = content["wait"]
            if not content["wait"]:
                self.outputs.clear()
        elif kind == "update_display_data":
            for output in self.outputs:
                if output.get("transient") == content["transient"]:
                    output["data"] = content["data"]
        elif kind in ("stream", "display_data", "execute_result", "error"):
            if self._clear_pending:
                self.outputs.clear()
                self._clear_pending = False
            self.outputs.append({"output_type": kind, **content})

    def _of_type(self, kind):
        return [output for output in self.outputs if output["output_type"] == kind]

    def _stream(self, name):
        return "".join(output["text"] for output in self._of_type("stream") if output["name"] == name)


class Kernel:
    """Starts in `cwd`, or in an empty folder, with an IPython profile of its own."""

    def __init__(self, cwd=None, env=None, python=None):
        self._home = tempfile.TemporaryDirectory()
        self.cwd = str(cwd or self._home.name)
        profile = os.path.join(self._home.name, ".ipython")
        self._manager = KernelManager(kernel_name="python3")
        if python:
            self._manager.kernel_spec.argv[0] = str(python)
        self._manager.start_kernel(
            cwd=self.cwd, env={**os.environ, "IPYTHONDIR": profile, "TF_CPP_MIN_LOG_LEVEL": "3", **(env or {})}
        )
        self._client = self._manager.client()
        self._client.start_channels()
        self._client.wait_for_ready(timeout=TIMEOUT)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)
        self._home.cleanup()

    def run(self, code, *, cell_id=None, metadata=None, interrupt_on=None, **content):
        """Run a cell as JupyterLab does, or with another front end's `metadata`.

        The kernel is interrupted once an output holds the text `interrupt_on`.
        """
        request = self._client.session.msg(
            "execute_request",
            {"code": code, "silent": False, "store_history": True, "stop_on_error": False, **content},
            metadata=metadata or ({"cellId": cell_id, "deletedCells": []} if cell_id else {}),
        )
        self._client.shell_channel.send(request)
        run = Run()
        for message in _answers(self._client.get_iopub_msg, request):
            if message["content"].get("execution_state") == "idle":
                break
            run.receive(message)
            if interrupt_on and message["msg_type"] != "execute_input" and interrupt_on in str(message["content"]):
                self._manager.interrupt_kernel()
                interrupt_on = None
        run.reply = next(_answers(self._client.get_shell_msg, request))["content"]
        return run

    def ok(self, code, **options):
        """Run a cell that must succeed."""
        run = self.run(code, **options)
        assert run.status == "ok", run.traceback or run.stderr
        return run

    def value(self, expression):
        """The value of an expression, which must be a Python literal. The history does not see it."""
        run = self.ok("", silent=True, user_expressions={"value": f"repr({expression})"})
        answer = run.reply["user_expressions"]["value"]
        assert answer["status"] == "ok", answer
        return ast.literal_eval(ast.literal_eval(answer["data"]["text/plain"]))

    def reset(self):
        """Forget all names and cells but keep the imported modules, so that tests can share TensorFlow's import."""
        self.ok(
            "get_ipython().extension_manager.unload_extension('tf_hybrid_nb'); get_ipython().reset()",
            store_history=False,
        )


def _answers(receive, request):
    while True:
        message = receive(timeout=TIMEOUT)
        if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
            yield message
