"""The editor in a real browser: nothing that is typed into it is lost."""

import json
import re

import psycopg
import pytest
from playwright.sync_api import expect

from tests.factories import PASSWORD, image_file
from tests.live.site import eventually

TEXT = "".join(
    f"Paragraph {number} is about tea, and about nothing else at all.\n\n" for number in range(500)
)

SENTENCE = re.compile(r"The cup \d+ is full\.")
PICTURE = {"name": "a.png", "mimeType": "image/png", "buffer": image_file().read()}


class Editor:
    def __init__(self, page, draft=None, body=""):
        self.page, self.body = page, page.get_by_label("Text", exact=True)
        self.state, self.saves = page.locator(".save-state"), []
        self.draft = draft or self.api("POST", "", title="Tea", body=body)["draftId"]
        page.on("request", lambda request: request.method == "PATCH" and self.saves.append(request.post_data))
        page.goto(f"/drafts/{self.draft}/")

    def api(self, method, path, **data):
        token = next(one["value"] for one in self.page.context.cookies() if one["name"] == "csrftoken")
        options = {"method": method, "data": data or None, "headers": {"X-CSRFToken": token}}
        return json.loads(self.page.context.request.fetch(f"/v1/drafts{path}", **options).body() or "null")

    def stored(self, version=""):
        return self.api("GET", f"/{self.draft}?version={version}")["body"]

    def every_version(self):
        return [self.stored(number + 1) for number in range(self.api("GET", f"/{self.draft}")["version"])]

    def type(self, text, at=-1):
        self.body.evaluate("(field, at) => (field.focus(), field.setSelectionRange(at, at))", at % 2**31)
        self.page.keyboard.insert_text(text)

    def save(self, state="Saved"):
        self.page.keyboard.press("Control+s")
        expect(self.state).to_have_text(state)

    def in_another_tab(self):
        return Editor(self.page.context.new_page(), self.draft)

    def close(self, *, is_offline):
        # A closing tab tries one more save, and the browser's pretence of being offline may end before it.
        if is_offline:
            self.page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()); }")
        self.page.close()

    def choose(self, name):
        self.page.get_by_role("button", name=name).click()


def test_from_an_empty_page_to_a_published_article(join):
    page = join()
    page.goto("/r/bread/submit/")
    page.get_by_role("button", name="Article").click()
    expect(page.locator(".save-state")).to_have_text("Saved")
    page.get_by_label("Title").press_sequentially("On crusts\nA crust is *most* of a loaf.")
    expect(page.locator(".save-state")).to_have_text("Not saved yet")
    expect(page.locator("[data-js-words]")).to_have_text("7 words")
    expect(page.locator(".save-state")).to_have_text("Saved")

    page.locator("[type=file]").set_input_files(PICTURE)
    expect(page.get_by_role("alert").filter(has_text="Describe the image")).to_be_visible()
    page.keyboard.type("The last words.")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".prose em")).to_have_text("most")
    expect(page.locator(".prose figure img")).to_have_js_property("naturalWidth", 64)
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_label("Community")).to_have_value("bread")
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("On crusts")
    expect(page.locator(".prose")).to_contain_text("The last words.")
    page.get_by_role("link", name="Edit").click()
    expect(page.get_by_role("button", name="Republish")).to_be_visible()


