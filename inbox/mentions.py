import re

from selectolax.lexbor import LexborHTMLParser

MENTION = re.compile(r"/?u/([\w-]+)/?")


def mentioned_names(rendered: str) -> list[str]:
    """In order, in upper case and once each. The parser makes no link of a name in code or in an address."""
    if 'href="/u/' not in rendered:
        return []
    links = LexborHTMLParser(rendered).css('a[href^="/u/"]')
    found = ((MENTION.fullmatch(a.text()), MENTION.fullmatch(a.attributes["href"] or "")) for a in links)
    # A link under other words calls nobody, as on Reddit.
    names = (label[1].upper() for label, target in found if label and target and label[1] == target[1])
    return list(dict.fromkeys(names))
