"""What becomes a link: bare addresses, r/ and u/ names, and Reddit's looser `[text](target)`."""

import re

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_inline import StateInline

from core.markdown.spans import wrap

SCHEMES = (
    "http",
    "https",
    "ftp",
    "mailto",
    "git",
    "steam",
    "irc",
    "ircs",
    "news",
    "mumble",
    "ssh",
    "ts3server",
)
REL = "nofollow ugc noopener"
PREFIXES = (*(f"{scheme}://" for scheme in SCHEMES), "/", "#")

# Chinese and Japanese put no space after an address, so their punctuation has to end it.
IN_ADDRESS = r"[^\s<。、，！？；「」]"
# Nor do they, or Korean, put one around a name.
UNSPACED = r"\u3040-\u9fff\uac00-\ud7af"
IN_NAME = rf"[^\W{UNSPACED}]"
BARE = re.compile(
    rf"""(?<![^\W_])(?P<url>(?i:{"|".join(SCHEMES)})://\w{IN_ADDRESS}*+)
    | (?<![\w/.@-])(?P<www>(?i:www)\.\w{IN_ADDRESS}*+)
    | (?<!{IN_NAME}|/)(?P<name>/?r/{IN_NAME}{{2,24}}+(?:\.com\b)?(?:\+{IN_NAME}{{2,24}}+)*+(?:/[\w/-]*+)?
                              | /?u/(?:{IN_NAME}|-){{2,24}}+(?:/[\w/-]*+)?)
    | (?<![\w.+-])(?P<email>[^\W_][\w.+-]{{0,63}}+@(?a:[\w-]{{1,63}}+)(?a:\.[\w-]{{1,63}}+){{1,8}}+)""",
    re.VERBOSE,
)
# CommonMark's own stopping points, and the start of anything in BARE.
END_OF_TEXT = re.compile(
    rf"""[\n!\#$%&*+\-:<=>@\[\\\]^_`{{}}~]
    | (?<![^\W_])(?: (?i:{"|".join(SCHEMES)}):// | (?i:www)\. | /?[ru]/ | [\w.+-]{{1,64}}+@ )
    | (?<=[{UNSPACED}])/?[ru]/""",
    re.VERBOSE,
)
IN_LABEL = r"\\.|`[^`]{1,200}+`|[^\[\]]"
INNER = rf"\[(?:{IN_LABEL})*+"
MIDDLE = rf"\[(?:{IN_LABEL}|{INNER}\])*+"
# If it does not close, this ends where the search for its end did.
LABEL = re.compile(rf"\[(?:{IN_LABEL}|{MIDDLE}\])*+(?:(?P<closed>\])|{MIDDLE}(?:{INNER})?)?")
READ_IN_A_STEP = 16  # characters of a label
LOOSE_TARGET = re.compile(r"""\s?\(\s*+((?:\\.|[^()"\n]){1,2000}+)(?:"([^"\n]{0,500}+)"\s*+)?\)""")


def plugin(md: MarkdownIt) -> None:
    md.validateLink = is_allowed  # type: ignore[method-assign]
    md.inline.ruler.at("text", text)
    md.inline.ruler.before("text", "bare_link", bare_link)
    md.inline.ruler.before("link", "stray_bracket", stray_bracket)
    md.inline.ruler.after("link", "loose_link", loose_link)
    md.inline.ruler.at("image", no_image)


def is_allowed(url: str) -> bool:
    return url.lower().startswith(PREFIXES)


def text(state: StateInline, silent: bool) -> bool:
    """The stock rule, but it also stops where a bare link may start."""
    if END_OF_TEXT.match(state.src[state.pos]):
        return False
    stop = END_OF_TEXT.search(state.src, state.pos + 1, state.posMax)
    end = stop.start() if stop else state.posMax
    if not silent:
        state.append_pending(state.src[state.pos : end])
    state.pos = end
    return True


def bare_link(state: StateInline, silent: bool) -> bool:
    if silent or state.linkLevel or not (match := BARE.match(state.src, state.pos, state.posMax)):
        return False
    typed = _without_trailing_punctuation(match[0]) if match.lastgroup in {"url", "www"} else match[0]
    # Reddit's editor escapes underscores even inside addresses.
    label = typed.replace("\\_", "_").replace("&amp;", "&")
    href = {
        "url": label,
        "www": f"http://{label}",
        "email": f"mailto:{label}",
        "name": f"/{label.lstrip('/')}",
    }
    state.push("link_open", "a", 1).attrs["href"] = state.md.normalizeLink(href[str(match.lastgroup)])
    state.push("text", "", 0).content = label
    state.push("link_close", "a", -1)
    state.pos += len(typed)
    return True


def opens_a_label(state: StateInline, start: int) -> bool:
    """A bracket that does not close within three levels is text; the stock rules are slow to see that."""
    if not (label := LABEL.match(state.src, start, state.posMax)):
        return False
    state.env["budget"].take_steps((label.end() - start) // READ_IN_A_STEP)
    return bool(label["closed"])


def stray_bracket(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "[" or opens_a_label(state, state.pos):
        return False
    if not silent:
        state.append_pending("[")
    state.pos += 1
    return True


def loose_link(state: StateInline, silent: bool) -> bool:
    """A space may stand before the target, or inside it."""
    if state.src[state.pos] != "[" or state.linkLevel:
        return False
    label_end = state.md.helpers.parseLinkLabel(state, state.pos, True)
    if label_end < 0 or not (match := LOOSE_TARGET.match(state.src, label_end + 1, state.posMax)):
        return False
    href = state.md.normalizeLink(unescapeAll(match[1].strip()))
    if not is_allowed(href):
        return False
    if not silent:
        state.linkLevel += 1
        wrap(state, "a", state.pos + 1, label_end, {"href": href} | ({"title": match[2]} if match[2] else {}))
        state.linkLevel -= 1
    state.pos = match.end()
    return True


def no_image(state: StateInline, silent: bool) -> bool:
    """Image syntax stays as text, and its address is linked like any other."""
    if silent or not state.src.startswith("![", state.pos, state.posMax):
        return False
    state.append_pending("![")
    state.pos += 2
    return True


def _without_trailing_punctuation(address: str) -> str:
    unopened = {close: address.count(close) - address.count(open_) for open_, close in ("()", "[]", "{}")}
    end = len(address)
    while (last := address[end - 1]) in ".,:;!?'\"*_~>" or unopened.get(last, 0) > 0:
        if last in unopened:
            unopened[last] -= 1
        end -= 1
    return address[:end]
