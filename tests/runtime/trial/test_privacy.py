import pytest

from tests.runtime.scratch import Scratch

SECRETS = ["hf_Zq7xK2mWp9", "purple horse's battery", "swordfish"]


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("return text", "differs"),
        ("return tf.constant(text if tf.executing_eagerly() else text + 'a')", "differs"),
        ("print(text, int(tf.executing_eagerly()))", "differs"),
        ("print(text, x)", "differs"),
        ("state['last'] = text + str(tf.executing_eagerly())", "differs"),
        ("counts[text] = counts.get(text, 0) + 1", "differs"),
        ("counts[text.upper(), 1] = counts.get((text.upper(), 1), 0) + 1", "differs"),
        ("return {text: x * int(tf.executing_eagerly())}", "differs"),
        ("next(streams[text])", "not-run"),
        ("return counts[text]", "fails-eagerly"),
        ("return float(state['key'])", "fails-eagerly"),
        ("raise ValueError(f'rejected {text}')", "fails-eagerly"),
        ("raise ValueError(f'rejected {config.key.upper()}')", "fails-eagerly"),
        ("assert tf.executing_eagerly(), f'rejected {held}'", "raises"),
        ("return tf.strings.to_number(tensor)", "fails-eagerly"),
        ("return tf.io.read_file('missing/' + os.environ['TOKEN'])", "fails-eagerly"),
    ],
)
def test_a_trial_quotes_no_text_from_arguments_or_state(monkeypatch, secret, body, outcome):
    monkeypatch.setenv("TOKEN", secret)
    scratch = Scratch(
        "import os, types\nx, counts, held = tf.ones([]), {}, os.environ['TOKEN']",
        "state, config, streams = {'key': held}, types.SimpleNamespace(key=held), {held: iter([1])}",
        "tensor, text = tf.constant(held), held",
        f"def f(x, text):\n    {body}",
    )
    trial = scratch.trial("f(x, text)" if "text" in body else "f(x, None)")
    assert trial.outcome == outcome, trial
    for word in secret.replace("'s", "").removeprefix("hf_").split():
        assert word.lower() not in repr(trial).lower()
