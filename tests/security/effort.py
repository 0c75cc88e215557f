"""How hard the fuzz tests try. The suite always takes the same few examples; see CONTRIBUTING.md for more."""

import os

import hypothesis

TIMES = int(os.environ.get("FUZZ_TIMES", "1"))
SEED = int(os.environ.get("FUZZ_SEED", "0"))


def examples(count, **options):
    def decorate(test):
        return hypothesis.seed(SEED)(hypothesis.settings(max_examples=count * TIMES, **options)(test))

    return decorate
