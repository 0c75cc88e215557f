from collections.abc import Iterable, Iterator

MOST_ITEMS = 500
MOST_CHARACTERS = 300_000


def by_length(lengths: Iterable[tuple[int, int]]) -> Iterator[list[int]]:
    """Ids, each with the length of its text, in batches that take about equally long to work through."""
    batch: list[int] = []
    total = 0
    for pk, length in lengths:
        batch.append(pk)
        total += length
        if len(batch) == MOST_ITEMS or total >= MOST_CHARACTERS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
