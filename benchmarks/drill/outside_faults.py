"""The object store and the mail server fail, and so does an event."""

import io
from collections.abc import Iterator

import httpx
from PIL import Image

from benchmarks.drill.rig import PASSWORD, Rig
from benchmarks.drill.rounds import ALL_READS, ALL_WRITES, Round, seconds_until
from benchmarks.report import Row, Target

EVENTS = "/admin/core/outboxevent/"
MAILED_ONCE = Target("mails", "=", 1, "mailed once")


def storage_down(turn: Round) -> Iterator[Row]:
    rig, author = turn.rig, turn.rig.members[0]
    assert rig.bucket
    earlier = _upload(rig).json()["url"]
    with turn.fault(), rig.bucket.killed():
        answers = [_upload(rig), rig.http.get(earlier, headers=author.as_bot)]
        turn.hold()
    back = seconds_until(
        lambda: _upload(rig).is_success and rig.http.get(earlier, headers=author.as_bot).is_success
    )
    yield turn.row(
        "Object store killed",
        "files refused within {slowest:.1f} s",
        [
            ALL_READS,
            ALL_WRITES,
            Target("told", "=", 1, "a clear 503"),
            Target("back", "<", 10, "files return"),
        ],
        told=all(answer.status_code == 503 and "Files cannot be" in answer.text for answer in answers),
        slowest=max(answer.elapsed.total_seconds() for answer in answers),
        back=back,
    )


def mail_faults(turn: Round) -> Iterator[Row]:
    rig = turn.rig
    with turn.fault(), rig.mail.stopped():
        address = _ask_for_mail(rig, 0)
        turn.hold()
    seconds_until(lambda: address in rig.mail.recipients, 30)
    yield turn.row(
        "Mail server down", "", [ALL_READS, ALL_WRITES, MAILED_ONCE], mails=rig.mail.recipients.count(address)
    )

    with turn.fault():
        rig.mail.answer = "550 Never"
        address = _ask_for_mail(rig, 1)
        parked = seconds_until(lambda: rig.metric("upthread_outbox_parked_events") == 1, 60)
        is_shown = "1 to replay" in rig.http.get("/admin/status/", headers=rig.host.as_browser).text
        rig.mail.answer = "250 OK"
        with rig.connect() as database:
            ids = [pk for (pk,) in database.execute("SELECT id FROM core_outboxevent WHERE parked")]
        rig.http.post(EVENTS, headers=rig.host.as_browser, data={"action": "replay", "_selected_action": ids})
    seconds_until(lambda: address in rig.mail.recipients, 30)
    yield turn.row(
        "An event that always fails",
        "parked after {parked:.0f} s",
        [ALL_READS, ALL_WRITES, Target("is_shown", "=", 1, "parked and shown"), MAILED_ONCE],
        parked=parked,
        is_shown=is_shown,
        mails=rig.mail.recipients.count(address),
    )


def _upload(rig: Rig) -> httpx.Response:
    Image.new("RGB", (64, 48), "teal").save(picture := io.BytesIO(), "PNG")
    return rig.http.post("/v1/media", headers=rig.members[0].as_bot, files={"file": picture.getvalue()})


def _ask_for_mail(rig: Rig, number: int) -> str:
    address = f"{rig.members[number].name}@example.org"
    rig.api(rig.members[number], "PUT", "me/email", email=address, password=PASSWORD)
    return address
