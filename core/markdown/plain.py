"""A short cut for text that is nothing but paragraphs, as four comments in five are.

It gives exactly what the parser would, and leaves to the parser whatever it is not sure of.
"""

import re

# What can be markup anywhere, and the blanks and controls that the parser or the sanitiser would change.
SPECIAL = re.compile(
    r"[\\`*_~^\[<>@|\x00-\x09\x0b-\x1f\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)
ENTITY = re.compile(r"&[\w#]+;")
LINK_MARKS = ("://", "r/", "u/", "www.")
# The start of a line that can be a heading, a list, a rule, a table or code.
BLOCK = re.compile(r"\n(?:[-+=#: ]|[0-9]+[.)])")


def plain_paragraphs(source: str) -> str | None:
    """None if the text may hold any markup."""
    if SPECIAL.search(source) or ENTITY.search(source) or "  \n" in source:
        return None
    lowered = source.lower()
    for mark in LINK_MARKS:
        if mark in lowered:
            return None
    text = source.replace(" \n", "\n").rstrip(" \n").replace("&", "&amp;")
    if not text or BLOCK.search(f"\n{text}"):
        return None
    return "\n".join([f"<p>{lines}</p>" for part in text.split("\n\n") if (lines := part.strip("\n"))])
