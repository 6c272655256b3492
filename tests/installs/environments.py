"""Virtual environments that see nothing of the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import nbformat

CHECKOUT = Path(__file__).parents[2]
GIT_URL = f"git+{CHECKOUT.as_uri()}"  # the last commit, not the work tree
CELLS = [
    "import numpy as np\nimport tensorflow as tf\n\nw = tf.Variable(tf.ones((4, 4)))",
    """def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(tf.matmul(x, w))) / np.mean(x)
    w.assign_sub(0.001 * tape.gradient(loss, w))
    return loss""",
    "batch = tf.ones((8, 4))\nfor _ in range(20):\n    loss = step(batch)",
]


class Environment:
    """Its programs run in `home`."""

    def __init__(self, home, venv=None):
        self.home = home
        self.venv = venv or home / "venv"
        self.bin = self.venv / "bin"
        path = f"{self.bin}{os.pathsep}{os.defpath}"
        self.variables = {"PATH": path, "PYTHONPATH": "", "JUPYTER_DATA_DIR": str(home / "data")}

    def fill(self, python, *requirements):
        """Make it hold these packages and no others."""
        uv = [sys.executable, "-m", "uv", "--quiet", "--directory", self.home]
        subprocess.run([*uv, "venv", "--allow-existing", "--python", python, self.venv], check=True)
        subprocess.run([*uv, "pip", "install", "--exact", "--python", self.venv, *requirements], check=True)

    def run(self, program, *arguments, status=0):
        variables = {**os.environ, **self.variables}
        done = subprocess.run(
            [self.bin / program, *arguments], cwd=self.home, env=variables, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + (done.stderr if status == 2 else "")

    def versions(self):
        return {each["name"]: each["version"] for each in json.loads(self.run("pip", "list", "--format=json"))}

    def write(self, name, *sources):
        nbformat.write(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)]), self.home / name)
