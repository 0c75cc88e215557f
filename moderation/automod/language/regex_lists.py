"""Compiles the regexes of one key, within the whole config's allowance, or says which of them is wrong."""

from django.utils.translation import gettext as _

from moderation.automod.language.documents import Entry, Mistake, quoted
from moderation.automod.language.rules import Config
from moderation.automod.language.searches import Regexes

MAX_WEIGHT = 250_000  # for a whole config; a node takes about 100 bytes


def checked_regexes(
    config: Config, entry: Entry, values: list[str], method: str, *, is_cased: bool
) -> Regexes:
    # By length first, since even parsing a megabyte takes many seconds.
    _weigh(config, length := sum(map(len, values)), entry)
    try:
        search = Regexes(values, method, is_cased=is_cased)
        _weigh(config, max(0, search.weight - length), entry)
        search.whole.compiled  # noqa: B018 - only compiling finds every mistake
    except Mistake:
        raise
    except RecursionError as error:
        raise Mistake(_("This regex is nested too deeply."), entry.line) from error
    except Exception as error:  # `regex` lets several kinds out for a malformed pattern
        raise _blamed(entry, values, error) from error
    return search


def _weigh(config: Config, parts: int, entry: Entry) -> None:
    config.regex_weight += parts
    if config.regex_weight > MAX_WEIGHT:
        message = _("With their repeats written out, a config's regexes can have {most:,} parts.")
        raise Mistake(message.format(most=MAX_WEIGHT), entry.line)


def _blamed(entry: Entry, values: list[str], error: Exception) -> Mistake:
    """The values are compiled as one, so the culprit is the first that fails in that way alone."""
    reason = getattr(error, "msg", str(error))
    for value, (line, _typed) in zip(values, entry.items, strict=False):
        try:
            Regexes([value], "includes", is_cased=False)
        except Exception as alone:
            if getattr(alone, "msg", str(alone)) == reason:
                message = _("The regex {value} is not valid: {reason}.")
                return Mistake(message.format(value=quoted(value), reason=reason), line)
    return Mistake(_("A regex here is not valid: {reason}.").format(reason=reason), entry.line)
