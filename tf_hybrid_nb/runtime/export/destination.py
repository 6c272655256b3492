"""Files are made beside their path and moved there once they have passed, so the path never holds a bad one."""

from __future__ import annotations

import ctypes
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tf_hybrid_nb.export_report import Refusal, is_tflite
from tf_hybrid_nb.runtime.internals import graphs

_OTHER_FORMATS = """
    .onnx .ort .keras .h5 .hdf5 .hdf .pb .pbtxt .ckpt .weights .pt .pth .pte .torchscript .safetensors .gguf .bin
    .mlmodel .mlmodelc .mlpackage .engine .trt .plan .xml .pmml .task .litert .litertlm .lite .tfl .tfjs .js .json
    .pkl .pickle .joblib .npy .npz .zip .tar .gz .tgz .bz2 .xz
""".split()
_WRITTEN = re.compile(r"saved_model\.pb|fingerprint\.pb|variables/variables\.(index|data-\d+-of-\d+)")
_AT_FDCWD, _EXCHANGE = -100, 2


def sibling(path: str, variant: str) -> str:
    """`model.tflite` gives `model.int8.tflite`."""
    return f".{variant}.".join(path.rsplit(".", 1))


def check(path: str, *, force: bool) -> None:
    """Refuse a path that may not be written. Even `force` replaces only an export, never a folder of other things."""
    if not path.strip() or "://" in path or "\0" in path:
        raise Refusal("usage", f"`{path}` is not a local path. Export to a local one, then copy the result.")
    suffix = Path(path.strip()).suffix.lower()
    if suffix in _OTHER_FORMATS or (suffix == ".tflite" and not is_tflite(path)):
        raise Refusal(
            "usage",
            f"`{path}` would be a SavedModel folder, not a `{suffix}` file. "
            "End the path in `.tflite` for TFLite, or leave the suffix out for a SavedModel.",
        )
    target = _resolved(path)
    if not target.exists():
        if not (folder := _nearest_existing(target)).is_dir():
            raise Refusal("usage", f"`{path}` cannot be written, because `{folder.name}` is a file.")
        return
    if is_tflite(path):
        if not target.is_file():
            raise Refusal("usage", f"`{path}` is not a file, so a TFLite file will not replace it. Use another path.")
    elif not target.is_dir():
        raise Refusal("usage", f"`{path}` is a file, and a SavedModel is a folder. Use another path.")
    elif other := next(_foreign_entries(target), None):
        raise Refusal(
            "usage",
            f"`{path}` holds `{other}`, which an export did not write and would delete. Move it, or use another path.",
        )
    if not force:
        raise Refusal("exists", f"`{path}` exists. Use `--force` (`force=True`) to replace it.")


@contextmanager
def staging(path: str) -> Iterator[Path]:
    """A scratch folder on the path's own file system, from which a rename is atomic."""
    with tempfile.TemporaryDirectory(prefix=".export-", dir=_nearest_existing(_resolved(path).parent)) as folder:
        yield Path(folder)


def publish(staged: Path, path: str, *, force: bool) -> None:
    check(path, force=force)  # again, since validation can take minutes
    target = _resolved(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    if not target.is_dir():
        os.replace(staged, target)
    elif not _exchange(staged, target):
        _replace_in_two_steps(staged, target)


def _resolved(path: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def _nearest_existing(path: Path) -> Path:
    return next(candidate for candidate in (path, *path.parents) if candidate.exists())


def _foreign_entries(folder: Path) -> Iterator[str]:
    """An export wrote the graph, its variables, and the assets that the graph loads. Finder's own file is no loss."""
    graph, assets = folder / "saved_model.pb", set[str]()
    with suppress(FileNotFoundError, IsADirectoryError):
        assets = {f"assets/{name}" for name in graphs.asset_names(graph.read_bytes())}
    pending = sorted(folder.iterdir())
    for entry in pending:
        name = entry.relative_to(folder).as_posix()
        if entry.is_symlink() or not (graph.is_file() or entry.name == ".DS_Store"):
            yield name
        elif entry.is_dir() and (name in ("variables", "assets") or entry.name == ".ipynb_checkpoints"):
            pending += sorted(entry.iterdir())
        elif entry.is_dir() or not (_WRITTEN.fullmatch(name) or name in assets or entry.name == ".DS_Store"):
            yield name


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step. A plain rename cannot replace a folder that holds anything."""
    if os.name != "posix":
        return False
    libc, one, other = ctypes.CDLL(None), os.fsencode(first), os.fsencode(second)
    if sys.platform == "darwin":
        return bool(libc.renamex_np(one, other, _EXCHANGE) == 0)
    return hasattr(libc, "renameat2") and libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE) == 0


def _replace_in_two_steps(staged: Path, target: Path) -> None:
    previous = staged.with_name("previous")
    try:
        os.rename(target, previous)
        os.rename(staged, target)
    finally:
        if not target.exists():
            os.rename(previous, target)
