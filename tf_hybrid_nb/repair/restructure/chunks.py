"""The code for a fused loop: the graph that runs a chunk of steps, and the Python that drives it."""

from __future__ import annotations

import ast

from tf_hybrid_nb.edit import imports, layout
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.edit.names import Names, unused
from tf_hybrid_nb.edit.pieces import Writer
from tf_hybrid_nb.repair.restructure.fusion import Fusion
from tf_hybrid_nb.repair.restructure.naming import feed_names, purpose
from tf_hybrid_nb.repair.restructure.outlining import (
    Outline,
    assignment,
    interrupt_note,
    local_note,
    tensorflow_for_loops,
)
from tf_hybrid_nb.repair.restructure.survey import Survey
from tf_hybrid_nb.syntax import liveness
from tf_hybrid_nb.syntax.trees import walk

_CHUNK_STEPS = 100  # an interrupt waits for a chunk, and XLA compiles for one size of it
_CHUNK_BYTES = "2**22"


def fuse(survey: Survey, names: Names, fusion: Fusion) -> Outline:
    core, loop = fusion.core, fusion.loop
    assert core.anchor
    writer = Writer(survey.analysis, core.block.source)
    tensorflow = tensorflow_for_loops(writer, core.anchor)
    verb = "eval" if purpose(survey, core) == "eval" else "train" if survey.takes_gradients(loop) else "run"
    name = names.fresh(f"{verb}_steps", f"fused_{verb}_steps")
    parts = writer, names, fusion, name, tensorflow
    code = _PreparedCode(survey, *parts) if fusion.is_prepared else _Code(*parts, _is_short(survey, fusion))
    edits = (
        writer.define_before(core.anchor, [*writer.decorator(core.anchor), code.graph(writer.indent_of(core.anchor))]),
        writer.replace(loop, loop, [code.comment(), *code.driver(writer.indent_of(loop))]),
    )
    header = writer.source.span(loop)[0], writer.source.span(loop.iter)[1]
    how = ", in chunks between its logging points" if fusion.guards else ""
    message = f"This loop only repeats a step, so it can run inside one graph function, `{name}`{how}."
    kept = {*fusion.series, *fusion.carried}
    notes = (interrupt_note(name), *local_note(core, name, kept))
    return Outline("fuse", core, name, survey.analysis.place_of(writer.source, *header), message, edits, notes)


def _is_short(survey: Survey, fusion: Fusion) -> bool:
    """Whether all of a dataset fits into one chunk. A call is then cheaper without the counting."""
    block, trips = fusion.core.block, survey.analysis.trips
    entries = trips[block.loops[-2]] if block.loops[:-1] else block.calls
    return fusion.is_dataset and not fusion.in_chunks and trips[fusion.loop] < _CHUNK_STEPS * entries


