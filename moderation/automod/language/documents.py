"""A config's text, cut into pieces that are each loaded as YAML."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from core.text import with_plain_line_ends

MAX_NESTING = 20
# For a whole config, with each alias counted as what it stands for.
MAX_VALUES = 100_000
MAX_CHARACTERS = 2**20
LONGEST_NUMBER = 100  # `1:1:1:…` is a number in base 60, which takes quadratic time to read


class Mistake(Exception):
    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.message, self.line = message, line


class Entry(NamedTuple):
    """A key and its value. `items` has the line and the spelling of the value, or of each one in a list."""

    key: str
    value: Any
    line: int
    items: tuple[tuple[int, str], ...] = ()


class Keys(dict[str, Entry]):
    """A YAML mapping."""

    def __repr__(self) -> str:
        return repr({key: entry.value for key, entry in self.items()})


class Size:
    values = characters = 0


def quoted(value: object) -> str:
    """For a message about it."""
    return f"“{Truncator(str(value)[:200]).chars(80)}”"


def mappings(text: str) -> Iterator[tuple[str, Keys]]:
    """Each piece that is a mapping, with its text."""
    # Copying from a web page can bring no-break spaces, and the fence of a code block.
    text = re.sub("(?m)(?:^|(?<=[-:,]))[ \xa0]+", lambda gap: " " * len(gap[0]), with_plain_line_ends(text))
    text = re.sub(r"(?m)^```\w* *$", "", text)
    line, size = 1, Size()
    for piece in re.split("(?m)^---", text):
        if piece.strip() and isinstance(loaded := _load(piece, line, size), Keys):
            yield piece.strip(), loaded
        line += piece.count("\n")


def _load(piece: str, line: int, size: Size) -> object:
    try:
        return Loader(piece, line, size).get_single_data()
    except yaml.reader.ReaderError as error:
        message = _("The character U+{code:04X} is not allowed.").format(code=error.character)
        raise Mistake(message, line + piece.count("\n", 0, error.position)) from error
    except yaml.MarkedYAMLError as error:
        message = _("This is not valid YAML: {problem}.").format(problem=error.problem)
        marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
        if error.context and len({mark.line for mark in marks}) > 1:
            context = _("That was {context}, which begins on line {line}.")
            message += " " + context.format(context=error.context, line=line + marks[1].line)
        elif "'\\t'" in (error.problem or ""):
            message += " " + _("Use spaces in place of tabs.")
        elif "block scalar" in (error.context or ""):
            message += " " + _("A value that starts with > or | needs quotes.")
        raise Mistake(message, line + marks[0].line) from error


class Loader(yaml.SafeLoader):
    """PyYAML's Python parser, as on Reddit: its C parser refuses some configs that load there."""

    def __init__(self, piece: str, first_line: int, size: Size) -> None:
        super().__init__(piece)
        self.first_line, self.size, self.depth = first_line, size, 0

    def get_single_data(self) -> Any:
        try:
            root = self.get_single_node()
        except (ValueError, OverflowError) as error:  # such as from the escape "\UFFFFFFFF"
            raise self.unreadable(self.first_line + self.line, error) from error
        if not isinstance(root, yaml.MappingNode):
            return None
        self.measure(root, 0)
        return self.value_of(root)

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        self.size.values += 1
        self.require_room(self.depth, self.first_line + self.line)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def measure(self, node: yaml.Node, depth: int, seen: set[yaml.Node] | None = None) -> None:
        """Walks through aliases, before anything is built from them."""
        seen = seen or set()
        self.size.values += node in seen
        seen.add(node)
        self.require_room(depth, self.line_of(node))
        if isinstance(node, yaml.ScalarNode):
            self.size.characters += len(node.value)
            return
        for child in node.value:
            for part in child if isinstance(child, tuple) else [child]:
                self.measure(part, depth + 1, seen)

    def require_room(self, depth: int, line: int) -> None:
        if depth > MAX_NESTING:
            raise Mistake(_("This is nested more than {most} levels deep.").format(most=MAX_NESTING), line)
        if self.size.values > MAX_VALUES or self.size.characters > MAX_CHARACTERS:
            message = _("With its aliases written out, a config can hold {values:,} values and 1 MB of text.")
            raise Mistake(message.format(values=MAX_VALUES), line)

    def value_of(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return self.scalar(node)
        if node.tag not in self.yaml_constructors:
            self.construct_undefined(node)
        if not isinstance(node, yaml.MappingNode):
            return [self.value_of(item) for item in node.value]
        self.flatten_mapping(node)
        entries = (self.entry(key, value) for key, value in node.value)
        return Keys({entry.key: entry for entry in entries})

    def scalar(self, node: yaml.ScalarNode) -> Any:
        if node.tag == self.DEFAULT_SCALAR_TAG or len(node.value) > LONGEST_NUMBER:
            # "\ud83d\ude00" is how JSON and Python 2 spell one character.
            return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        try:
            return self.construct_object(node, deep=True)
        except (ValueError, LookupError, AttributeError) as error:  # such as from the date 2020-13-45
            raise self.unreadable(self.line_of(node), error) from error

    def entry(self, key: yaml.Node, value: yaml.Node) -> Entry:
        nodes = value.value if isinstance(value, yaml.SequenceNode) else [value]
        items = tuple((self.line_of(n), n.value if isinstance(n.value, str) else "") for n in nodes)
        return Entry(str(self.value_of(key)).lower(), self.value_of(value), self.line_of(key), items)

    def line_of(self, node: yaml.Node) -> int:
        return self.first_line + int(node.start_mark.line)

    def unreadable(self, line: int, error: Exception) -> Mistake:
        return Mistake(
            _("YAML cannot read this value ({why}). Put it in single quotes.").format(why=error), line
        )
