"""What the loop reports, and the rarer logging that reaches into the step."""

from tests.generated.parts.part import Part

report = Part("report")


def _value(draft):
    return "loss.numpy()" if draft.loss_is_tensor else "loss"


@report.variant(20)
def last_loss(draft):
    draft.epoch_end.add(f'print(f"{draft.clock} {{{draft.clock}}}: loss {{float(loss):.4f}}")')


@report.variant(8)
def percent_format(draft):
    draft.epoch_end.add(f'print("{draft.clock} %d, loss: %f" % ({draft.clock}, loss))')


@report.variant(6)
def unformatted(draft):
    draft.epoch_end.add(f"print({draft.clock}, loss)")


@report.variant(22)
def history(draft):
    draft.before_loop.add("$history = []")
    draft.after_step.add(f"$history.append({_value(draft)})")
    draft.epoch_end.add('print("loss {:.4f}".format(np.mean($history[-12:])))')


@report.variant(7)
def history_of_tensors(draft):
    draft.state.add('$history = {"loss": []}')
    draft.after_step.add('$history["loss"].append(loss)')
    draft.after_loop.add('print(len($history["loss"]), float($history["loss"][-1]))')


@report.variant(14, lambda draft: draft.has_epochs)
def running_total(draft):
    draft.epoch_start.add("total, count = 0.0, 0")
    draft.after_step.add("total += loss\ncount += 1")
    draft.epoch_end.add('print(f"epoch {epoch + 1}: {total / count:.4f}")')


@report.variant(14, lambda draft: not draft.long_run)
def keras_metric(draft):
    draft.state.add('$train_loss = tf.keras.metrics.Mean(name="train_loss")')
    draft.after_update.add("$train_loss(loss)")
    draft.epoch_end.add('print(f"loss {$train_loss.result():.4f}")\n$train_loss.reset_state()')


@report.variant(5, lambda draft: draft.has_epochs and not draft.long_run)
def metric_for_each_epoch(draft):
    draft.epoch_start.add("epoch_loss = tf.keras.metrics.Mean()")
    draft.after_step.add("epoch_loss.update_state(loss)")
    draft.epoch_end.add('print("Epoch {:03d}: {:.3f}".format(epoch, epoch_loss.result()))')


@report.variant(20, lambda draft: draft.integer_labels and not draft.long_run)
def keras_accuracy(draft):
    draft.state.add("$train_accuracy = tf.keras.metrics.SparseCategoricalAccuracy()")
    draft.after_update.add("$train_accuracy.update_state(y, pred)")
    draft.epoch_end.add('print(f"{float(loss):.4f}, accuracy {float($train_accuracy.result()):.2%}")')


logging = Part("logging", awkward_weight=18)


@logging.variant(14)
def print_in_step(draft):
    draft.after_update.add('print(f"batch loss {loss:.3f}")')


@logging.variant(12)
def print_now_and_then(draft):
    draft.takes(draft.clock)
    draft.after_update.add(f'if {draft.clock} % 10 == 0:\n    print("at", {draft.clock}, "loss", loss.numpy())')


@logging.variant(5)
def tf_print(draft):
    draft.imports.add("import sys")
    draft.after_update.add('tf.print("loss:", loss, output_stream=sys.stdout)')


@logging.variant(16)
def append_in_step(draft):
    draft.before_loop.add("$batch_losses = []")
    draft.after_update.add("$batch_losses.append(float(loss))")


@logging.variant(7)
def aliased_history(draft):
    draft.state.add('$curve = []\n$curves = {"train": $curve}')
    draft.after_update.add("$curve.append(loss.numpy())")
    draft.epoch_end.add('print(len($curves["train"]), "batches")')


@logging.variant(8)
def average_meter(draft):
    draft.helpers.add("""
        class AverageMeter:
            def __init__(self):
                self.total, self.count = 0.0, 0

            def update(self, value, n=1):
                self.total += float(value) * n
                self.count += n
    """)
    draft.state.add("$meter = AverageMeter()")
    draft.after_update.add("$meter.update(loss, x.shape[0])")
    draft.epoch_end.add('print(f"average {$meter.total / $meter.count:.4f}")')


@logging.variant(6)
def logger(draft):
    draft.imports.add("import logging")
    draft.imports.add("import sys")
    draft.seeding.add('logging.basicConfig(stream=sys.stdout, format="%(message)s", force=True)')
    draft.after_update.add('logging.warning("loss %.3f", float(loss))')


def _summaries(draft):
    draft.imports.add("import glob")
    draft.before_loop.add("$log_dir = f\"logs/run{len(glob.glob('logs/*'))}\"")
    draft.before_loop.add("$writer = tf.summary.create_file_writer($log_dir)")
    draft.after_loop.add("""
        $writer.flush()
        events = tf.compat.v1.train.summary_iterator(glob.glob($log_dir + "/*")[0])
        print([event.step for event in events][-5:])
    """)


# `tf.summary.scalar` needs TensorBoard, which TensorFlow does not install.
@logging.variant(8)
def summary_in_step(draft):
    _summaries(draft)
    draft.takes(draft.clock)
    draft.after_update.add(f'with $writer.as_default():\n    tf.summary.write("loss", loss, step={draft.clock})')


@logging.variant(4)
def summary_with_default_step(draft):
    _summaries(draft)
    draft.around_step = f"with $writer.as_default(step={draft.clock}):"
    draft.after_update.add('tf.summary.write("loss", loss)')


@logging.variant(4)
def redirected(draft):
    draft.imports.add("import contextlib")
    draft.imports.add("import io")
    draft.before_loop.add("$captured = io.StringIO()")
    draft.around_loop = "with contextlib.redirect_stdout($captured):"
    draft.after_update.add('print(f"loss {loss:.3f}")')
    draft.after_loop.add('print(len($captured.getvalue().splitlines()), "lines logged")')


@logging.variant(4)
def format_locals(draft):
    draft.after_update.add("spread = tf.math.reduce_std(pred)")
    draft.returns("spread")
    draft.epoch_end.add('print("spread {spread:.3f}".format(**locals()))')
