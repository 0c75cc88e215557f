"""Loading a config: the YAML as people write it, the mistakes, the warnings and the limits."""

import pytest

from tests.conftest import SAMPLES

REMOVE = "\naction: remove"


def removes(author, body):
    return author.submit(body=body)["status"] == "removed"


def test_every_real_config_loads(rules, author):
    if not (files := sorted(set(SAMPLES.parent.glob("automod/*")) - set(SAMPLES.parent.glob("*/*.tsv")))):
        pytest.skip("the real configs in ../shared/samples are not on this machine")
    for file in files:
        assert rules(file.read_bytes().decode())["rules"] >= 3, file.name
        author.submit(body="Something for the rules to read")


QUIRKS = {
    "long dividers": ("body: x\naction: spam\n" + "-" * 40 + "\n---\nbody: mint" + REMOVE, 2),
    "dividers of dashes alone": ("-" * 41 + "\n" + "-" * 8 + "\n---\nbody: mint" + REMOVE, 1),
    "indented rules": ("---\n    body: mint\n    action: remove\n---\n  body: x\n  action: spam", 2),
    "text after the separator": ("--- # the herbs\nbody: mint" + REMOVE + "\n--- The end", 1),
    "a key after the separator": ("---body: mint" + REMOVE, 1),
    "pieces that are not mappings": ("a note\n---\n- a\n- list\n---\n# no\n---\n---\nbody: mint" + REMOVE, 1),
    "CRLF and a BOM": ("\ufeff---\r\nbody: mint\r\naction: remove\r\n---\r\n", 1),
    "no-break spaces": ("body:\xa0\n\xa0\xa0-\xa0mint" + REMOVE, 1),
    "a code fence": ("```yaml\nbody: mint" + REMOVE + "\n```", 1),
    "capitals": ("Body (Includes): mint\nAUTHOR:\n  Name: author\nAction: Remove", 1),
    "a repeated key": ("body: plain\nBody: mint" + REMOVE, 1),
    "a mapping in a list": ("body:\n  - plain: tea\n  - mint" + REMOVE, 1),
    "< without quotes": ("body: mint\nauthor:\n  post_karma: < 10\n  account_age: '<1 day'" + REMOVE, 1),
    "backslashes in double quotes": ('body (regex): "m\\\\wnt"' + REMOVE, 1),
    "backslashes in single quotes": ("body (regex): 'm\\wnt'" + REMOVE, 1),
    "aliases and merges": ("body#1: &herbs [mint]\n<<: {body#2: *herbs}" + REMOVE, 1),
    "empty values": ("body: mint\ntitle: []\nurl: ''\nid:\nauthor:\ncomment:" + REMOVE, 1),
}


@pytest.mark.parametrize(("config", "count"), QUIRKS.values(), ids=QUIRKS)
def test_quirks_of_yaml(rules, author, config, count):
    assert rules(config)["rules"] == count
    assert (removes(author, "mint tea"), removes(author, "plain tea")) == (True, False)


def test_an_indented_separator_is_part_of_the_text(rules, author):
    assert rules("type: submission\ncomment: |\n  Above\n\n  ---\n\n  Below")["rules"] == 1
    [reply] = author.every_comment(author.submit()["postId"])
    assert "<p>Above</p>\n<hr>\n<p>Below</p>" in reply["bodyHtml"]


def test_unquoted_words_and_numbers_are_searched_as_yaml_reads_them(rules, author):
    warnings = rules("body: [yes, off, 010, 1_000, 42, 'no', \"\\ud83c\\udf75\"]" + REMOVE)["warnings"]
    assert [warning.split("“")[1].split("”")[0] for warning in warnings] == ["1000", "8", "False", "True"]
    bodies = ["true", "false", "8", "1000", "42", "no", "🍵", "yes", "off", "010", "1_000"]
    assert [body for body in bodies if removes(author, body)] == bodies[:7]


def test_an_empty_string_in_a_list_hits_nearly_everything(rules, author):
    assert "matches nearly everything" in rules("body: [mint, '']" + REMOVE)["warnings"][0]
    assert removes(author, "plain tea")


