"""A module is fixed for the files that import it, named or not."""

import pytest

from tests.cli.projects import contents, printed, write
from tf_hybrid_nb.cli import linking

TRAINER = """
import tensorflow as tf

RATE = 0.05


class Trainer:
    def __init__(self):
        self.w = tf.Variable([0.5, 2.0])
        self.target = 1.0
        self.scale = 1.0

    def loss(self):
        return tf.reduce_sum(tf.square(self.w - self.target))

    def step(self):
        with tf.GradientTape() as tape:
            value = self.loss()
        self.w.assign_sub(RATE * self.scale * tape.gradient(value, self.w))
        return value

    def after_step(self):
        pass

    def fit(self, steps):
        for _ in range(steps):
            self.step()
            self.after_step()
"""
MODEL = """
import tensorflow as tf

w = tf.Variable([0.5, 2.0])


def predict(x):
    hidden = tf.tanh(w * x + 1.0)
    return tf.nn.softmax(tf.square(hidden) * 2.0 - hidden).numpy()


if __name__ == "__main__":
    for _ in range(100):
        print(float(predict(tf.ones(2))[0]))
"""
PLAIN_USE = "from trainer import Trainer\njob = Trainer()\njob.fit(50)\nprint(job.w.numpy())"
SUBCLASS = """
import tensorflow as tf
from trainer import Trainer


class Curriculum(Trainer):
    goal = 1.0

    def loss(self):
        return tf.reduce_sum(tf.square(self.w - self.goal))

    def after_step(self):
        self.goal += 0.1
"""
CURRICULUM = "job = Curriculum()\njob.fit(50)\nprint(job.w.numpy())"
CHANGING = "job = trainer.Trainer()\nfor n in range(50):\n    {} = n / 100\n    job.step()\nprint(job.w.numpy())"
PREDICTING = "import tensorflow as tf\n{}\nfound = predict(tf.ones(2))\nprint(found.flatten(), type(found))"

# The file that is fixed comes first, and the one that is run last.
CONVERTED = {
    "plain": {"trainer.py": TRAINER, "main.py": PLAIN_USE},
    "attribute": {"trainer.py": TRAINER, "main.ipynb": ["import trainer", CHANGING.format("job.scale")]},
    "global": {"trainer.py": TRAINER, "main.py": "import trainer\n" + CHANGING.format("trainer.RATE")},
    "result": {"model.py": MODEL, "main.ipynb": [PREDICTING.format("from model import *")]},
    "result through a package": {
        "src/pack/model.py": MODEL,
        "src/pack/__init__.py": "from .model import (\n    predict,  # the best\n)",
        "pyproject.toml": "",
        "notebooks/main.ipynb": [PREDICTING.format("from pack import predict")],
    },
    "result in a function that nothing calls": {
        "model.py": MODEL,
        "main.py": "import model\ndef show(x):\n    print(model.predict(x).flatten())\neval('show')(model.w * 1)",
    },
    "number that a loop hands on": {
        "trainer.py": TRAINER.replace("return value", "return float(value)").replace(
            "  self.step()", "  last = self.step()"
        )
        + "        return last",
        "main.py": "from trainer import Trainer\nprint([each * 2 for each in map(Trainer().fit, [50, 50])])",
    },
    "global that a loop leaves": {
        "loop.py": """
            import tensorflow as tf
            w = tf.Variable([0.5, 2.0])
            for _ in range(200):
                with tf.GradientTape() as tape:
                    error = w * 2.0 - 1.0
                    loss = tf.reduce_sum(tf.square(error))
                w.assign_sub(0.001 * tape.gradient(loss, w))
        """,
        "main.py": "import loop\nfrom loop import loss\nprint(loss.numpy(), loop.error.numpy())",
    },
}
KEPT = {
    "attribute of a helper": {"trainer.py": TRAINER, "main.py": "import trainer\n" + CHANGING.format("job.target")},
    "subclass": {"trainer.py": TRAINER, "main.py": SUBCLASS + CURRICULUM},
    "subclass in between": {
        "trainer.py": TRAINER,
        "curriculum.py": SUBCLASS,
        "main.ipynb": ["from curriculum import Curriculum", CURRICULUM],
    },
    "subclass chosen by name": {
        "trainer.py": TRAINER,
        "main.py": SUBCLASS + CURRICULUM.replace("Curriculum", "eval('Curri' + input.__name__[:0] + 'culum')"),
    },
    "imported by name": {
        "trainer.py": TRAINER,
        "main.py": "import importlib\ntrainer = importlib.import_module('trainer')\n" + CHANGING.format("job.target"),
    },
}


@pytest.mark.parametrize("name", [*CONVERTED, *KEPT])
def test_a_file_that_is_not_named_notices_nothing(command, tmp_path, name):
    project = (CONVERTED | KEPT)[name]
    module, *_, main = project
    write(tmp_path, project)
    before, expected = contents(tmp_path), printed(tmp_path / main, tmp_path / "src")
    assert command("fix", module).status != 2
    after = contents(tmp_path)
    assert printed(tmp_path / main, tmp_path / "src") == expected
    assert name in KEPT or b"@tf.function" in after[module]
    assert after | {module: before[module]} == before
    command("fix", module)
    assert contents(tmp_path) == after


def test_a_finding_in_a_notebook_that_uses_the_module_names_its_cell(command, tmp_path):
    write(tmp_path, {"trainer.py": TRAINER, "main.ipynb": [SUBCLASS, CURRICULUM]})
    assert "main.ipynb:cell 1:9:" in command("check", "trainer.py").out


def test_a_script_that_is_run_by_a_notebook_is_fixed_for_it(command, tmp_path):
    write(tmp_path, {"trainer.py": TRAINER, "main.ipynb": ["%run trainer.py", SUBCLASS.split("\n", 3)[3], CURRICULUM]})
    assert "`self.goal` changes between calls" in command("check", "trainer.py").out


def test_a_namesake_in_another_folder_is_no_user(command, tmp_path):
    project = {"a/trainer.py": TRAINER, "a/main.py": PLAIN_USE, "b/trainer.py": TRAINER, "b/main.py": PLAIN_USE + "("}
    write(tmp_path, project)
    command("fix", "a/trainer.py")
    assert "@tf.function" in (tmp_path / "a/trainer.py").read_text()


@pytest.mark.parametrize(
    ("others", "limit", "said"),
    [
        ({"old.py": PLAIN_USE + "\nprint 'done'"}, None, "`old.py`, which has code that cannot be analysed"),
        ({"old.ipynb": '<<<<<<< HEAD\n"import trainer\\n"'}, None, "`old.ipynb`, which cannot be read"),
        ({"a.py": "import trainer\ndef go(job):\n    job.step()"}, None, "whose use of `step` could not be followed"),
        ({"a.py": SUBCLASS}, None, "the subclass `Curriculum` in `a.py`"),
        ({"a.py": PLAIN_USE}, "MOST_USERS", "only 1 were analysed"),
        ({"a.py": ""}, "MOST_FILES", "only 1 were searched"),
    ],
)
def test_users_that_are_not_followed_make_the_fix_unsafe(command, tmp_path, monkeypatch, others, limit, said):
    if limit:
        monkeypatch.setattr(linking, limit, 1)
    write(tmp_path, {"trainer.py": TRAINER, "main.py": PLAIN_USE, **others})
    before = contents(tmp_path)
    assert said in command("fix", "--fuse", "trainer.py").out
    assert contents(tmp_path) == before
    assert said in command("fix", "--unsafe-fixes", "trainer.py").out
    assert "@tf.function" in (tmp_path / "trainer.py").read_text()
