"""From a config's text to its rules, or to the first mistake in it."""

import hashlib
import operator
import re
from difflib import get_close_matches
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.text import with_plain_line_ends
from moderation.automod.language import vocabulary as words
from moderation.automod.language.documents import Entry, Keys, Mistake, mappings, quoted
from moderation.automod.language.regex_lists import checked_regexes
from moderation.automod.language.rules import Comparison, Config, Group, Note, Rule, SearchCheck, Target
from moderation.automod.language.searches import METHODS, Literals, Search
from moderation.automod.language.standards import STANDARDS

MAX_BYTES = 512 * 1024
SEARCH_KEY = re.compile(r"(~?) ?([\w+ ]++)(#[^(]*+)?(?:\(([^()]*+)\))?")
MEDIA_PLACEHOLDER = re.compile(rf"\{{\{{({'|'.join(words.MEDIA_FIELDS)})\}}\}}")


def compile_config(text: str) -> Config:
    if (size := len(with_plain_line_ends(text).encode())) > MAX_BYTES:
        message = _("The limit is 512 KB ({most:,} bytes), and this has {size:,}.")
        raise ValidationError({"config": message.format(most=MAX_BYTES, size=size)})
    config, number = Config(), 1
    try:
        for piece, keys in mappings(text):
            line = min((entry.line for entry in keys.values()), default=1)
            digest = hashlib.sha256(piece.encode()).hexdigest()[:32]
            RuleCompiler(config, Rule(number, line, digest)).add(keys)
            number += 1
    except Mistake as mistake:
        raise ValidationError({"config": str(Note(number, mistake.line, mistake.message))}) from mistake
    ordered = sorted(config.rules, key=lambda rule: (not rule.removes, -rule.item.options.get("priority", 0)))
    for target in words.ITEM:
        config.in_turn[target] = [rule for rule in ordered if target in rule.targets and not rule.never_fires]
    return config


