from random import Random

from search.words import located_stems, stems


def test_ascii_text_has_the_same_words_as_any_other():
    random, pieces = (
        Random(1),
        [*map(chr, range(128)), *["c", "C", "++", "#", "'", "s", "T", "9", "Running"] * 30],
    )
    for _ in range(5000):
        text = "".join(random.choices(pieces, k=8))
        assert stems(text) == located_stems(text)[0], text
