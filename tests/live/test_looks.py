"""Every kind of page: accessible in both themes, and no wider than a small phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.mofile import write_mo
from playwright.sync_api import expect

from tests.archives.steps import comment as dumped_comment
from tests.archives.steps import lines
from tests.factories import PASSWORD, image_file
from tests.live.site import CHECKOUT, Site, eventually

LONG = "Donaudampfschifffahrtsgesellschaftskapitän" * 4
TEXTS = [
    f"{LONG}\n\n    {'code ' * 60}\n\nhttps://example.org/{LONG}",
    "مرحبا بالعالم، هذا تعليق طويل بالعربية!\n\nAnd then English.\n\n- أولا\n- ثانيا",
    "日本語の文章には単語の間に空白がありません。" * 6,
    "|" + "column|" * 12 + "\n|" + "-|" * 12 + "\n|" + "cell|" * 12 + "\n\n> quoted >!secret!<",
]
TOOLS = ("team", "members", "people", "people/host", "log", "screening", "brigades", "brigades/settings")
TOOLS += ("automod", "automod/revisions", "automod/revisions/2", "from-reddit")


@pytest.fixture(scope="module")
def pages(site, browser):
    """The administrator's log-in, and the addresses for them and for a visitor."""
    writer = site.sign_up("a_rather_long_name_1")
    site.api(
        "POST", "communities", writer, name="a_community_this_long", title=LONG[:100], description=TEXTS[0]
    )
    route = "communities/a_community_this_long"
    flair = [
        site.api("POST", f"{route}/flair", writer, text=LONG[:64], kind=kind)["flairId"]
        for kind in ("post", "user")
    ]
    site.api("PUT", f"{route}/user-flair/a_rather_long_name_1", writer, flairId=flair[1])
    tall = site.http.post(
        "/v1/media", headers=writer, files={"file": image_file(size=(3000, 200)).read()}
    ).json()
    site.api("POST", f"{route}/posts", writer, title=TEXTS[1], mediaId=tall["mediaId"], nsfw=True)
    site.api("POST", f"{route}/posts", writer, title=TEXTS[2], url=f"example.org/{LONG}")
    poll = {"options": [LONG[:120], "ثانيا"]}
    post = site.api("POST", f"{route}/posts", writer, title=LONG, body=TEXTS[3], flairId=flair[0], poll=poll)
    parent = None
    for level in range(12):
        reply = site.api(
            "POST", f"posts/{post['postId']}/comments", writer, body=TEXTS[level % 4], parentId=parent
        )
        parent = reply["commentId"]

    with browser.new_context(base_url=site.url) as context:
        page = context.new_page()
        page.goto(site.setup_link)
        page.get_by_label("Username").fill("administrator_no_one")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Create the account").click()
        page.goto(post["permalink"])
        page.locator(".poll button").first.click()
        page.locator(".save").first.click()
        expect(page.locator(".chosen, .save.is-on")).to_have_count(2)
        state = context.storage_state()

    elsewhere = site.api("POST", f"{route}/posts", writer, title=LONG)["postId"]
    for text in TEXTS:
        site.api("POST", f"posts/{elsewhere}/comments", writer, body=f"u/administrator_no_one\n\n{text}")
        site.api("POST", "messages", writer, to="administrator_no_one", body=text)
    admin = {"username": "administrator_no_one", "password": PASSWORD}
    admin = {"Authorization": f"Bearer {site.api('POST', 'tokens', **admin)['token']}"}
    eventually(lambda: site.api("GET", "me", admin)["unread"] == 2 * len(TEXTS))
    talk = site.api("POST", "messages", admin, to="a_rather_long_name_1", body=LONG)["conversationId"]

    for thing_id in (post["postId"], parent):
        site.api("POST", f"reports/{thing_id}", site.host, reason=LONG)
    site.api("PATCH", route, writer, access="restricted", publicLog=True, rules=[{"title": LONG[:100]}])
    site.api("POST", f"{route}/requests", site.host, message=LONG)
    site.api("PUT", f"{route}/invitations/administrator_no_one", writer)
    site.api("POST", f"{route}/people/host/notes", writer, text=LONG)
    mail = site.api("POST", f"{route}/modmail", admin, subject=LONG[:100], body=TEXTS[0])["modmailId"]
    for note in (True, False):
        site.api("POST", f"modmail/{mail}/messages", writer, body=TEXTS[1], note=note)
    site.api("PUT", f"{route}/bans/mira", writer, reason=LONG, days=3)
    for check in ("title: a", f"title: {LONG}\nis_meta_discussion: true"):
        site.api("PUT", f"{route}/automod", writer, config=f"# {LONG}\n{check}\naction: report")
    for text in (TEXTS[0], "\n\n".join(TEXTS)):
        revision = site.api("PUT", f"{route}/wiki/pages/{LONG}", writer, body=text, reason=LONG)["revisionId"]
    app = site.api("POST", "apps", admin, name=LONG[:100], kind="web", redirectUri="https://example.org/")
    asking = f"client_id={app['clientId']}&redirect_uri={app['redirectUri']}&response_type=code&scope=read"

    wide = site.http.post("/v1/media", headers=admin, files={"file": image_file(size=(3000, 200)).read()})
    text = "\n\n".join([TEXTS[1], f"## {LONG}", f'![Wide]({wide.json()["url"]} "{LONG}")', *TEXTS])
    draft = site.api("POST", "drafts", admin, title=LONG, body=text)["draftId"]
    site.api("PATCH", f"drafts/{draft}", admin, base=1, change={"at": 3, "delete": 9, "insert": LONG})
    article = site.api("POST", f"drafts/{draft}/publish", admin, metered=True)
    site.api("PUT", "users/lotte/follow", admin)

    (dump := site.folder / "dump.ndjson").write_bytes(
        lines([dumped_comment("c2", "t1_c1", author=LONG[:40])])
    )
    assert site.run("import_archive", dump).returncode == 0
    claim = site.api("POST", f"imported-authors/{LONG[:40]}/link", admin)["url"]

    def demo_posts():
        posts = site.api("GET", "communities/bread+cycling+books+gardening+selfhosting/posts")["posts"]
        return all(media["state"] == "ready" for one in posts for media in one["media"]) and posts

    threads = {
        (one["kind"], len(one["media"]), one["spoiler"]): one["permalink"] for one in eventually(demo_posts)
    }
    community, thing = "/r/a_community_this_long/", f"/things/{post['postId']}/"
    public = [
        "/r/all/?view=compact",
        "/accounts/login/",
        "/accounts/signup/",
        "/accounts/password/forgotten/",
    ]
    public += ["/nowhere/", post["permalink"], *threads.values()]
    own = [
        "/r/all/",
        community,
        "/r/bread/top/?t=hour",
        "/communities/",
        "/communities/create/",
        post["permalink"],
    ]
    own += [
        "/u/a_rather_long_name_1/",
        "/saved/",
        "/hidden/",
        "/submit/",
        "/accounts/tokens/",
        "/accounts/delete/",
    ]
    own += [
        f"{community}{path}/" for path in ("submit", "flair", "about/edit", "about/flair", "about/members")
    ]
    own += [f"{thing}{path}/" for path in ("award", "marks", "reply", "remove")]
    own += [f"/accounts/settings/{path}" for path in ("", "account/", "filters/", "coins/", "notices/")]
    own += [f"{post['permalink']}?sort=new", "/inbox/", "/inbox/messages/", "/message/compose/"]
    own += [f"/inbox/messages/{talk}/", f"/inbox/messages/{talk}/delete/", "/inbox/?type=award"]
    own += [f"{thing}report/", f"{thing}moderate/", f"/inbox/modmail/{mail}/", "/inbox/modmail/"]
    own += [f"{community}about/{path}/" for path in ("log", "message", "invitation")]
    public += [claim, "/r/Kites/comments/p1/"]
    own += [claim]
    public += ["/search/", "/search/?q=nothingatall&t=day", "/search/?type=communities&q=a"]
    own += [f"/search/?q={LONG}", f"/search/?q={LONG}&postId={post['postId']}&author=a_rather_long_name_1"]
    own += ["/mod/", "/mod/queue/", "/mod/modmail/?state=answered", f"/mod/modmail/{mail}/"]
    own += [f"/mod{community}{tool}/" for tool in TOOLS]
    wiki = ("pages/", "revisions/", f"{LONG}?v={revision}", f"edit/{LONG}", "config/automoderator")
    own += [f"{community}wiki/{path}" for path in wiki]
    own += ["/accounts/apps/", "/accounts/apps/new/", f"/api/v1/authorize?{asking}"]
    public += [article["url"], f"/things/{article['articleId']}/rest/", "/u/lotte/articles/"]
    own += [article["url"], f"/things/{article['articleId']}/claps/", "/drafts/"]
    own += ["/following/", "/following/writers/"]
    own += [f"/drafts/{draft}/{path}" for path in ("", "preview/", "history/", "compare/", "publish/")]
    return {None: public, "own": [*own, "/accounts/two-factor/on/"]}, {"own": state}, post


