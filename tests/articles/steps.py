import gzip

from django.conf import settings

from tests.factories import image_file

OPENING = "The kettle is the first thing to get right, and most people never think about it."
FILLER = "\n\n".join(
    f"Paragraph {number} goes on about water, {'and on, ' * 40}at length." for number in range(6)
)
SECRET = "lapsangsouchong"
TEXT = f"{OPENING}\n\n{FILLER}\n\nThe last word is {SECRET}."


def start(writer, body=TEXT, title="On kettles"):
    return writer.api("POST", "drafts", {"title": title, "body": body}, expect=201)["draftId"]


def save(writer, draft, base, change, expect=None, **more):
    return writer.api("PATCH", f"drafts/{draft}", {"base": base, "change": change, **more}, expect=expect)


def rewrite(writer, draft, body, **more):
    old = writer.read(f"drafts/{draft}")
    return save(writer, draft, old["version"], {"at": 0, "delete": len(old["body"]), "insert": body}, **more)


def publish(writer, draft, expect=None, **choices):
    return writer.api("POST", f"drafts/{draft}/publish", choices, expect=expect)


def write(writer, body=TEXT, title="On kettles", **choices):
    draft = start(writer, body, title)
    return publish(writer, draft, 201, **choices) | {"draftId": draft}


def stored(article):
    """The file that nginx would send, if there is one."""
    plain = settings.PAGES_ROOT / article["url"].strip("/") / "index.html"
    packed = plain.with_suffix(".html.gz")
    assert plain.exists() == packed.exists()
    if not plain.exists():
        return None
    assert gzip.decompress(packed.read_bytes()) == plain.read_bytes()
    return plain.read_text()


def rest(reader, article, expect=None):
    return reader.read(f"articles/{article['articleId']}/rest", expect=expect)


def image(writer, **looks):
    return writer.upload(image_file(**looks)).json()
