"""Whose code is this: the user's, TensorFlow's, or another library's?"""

from __future__ import annotations

import dis
import os
import sys
import sysconfig
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

FRAMEWORKS = frozenset({"tensorflow", "keras", "tf_keras", "tensorflow_probability", "keras_hub", "tensorflow_hub"})
# Their module-level functions compute, and keep no state that a result depends on, bar the random streams.
PURE_LIBRARIES = (
    FRAMEWORKS
    | sys.stdlib_module_names
    | {"numpy", "scipy", "pandas", "sklearn", "skimage", "PIL", "cv2", "einops", "ml_dtypes", "optree", "tqdm"}
)
_OWN_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_STANDARD_FOLDER = sysconfig.get_path("stdlib") + os.sep


@lru_cache(maxsize=4096)
def is_user_file(filename: str) -> bool:
    installed = "site-packages" in filename or "dist-packages" in filename
    return not (installed or filename.startswith((_OWN_FOLDER, _STANDARD_FOLDER, "<frozen ")))


def package_of(thing: object) -> str:
    return str(getattr(thing, "__module__", None) or "").partition(".")[0]


def is_user_module(name: str) -> bool:
    if name == "__main__":
        return True
    if name.partition(".")[0] in PURE_LIBRARIES or name.startswith("pybind11"):
        return False
    return is_user_file(getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or "")


def dotted_name(function: object) -> str:
    """The name under which a report lists the function."""
    return str(getattr(function, "__qualname__", type(function).__qualname__)).replace(".<locals>", "")


class Mentions(NamedTuple):
    globals: frozenset[str]
    attributes: frozenset[str]  # also strings that `getattr` could be given
    imports: frozenset[str]
    stored: frozenset[str]  # the globals, attributes and variables of closures that it assigns to
    members: frozenset[tuple[str, str]]  # such as `np.random`: a global and its attribute
    texts: frozenset[str]  # its string literals


@lru_cache(maxsize=1024)
def mentions(code: CodeType) -> Mentions:
    """The names in a piece of code and in the code nested in it."""
    global_names, attributes, imports, stored, members = (set[Any]() for _ in range(5))
    last_global = None
    for instruction in dis.get_instructions(code):
        kind, value = instruction.opname, instruction.argval
        is_global = kind.endswith(("_GLOBAL", "_NAME")) and kind != "IMPORT_NAME"
        if kind == "IMPORT_NAME":
            imports.add(value)
        elif is_global:
            global_names.add(value)
        elif instruction.opcode in dis.hasname:
            attributes.add(value)
            members |= {(last_global, value)} if last_global else set()
        if kind.startswith(("STORE_", "DELETE_")) and kind.endswith(("_GLOBAL", "_NAME", "_ATTR", "_DEREF")):
            stored.add(value)
        last_global = value if is_global else last_global if kind == "EXTENDED_ARG" else None
    literals = (part for each in code.co_consts for part in (each if isinstance(each, tuple | frozenset) else [each]))
    texts = {literal for literal in literals if isinstance(literal, str)}
    attributes |= {each for each in code.co_consts if isinstance(each, str) and each.isidentifier()}
    found = [global_names, attributes, imports, stored, members, texts]
    for nested in (mentions(each) for each in code.co_consts if isinstance(each, CodeType)):
        for own, more in zip(found, nested, strict=True):
            own.update(more)
    return Mentions(*map(frozenset, found))