class _Code:
    def __init__(
        self, writer: Writer, names: Names, fusion: Fusion, name: str, tensorflow: str, is_short: bool = False
    ) -> None:
        self.is_short = is_short
        self.writer, self.names, self.fusion, self.name, self.tf = writer, names, fusion, name, tensorflow
        self._taken = {node.id for node in walk(fusion.loop) if isinstance(node, ast.Name)}
        self.dtypes = dict(fusion.series)
        self.replaced: dict[ast.expr, str] = {}
        if fusion.core.tail and fusion.tail_dtype:
            self.replaced[fusion.core.tail] = names.fresh("output", "step_output")
            self.dtypes[self.replaced[fusion.core.tail]] = fusion.tail_dtype
        self.series = {each: names.fresh(f"{each}_per_step") for each in self.dtypes}
        self.counter = self._counter()
        self.fed: dict[ast.expr, str] = {}
        self.passed = [*fusion.inputs, *fusion.carried]

    def _counter(self) -> str:
        """The loop's own, unless it has none, or one such as `_` that nothing reads."""
        fusion, counter = self.fusion, self.fusion.counter
        if counter and (not fusion.is_range or (counter != "_" and counter not in fusion.core.assigned)):
            return counter
        if counter and (fusion.in_chunks or counter in liveness.flow(fusion.loop.body).reads):
            if counter in fusion.core.assigned:
                raise Decline("the step assigns the loop's counter")
            return counter
        return (
            self.names.fresh("step", "steps_done")
            if fusion.is_range or (fusion.is_dataset and not self.is_short)
            else ""
        )

    def _local(self, wanted: str) -> str:
        return unused([wanted], self._taken)

    def _text(self, node: ast.expr) -> str:
        return self.writer.source.text_of(node)

    # The graph

    def graph(self, outer: str) -> str:
        writer, fusion, tf = self.writer, self.fusion, self.tf
        inner = outer + writer.step
        start, stop, stride, last, batch = map(self._local, ("start", "stop", "stride", "last_batch", "batch"))
        slot = self._slot(start, stride) if fusion.is_range else None
        target, step = self.counter if slot else self._text(fusion.target), self._step(inner + writer.step, slot)
        set_up, results = self._set_up(), self._results()
        if fusion.is_range:
            parameters = [start, stop, stride][: 2 + self._has_stride()]
            over = f"{tf}.range({', '.join(parameters)})"
        else:
            over = self._local("batches" if fusion.is_dataset else "rows")
            parameters = [over]
            if self.is_short:
                # A loop over the dataset itself sets up a function of its own on each call: some 50 ms.
                over = f"iter({over})"
        if fusion.needs_last_element:
            set_up.append(f"{last} = {tf}.experimental.Optional.empty({over}.element_spec)")
            step = [f"{last} = {tf}.experimental.Optional.from_value({batch})", f"{target} = {batch}", *step]
            target, results = batch, [last, *results]
        if fusion.is_dataset and not self.is_short:
            parameters, results = [*parameters, self.counter], [self.counter, *results]
            step.append(f"{self.counter} += 1")
            ends = " or ".join(filter(None, [self._is_logging_point(), f"{self.counter} % {_CHUNK_STEPS} == 0"]))
            step.append(writer.compound(f"if {ends}:", ["break"], inner + writer.step))
        return self._function(
            parameters, [*set_up, writer.compound(f"for {target} in {over}:", step, inner)], results, outer
        )

    def _slot(self, start: str, stride: str) -> str:
        """The position of the step in its chunk."""
        return f"({self.counter} - {start}) // {stride}" if self._has_stride() else f"{self.counter} - {start}"

    def _set_up(self) -> list[str]:
        tf, size = self.tf, f"{_CHUNK_STEPS}" if self.fusion.is_range else "0, dynamic_size=True"
        return [
            f"{series} = {tf}.TensorArray({tf}.{self.dtypes[each]}, size={size}, element_shape=())"
            for each, series in self.series.items()
        ]

    def _results(self) -> list[str]:
        return [*(f"{series}.stack()" for series in self.series.values()), *self.fusion.carried]

    def _function(self, parameters: list[str], body: list[str], results: list[str], outer: str) -> str:
        writer = self.writer
        if results:
            body.append(f"return {', '.join(results)}")
        return writer.compound(writer.listed(f"def {self.name}", [*parameters, *self.passed], ":", outer), body, outer)

    def _step(self, indent: str, slot: str | None) -> list[str]:
        core = self.fusion.core
        pieces = self.writer.pieces(core.body, indent, self.fed)
        for tail, name in self.replaced.items():
            text = self.writer.moved_part(tail, core.span[-1], indent, self.fed)
            pieces.append(f"{name} = {text}" if "\n" not in text and "\r" not in text else f"{name} = ({text})")
            if self.fusion.casts_tail:
                pieces.append(f"{name} = {self.tf}.cast({name}, {self.tf}.float64)")
        writes = ((series, slot or f"{series}.size()", each) for each, series in self.series.items())
        return pieces + [f"{series} = {series}.write({at}, {each})" for series, at, each in writes]

    def _is_logging_point(self) -> str:
        texts = [self._text(test) for test in self.fusion.tests]
        return " or ".join(dict.fromkeys(text if text.isprintable() else f"({text})" for text in texts))

    def _range_arguments(self) -> list[ast.expr]:
        assert isinstance(self.fusion.over, ast.Call)
        return self.fusion.over.args

    def _has_stride(self) -> bool:
        return len(self._range_arguments()) == 3

    # The Python around it

    def comment(self) -> str:
        if self.fusion.is_prepared:
            return f"# Collect the batches in chunks, and run each chunk's steps in one call of `{self.name}`."
        if self.is_short:
            return f"# One call of `{self.name}` runs all of the loop's steps."
        until = ", and returns at each one that logs" if self.fusion.guards else ""
        return f"# Each call of `{self.name}` runs up to {_CHUNK_STEPS} of the loop's steps{until}."

    def driver(self, indent: str) -> list[str]:
        fusion = self.fusion
        comments = layout.comments_on(self.writer.source, fusion.loop.iter.end_lineno or fusion.loop.lineno)
        if fusion.is_range:
            return comments + self._range_driver(indent)
        if self.is_short:
            replay, series = self._replay(indent), next(iter(self.series.values()), "")
            if replay and not fusion.collectors:  # the dataset may be empty
                replay = [self.writer.compound(f"if len({series}):", replay, indent)]
            return [*comments, self._call([self._text(fusion.over)], [], indent), *replay]
        return comments + (self._dataset_driver(indent) if fusion.is_dataset else self._rows_driver(indent))

    def _call(self, arguments: list[str], first_targets: list[str], indent: str) -> str:
        targets = [*first_targets, *self.series.values(), *self.fusion.carried]
        return self.writer.listed(assignment(targets, self.name), [*arguments, *self.passed], "", indent)

    def _constants(self, *values: str) -> list[str]:
        return [f"{self.tf}.constant({value})" for value in values]

    def _replay(self, indent: str, last: str = "-1", count: str | None = None) -> list[str]:
        """A chunk of a fixed size has results for only `count` steps, of which the `last` is at that position."""
        writer, collectors = self.writer, self.fusion.collectors
        if not collectors:
            return [f"{each} = {series}[{last}]" for each, series in self.series.items()]
        if not self.series:
            raise Decline("nothing tells how many steps ran")
        used = "" if count is None else f"[:{count}]" if count.isidentifier() else f"[: {count}]"
        unstacked = [f"{self.tf}.unstack({series}){used}" for series in self.series.values()]
        loop = f"for {', '.join(self.series)} in "
        header = (
            f"{loop}{unstacked[0]}:" if len(unstacked) == 1 else writer.listed(f"{loop}zip", unstacked, ":", indent)
        )
        return [writer.compound(header, writer.pieces(collectors, indent + writer.step, self.replaced), indent)]

    def _range_driver(self, indent: str) -> list[str]:
        writer, fusion, step = self.writer, self.fusion, self.counter
        has_stride = self._has_stride()
        steps, start = self.names.fresh("steps", f"{step}_range"), self.names.fresh("chunk_start")
        stride = f"{steps}.step" if has_stride else "1"
        inner = indent + 2 * writer.step
        bounds = self._constants(start, f"{step} + {stride}", stride)[: 2 + has_stride]
        slot = self._slot(start, stride)
        chunk = [
            self._call(bounds, [], inner),
            *self._replay(inner, slot, f"{slot} + 1"),
            f"{start} = {step} + {stride}",
        ]
        ends = [self._is_logging_point(), f"{slot} == {_CHUNK_STEPS - 1}", f"{step} == {steps}[-1]"]
        test = " or ".join(filter(None, ends))
        body = [writer.compound(f"if {test}:", chunk, indent + writer.step)]
        body += writer.pieces(fusion.guards, indent + writer.step)
        return [
            f"{steps} = {self._text(fusion.over)}",
            f"{start} = {steps}.start",
            writer.compound(f"for {step} in {steps}:", body, indent),
        ]

    def _dataset_driver(self, indent: str) -> list[str]:
        writer, fusion, step = self.writer, self.fusion, self.counter
        inner = indent + writer.step
        batches, reached = self.names.fresh("batches", "batch_iterator"), self.names.fresh("reached")
        last = [self.names.fresh("last_batch")] * fusion.needs_last_element
        # Without a batch, the loop leaves its counter as it was.
        done = self.names.fresh(f"last_{step}") if fusion.counter else step
        body = [
            self._call([batches, *self._constants(done)], [reached, *last], inner),
            writer.compound(f"if {reached} == {done}:", ["break"], inner),
            f"{' = '.join(dict.fromkeys([step, done]))} = int({reached})",
            *(f"{self._text(fusion.target)} = {each}.get_value()" for each in last),
            *self._replay(inner),
            *(
                writer.pieces(fusion.guards, inner)
                or [writer.compound(f"if {done} % {_CHUNK_STEPS}:", ["break"], inner)]
            ),
        ]
        return [
            f"{batches} = iter({self._text(fusion.over)})",
            f"{done} = {self._before_first()}",
            writer.compound("while True:", body, indent),
        ]

    def _rows_driver(self, indent: str) -> list[str]:
        rows, start = self.names.fresh("all_rows"), self.names.fresh("chunk_start")
        inner = indent + self.writer.step
        body = [self._call([f"{rows}[{start} : {start} + {_CHUNK_STEPS}]"], [], inner), *self._replay(inner)]
        header = f"for {start} in range(0, len({rows}), {_CHUNK_STEPS}):"
        return [f"{rows} = {self._text(self.fusion.over)}", self.writer.compound(header, body, indent)]

    def _before_first(self) -> str:
        match self.fusion.first:
            case None:
                return "-1" if self.fusion.counter else "0"
            case ast.Constant(int(first)):
                return str(first - 1)
            case ast.Name(name):
                return f"{name} - 1"
        return f"({self._text(self.fusion.first)}) - 1"


