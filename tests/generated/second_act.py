"""What the user does after the first run: change a constant, and run some cells again."""

from dataclasses import dataclass

from tests.generated.spelling import constant_line

RERUNS = {
    "train again": ("train",),
    "rebuild and train": ("model", "train", "later"),
    "new data and train": ("data", "train"),
    "redefine and train": ("step", "train"),
    "run all below": ("helpers", "data", "definitions", "model", "step", "train", "later"),
    "restart": (),
}
_WEIGHTS_WITHOUT_A_CHANGE = (40, 45, 8, 7, 0, 0)
_WEIGHTS_AFTER_A_CHANGE = (36, 26, 0, 8, 10, 20)
_SWITCHES = {"DEBUG", "NOISE", "AUGMENT", "REGULARISE", "TRACK", "VERBOSE", "PENALTY_FROM", "MAX_LOSS"}


@dataclass(frozen=True)
class Move:
    rerun: str
    change: str = ""  # a constant's name, or a literal in a helper


@dataclass(frozen=True)
class Act:
    title: str
    roles: tuple
    replacement: tuple = ()
    restarts: bool = False


def draw_moves(rng, draft):
    # A switch is there to be turned, and a helper to be edited.
    weights = {name: 4 if name in _SWITCHES else 1 for name in draft.new_values} | dict.fromkeys(draft.new_literals, 2)
    change = rng.choices(list(weights), list(weights.values()))[0]
    changed = Move(rng.choices(list(RERUNS), _WEIGHTS_AFTER_A_CHANGE)[0], change)
    unchanged = Move(rng.choices(list(RERUNS), _WEIGHTS_WITHOUT_A_CHANGE)[0])
    return rng.choices([(unchanged,), (changed,), (unchanged, changed)], [20, 45, 35])[0]


def acts(draft, roles, moves):
    """The first run, then each move that still applies to this draft."""
    possible = {"", *draft.new_values, *draft.new_literals}
    return (Act("first run", roles, restarts=True), *(_act(draft, roles, m) for m in moves if m.change in possible))


def _act(draft, roles, move):
    title, replacement, edited, restarts = move.rerun, (), (), move.rerun == "restart"
    if move.change in draft.new_values:
        values = draft.constants[move.change], draft.new_values[move.change]
        replacement, edited = tuple(constant_line(draft, move.change, value) for value in values), ("constants",)
    elif move.change:
        replacement, edited = (move.change, draft.new_literals[move.change]), ("helpers",)
        restarts = restarts or draft.helpers_in_module  # a module is read once
    if replacement:
        title = f"{replacement[0].strip()} -> {replacement[1].strip()} and {'restart' if restarts else title}"
    chosen = {*edited, *RERUNS[move.rerun]}
    return Act(title, tuple(role for role in roles if restarts or role in chosen), replacement, restarts)
