"""Which library calls reach outside the program, so that a graph would not repeat them."""

from __future__ import annotations

import re

from tf_hybrid_nb.analysis.events import LibraryCall, MethodCall
from tf_hybrid_nb.analysis.facts import FunctionFacts
from tf_hybrid_nb.analysis.values import Instance, Items

_DRAW = re.compile(
    r"(numpy\.random|random|secrets)\.(?!seed$|default_rng$|[gs]et_?state$)[a-z]\w*|uuid\.uuid[14]|os\.urandom|.*\.rvs"
)
# Without a seed, these draw one from `random` when they are made.
_INITIALIZER = re.compile(r"keras\.initializers\.(Random|Truncated|Glorot|He|Lecun|Orthogonal|VarianceScaling)")
_CLOCK = re.compile(
    r"time\.(time|perf_counter|monotonic|process_time|strftime|ctime|localtime)(_ns)?|timeit\.default_timer|"
    r"datetime\..*(now|today)"
)
_INPUT = re.compile(
    r"builtins\.(input|open)|numpy\.(load|loadtxt|genfromtxt|fromfile)|(json|pickle)\.load|pandas\.read_\w+|"
    r".*\.imread|PIL\.Image\.open|os\.listdir|glob\.glob|requests\..*"
)
_OUTPUT = re.compile(
    r"(matplotlib|pylab|seaborn|plotly|wandb|mlflow|IPython|subprocess|shutil|heapq)\..*|logging\.(debug|info|"
    r"warning|error|log)|warnings\.warn"
    r"|time\.sleep|sys\.std(out|err)\.write|pprint\.pprint|numpy\.save\w*|(json|pickle)\.dump|.*\.imwrite|"
    r"os\.(system|makedirs|mkdir|remove|rename)"
    r"|tensorflow\.saved_model\.save|tqdm\..*write"
)
_CHANGING_METHOD = re.compile(
    r"write\w*|put\w*|get|update|log\w*|set_\w+|save\w*|to_csv|append|partial_fit|fit\w*|plot|imshow|send|flush"
)


def library_calls(function: FunctionFacts) -> list[LibraryCall | MethodCall]:
    return [*function.events(LibraryCall), *function.events(MethodCall)]


def _kind(call: MethodCall) -> str | None:
    return call.receiver.kind if isinstance(call.receiver, Instance) else None


def is_draw(call: LibraryCall | MethodCall) -> bool:
    if isinstance(call, LibraryCall):
        return bool(_DRAW.fullmatch(call.name) or (_INITIALIZER.match(call.name) and "seed" not in call.kwargs))
    if _kind(call) in ("frame", "opaque", "environment"):
        return call.name in ("rvs", "sample")
    return _kind(call) == "random" or (_kind(call) == "seeded-random" and call.outer)


def clock_read(call: LibraryCall) -> bool:
    return bool(_CLOCK.fullmatch(call.name))


def is_input(call: LibraryCall | MethodCall) -> bool:
    if isinstance(call, LibraryCall):
        return bool(_INPUT.fullmatch(call.name)) and not _opens_to_write(call)
    if call.name == "__next__":
        return call.outer and (isinstance(call.receiver, Items) or _kind(call) is not None)
    return (_kind(call) == "file" and call.name.startswith("read")) or (
        _kind(call) == "environment" and call.name != "sample"
    )


def _opens_to_write(call: LibraryCall) -> bool:
    mode = getattr(call.args[1] if len(call.args) > 1 else call.kwargs.get("mode"), "value", "r")
    return call.name == "builtins.open" and isinstance(mode, str) and "r" not in mode


def is_output(call: LibraryCall | MethodCall) -> bool:
    if isinstance(call, LibraryCall):
        return bool(_OUTPUT.fullmatch(call.name)) or _opens_to_write(call)
    if _kind(call) in ("logger", "file"):
        return not call.name.startswith(("read", "__next__", "getvalue", "close", "isEnabled"))
    return (
        _kind(call) in ("opaque", "frame")
        and (call.outer or call.name.startswith(("write", "save", "to_csv")))
        and bool(_CHANGING_METHOD.fullmatch(call.name))
    )
