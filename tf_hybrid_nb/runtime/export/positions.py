"""Put a TFLite file's inputs and outputs in the function's order. The converter shuffles them; apps go by position."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tf_hybrid_nb.runtime.internals import graphs

_OFFSET = struct.Struct("<I")
# Where the schema keeps the inputs and the outputs, in the tables of a signature and of a subgraph.
_SIGNATURE_FIELDS, _SUBGRAPH_FIELDS = (4, 6), (6, 8)


def put_in_order(path: Path, inputs: Sequence[str], outputs: Sequence[str]) -> None:
    """In place, since writing the file anew would move its weights off their alignment."""
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
        model = graphs.tflite_model(content)
        signature = model.SignatureDefs(0)
        subgraph = model.Subgraphs(signature.SubgraphIndex())
        sides = (
            (inputs, [signature.Inputs(at) for at in range(signature.InputsLength())]),
            (outputs, [signature.Outputs(at) for at in range(signature.OutputsLength())]),
        )
        for (names, entries), by_name, by_position in zip(sides, _SIGNATURE_FIELDS, _SUBGRAPH_FIELDS, strict=True):
            named = {entry.Name().decode(): entry for entry in entries}
            ordered = [named[name] for name in sorted(named, key=names.index)]
            slots = _slots(signature, by_name), _slots(subgraph, by_position)
            for entry, link, index in zip(ordered, *slots, strict=True):
                _OFFSET.pack_into(content, link, entry._tab.Pos - link)
                _OFFSET.pack_into(content, index, entry.TensorIndex())


def _slots(table: Any, field: int) -> range:
    """Where the items of a vector lie."""
    if not (offset := table._tab.Offset(field)):
        return range(0)
    start = table._tab.Vector(offset)
    return range(start, start + _OFFSET.size * table._tab.VectorLen(offset), _OFFSET.size)
