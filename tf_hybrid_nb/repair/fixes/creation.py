"""Variables, metrics and layers that are made on each call, where making them once, or not at all, means the same."""

from __future__ import annotations

import ast
import re

from tf_hybrid_nb.analysis.domain.events import Creation
from tf_hybrid_nb.analysis.domain.values import Symbol
from tf_hybrid_nb.edit.code import Decline, code
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, scratch, syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk
from tf_hybrid_nb.syntax.unparsing import unparse

_DRAWS = re.compile(r"\w*Dropout\w*|GaussianNoise")  # their only variable is the state of a random stream
_STARTS_ALIKE = ("LayerNormalization",)  # its fresh weights are ones and zeros


def make_once(conversion: Conversion, hazard: Hazard) -> None:
    site, call = hazard.site, hazard.site.node
    if not isinstance(hazard.event, Creation) or not isinstance(call, ast.Call):
        raise Decline("the variables belong to an object that a later call brings")
    name = evidence.called_name(conversion, call)
    short = name.rpartition(".")[2]
    if name == "tensorflow.Variable":
        scratch.as_tensor(conversion, site, call)
    elif re.fullmatch(r"(tf_)?keras\.metrics\.\w+", name):
        _reuse_metric(conversion, site)
    elif ".layers." in name and (_DRAWS.fullmatch(short) or short in _STARTS_ALIKE):
        _reuse_layer(conversion, site, call, short)
    else:
        raise Decline("each call starts from new weights or a new state, which making it once would not keep")


def _named(site: Site) -> tuple[ast.Assign, str, list[Site]]:
    """The statement that names the new object, the name, and its reads."""
    statement, definition = syntax.parent(site), syntax.holder(site)
    if not isinstance(statement, ast.Assign) or [type(each) for each in statement.targets] != [ast.Name]:
        raise Decline("the new object has no local name")
    name = unparse(statement.targets[0])
    found = [each for each in syntax.local_uses(definition, name) if each is not statement.targets[0]]
    reads = [each for each in found if not syntax.inside(each, [statement])]
    if not all(syntax.is_load(each) and each.lineno > statement.lineno for each in reads):
        raise Decline(f"`{name}` also holds something else")
    return statement, name, [site.at(each) for each in reads]


def _reuse_metric(conversion: Conversion, site: Site) -> None:
    statement, name, reads = _named(site)
    for read in reads:
        above = syntax.parent(read)
        if syntax.last_key(above) not in ("update_state", "result") and getattr(above, "func", None) is not read.node:
            raise Decline("the metric may outlive the call")
    shared = _hoist(conversion, site, f"{syntax.holder(site).short_name.strip('_')}_{name}")
    conversion.draft.replace(statement, f"{shared}.reset_state()")
    for read in reads:
        conversion.draft.replace(read.node, shared)


def _reuse_layer(conversion: Conversion, site: Site, call: ast.Call, kind: str) -> None:
    uses = _named(site)[2] if isinstance(syntax.parent(site), ast.Assign) else [site]
    calls = [syntax.parent(each) for each in uses]
    inputs = [
        each.args[0]
        for each, use in zip(calls, uses, strict=True)
        if isinstance(each, ast.Call) and each.func is use.node and each.args
    ]
    if len(inputs) < len(uses):
        raise Decline("the layer may outlive the call")
    if any(each.arg == "seed" or (each.arg or "").endswith("initializer") for each in call.keywords) or call.args[1:]:
        raise Decline("each new layer starts from its seed or its initializer")
    if kind in _STARTS_ALIKE:
        widths = {each.dim(-1) for given in inputs for each in evidence.tensors(conversion, given)}
        if len(widths) != 1 or not isinstance(widths.pop(), int) or call.args or syntax.argument(call, None, "axis"):
            raise Decline("the layer is not known to be given one width")
        conversion.draft.change(f"the `{kind}` layer is made once, and so takes inputs of one width")
    else:
        conversion.draft.change(f"the `{kind}` layer is made once, and so draws from one random stream")
    wanted = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind).lower()
    conversion.draft.replace(call, _hoist(conversion, site, wanted))


def _hoist(conversion: Conversion, site: Site, wanted: str) -> str:
    """Make the object above the function or class, and give its name."""
    conversion.draft.source_of(site.node)  # declines for another module
    outermost = syntax.around(site)[-2]
    assert isinstance(outermost, ast.stmt)
    sources = conversion.analysis.sources
    earlier = [statement for source in sources[: sources.index(site.source)] for statement in source.tree.body]
    earlier += site.source.tree.body[: site.source.tree.body.index(outermost)]
    imports = (
        each for statement in earlier if isinstance(statement, ast.Import | ast.ImportFrom) for each in statement.names
    )
    imported = {each.asname or each.name.partition(".")[0] for each in imports}
    for name in (each for each in walk(site.node) if isinstance(each, ast.Name)):
        is_library = all(isinstance(each, Symbol) for each in evidence.traced(conversion, name))
        if not is_library or name.id not in imported or syntax.binder(site.at(name), name.id):
            raise Decline(f"the new object depends on `{name.id}`")
    shared = conversion.name_for(site.node, wanted)
    conversion.draft.insert_before(outermost, code(f"{shared} = $made", made=site.text), blank_lines=2)
    return shared
