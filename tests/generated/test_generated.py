"""A safe fix leaves generated notebooks as they were, and the comparison would notice if it did not."""

from dataclasses import replace

import pytest

from tests.generated.building import Recipe, build, notebook, recipe
from tests.generated.comparing import same_text
from tests.generated.judging import judge, judge_rewrite
from tests.generated.second_act import Move
from tests.generated.shrinking import shrink
from tests.generated.workers import workers

SAMPLE = range(14)
DECORATE = ("def train_step(", "@tf.function\ndef train_step(")


@pytest.fixture(scope="module")
def pool():
    with workers(2) as executor:
        yield executor


def planted(pool, recipe, *replacements):
    original = rewritten = build(recipe)
    for old, new in replacements:
        rewritten = rewritten.with_replacement(old, new)
    return pool.submit(judge_rewrite, original, rewritten).result()


def test_a_safe_fix_harms_none_of_a_sample(pool):
    verdicts = dict(zip(SAMPLE, pool.map(judge, map(notebook, SAMPLE)), strict=True))
    failures = [f"{seed}: {v.harm or v.crash or v.fault}" for seed, v in verdicts.items() if v.failed]
    assert not failures, "\n".join(["See `benchmarks/generated_notebooks.py --show SEED --shrink`.", *failures])
    assert sum(verdict.converted for verdict in verdicts.values()) >= len(SAMPLE) / 2


def test_a_seed_gives_one_notebook_and_it_compiles():
    for seed in range(200):
        generated = notebook(seed)
        assert generated == notebook(seed)
        assert len(generated.acts) > 1
        compile(generated.text, f"seed {seed}", "exec")


def test_a_decorator_that_is_enough_is_a_conversion_without_harm(pool):
    verdict = planted(pool, Recipe({}, (Move("train again"),)), DECORATE)
    assert (verdict.failed, verdict.converted, verdict.tape_in_graph, verdict.retraces) == (False, True, True, False)


@pytest.mark.parametrize("move", [Move("rebuild and train"), Move("train again", "RATE")], ids=["model", "rate"])
def test_a_stale_graph_is_harm_in_the_second_act(pool, move):
    original = Recipe({}, (move,))
    assert planted(pool, original, DECORATE).harm.act == build(original).acts[1].title


@pytest.mark.parametrize(
    ("variants", "old", "new", "kind"),
    [
        (
            {},
            "    return loss",
            "    import sys\n    tf.print(1, output_stream=sys.stdout)\n    return loss",
            "printed",
        ),
        ({}, "    return loss", "    return loss.missing", "raised"),
        ({}, "    return loss", "    np.random.rand()\n    return loss", "value"),
        ({}, "X_test = ", "unused = ", "missing"),
        ({"report": "history"}, "append(loss.numpy())", "append(loss)", "type"),
        ({"logging": "aliased_history"}, 'batches")', 'batches")\ncurve = list(curve)', "aliasing"),
    ],
    ids=["printed", "raised", "draw", "missing", "type", "aliasing"],
)
def test_planted_harm_is_found(pool, variants, old, new, kind):
    assert planted(pool, Recipe(variants), (old, new)).harm.kind == kind


def test_a_graph_that_does_little_is_no_conversion(pool):
    verdict = planted(pool, Recipe({"task": "loss_helper"}), ("def compute_loss(", "@tf.function\ndef compute_loss("))
    assert (verdict.failed, verdict.converted, verdict.tape_in_graph) == (False, False, False)


def test_a_graph_for_each_step_counts_as_retracing(pool):
    each_time = ("tf.square(pred - y)", "tf.function(lambda error: error * error, autograph=False)(pred - y)")
    assert planted(pool, Recipe({}), each_time).retraces


def test_a_constant_that_the_fix_respelt_is_a_fault_and_no_harm(pool):
    verdict = planted(pool, Recipe({}, (Move("train again", "RATE"),)), ("RATE = 0.05", "RATE = 5e-2"))
    assert verdict.fault
    assert not verdict.harm


def test_printed_numbers_may_differ_by_rounding_alone():
    assert same_text("loss 0.1234 [ 1.5 -2.25]", "loss 0.1235 [ 1.5000001 -2.25     ]")
    assert not same_text("loss 0.1234", "loss 0.1254")
    assert not same_text("step 1000", "step 1001")
    assert not same_text("loss 0.5", "loss nan")


def test_shrinking_keeps_only_what_the_failure_needs():
    def fails(candidate):
        return "check_numerics" in candidate.text and any("rebuild" in act.title for act in candidate.acts)

    large = recipe(0)
    variants = large.variants | {"feed": "dataset", "checks": "check_numerics_skips"}
    large = replace(large, variants=variants, moves=(Move("train again"), Move("rebuild and train")))
    assert shrink(large, fails) == Recipe({"checks": "check_numerics_skips"}, (Move("rebuild and train"),))