def each_page(join, pages, **options):
    addresses, states, _ = pages
    for who, paths in addresses.items():
        page = join(as_visitor=True, storage_state=states.get(who), **options)
        for path in paths:
            assert page.goto(path).status == (404 if path == "/nowhere/" else 200), path
            yield path, page


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(join, pages, theme):
    axe = Axe()
    problems = [
        (path, violation["id"], violation["nodes"][0]["html"][:150])
        for path, page in each_page(join, pages, color_scheme=theme)
        for violation in axe.run(page).response["violations"]
        if violation["impact"] in {"serious", "critical"}
    ]
    assert problems == []


def test_nothing_scrolls_sideways_on_a_small_phone(join, pages):
    phone = {"viewport": {"width": 360, "height": 740}}
    assert [path for path, page in each_page(join, pages, **phone) if width_of(page) != 360] == []
    page = join(**phone)
    page.goto(pages[2]["permalink"])
    deepest = page.locator(".comment").nth(9)
    deepest.get_by_role("link", name="Reply").click()
    assert width_of(page) == 360
    assert deepest.locator("textarea").bounding_box()["width"] > 170


def test_each_paragraph_runs_in_its_own_direction(join, pages):
    page = join(as_visitor=True)
    page.goto(pages[2]["permalink"])
    starts = (
        page.locator(".comment")
        .nth(1)
        .locator(".md")
        .first.evaluate("""(text) => {
        const box = text.getBoundingClientRect();
        return [...text.querySelectorAll("p")].map((paragraph) => {
            const range = new Range();
            range.selectNodeContents(paragraph);
            return range.getBoundingClientRect().left - box.left < 2 ? "left" : "right";
        });
    }""")
    )
    assert starts == ["right", "left"]