MISTAKES = [
    ("body: [a\naction: remove", 5, "not valid YAML"),
    ("body: a\n/*\naction: remove", 6, "begins on line 5"),
    ("author:\n  post_karma: > 10", 5, "needs quotes"),
    ("author:\n\tname: a", 5, "in place of tabs"),
    ("body: \x90", 4, "U+0090"),
    ("body: 2020-13-45", 4, "single quotes"),
    ('body: "\\UFFFFFFFF"', 4, "YAML"),
    ("body: !!python/object/apply:os.getcwd []", 4, "not valid YAML"),
    ("body: a\nacton: remove", 5, "Did you mean “action”?"),
    ("title+bdy: a", 4, "“bdy” is not a key"),
    ("body (fuzzy): a", 4, "“fuzzy” is not a modifier"),
    ("body (includes, starts-with): a", 4, "only one of"),
    ("body: a\naction: delete", 5, "one of: remove, spam"),
    ("is_edited: maybe", 4, "true or false"),
    ("priority: high", 4, "a whole number"),
    ("author:\n  post_karma: <= 10", 5, "no <= or >="),
    ("author:\n  account_age: < 3 fortnights", 5, "an age such as"),
    ("author:\n  priority: 1", 5, "cannot be used here"),
    ("action_reason: {{match}}", 4, "in quotes"),
    ("set_flair: [a, b, c]", 4, "CSS class"),
    ("set_sticky: 3", 4, "1 or 2"),
    ("standard: tea shops", 4, "image hosting sites"),
    ("title: a\ntype: comment", 4, "applies to: submission"),
    ("title: a\nis_top_level: true", 5, "applies to: comment"),
    ("type: submission\nparent_submission: {set_locked: true}", 5, "applies to: comment"),
    ("body (regex):\n  - fine\n  - 'un(closed'\n  - fine", 6, "“un(closed” is not valid"),
    ("body (regex): '\\5'", 4, "invalid group reference"),
    ("body (regex): '(?R)'", 4, "recursion"),
    ("body (regex): 'a{1000000}{1000}'", 4, "not valid"),
    ("body (regex): '(a{1000000}){1000}'", 4, "repeats written out"),
    ("body (regex): '" + "(" * 30 + "a" + ")+" * 30 + "'", 4, "repeats written out"),
    ("body (regex): '" + "(" * 900 + ")" * 900 + "'", 4, "nested too deeply"),
    ("body: " + "[" * 5000, 4, "20 levels"),
    ("body: &me [*me]", 4, "20 levels"),
    (
        "k0: &k0 [a, a]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(12)),
        4,
        "aliases",
    ),
    (f"body: &long {'a' * 50_000}\ntitle: [{'*long, ' * 30}]", 4, "aliases"),
    ("title: a\nmodifiers: [regex]", 5, "2015"),
    ("title: a\nlink_flair_text: b", 5, "2015"),
]


def test_a_mistake_is_refused_with_its_rule_and_line_and_the_old_config_stays(rules, moderator, author):
    rules("body: mint" + REMOVE)
    for config, line, words in MISTAKES:
        [error] = rules(f"body: fine{REMOVE}\n---\n{config}", expect=400)["errors"]["config"]
        assert (error.split(":")[0], words in error) == (f"Rule 2, line {line}", True), error
    assert moderator.read("communities/tea/automod")["config"] == "body: mint" + REMOVE
    assert (removes(author, "mint"), removes(author, "fine")) == (True, False)


def test_the_size_limit(rules):
    assert rules("#" * 512 * 1024)["rules"] == 0
    assert "512 KB" in rules("#" + "é" * 256 * 1024, expect=400)["errors"]["config"][0]


def test_a_rule_without_a_check_or_an_action_is_left_out(rules, author):
    saved = rules("action: remove\n---\ntype: any\naction: remove\n---\nbody: a\n---\nbody: []" + REMOVE)
    assert (saved["rules"], len(saved["warnings"]), removes(author, "a")) == (0, 4, False)
    assert (rules("type: submission" + REMOVE)["rules"], removes(author, "a")) == (1, True)


@pytest.mark.parametrize(
    ("named", "config"),
    [
        ("is_gold", "author: {is_gold: false}"),
        ("contributor_quality", "author: {contributor_quality: '< high'}"),
        ("discussion_type", "discussion_type: chat"),
        ("is_meta_discussion", "is_meta_discussion: false"),
        ("is_original_content", "is_original_content: false"),
        ("event_label", "subreddit: {~event_label: x}"),
        ("media_author", "~media_author: x"),
        ("media_title", "comment: '{{media_title}}'"),
        ("set_original_content", "set_original_content: true"),
        ("set_post_crowd_control_level", "set_post_crowd_control_level: OFF"),
    ],
)
def test_a_rule_about_what_the_site_lacks_is_named_and_never_fires(rules, author, named, config):
    saved = rules(f"type: submission\n{config}{REMOVE}")
    assert saved["warnings"] == [
        f"Rule 1, line 2: This site has nothing like “{named}”, so the rule never fires."
    ]
    assert (saved["rules"], removes(author, "a")) == (1, False)


@pytest.mark.parametrize("config", ["set_suggested_sort: qa", "media_title+body: mint"])
def test_a_rule_that_can_do_without_what_the_site_lacks_still_fires(rules, author, config):
    [warning] = rules(f"type: submission\n{config}{REMOVE}")["warnings"]
    assert config.split(":")[0].split("+")[0] in warning
    assert removes(author, "mint")
