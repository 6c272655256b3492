"""hatchling's backend with one setting: `pip install -C panel=no` leaves out the JupyterLab panel, and needs no Node.

hatchling ignores such settings, and a pre-commit hook cannot set the environment variable that it does read.
"""

from __future__ import annotations

import os
from collections.abc import Mapping

from hatchling import build
from hatchling.build import *  # noqa: F403

Settings = Mapping[str, object] | None


def _honour(settings: Settings) -> None:
    panel = (settings or {}).get("panel", "yes")
    if panel not in ("yes", "no"):
        raise SystemExit(f"The setting `panel` is `yes` or `no`, not `{panel}`.")
    if panel == "no":
        os.environ["HATCH_BUILD_NO_HOOKS"] = "1"


def get_requires_for_build_wheel(config_settings: Settings = None) -> object:
    _honour(config_settings)
    return build.get_requires_for_build_wheel(config_settings)


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> object:
    _honour(config_settings)
    return build.build_wheel(wheel_directory, config_settings, metadata_directory)
