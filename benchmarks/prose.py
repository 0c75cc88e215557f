"""Seeded text that is as long, and compresses about as well, as what people write."""

import re
from itertools import accumulate
from pathlib import Path
from random import Random

from core.markdown import render_markdown
from ops import demo

DISTINCT_BODIES = 3000  # rendering Markdown for every row would take most of the loading time


class Prose:
    def __init__(self, random: Random) -> None:
        self.random = random
        source = Path(demo.__file__).with_name("discussions.toml").read_text("utf-8")
        self.words = sorted(set(re.findall(r"\b[a-z]{2,}\b", source)), key=lambda word: (len(word), word))
        self.weights = list(accumulate(1 / (rank + 30) for rank in range(len(self.words))))
        texts = (self.markdown() for _ in range(DISTINCT_BODIES))
        self.bodies = [{"body": text, "body_html": render_markdown(text)} for text in texts]

    def sentence(self) -> str:
        words = self.random.choices(self.words, cum_weights=self.weights, k=self.random.randint(4, 18))
        return " ".join(words).capitalize()

    def markdown(self) -> str:
        styles = ["{}.", "{}.", "{}.", "{}?", "{}.\n\n", "*{}*.", "“{}”.", "[{}](https://example.org/a)."]
        count = 1 + min(int(self.random.expovariate(0.3)), 40)
        return " ".join(self.random.choice(styles).format(self.sentence()) for _ in range(count)).strip()

    def body(self) -> dict[str, str]:
        return self.random.choice(self.bodies)
