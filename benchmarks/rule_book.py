"""A seeded AutoModerator config, in which every rule applies to comments.

150 rules in 150 KB: 9,400 words in lists of up to 800, and 520 regexes.
"""

import json
from random import Random
from typing import Any

SYLLABLES = (
    "an ar be ca co de di el en er fa go ha in is ka le lo ma mi na ne on or pa re ro sa st ta te to un ve"
)
LOOK_ALIKES = {"a": "[a4@]", "e": "[e3]", "i": "[il1!]", "o": "[o0]", "s": "[s5$]", "t": "t+"}
# Of kinds that moderators write, and with little or no fixed text by which to rule them out.
OPEN_ENDED = [
    r"\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}",
    r"[\w.+-]+@[\w-]+(\.[\w-]+)+",
    r"(\d{4}[ -]?){3}\d{4}",
    r"(\d{1,3}\.){3}\d{1,3}",
    r"\d{1,5} (\w+ ){1,3}(street|road|avenue|lane)",
    r"[\u0400-\u052f\u0600-\u06ff\u4e00-\u9fff]+",
    r"(?-i:[A-Z][A-Z ,!]{30,})",
    r"(?P<again>\w)(?P=again){9,}",
    r"[\U0001f300-\U0001faff]{4,}",
    r"(?<![\w/])(bc1|[13])[a-z0-9]{25,39}",
]


class RuleBook:
    """Its words are made up, but for a few of `common`, so that some rules do match."""

    def __init__(self, random: Random, common: list[str]) -> None:
        self.random, self.common = random, common

    def word(self) -> str:
        return "".join(self.random.choices(SYLLABLES.split(), k=self.random.randint(3, 5)))

    def words(self, count: int) -> list[str]:
        phrases = [f"{self.random.choice(self.common)} {self.word()}" for _ in range(count // 10)]
        return [
            *(self.word() for _ in range(count - len(phrases) - 1)),
            *phrases,
            self.random.choice(self.common),
        ]

    def regex(self) -> str:
        a, b, c = self.word(), self.word(), self.random.choice(self.common)
        shapes = [
            "".join(LOOK_ALIKES.get(letter, letter) for letter in a) + "(s|ed|ing)?",
            rf"(yo)?u('?re| are) (an? )?({a}|{b})",
            rf"{c}\W{{0,3}}(\w+\s+){{0,3}}{a}",
            rf"(https?://)?(\w+\.)*{a}\.(com|net|org)(/\S*)?",
            rf"(?<!not ){a}(?! {c})",
            r"\W?".join(a),
        ]
        return self.random.choice(shapes)

    def checks(self) -> list[dict[str, Any]]:
        solve = {"set_flair": "Solved"}
        lists = [800, 800, 800, 400, 400, 400, *[150] * 14, *[25] * 30]
        return [
            *({"title+body": self.words(count)} for count in lists),
            *({"body (includes)": self.words(count)} for count in [800, 400, *[60] * 18]),
            *({"body (regex)": [self.regex() for _ in range(12)]} for _ in range(30)),
            *({"title+body (regex, includes)": [self.regex() for _ in range(10)]} for _ in range(15)),
            *({"body (regex)": pattern, "~body": self.words(5)} for pattern in OPEN_ENDED),
            *({"body (starts-with)": f"!{self.word()}", "parent_submission": solve} for _ in range(5)),
            *({"author": {"name": self.words(100)}} for _ in range(5)),
            *({"author": {"comment_karma": f"< {-n}", "account_age": "< 2 days"}} for n in range(20, 25)),
            *({"~body": self.words(30), "author": {"flair_text": self.word()}} for _ in range(5)),
            *({"body_shorter_than": 2, "is_top_level": True, "ignore_blockquotes": True} for _ in range(5)),
        ]  # fmt: skip

    def config(self) -> str:
        actions = [{"action": action} for action in ("remove", "filter", "report")] + [
            {"modmail": "{{match}}"}
        ]
        rules = [{"type": "comment", **checks, **self.random.choice(actions)} for checks in self.checks()]
        self.random.shuffle(rules)
        return "\n---\n".join(map(json.dumps, rules))
