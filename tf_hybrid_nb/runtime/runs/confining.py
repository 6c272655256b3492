"""Has Linux refuse every write outside some folders, also by native code and by the programs that this one starts."""

from __future__ import annotations

import ctypes
import os
import struct
import sys
from collections.abc import Iterable

# See landlock(7).
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH, _PR_SET_NO_NEW_PRIVS = 1, 1, 38
_FIRST_TO_GUARD_TRUNCATION = 3
_CHANGES = 0b111_1111_1111_0010  # every right up to truncating, less executing and reading


def confine_writes(folders: Iterable[str]) -> bool:
    """For this thread, and all that it starts from now on. Returns whether the system can do it."""
    if sys.platform != "linux":
        return False
    libc = ctypes.CDLL(None)
    if libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), _ASK_VERSION) < _FIRST_TO_GUARD_TRUNCATION:
        return False
    rules = libc.syscall(_CREATE_RULESET, struct.pack("Q", _CHANGES), ctypes.c_size_t(8), 0)
    for folder in filter(os.path.isdir, folders):
        descriptor = os.open(folder, os.O_PATH)
        libc.syscall(_ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", _CHANGES, descriptor), 0)
        os.close(descriptor)
    libc.prctl(_PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    is_confined: bool = libc.syscall(_RESTRICT_SELF, rules, 0) == 0
    os.close(rules)
    return is_confined
