"""Cell numbers on an exported page, and links to them."""

from __future__ import annotations

import re
from collections.abc import Container

_PLACE = re.compile(r'<span class="tfh-place" title="cell (?P<number>\d+), line \d+"[^>]*>[^<]*</span>')


def label(number: int) -> str:
    style = "margin:8px 8px 0;font:11px system-ui,sans-serif;opacity:0.6;text-align:right"
    return f'<div class="tfh-label" id="tfh-cell-{number}" style="{style}">cell {number}</div>'


def with_links(html: str, labelled: Container[int]) -> str:
    """A report, in which each place leads to its cell if that has a label."""

    def linked(place: re.Match[str]) -> str:
        link = f'<a href="#tfh-cell-{place["number"]}" style="color:#2c7fdb;text-decoration:underline">{place[0]}</a>'
        return link if int(place["number"]) in labelled else place[0]

    return _PLACE.sub(linked, html)