class RuleCompiler:
    def __init__(self, config: Config, rule: Rule) -> None:
        self.config, self.rule = config, rule
        self.has_action = False

    def add(self, keys: Keys) -> None:
        rule = self.rule
        for entry in keys.values():
            if entry.key in words.BEFORE_2015:
                message = _(
                    "{key} is from the language that Reddit replaced in 2015. Write modifiers in the key, as "
                    "in “title (regex)”, flair as “set_flair”, and checks of the user under “author”."
                )
                raise Mistake(message.format(key=quoted(entry.key)), entry.line)
        if (standard := keys.get("standard")) and standard.value is not None:
            for key, value in STANDARDS[self.read(standard, words.TOP_LEVEL_KEYS["standard"])].items():
                keys.setdefault(key, Entry(key, value, standard.line))
        # The type comes first, so that the blame falls on the key that does not fit it.
        for entry in sorted(keys.values(), key=lambda entry: entry.key != "type"):
            if entry.key in words.SUBGROUPS or entry.key == "~author":
                self.add_subgroup(entry)
            else:
                self.add_entry(entry, rule.item, rule.targets)
        if not (rule.item.options.get("type", "any") != "any" or any(g.has_checks for g in rule.groups)):
            self.warn(rule.line, _("It checks nothing, so it is left out."))
        elif not self.has_action:
            self.warn(rule.line, _("It does nothing, so it is left out."))
        else:
            self.config.rules.append(rule)

    def add_subgroup(self, entry: Entry) -> None:
        name = entry.key.removeprefix("~")
        target, owners = words.SUBGROUPS[name]
        if entry.value is None:
            return
        self.narrow(self.rule.targets, owners, entry)
        if isinstance(entry.value, Keys) and name == entry.key:
            entries = list(entry.value.values())
        elif isinstance(entry.value, Keys) or target == Target.POST:
            expected = _("a mapping of checks and actions") if name == entry.key else _("a name or a list")
            raise self.bad_value(entry, expected)
        else:
            entries = [entry._replace(key=entry.key.replace(name, "name"))]
        group = self.rule.subgroups.setdefault(name, Group())
        for inner in entries:
            self.add_entry(inner, group, {target})

    def add_entry(self, entry: Entry, group: Group, targets: set[Target]) -> None:
        name = words.ALIASES.get(entry.key, entry.key)
        key = words.KEYS.get(name) or (words.TOP_LEVEL_KEYS.get(name) if group is self.rule.item else None)
        if key is None:
            self.add_search(entry, group, targets)
            return
        if entry.value is None:
            return
        self.narrow(targets, key.targets, entry)
        value = self.read(entry, key)
        if name == "type" and value != "any":
            targets &= words.COMMENT if value == "comment" else words.POST
            self.rule.post_type = value.removesuffix(" submission") if value in words.POST_TYPES else ""
        if placeholder := MEDIA_PLACEHOLDER.search(str(value)):
            self.disable(entry, placeholder[1])
        if key.role == "action":
            self.add_action(entry._replace(value=value), group, targets)
        elif key.role == "option":
            group.options[name] = value
        else:
            compare, value = (operator.eq, value) if key.role == "flag" else value
            checks = group.thresholds if key.role == "threshold" else group.comparisons
            checks.append(Comparison(name, compare, value))
            if name in words.LACKING:
                self.disable(entry, name)

    def add_action(self, entry: Entry, group: Group, targets: set[Target]) -> None:
        if isinstance(entry.value, str) and not entry.value.strip():
            return
        self.has_action = True
        if entry.key in words.LACKING:
            self.disable(entry, entry.key)
            return
        if entry.key == "set_suggested_sort" and entry.value in words.LACKING_SORTS:
            message = _("This site has nothing like {key}, so that action is skipped.")
            self.warn(entry.line, message.format(key=quoted(f"{entry.key}: {entry.items[0][1]}")))
            return
        group.actions[entry.key] = entry.value
        if entry.key == "set_flair" and entry.value.template_id:
            self.config.templates.append((min(targets), self.note(entry.line, entry.value.template_id)))

    def add_search(self, entry: Entry, group: Group, targets: set[Target]) -> None:
        parts = SEARCH_KEY.fullmatch(entry.key)
        fields = tuple(dict.fromkeys(field.strip() for field in parts[2].split("+"))) if parts else ()
        if not parts or not words.FIELDS.keys() >= set(fields):
            raise self.unknown_key(entry, next((f for f in fields if f not in words.FIELDS), entry.key))
        self.narrow(targets, {target for field in fields for target in words.FIELDS[field]}, entry)
        modifiers = {modifier.strip() for modifier in (parts[4] or "").split(",")} - {""}
        if unknown := modifiers - {*METHODS, "regex", "case-sensitive"}:
            message = _("{modifier} is not a modifier. Use one of: {known}, regex, case-sensitive.")
            raise Mistake(message.format(modifier=quoted(min(unknown)), known=", ".join(METHODS)), entry.line)
        if len(methods := sorted(modifiers & METHODS.keys())) > 1:
            raise Mistake(_("Choose only one of: {methods}.").format(methods=", ".join(methods)), entry.line)
        if not (values := self.search_values(entry)):
            return
        usual = words.USUAL_METHODS.get("+".join(fields), "includes-word")
        method, is_cased = methods[0] if methods else usual, "case-sensitive" in modifiers
        search: Search
        if "regex" in modifiers:
            search = checked_regexes(self.config, entry, values, method, is_cased=is_cased)
        else:
            search = Literals(values, method, is_cased=is_cased)
        name = "+".join(fields) + (parts[3] or "").strip()
        group.searches.append(SearchCheck(name, fields, bool(parts[1]), search))
        group.needs_crosspost |= all(field.startswith("crosspost_") for field in fields)
        for field in filter(words.LACKING.__contains__, fields):
            if words.LACKING.issuperset(fields):
                self.disable(entry, field)
            else:
                message = _("This site has no {key}, so only the other fields are searched.")
                self.warn(entry.line, message.format(key=quoted(field)))

    def search_values(self, entry: Entry) -> list[str]:
        if entry.value in (None, ""):
            return []
        loaded = entry.value if isinstance(entry.value, list) else [entry.value]
        for value, (line, typed) in zip(loaded, entry.items, strict=False):
            if value == "":
                self.warn(line, _("An empty value in a list matches nearly everything."))
            elif not isinstance(value, str) and str(value) != typed:
                message = _("YAML reads a value here as {value}. Put it in quotes to search for it as typed.")
                self.warn(line, message.format(value=quoted(value)))
        return [str(value) for value in loaded]

    def read(self, entry: Entry, key: words.Key) -> Any:
        try:
            return key.read(entry.value)
        except ValueError as error:
            raise self.bad_value(entry, str(error)) from error

    def bad_value(self, entry: Entry, expected: str) -> Mistake:
        message = _("{key} cannot be {value}. It has to be {expected}.")
        named = {"key": quoted(entry.key), "value": quoted(entry.value), "expected": expected}
        return Mistake(message.format(**named), entry.line)

    def unknown_key(self, entry: Entry, name: str) -> Mistake:
        known = [*words.FIELDS, *words.KEYS, *words.TOP_LEVEL_KEYS, *words.SUBGROUPS]
        if name in known:
            return Mistake(_("{key} cannot be used here.").format(key=quoted(entry.key)), entry.line)
        message = _("{key} is not a key of the language.").format(key=quoted(name))
        for likely in get_close_matches(name[:50], known, n=1):
            message += " " + _("Did you mean {key}?").format(key=quoted(likely))
        return Mistake(message, entry.line)

    def narrow(self, targets: set[Target], allowed: set[Target], entry: Entry) -> None:
        """A rule for any item becomes one for the kind that all its keys fit."""
        if targets.isdisjoint(allowed):
            message = _("{key} applies to: {allowed}. Here the rule is about: {targets}.")
            named = {"allowed": ", ".join(sorted(allowed)), "targets": ", ".join(sorted(targets))}
            raise Mistake(message.format(key=quoted(entry.key), **named), entry.line)
        targets &= allowed

    def disable(self, entry: Entry, lacking: str) -> None:
        self.rule.never_fires = True
        message = _("This site has nothing like {key}, so the rule never fires.")
        self.warn(entry.line, message.format(key=quoted(lacking)))

    def warn(self, line: int, message: str) -> None:
        self.config.warnings.append(self.note(line, message))

    def note(self, line: int, message: str) -> Note:
        return Note(self.rule.number, line, message)
