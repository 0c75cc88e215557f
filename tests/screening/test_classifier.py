"""The classifier itself, apart from the site."""

from hypothesis import given
from hypothesis import strategies as st

from moderation.screening.classifier import Classifier, train, train_apart
from tests.screening.texts import adverts, chatter

EXAMPLES = [(text, True) for text in adverts(40)] + [(text, False) for text in chatter(40)]
MODEL = train(EXAMPLES)


def test_a_child_process_learns_the_same_from_the_examples_in_any_order():
    assert Classifier.unpack(train_apart(EXAMPLES[::-1])) == MODEL


def test_case_spacing_ornament_and_padding_hide_nothing():
    score = MODEL.score("cheap pills, subscribe now")
    assert score > 0.9 > 0.1 > MODEL.score("I steep the oolong gently")
    assert MODEL.score("\ufeff ＣＨＥＡＰ\r\nPills,   𝐬𝐮𝐛𝐬𝐜𝐫𝐢𝐛𝐞 NOW ") == score
    assert MODEL.score(". " * 20_000 + "cheap pills, subscribe now") > 0.9


def test_the_telling_words_are_those_that_count_towards_spam():
    assert set(MODEL.telling_words("oolong casino steep subscribe")) == {"casino", "subscribe"}


@given(st.text())
def test_any_text_has_a_score(text):
    assert 0 <= MODEL.score(text) <= 1
