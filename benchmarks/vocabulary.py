"""Words that are as common and as rare as those of a language."""

from itertools import accumulate, islice, product

COMMONEST = (
    "the to a i and of it you that is in for this was but be on have not with they are just my if so like "
    "as or what at can he all your do would people me about one get from up out more an there no think"
)


def vocabulary(size: int) -> list[str]:
    """The commonest first. The made-up ones end in a letter that no stemmer takes off."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    made_up = ("".join(parts) + "k" for length in (2, 3) for parts in product(syllables, repeat=length))
    return [*COMMONEST.split(), *islice(made_up, size)]


def word_weights(words: int) -> list[float]:
    """Zipf's law, with a tail that falls faster: "the" is one word in twenty, and in half the comments."""
    return list(accumulate(1 / (rank + 2) / (1 + rank / 8000) for rank in range(words)))
