import json
import textwrap

import pytest

from repotector.base.secrets import find_secrets, redact
from repotector.base.secrets.formats import JOINED_TOKENS, NAMED_TOKENS, TOKENS
from tests.support import keys
from tests.support.keys import draw, github_token, private_key

SETTINGS = (
    "{}",
    'client = connect("{}")\r\n',
    "é€ see {}.",
    '{{"log": "sent\\n{}\\n"}}',
    "https://shop.net/?a=1&key={}&b=2",
    "<value>{}</value>",
)
ASSIGNMENTS = (
    "{}={}",
    "  {}: {}\n",
    '"{}": "{}",',
    "const {}: string = '{}';",
    'env["{}"] = "{}"',
    "{} := `{}`",
)


def blocking(text):
    return [secret.rule for secret in find_secrets(text) if secret.certain]


def test_every_rule_has_a_generated_key():
    rules = {each.rule for each in (*TOKENS, *JOINED_TOKENS, *NAMED_TOKENS) if each.certain}
    assert rules <= {row[0] for row in (*keys.TOKENS, *keys.NAMED)}


@pytest.mark.parametrize(("rule", "template"), keys.TOKENS)
def test_a_token_is_found_and_redacted_wherever_it_stands(rule, template):
    for seed, setting in enumerate(SETTINGS * 5):
        key = draw(template, seed)
        assert blocking(setting.format(key)) == [rule], (setting, key)
        assert key not in redact(setting.format(key))


@pytest.mark.parametrize(("rule", "name", "template"), keys.NAMED)
def test_a_shapeless_token_blocks_only_under_its_providers_name(rule, name, template):
    for seed, setting in enumerate(ASSIGNMENTS * 5):
        key = draw(template, seed)
        assert blocking(setting.format(name, key)) == [rule], (setting, key)
        assert blocking(setting.format("checksum", key)) == []


@pytest.mark.parametrize(
    "text",
    [
        private_key(),
        private_key("OPENSSH PRIVATE KEY").replace("\n", "\r\n"),
        private_key("PGP PRIVATE KEY BLOCK", headers="Version: GnuPG v2\n\n"),
        private_key(headers="Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0F\n\n"),
        json.dumps({"private_key": private_key("PRIVATE KEY")}),
        textwrap.indent(private_key("EC PRIVATE KEY"), "    # "),
        " +\n".join(f'"{line}\\n"' for line in private_key().splitlines()),
    ],
    ids=["pem", "crlf", "pgp", "encrypted", "json", "comment", "joined"],
)
def test_a_private_key_is_found_and_redacted_whole(text):
    assert [(secret.rule, secret.line) for secret in find_secrets(text)] == [("private-key", 1)]
    assert not any(line in redact(text) for line in private_key().splitlines()[1:-1])


@pytest.mark.parametrize(
    "text",
    [
        '"key": "ctrl+shift+down"',
        draw("commit = '<h40>'"),
        draw('aws_cache_key = "<h40>"'),
        draw('"integrity": "sha512-<b86>=="'),
        draw("shop.net/lib v1.2.0 h1:<b43>="),
        'api_key = "<your-key>"',
        "AWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE",
        "stripe.key = 'sk_test_" + "4eC39HqLyjWDarjtT1zdp7dc'",
        "ghp_" + "x" * 36,
        "sk-ant-api03-your-key-goes-here-1234567890",
        "sk-ant-api03-test-key-12345678901234567890",
        draw("task-proj-<a30> kiosk-ant-<a30> disk_live_<a24>"),
        draw("<b60>+AKIA<k16>/<b60>"),
        draw("https://shop.net/a.png?X-Amz-Credential=AKIA<k16>%2F2026"),
        'if text.startswith("-----BEGIN PRIVATE KEY-----") and SHA256_FINGERPRINT_0F3A9C:',
        "postgres://shop:${DB_PASSWORD}@db.shop.net/orders",
        "https://oauth2:$CI_JOB_TOKEN@git.shop.net/shop",
        "https://shop.net:8080/users/@me",
        "token = make_token_v2_for_user_42(request)",
    ],
)
def test_what_only_resembles_a_secret_is_left_alone(text):
    assert find_secrets(text) == []
    assert redact(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "AWS_SECRET_ACCESS_KEY=wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
        "postgres://user:password@db.shop.net/orders",
        "postgres://shop:shop2024@localhost/orders",
        "https://git:some-enterprise-token-2@git.shop.net/shop",
        draw('"password": "pbkdf2_sha256$10000$<a12>$<b43>="'),
    ],
)
def test_a_value_in_a_secrets_place_that_is_no_finding_is_still_not_shown(text):
    assert find_secrets(text) == []
    assert "[redacted]" in redact(text)


@pytest.mark.parametrize(
    "template",
    [
        'api_key = "<a32>"',
        "SESSION_SECRET=<h64>",
        "password: '<a8>#<a8>!<a8>'",
        '"Authorization": "Bearer <a40>"',
        "-----BEGIN PRIVATE KEY-----\nMII<b61>...",
        "eyJ<u30>.eyJ<u60>.<u43>",
    ],
)
def test_a_generic_secret_is_uncertain_but_redacted(template):
    text = draw(template)
    assert [secret.certain for secret in find_secrets(text)] == [False]
    assert text[-20:] not in redact(text)


@pytest.mark.parametrize("password", ["Winter2031!x", "hunter2hunter2", "gl4ss@Onion7"])
def test_a_chosen_password_for_a_real_host_blocks(password):
    text = f"mysql://shop:{password}@db.shop.net/orders"
    assert redact(text) == "mysql://shop:[redacted url-credentials]@db.shop.net/orders"
    assert blocking(text) == ["url-credentials"]


def test_an_allow_comment_covers_its_own_line_and_never_stops_redaction():
    one, two, three = map(github_token, range(3))
    text = f"\udc80\n{one} {two}  # repotector:allow\n\n{three}"
    found = [(secret.line, secret.allowed) for secret in find_secrets(text)]
    assert found == [(2, True), (2, True), (4, False)]
    gone = "[redacted github-token]"
    assert redact(text) == f"\udc80\n{gone} {gone}  # repotector:allow\n\n{gone}"


@pytest.mark.parametrize("name", ["SubscriptionId=", "X-Amz-Credential%3D", "AWSAccessKeyId%3D"])
def test_a_key_id_in_a_public_link_does_not_block(name):
    key = draw(dict(keys.TOKENS)["aws-access-key"], 1)
    assert blocking(f"https://shop.net/?id={key}") == ["aws-access-key"]
    assert blocking(f"https://shop.net/?{name}{key}") == []
