"""Reports built by hand, so that the renderers are tested apart from the analyser."""

from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.report import Edit, Finding, FunctionReport, Place

HELPERS = """\
def rms(x):
    return np.sqrt(np.mean(np.square(x)))


def loss_fn(y, predicted):
    return rms(y - predicted)
"""
STEP = """\
%%hybridize
def train_step(x, y):
    with tf.GradientTape() as tape:
        loss = loss_fn(y, model(x, training=True))  # forward pass
    gradients = tape.gradient(loss, model.trainable_variables)
    print("loss", loss.numpy(), 0.5)
    return loss
"""


def notebook(*sources):
    return Document(tuple(Cell(source, number) for number, source in enumerate(sources, 1)))


def place(document, index, text):
    cell = document.cells[index]
    start = cell.source.index(text)

    def position(offset):
        before = cell.source[:offset].replace("\r\n", "\n").split("\n")
        return len(before), len(before[-1]) + 1

    return Place(*position(start), *position(start + len(text)), cell.number, cell.execution_count, index=index)


def finding(document, index, text, via, *, rule="numpy-on-tensor", message=None, effect="raises", **rest):
    at = place(document, index, text)
    excerpt = "\n".join(document.cells[index].source.split("\n")[at.line - 1 : at.end_line])
    message = message or f"`{text.partition('(')[0]}` needs the tensor's value."
    return Finding(rule, message, at, effect, tuple(via), excerpt=excerpt, **rest)


def function(document, index, name, verdict, *findings, suggested=True, decorated=False, **rest):
    return FunctionReport(name, place(document, index, name), decorated, verdict, suggested, findings, **rest)


def edit(document, index, old, new):
    start = document.cells[index].source.index(old)
    return Edit(index, start, start + len(old), new)
