"""Turn a draft's markers into names, and write its constants."""

import re
import textwrap

_CONSTANT_LINES = {
    "names": "{name} = {value!r}",
    "dict": '    "{key}": {value!r},',
    "class": "    {key} = {value!r}",
    "dataclass": "    {key}: {type} = {value!r}",
    "namespace": "    {key}={value!r},",
}
_CONSTANT_CELLS = {
    "names": "{lines}",
    "dict": "config = {{\n{lines}\n}}",
    "class": "class Config:\n{lines}\n\n\nconfig = Config()",
    "dataclass": "from dataclasses import dataclass\n\n\n@dataclass\nclass Config:\n{lines}\n\n\nconfig = Config()",
    "namespace": "from argparse import Namespace\n\nconfig = Namespace(\n{lines}\n)",
}


def lines(*pieces):
    """Join strings and lists of them, leaving out what is empty."""
    return "\n".join(filter(None, (piece if isinstance(piece, str) else lines(*piece) for piece in pieces)))


def paragraphs(*pieces):
    return "\n\n\n".join(filter(None, pieces))


def block(header, *body):
    return f"{header}\n{textwrap.indent(lines(*body), '    ')}" if header else lines(*body)


def function(draft, signature, *body):
    rebound = sorted(set(re.findall(r"\$([a-z]\w*) [-+*/]?= ", lines(*body))))
    declaration = f"global {', '.join(rebound)}" if rebound and not draft.has_trainer else ""
    return block(f"def {signature}:", declaration, *body)


def constant_line(draft, name, value):
    template = _CONSTANT_LINES[draft.constant_style]
    return template.format(name=name, key=name.lower(), value=value, type=type(value).__name__)


def constants_cell(draft):
    entries = [constant_line(draft, name, value) for name, value in draft.constants.items()]
    return _CONSTANT_CELLS[draft.constant_style].format(lines=lines(entries))


def spell(draft, code, in_trainer=False):
    def name_of(marker):
        name = marker[1]
        if name.isupper():
            config = "self.config" if in_trainer and draft.trainer_in_module else "config"
            spellings = {"names": name, "dict": f"{config}[{name.lower()!r}]"}
            return spellings.get(draft.constant_style, f"{config}.{name.lower()}")
        if not draft.has_trainer:
            return name
        return f"self.{name}" if in_trainer else f"trainer.{name}"

    return re.sub(r"\$(\w+)", name_of, code)
