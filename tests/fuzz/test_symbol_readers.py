"""Whatever happens to a source, its symbols are read, stored and judged."""

import marshal
import random
import re

import pytest

from repotector.languages.model.extraction import stored_model
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import DECLARATIONS_ONLY, EVERYTHING
from repotector.languages.registry import LANGUAGES, extension_of, language_of
from tests.fuzz.test_language_readers import mutated
from tests.support.rich_sources import RICH_SOURCES
from tests.support.symbols import Case
from tests.symbols.conftest import bench  # noqa: F401

ROUNDS, JUDGED_ROUNDS = 60, 8
MANIFESTS = {"go.mod": "module shop\n", "Cargo.toml": '[package]\nname = "shop"\n'}
WITH_SYMBOLS = [path for path in RICH_SOURCES if language_of(path).depth]


def with_words_swapped(text, rng):
    """This mostly keeps a file's syntax, so that more of it is read than of a damaged one."""
    tokens = re.split(r"(\w+)", text)
    for _ in range(rng.randint(1, 3)):
        tokens[rng.randrange(1, len(tokens), 2)] = rng.choice(tokens[1::2])
    return "".join(tokens)


def model_of(path, text, focus=EVERYTHING):
    stored = stored_model(text.encode(), f"{extension_of(path)} {focus}")
    assert marshal.loads(marshal.dumps(stored)) == stored
    return FileModel.from_plain(stored)


def test_every_language_with_symbols_has_a_sample():
    assert {language_of(path) for path in WITH_SYMBOLS} == {it for it in LANGUAGES if it.depth}


@pytest.mark.parametrize("path", WITH_SYMBOLS)
def test_a_damaged_source_has_the_same_declarations_under_any_focus(path):
    rng, sound = random.Random(path), model_of(path, RICH_SOURCES[path])
    assert sound.is_whole
    assert sound.declarations
    assert sound.references
    for damage in (mutated, with_words_swapped) * (ROUNDS // 2):
        text = damage(RICH_SOURCES[path], rng)
        model, lines = model_of(path, text), range(1, text.count("\n") + 2)
        assert all(it.line in lines for it in (*model.declarations, *model.references)), text
        assert model.declarations == model_of(path, text, DECLARATIONS_ONLY).declarations, text


@pytest.mark.parametrize("path", WITH_SYMBOLS)
def test_a_damaged_source_is_judged(bench, path):  # noqa: F811
    rng, before = random.Random(path), MANIFESTS | {path: RICH_SOURCES[path]}
    for _ in range(JUDGED_ROUNDS):
        text = with_words_swapped(RICH_SOURCES[path], rng)
        assert not bench.verdict(Case(before, {path: text})).unsure, text


@pytest.mark.parametrize("path", WITH_SYMBOLS)
@pytest.mark.parametrize(("opening", "closing"), [("(", ")"), ("[", "]"), ("", ".a"), ("a(", ")")])
def test_code_that_nests_too_deep_is_read_or_set_aside(path, opening, closing):
    deep = f"{opening * 1500}a{closing * 1500}"
    text = re.sub(r"(?<=return )", f"{deep} + ", RICH_SOURCES[path], count=1)
    model = model_of(path, text)
    assert bool(model.declarations) or not model.is_whole