def test_a_save_holds_only_what_changed_wherever_emoji_and_crlf_stand(join):
    original = f"👩‍👩‍👧 \x00{TEXT}😀 end".replace("\n", "\r\n")
    editor = Editor(join(), body=original)
    editor.type("😁", at=len("👩‍👩‍👧 ".encode("utf-16-le")) // 2)
    editor.type(" of it")
    editor.save()
    assert editor.stored() == original.replace(" ", " 😁", 1) + " of it"
    assert (len(original) > 30_000, len(editor.saves), len(editor.saves[0].encode()) < 300) == (True, 1, True)
    editor.body.fill(editor.body.input_value().replace("😁", "😀").replace("Paragraph 250", "P"))
    editor.save()
    assert editor.stored() == original.replace(" ", " 😀", 1).replace("Paragraph 250", "P") + " of it"


def test_the_scripts_changes_make_any_text_of_any_other(join):
    page = Editor(join()).page
    cases = page.evaluate("""async () => {
        const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
        const { asShown } = await import(loaded.find((name) => name.includes("/texts.")));
        const { changesBetween } = await import(loaded.find((name) => name.includes("/changes.")));
        let seed = 1;
        const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
        const pieces = ["a", "\\r\\n", "\\n", "\\r", "😀", "😁", "🐀", "👩‍👩‍👧", "a long stretch ".repeat(2)];
        const one = () => pieces[below(pieces.length)];
        const some = (most) => Array.from({ length: below(most) }, one).join("");
        return Array.from({ length: 600 }, () => {
            const stored = some(120), letters = [...asShown(stored)];
            for (let edits = below(6); edits--; ) {
                letters.splice(below(letters.length + 1), below(9), ...asShown(some(4)));
            }
            return { stored, shown: letters.join(""), ...changesBetween(stored, letters.join("")) };
        });
    }""")
    for case in cases:
        text = case["stored"]
        for change in case["changes"]:
            assert change["at"] + change["delete"] <= len(text)
            text = text[: change["at"]] + change["insert"] + text[change["at"] + change["delete"] :]
        assert text == case["text"]
        assert text.replace("\r\n", "\n").replace("\r", "\n") == case["shown"]
    assert max(len(case["changes"]) for case in cases) > 2


@pytest.mark.parametrize(
    ("choice", "latest"),
    [
        ("Combine both", f"First. {TEXT}Second."),
        ("Go on with mine", f"{TEXT}Second."),
        ("Go on with the other", f"First. {TEXT}"),
    ],
    ids=lambda value: value[:20],
)
def test_an_outdated_tab_keeps_its_text_and_has_a_way_forward(join, choice, latest):
    first = Editor(join(), body=TEXT)
    second = first.in_another_tab()
    first.type("First. ", at=0)
    first.save()
    second.type("Second.")
    second.save("Not saved")
    assert first.stored() == f"First. {TEXT}"
    second.page.reload()
    expect(second.body).to_have_value(f"{TEXT}Second.")
    second.choose(choice)
    expect(second.body).to_have_value(latest)
    expect(second.state).to_have_text("Saved")
    versions = first.every_version()
    assert (versions[-1], f"First. {TEXT}" in versions) == (latest, True)
    newest = first.api("GET", "")["drafts"][0]["draftId"]
    assert first.api("GET", f"/{newest}")["body"].endswith("Second.")


def test_edits_to_the_same_place_are_not_combined(join):
    first = Editor(join(), body="Tea")
    second = first.in_another_tab()
    for editor, words, state in ((first, " is hot", "Saved"), (second, " is cold", "Not saved")):
        editor.type(words)
        editor.save(state)
    expect(second.page.get_by_role("button", name="Go on with mine")).to_be_visible()
    expect(second.page.get_by_role("button", name="Combine both")).to_be_hidden()


def in_conflict(join):
    first = Editor(join(), body=TEXT)
    second = first.in_another_tab()
    first.type("One. ", at=0)
    first.save()
    second.type("Mine.")
    second.save("Not saved")
    return first, second


def test_a_choice_that_is_overtaken_or_cut_off_leaves_the_conflict_as_it_was(join):
    first, second = in_conflict(join)
    first.type("Two. ", at=5)
    first.save()
    second.choose("Go on with mine")
    expect(second.page.get_by_text("Choose again.")).to_be_visible()
    second.page.route("**/v1/drafts/*", lambda route: (route.fetch(), route.abort()), times=1)
    second.choose("Go on with mine")
    expect(second.page.get_by_text("could not be reached")).to_be_visible()
    second.save("Not saved")
    second.choose("Combine both")
    expect(second.state).to_have_text("Saved")
    second.page.keyboard.insert_text(" Still here.")
    second.save()
    assert first.stored() == f"One. Two. {TEXT}Mine. Still here."


def test_undo_and_redo_stay_exact_after_the_editor_has_changed_the_text(join):
    _, editor = in_conflict(join)
    editor.choose("Combine both")
    expect(editor.state).to_have_text("Saved")
    editor.page.locator("[type=file]").set_input_files(PICTURE)
    expect(editor.body).to_have_value(re.compile("/media/"))
    last = editor.body.input_value()
    for keys, text in (("Control+z", TEXT), ("Control+Shift+z", last)):
        for _ in range(12):
            editor.page.keyboard.press(keys)
        expect(editor.body).to_have_value(text)


def test_a_site_that_is_restored_from_a_backup_does_not_cost_the_open_text(join, site):
    editor = Editor(join(), body="One")
    editor.type(" two")
    editor.save()
    with psycopg.connect(site.store("DATABASE_URL")) as database:
        database.execute("DELETE FROM articles_version WHERE draft_id = %s AND number > 1", [editor.draft])
        database.execute("UPDATE articles_draft SET version = 1, length = 3 WHERE id = %s", [editor.draft])
    editor.type(" three")
    editor.save("Not saved")
    editor.page.reload()
    editor.choose("Go on with mine")
    expect(editor.state).to_have_text("Saved")
    assert editor.every_version() == ["One", "One two three"]


def test_combining_neither_doubles_nor_drops_a_sentence(join):
    outcomes = Editor(join()).page.evaluate("""async () => {
        const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
        const { combined } = await import(loaded.find((name) => name.includes("/combining.")));
        let seed = 1, count = 0;
        const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
        const sentence = () => `The cup ${count++} is full.${["\\n\\n", " "][below(2)]}`;
        const grown = (text) => text.toSpliced(below(text.length + 1), 0, sentence());
        return Array.from({ length: 2000 }, () => {
            const base = Array.from({ length: 8 }, sentence), shared = below(2) ? grown(base) : base;
            const texts = [base, grown(shared), grown(shared)].map((text) => text.join(""));
            return [combined(...texts), ...texts];
        });
    }""")
    merged = [outcome for outcome in outcomes if outcome[0] is not None]
    assert len(merged) > 500
    for result, _, mine, theirs in merged:
        assert sorted(SENTENCE.findall(result)) == sorted({*SENTENCE.findall(mine + theirs)})


def test_a_tab_with_nothing_unsaved_follows_the_others(join):
    first = Editor(join(), body="Old")
    second = first.in_another_tab()
    first.type(" and new")
    first.save()
    second.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(second.body).to_have_value("Old and new")


def test_an_image_keeps_its_place_while_it_uploads_and_publishing_waits_for_it(join):
    editor, held = Editor(join(), body="Before"), []
    editor.page.route("**/v1/media", lambda route: held.append(route))
    editor.type(".")
    editor.page.locator("[type=file]").set_input_files(PICTURE)
    editor.page.keyboard.type("After.")
    expect(editor.state).to_have_text("Uploading…")
    editor.choose("Publish")
    eventually(lambda: editor.page.wait_for_timeout(10) or held)
    held[0].continue_()
    editor.page.wait_for_url("**/publish/?version=*")
    assert re.fullmatch(r"Before\.\n\n!\[\]\(/media/[\w-]+\)\n\nAfter\.", editor.stored())


def test_if_a_script_fails_to_load_the_editor_is_a_form(join):
    page = join()
    page.route("**/words.*.js", lambda route: route.abort())
    editor = Editor(page, body="One")
    editor.type(" two")
    expect(editor.state).to_be_hidden()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    assert editor.stored() == "One two"


def test_the_text_of_a_draft_that_was_deleted_elsewhere_becomes_a_new_one(join):
    editor = Editor(join(), body="Kept")
    editor.api("DELETE", f"/{editor.draft}")
    editor.type(" after all")
    editor.save("Not saved")
    editor.choose("Make it a new draft")
    editor.page.wait_for_url(lambda url: not url.endswith(f"/{editor.draft}/"))
    expect(editor.body).to_have_value("Kept after all")


def test_unsaved_text_is_pointed_out_and_logging_out_asks_before_it_discards_it(join):
    editor = Editor(join())
    (context := editor.page.context).set_offline(True)
    editor.type("Private words")
    editor.save("Offline: kept on this device")
    editor.close(is_offline=True)
    context.set_offline(False)
    page = context.new_page()
    page.goto("/drafts/")
    expect(page.get_by_text("Unsaved text in this browser")).to_be_visible()
    page.locator(".menu > summary").click()
    for answer in ("dismiss", "accept"):
        assert "Private words" in page.evaluate("JSON.stringify(localStorage)")
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        page.get_by_role("button", name="Log out").click()
    expect(page.get_by_role("link", name="Log in")).to_be_visible()
    assert "Private words" not in page.evaluate("JSON.stringify(localStorage)")


@pytest.mark.parametrize("address", ["/", "/mod/", "/accounts/delete/"])
def test_every_way_out_takes_unsent_text_along_even_before_the_modules_load(join, address):
    page = join()
    page.goto("/communities/create/")
    page.get_by_label("Name").fill(page.username)
    page.get_by_role("button", name="Create the community").click()
    page.get_by_role("link", name="New post").click()
    page.wait_for_selector(".toolbar")
    page.get_by_label("Title").fill("Private words")
    page.route("**/js/main*.js", lambda route: route.abort())
    page.goto(address)
    assert "Private words" in page.evaluate("JSON.stringify(localStorage)")
    if address == "/":
        page.locator(".menu > summary").click()
    elif "delete" in address:
        page.get_by_label("Your password").fill(PASSWORD)
    with page.expect_navigation():
        page.get_by_role("button", name=re.compile("Log out|Delete my account")).click()
    assert "Private words" not in page.evaluate("JSON.stringify(localStorage)")


def test_the_toolbar_takes_one_turn_of_the_tab_key_and_arrows_move_along_it(join):
    editor = Editor(join(), body="Tea")
    expect(editor.state).to_have_text("Saved")
    editor.body.focus()
    for key in ("Control+a", "Tab", "ArrowLeft", "ArrowRight", "ArrowRight", "Enter"):
        editor.page.keyboard.press(key)
    expect(editor.body).to_have_value("*Tea*")
    expect(editor.page.locator(".toolbar button:not([tabindex='-1'])")).to_have_accessible_name("Italic")


def test_what_is_typed_offline_is_saved_when_the_network_returns(join):
    editor = Editor(join(), body="Before.")
    editor.page.context.set_offline(True)
    editor.type(" On the train.")
    expect(editor.state).to_have_text("Offline: kept on this device")
    editor.type(" In the tunnel.")
    editor.page.context.set_offline(False)
    expect(editor.state).to_have_text("Saved")
    assert editor.stored() == "Before. On the train. In the tunnel."


@pytest.mark.parametrize("is_offline", [True, False])
def test_what_is_typed_just_before_closing_the_tab_is_there_next_time(join, is_offline):
    editor = Editor(join(), body="Before.")
    context = editor.page.context
    context.set_offline(is_offline)
    editor.type(" Last words.")
    editor.close(is_offline=is_offline)
    context.set_offline(False)
    again = Editor(context.new_page(), editor.draft)
    expect(again.body).to_have_value("Before. Last words.")
    expect(again.state).to_have_text("Saved")
    assert again.every_version() == ["Before.", "Before. Last words."]
    assert not [key for key in again.page.evaluate("Object.keys(localStorage)") if key.startswith("unsaved")]


def test_offline_text_is_offered_even_if_the_draft_has_moved_on_elsewhere(join):
    editor = Editor(join(), body=TEXT)
    context = editor.page.context
    context.route("**/v1/drafts/*", lambda route: route.abort())
    editor.type("Offline.")
    editor.save("Offline: kept on this device")
    editor.api("PATCH", f"/{editor.draft}", base=1, change={"at": 0, "insert": "Elsewhere. "})
    editor.close(is_offline=True)
    context.unroute("**/v1/drafts/*")
    again = Editor(context.new_page(), editor.draft)
    expect(again.body).to_have_value(f"Elsewhere. {TEXT}")
    again.choose("Open it here")
    again.choose("Combine both")
    expect(again.state).to_have_text("Saved")
    assert again.stored() == f"Elsewhere. {TEXT}Offline."


def test_a_save_whose_answer_is_lost_is_sent_again_and_later_ones_wait_for_it(join):
    editor, held = Editor(join(), body="One"), []
    editor.page.route("**/v1/drafts/*", lambda route: (route.fetch(), held.append(route)), times=1)
    editor.type(" two")
    editor.save("Saving…")
    eventually(lambda: editor.page.wait_for_timeout(10) or held)
    editor.type(" three")
    editor.page.keyboard.press("Control+s")
    assert (len(editor.saves), editor.stored()) == (1, "One two")
    held[0].abort()
    expect(editor.state).to_have_text("Saved")
    assert [json.loads(save)["base"] for save in editor.saves] == [1, 1, 2]
    assert editor.every_version() == ["One", "One two", "One two three"]


def test_a_save_whose_answer_is_lost_is_not_doubled_when_another_follows_it(join):
    editor = Editor(join(), body="The kettle is on.\n\nThe guests are here.")

    def overtaken(route):
        route.fetch()
        editor.api("PATCH", f"/{editor.draft}", base=2, change={"at": 4, "insert": "old "})
        route.abort()

    editor.page.route("**/v1/drafts/*", overtaken, times=1)
    editor.type("The milk is sour. ", at=19)
    editor.page.keyboard.press("Control+s")
    expect(editor.body).to_have_value("The old kettle is on.\n\nThe milk is sour. The guests are here.")
    expect(editor.state).to_have_text("Saved")


def test_a_refused_save_says_why_and_goes_through_once_that_is_mended(join):
    editor = Editor(join(), body="x" * 299_999)
    editor.type("yz")
    editor.save("Not saved")
    expect(editor.page.get_by_role("alert").filter(has_text="The limit is 300,000")).to_be_visible()
    cookies = editor.page.context.cookies()
    editor.page.context.clear_cookies(name="sessionid")  # first, or an autosave could still get through
    editor.body.fill("Short")
    editor.save("Not saved")
    expect(editor.page.get_by_role("alert").filter(has_text="logged out")).to_be_visible()
    editor.page.context.add_cookies(cookies)
    expect(editor.state).to_have_text("Saved")
    assert editor.stored() == "Short"
