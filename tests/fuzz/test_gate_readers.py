"""Whatever the bytes, the readers behind the gates and the DNA answer or refuse in words."""

import json
from contextlib import suppress
from itertools import pairwise

from hypothesis import example, given, settings
from hypothesis import strategies as st

from repotector.base.errors import RepotectorError
from repotector.base.secrets import find_secrets, redact
from repotector.base.secrets.blobs import scan_blob
from repotector.dna.authored import authored_clauses
from repotector.dna.openapi import operations_in
from repotector.dna.passages import passages_in
from repotector.gates.baseline import Baseline
from repotector.gates.canon_patterns import PatternError, violations
from repotector.gates.finding import identity_id
from tests.support.keys import github_token, private_key

seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)
KEY = github_token()


def texts(*pieces):
    """Strings of these pieces, with a little of anything between them."""
    anything = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), max_size=3)
    return st.lists(st.sampled_from(pieces) | anything, max_size=25).map("".join)


def values(*words):
    """JSON whose keys and strings are mostly these words."""
    strings = st.sampled_from((*words, "", "\ud800"))
    return st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | strings,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(strings, inner, max_size=5),
        max_leaves=12,
    )


def as_saved_on_windows(text):
    return [text.replace("\n", "\r\n").encode(codec) for codec in ("utf-8-sig", "utf-16")]


LEAKY = texts(
    *(KEY, KEY[:22], private_key(), private_key()[:80], "\n", " ", '"', "\\n", "api_key = "),
    *("db://shop:", "Winter2031!x", "@db.shop.net", "# repotector:allow", "Private-Lines: 1\n"),
)


@seeded
@given(LEAKY, LEAKY)
@example("", f"{KEY}\U00020400")
def test_a_key_is_found_and_redacted_whatever_surrounds_it(before, after):
    text = f"{before}\n= {KEY} !\n{after}"
    secrets = find_secrets(text)
    assert all(one.end <= other.start for one, other in pairwise(secrets))
    assert redact(text).count(KEY) < text.count(KEY)
    leaks = scan_blob(f"#{text}".encode(), "")
    assert [scan_blob(form, "") for form in as_saved_on_windows(f"#{text}")] == [leaks] * 2


@seeded
@given(
    texts(
        *"( ) (?<n> (?P=n) (?V1) (?V0) (?R) (?r) (?1)".split(),
        *"(?x) (?a) (?u) (?L) (?<= [ ] [^] | * +? ^ $ a".split(),
        *r"\ \k<n> \u{61} \u{z} \cI \p{L} \N{x} \K \1 \L<n> {2} {999} {,} {e} (*SKIP)".split(),
    ),
    texts("a", "aa", "\n", " "),
)
def test_a_canon_pattern_matches_or_is_refused(pattern, text):
    with suppress(PatternError):
        found = violations([{"id": "rule", "pattern": pattern, "flags": "m"}], text, 0.05)
        assert all(each.line == text.count("\n", 0, each.start) + 1 for each in found)


ENTRY_KEYS = "gate rule path subject lines code".split()
ENTRIES = st.dictionaries(st.sampled_from(ENTRY_KEYS), values("canon", "a.py"))


@seeded
@given(
    st.fixed_dictionaries(
        {
            "version": st.just(1) | values(),
            "commit": st.just("a" * 40) | values("a"),
            "findings": st.lists(ENTRIES.map(lambda row: {"gate": "canon"} | row)) | values(),
        }
    ),
    st.none() | st.integers(0, 80),
)
def test_a_baseline_is_refused_or_survives_being_written_again(document, length):
    with suppress(RepotectorError):
        baseline = Baseline.parse(json.dumps(document).encode()[:length])
        assert len(set(map(identity_id, baseline.entries))) == len(baseline.entries)
        assert json.loads(baseline.render())["commit"] == baseline.commit


@seeded
@given(
    texts(
        *("paths:\n", "  /a:\n", "    get:\n", "      summary: ", "servers: ", "basePath: ", "\n"),
        *("{", "}", "[", "]", ", ", "url: ", "//[", "&a ", "*a ", "!!map ", "? ", "- ", "---\n"),
    )
)
def test_openapi_gives_operations_or_a_reason(body):
    text = f"openapi: 3.1.0\n{body}"
    found = operations_in(text.encode(), "yaml")
    assert isinstance(found, str) or all(method == "GET" for method, *_ in found)
    assert [operations_in(form, "yaml") for form in as_saved_on_windows(text)] == [found] * 2


def test_openapi_aliases_and_nesting_cost_no_more_than_their_text():
    item = "x: &x\n  get: {summary: List}\n" + "".join(f"  k{n}: 1\n" for n in range(8000))
    paths = "paths:\n" + "".join(f"  /{n}: *x\n" for n in range(8000))
    assert len(operations_in(f"openapi: 3.1.0\n{item}{paths}".encode(), "yaml")) == 8000
    assert "nested" in operations_in(b"openapi: 3.1.0\npaths: " + b"[" * 500, "yaml")


@seeded
@given(
    texts(
        *("### Requirement: ", "#### Scenario: ", "# ", "\n", "\n\n", "`", "```\n", "---\n", "> "),
        *("`src/a.py`", "`Cart.total()`", "GET /a", "[a](", "b.md)", "%ff", "| ", "Never ", KEY),
    )
)
def test_a_spec_gives_passages_that_hold_no_key(text):
    text = f"{text} {KEY} "
    found = passages_in(text.encode(), "")
    assert f" {KEY}" not in repr(found) or text.count(KEY) > 1
    assert [passages_in(form, "") for form in as_saved_on_windows(text)] == [found] * 2


@seeded
@given(st.lists(values(*"text id kind claims paths routes path method".split()), min_size=1))
def test_a_mirror_gives_clauses_or_a_reason(clauses):
    mirror = ".psx/dna.json", json.dumps({"clauses": clauses}).encode()
    with suppress(RepotectorError):
        assert len({each.id for each in authored_clauses(mirror, None)}) == len(clauses)
