"""Seeded random numbers in the step."""

from tests.generated.parts.part import Part

draws = Part("draws", awkward_weight=11)


def _in_tensorflow(draft, code):
    draft.draws_in_tensorflow = True
    draft.prepare.add(code)


@draws.variant(30)
def tensorflow_noise(draft):
    _in_tensorflow(draft, "x = x + tf.random.normal(tf.shape(x), stddev=0.1)")


@draws.variant(14)
def augmenting_helper(draft):
    draft.helpers.add("""
        def augment(batch):
            return batch * tf.random.uniform(batch.shape, 0.875, 1.1)
    """)
    draft.new_literals["0.875"] = "0.3"
    _in_tensorflow(draft, "x = augment(x)")


@draws.variant(12)
def nn_dropout(draft):
    _in_tensorflow(draft, "x = tf.nn.dropout(tf.cast(x, tf.float32), rate=0.1)")


@draws.variant(5)
def tensorflow_generator(draft):
    draft.state.add("$noise_source = tf.random.Generator.from_seed(3)")
    draft.prepare.add("x = x + 0.1 * $noise_source.normal(tf.shape(x))")


@draws.variant(22)
def numpy_noise(draft):
    draft.prepare.add('x = x + np.random.normal(0, 0.1, x.shape).astype("float32")')


@draws.variant(9)
def numpy_generator(draft):
    draft.state.add("$rng = np.random.default_rng(7)")
    draft.prepare.add("x = x * $rng.uniform(0.8, 1.2)")


@draws.variant(8)
def coin_flip(draft):
    draft.imports.add("import random")
    draft.prepare.add("if random.random() < 0.3:\n    x = x * 0.5")
