"""nbconvert's `--inplace`, `--clear-output` and `--coalesce-streams` mean `--to notebook`, whatever `--to` says."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

_OUR_FORMAT = re.compile(
    r"(?:^|\0)--?(?:to|NbConvertApp\.export_format)[=\0](?:hybridize-|tf_hybrid_nb\.)", re.IGNORECASE
)


def keep_our_exporter(arguments: Sequence[str]) -> None:
    """Take that meaning from the flags, in a run of the command that asks for one of our exporters.

    The command imports every exporter before it reads its arguments, and never comes back to one that a flag replaced.
    """
    if _OUR_FORMAT.search("\0".join(arguments)):
        for settings, _ in getattr(sys.modules.get("nbconvert.nbconvertapp"), "nbconvert_flags", {}).values():
            settings.get("NbConvertApp", {}).pop("export_format", None)
