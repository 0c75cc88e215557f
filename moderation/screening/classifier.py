"""Logistic regression on hashed character n-grams. Its weights hold no text.

It needs only the standard library, so that training can be a small child process: see `train_apart`.
"""

import json
import math
import subprocess
import sys
import unicodedata
import zlib
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Self

# Stored weights mean nothing under other values of these two: a change needs a migration that drops them.
SLOTS = 2**18
GRAM_LENGTHS = (3, 4, 5)

READ = 1000  # characters from each end of a long text
PASSES = 10
RATE = 4.0
BIAS_RATE = 0.05  # every example moves the bias, so it takes smaller steps
NEGLIGIBLE = 0.002
UNIT = 1000  # weights are kept as thousandths, in two bytes each
PATIENCE = 600  # seconds for training

Example = tuple[str, bool]  # a text, and whether it is spam


@dataclass(frozen=True)
class Classifier:
    weights: "array[int]"  # the last is the bias

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        return cls(array("h", zlib.decompress(packed)))

    def pack(self) -> bytes:
        return zlib.compress(self.weights)

    def score(self, text: str) -> float:
        """From 0 to 1, for spam."""
        slots = _slots(_words(text))
        return _squash((self.weights[-1] + self._sum(slots) * _scale(len(slots))) / UNIT)

    def telling_words(self, text: str, most: int = 5) -> list[str]:
        """Those of the text's own words that count most towards spam."""
        weights = {word: self._sum(_slots([word])) for word in _words(text)}
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:most]
        return [word for word in heaviest if weights[word] > 0]

    def _sum(self, slots: Iterable[int]) -> int:
        return sum(map(self.weights.__getitem__, slots))


def train(examples: Iterable[Example]) -> Classifier:
    """By stochastic gradient descent. The same examples always give the same weights."""
    rows = [(array("I", _slots(_words(text))), is_spam) for text, is_spam in sorted(examples)]
    weights, random = [0.0] * (SLOTS + 1), Random(0)
    for done in range(PASSES):
        random.shuffle(rows)
        for slots, is_spam in rows:
            scale = _scale(len(slots))
            guess = _squash(weights[-1] + sum(map(weights.__getitem__, slots)) * scale)
            step = (is_spam - guess) * RATE * (1 - done / PASSES)
            weights[-1] += step * BIAS_RATE
            if abs(step) > NEGLIGIBLE:
                for slot in slots:
                    weights[slot] += step * scale
    return Classifier(array("h", (max(-32767, min(32767, round(weight * UNIT))) for weight in weights)))


def train_apart(examples: list[Example]) -> bytes:
    """The packed classifier. A child takes neither the worker's memory nor its other threads' turns."""
    command = [sys.executable, "-P", "-m", __name__]
    given = json.dumps([(abridged(text), is_spam) for text, is_spam in examples]).encode()
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, timeout=PATIENCE, check=True).stdout


def abridged(text: str) -> str:
    return text if len(text) <= 2 * READ + 1 else f"{text[:READ]} {text[-READ:]}"


def _words(text: str) -> list[str]:
    # Ornamental letters become plain ones, and one of them can become many.
    return abridged(unicodedata.normalize("NFKC", abridged(text))).replace("\ufeff", "").casefold().split()


def _slots(words: Iterable[str]) -> set[int]:
    return {
        zlib.crc32(padded[start : start + length]) % SLOTS
        for padded in {f" {word} ".encode() for word in words}
        for length in GRAM_LENGTHS
        for start in range(len(padded) - length + 1)
    }


def _scale(slots: int) -> float:
    """Makes long and short texts weigh alike."""
    return 1 / math.sqrt(slots or 1)


def _squash(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2


if __name__ == "__main__":
    sys.stdout.buffer.write(train(json.load(sys.stdin)).pack())