def test_the_api_page_and_the_admin_work_under_the_policy(join, pages):
    page = join(as_visitor=True, storage_state=pages[1]["own"])
    page.goto("/v1/docs")
    page.get_by_text("Sign up").click()  # the first, as the page draws only what is in view
    expect(page.get_by_role("button", name="Try it out")).to_be_visible()
    for path in ("/admin/status/", "/admin/accounts/user/", "/admin/awards/award/add/"):
        page.goto(path)
    page.get_by_label("Name:").press_sequentially("Wise owl")
    expect(page.get_by_label("Slug:")).to_have_value("wise-owl")


def test_the_admins_actions_can_be_read_on_a_small_phone(join, pages):
    page = join(as_visitor=True, storage_state=pages[1]["own"], viewport={"width": 360, "height": 740})
    for model in (
        "accounts/user",
        "posts/post",
        "comments/comment",
        "communities/community",
        "interop/importedauthor",
    ):
        page.goto(f"/admin/{model}/")
        assert page.locator("select[name=action]").bounding_box()["width"] > 200, model
        assert width_of(page) == 360, model


def test_a_catalogue_in_the_data_folder_translates_the_site(tmp_path):
    with (CHECKOUT / "babel.cfg").open() as config:
        methods, options = parse_mapping_cfg(config)
    catalogue = Catalog("he", fuzzy=False)
    for _, _, message, *_ in extract_from_dir(CHECKOUT, methods, options, DEFAULT_KEYWORDS):
        if isinstance(message, str):
            catalogue.add(message, f"⟦{message}⟧")
    assert "Nothing is waiting." in catalogue, "a string of /mod/"
    with Site(tmp_path, UPTHREAD_LANGUAGE="he") as site:
        (folder := site.data / "locale/he/LC_MESSAGES").mkdir(parents=True)
        with (folder / "django.mo").open("wb") as file:
            write_mo(file, catalogue)
        site.start()
        page = site.http.get("/").text
        assert all(text in page for text in ('lang="he" dir="rtl"', "⟦Log in⟧", "⟦Rising⟧"))
        assert (
            site.http.get("/v1/communities/none").json()["detail"]
            == "⟦There is no community with that name.⟧"
        )


def width_of(page):
    return page.evaluate("document.documentElement.scrollWidth")
