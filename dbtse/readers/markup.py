"""HTML fragments as plain text."""

import re

from selectolax.lexbor import LexborHTMLParser

from dbtse.readers import limits
from dbtse.readers.limits import BadRecord

_BLOCKS = "p, div, br, li, tr, td, th, dd, dt, h1, h2, h3, h4, h5, h6, blockquote, pre, figcaption, section"
_BREAK = "\u2029"


def html_to_text(html: str) -> str:
    """One line for each paragraph."""
    if html.count("<") > limits.FRAGMENT_TAGS:
        raise BadRecord(f"its HTML is over the limit of {limits.FRAGMENT_TAGS:,} tags")
    tree = LexborHTMLParser(html)
    tree.strip_tags(["script", "style", "template"])
    for node in tree.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    paragraphs = (tree.body.text() if tree.body else "").split(_BREAK)
    return "\n".join(filter(None, (re.sub(r"[ \t\r\n\xa0]+", " ", part).strip() for part in paragraphs)))
