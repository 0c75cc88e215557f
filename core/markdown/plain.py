"""A short cut for paragraphs with at most the simplest quotes, links and emphasis: nine comments in ten.

It gives exactly what the parser would, and leaves to the parser whatever it is not sure of.
"""

import re

from core.markdown.links import REL

# What can be markup anywhere, and the blanks and controls that the parser or the sanitiser would change.
SPECIAL = re.compile(
    r"[\\`*_~^\[<>@|\x00-\x09\x0b-\x1f\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)
ENTITY = re.compile(r"&[\w#]+;")
# The start of a line that can be a heading, a list, a rule, a table or code.
BLOCK = re.compile(r"\n(?:[-+=#: ]|[0-9]+[.)])")
ADDRESS = r"https?://[a-z0-9][a-z0-9.-]{0,50}[a-z](?:/(?:[\w/.?=&#+,:-]|%[0-9A-F]{2})*)?"
# Each stands between blanks, but for the punctuation after it.
SPAN = re.compile(
    rf"""(?<![^ \n]) (?:
        \[ (?P<label>[^\[\]\n]+) \] \( (?P<target>{ADDRESS}) \)
        | (?P<address>{ADDRESS}) (?<=[A-Za-z0-9/])
        | (?P<name>/?[ru]/\w{{2,24}})
        | (?P<stars>\*\*?) (?P<stressed>[A-Za-z0-9] (?:[^*\n]*[A-Za-z0-9.!?])?) (?P=stars)
    ) (?=[.,!?]*(?:[ \n]|\Z))""",
    re.VERBOSE | re.ASCII,
)


def plain_paragraphs(source: str) -> str | None:
    """None if the text may hold any other markup."""
    if "  \n" in source or ("&" in source and ENTITY.search(source)):
        return None
    paragraphs = []
    for part in source.replace(" \n", "\n").rstrip(" \n").split("\n\n"):
        if not (lines := part.strip("\n")):
            continue
        is_quote = lines.startswith(">") and not lines.startswith(">!")
        lines = lines[1:].removeprefix(" ") if is_quote else lines
        if lines[:1] in "\n" or BLOCK.search(f"\n{lines}") or not (html := _words(lines) or _spans(lines)):
            return None
        paragraphs.append(f"<blockquote>\n<p>{html}</p>\n</blockquote>" if is_quote else f"<p>{html}</p>")
    return "\n".join(paragraphs) or None


def _words(text: str) -> str | None:
    if SPECIAL.search(text) or "www." in text.lower():
        return None
    if "/" in text and ("://" in text or "r/" in text or "u/" in text):
        return None
    return text.replace("&", "&amp;")


def _spans(text: str) -> str | None:
    pieces: list[str | None] = []
    end = 0
    for span in SPAN.finditer(text):
        pieces += _words(text[end : span.start()]), _span(span)
        end = span.end()
    pieces.append(_words(text[end:]))
    return None if None in pieces else "".join(filter(None, pieces))


def _span(span: re.Match[str]) -> str | None:
    if span["stars"]:
        tag = "em" if span["stars"] == "*" else "strong"
        return (words := _words(span["stressed"])) and f"<{tag}>{words}</{tag}>"
    target = (span["target"] or span["address"] or f"/{span['name'].lstrip('/')}").replace("&", "&amp;")
    label = _words(span["label"]) if span["label"] else span[0].replace("&", "&amp;")
    return label and f'<a href="{target}" rel="{REL}">{label}</a>'
