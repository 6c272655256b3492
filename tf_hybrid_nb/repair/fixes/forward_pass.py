"""A decorator on a layer's `call`, where Keras cannot work with one."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.events import AttributeRead
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.hazard import Hazard


def undecorate(conversion: Conversion, hazard: Hazard) -> None:
    graph, source = conversion.function.graph, conversion.definition.source
    if isinstance(hazard.event, AttributeRead):
        raise Decline("only the notebook knows on what to build the model")
    if not conversion.was_graph or not graph or not graph.site:
        raise Decline("the step around `call` is what should be a graph")
    if graph.site.node not in getattr(conversion.definition.node, "decorator_list", ()):
        raise Decline("its `tf.function` is not a decorator")
    if isinstance(graph.site.node, ast.Call) and (graph.site.node.args or graph.site.node.keywords):
        conversion.draft.change(f"`{graph.site.text}` goes, and its options with it")
    start, end = source.text.rindex("@", 0, graph.site.span[0]), graph.site.span[1]
    if source.text[end : layout.line_end(source, end)].strip():  # its comment stays
        conversion.draft.replace_range(source, start, source.text.index("#", end), "")
    else:
        next_line = source.line_starts[source.position(end)[0]]
        conversion.draft.replace_range(source, layout.line_start(source, start), next_line, "")