class _PreparedCode(_Code):
    """For batches that Python prepares. A chunk always has the same number of rows, so one trace serves all."""

    def __init__(
        self, survey: Survey, writer: Writer, names: Names, fusion: Fusion, name: str, tensorflow: str
    ) -> None:
        super().__init__(writer, names, fusion, name, tensorflow)
        self.fed = {feed: names.fresh(wanted) for feed, wanted in feed_names(survey, fusion.core).items()}
        self.chunks = {each: names.fresh(f"{each}_chunk") for each in [*fusion.batch, *self.fed.values()]}
        self.filled = names.fresh("filled", "rows_filled")

    def graph(self, outer: str) -> str:
        inner, row = outer + self.writer.step, self.names.fresh("row", "chunk_row")
        step = [f"{each} = {chunk}[{row}]" for each, chunk in self.chunks.items()]
        step += self._step(inner + self.writer.step, row)
        loop = self.writer.compound(f"for {row} in {self.tf}.range({self.filled}):", step, inner)
        return self._function([self.filled, *self.chunks.values()], [*self._set_up(), loop], self._results(), outer)

    def _range_driver(self, indent: str) -> list[str]:
        writer, fusion, step, filled = self.writer, self.fusion, self.counter, self.filled
        position = writer.index, writer.source.span(fusion.loop)[0]
        numpy = imports.spelling(writer.analysis.sources, "numpy", position)
        if not numpy:
            raise Decline("numpy is not imported under a name")
        steps = self.names.fresh("steps", f"{step}_range")
        size, form, chunk_form = map(self.names.fresh, ("chunk_size", "batch_form", "chunk_form"))
        waiting = self.names.fresh("waiting", "rows_waiting")
        inner, innermost = indent + 2 * writer.step, indent + 3 * writer.step

        def run(indent: str) -> list[str]:
            call = self._call([*self._constants(waiting), *self.chunks.values()], [], indent)
            return [f"{waiting}, {filled} = {filled}, 0", call, *self._replay(indent, f"{waiting} - 1", waiting)]

        batch_bytes = " + ".join(f"{each}.nbytes" for each in self.chunks)
        begin = [
            f"{chunk_form} = {form}",
            f"{size} = min({_CHUNK_STEPS}, 1 + {_CHUNK_BYTES} // (1 + {batch_bytes}))",
            *(f"{chunk} = {numpy}.stack([{each}] * {size})" for each, chunk in self.chunks.items()),
        ]
        # The first step runs alone, because a model that builds itself may draw random numbers.
        ends = [f"{filled} == {size}", self._is_logging_point(), f"{step} == {steps}[0]"]
        body = [
            *writer.pieces(fusion.preparation, inner),
            *(f"{name} = {self._feed(feed)}" for feed, name in self.fed.items()),
            writer.listed(
                f"{form} = ", [f"{each}.{part}" for each in self.chunks for part in ("shape", "dtype")], "", inner
            ),
            writer.compound(f"if {filled} and {form} != {chunk_form}:", run(innermost), inner),
            writer.compound(f"if not {filled}:", begin, inner),
            *(f"{chunk}[{filled}] = {each}" for each, chunk in self.chunks.items()),
            f"{filled} += 1",
            writer.compound(f"if {' or '.join(filter(None, ends))}:", run(innermost), inner),
            *writer.pieces(fusion.guards, inner),
        ]
        return [
            f"{steps} = {self._text(fusion.over)}",
            f"{filled}, {chunk_form} = 0, None",
            writer.compound("try:", [writer.compound(f"for {step} in {steps}:", body, indent + writer.step)], indent),
            writer.compound(
                "finally:  # the batches that wait are run even after an error",
                [writer.compound(f"if {filled}:", run(inner), indent + writer.step)],
                indent,
            ),
        ]

    def _feed(self, feed: ast.expr) -> str:
        text = self._text(feed)
        return text if text.isprintable() else f"({text})"
