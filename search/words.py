"""What counts as a word. Both back ends, queries and snippets use this, so they always agree.

The stems are stored: after a change here, raise `rebuilding.FORMAT`.
"""

import unicodedata
from functools import cache, lru_cache
from itertools import accumulate

import regex
import Stemmer
from django.conf import settings

LONGEST_WORD = 64

# These scripts put no spaces around a word, so each character is one, and a typed run of them is a phrase.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰ"
MARK = r"[\p{M}ﾞﾟ]"
LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
WORD = regex.compile(
    rf"""(
    [A-Za-z] (?:\+\+|\#) (?!\p{{Latin}})
    | {LETTER} [{LETTER}\p{{M}}\xad\u200c\u200d]*+ (?: ['’][stST] (?!{LETTER}) )?
    | (?=\p{{Hangul}})\X
    | [[{UNSPACED}]&&[\p{{L}}\p{{N}}]] {MARK}*+
    | \p{{Regional_Indicator}}{{2}} | [\p{{Extended_Pictographic}}--[©®™]]
    )""",
    regex.VERBOSE | regex.VERSION1,
)
# Blanks out the ASCII that is in no word, and decides nothing about its neighbours.
BETWEEN_WORDS = bytes(code if chr(code).isalnum() or chr(code) in "'+#" else ord(" ") for code in range(256))
# Accents, the optional vowels of Hebrew and Arabic, and what is invisible. Other marks spell a word.
IGNORED = regex.compile(
    r"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\p{Cf}\p{Variation_Selector}\s]"
)
PLAIN = str.maketrans({"’": "'", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})

Phrase = tuple[str, ...]


def stems(text: str) -> Phrase:
    if text.isascii():  # several times as fast
        return tuple(
            " ".join(map(_stems_of_run, text.lower().encode().translate(BETWEEN_WORDS).split())).split()
        )
    return tuple(filter(None, map(_stem, WORD.findall(text))))


def located_stems(text: str) -> tuple[Phrase, list[int]]:
    """The word at `n` runs from `edges[2 * n]` to `edges[2 * n + 1]`."""
    pieces = WORD.split(text)
    return tuple(map(_stem, pieces[1::2])), list(accumulate(map(len, pieces)))


def folded(text: str) -> str:
    """Without case, accents or any other difference that people do not type."""
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text).casefold().replace("и\u0306", "й")  # a letter of its own
    plain = IGNORED.sub("", apart).translate(PLAIN)
    return unicodedata.normalize("NFC", plain)


@cache
def stemmer_language() -> str:
    """The site's language, or English if Snowball has no rules for it."""
    language = settings.LANGUAGE_CODE.partition("-")[0]
    try:
        Stemmer.Stemmer(language)
    except KeyError:
        return "en"
    return language


@cache
def _stemmer() -> Stemmer.Stemmer:
    return Stemmer.Stemmer(stemmer_language(), 0)  # without its own cache, which threads cannot share


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return str(_stemmer().stemWord(folded(word[: LONGEST_WORD * 4])[:LONGEST_WORD])).replace("'", "")


@lru_cache(maxsize=50_000)
def _stems_of_run(run: bytes) -> str:
    words = [run.decode()] if run.isalnum() else WORD.findall(run.decode())
    return " ".join(map(_stem.__wrapped__, words))
