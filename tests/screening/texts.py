"""Made-up spam and made-up talk about tea."""

from random import Random

ADVERT = "cheap pills, casino bonus subscribe now winner prize crypto profit followers discount click"
CHATTER = "I steep the oolong gently kettle leaves water morning teapot brew flavour sencha cup warm"


def adverts(count):
    return _sentences(ADVERT, count)


def chatter(count):
    return _sentences(CHATTER, count)


def _sentences(words, count):
    random = Random(words)
    return [" ".join(random.sample(words.split(), 5)) for _ in range(count)]
