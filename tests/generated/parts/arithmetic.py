"""numpy, `math` and Python arithmetic on the step's tensors."""

from tests.generated.parts.part import Part

arithmetic = Part("arithmetic", awkward_weight=22)


def _score(draft, code, helper=None):
    if helper:
        draft.helpers.add(helper)
    draft.after_update.add(code)
    draft.returns("score")
    draft.before_loop.add("$scores = []")
    draft.after_step.add("$scores.append(score)")
    draft.after_loop.add('print(f"score {np.nanmean($scores):.4f}")')


@arithmetic.variant(10)
def numpy_mean(draft):
    _score(draft, "score = np.mean(np.abs(pred.numpy()))")


@arithmetic.variant(25, lambda draft: draft.integer_labels)
def numpy_accuracy(draft):
    helper = """
        def accuracy(labels, outputs):
            return np.mean(np.argmax(outputs, axis=1) == np.asarray(labels))
    """
    _score(draft, "score = accuracy(y, pred)", helper)


@arithmetic.variant(8)
def root_of_loss(draft):
    draft.imports.add("import math")
    _score(draft, "score = math.sqrt(float(loss))")


@arithmetic.variant(6)
def perplexity(draft):
    _score(draft, "score = np.exp(loss.numpy())")


@arithmetic.variant(3)
def tiny_likelihood(draft):
    draft.imports.add("import math")
    _score(draft, "score = math.exp(-120 - float(loss))")
    draft.after_loop.add('print("impossible", sum(p == 0 for p in $scores))')


@arithmetic.variant(4)
def decibels(draft):
    draft.imports.add("import math")
    _score(draft, "score = psnr(loss)", "def psnr(error):\n    return 10 * math.log10(255.0**2 / float(error))")


@arithmetic.variant(2)
def added_to_timestamp(draft):
    _score(draft, "score = 1_700_000_000.0 + float(loss)")
    draft.after_loop.add('print(f"delay {np.nanmean(np.array($scores) - 1_700_000_000.0):.3f}")')


@arithmetic.variant(7)
def gradient_norm(draft):
    _score(draft, "score = np.sqrt(sum(np.sum(g.numpy() ** 2) for g in grads))")


@arithmetic.variant(4)
def median_with_gaps(draft):
    helper = """
        def typical(outputs):
            return np.median(tf.math.log(outputs + 0.5).numpy())
    """
    _score(draft, "score = typical(pred)", helper)
    draft.after_loop.add('print("missing", int(np.isnan($scores).sum()))')


@arithmetic.variant(3)
def percentile_with_infinity(draft):
    _score(draft, "score = np.percentile(1.0 / tf.nn.relu(x[:, 0] + 1.0).numpy(), 50) * float(loss)")


@arithmetic.variant(3)
def builtin_max_with_nan(draft):
    _score(draft, "score = max(0.0, float(tf.sqrt(tf.reduce_mean(x[:, 0]) + 0.2))) + float(loss)")


@arithmetic.variant(8)
def standardised_batch(draft):
    draft.helpers.add("""
        def standardise(batch):
            return (batch - np.mean(batch)) / (np.std(batch) + 0.0011)
    """)
    draft.new_literals["0.0011"] = "0.5"
    draft.prepare.add("x = standardise(x)")


@arithmetic.variant(5)
def clipped_batch(draft):
    draft.prepare.add("x = np.clip(x, -1.5, 1.5)")


@arithmetic.variant(8)
def numpy_constant(draft):
    draft.loss.add("loss = loss / np.sqrt(2.0) + 0.5 * np.log(2 * np.pi)")


@arithmetic.variant(4)
def loss_scaled_by_its_value(draft):
    draft.loss.add("loss = loss / (1.0 + 0.1 * loss.numpy())")


@arithmetic.variant(5)
def scaled_by_batch_length(draft):
    draft.loss.add("loss = loss * len(x) / (len(x) + 1)")


@arithmetic.variant(5)
def branch_on_loss(draft):
    draft.on_gradients.add("if loss > 0.9:\n    grads = [0.5 * g for g in grads]")
