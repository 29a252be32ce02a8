"""Whatever happens to a source or a manifest, its readers answer, and with storable values."""

import json
import marshal
import random
import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from repotector.languages.dependencies import ecosystem_of
from repotector.languages.extraction import extract
from repotector.languages.registry import extension_of, language_of
from repotector.languages.surface import components, entity, routing
from repotector.languages.todos import todos_in
from repotector.languages.validity.scan import format_of, stored_flaws
from repotector.workspace.workspace import Workspace
from tests.languages import test_namespaces
from tests.support.projects import PROJECTS

SAMPLES = PROJECTS | {path: code for _, path, code, _ in test_namespaces.RESOLVED}
SOURCES = [path for path in SAMPLES if (each := language_of(path)) and each.module]
ODD = [*"{}[]()<>.,:;=*@#\"'`\\/\n\0", "::", "..", "null", "1", "[]", "{}", '""', "\\ud800", "é"]


def mutated(text, rng):
    tokens = re.findall(r'"[^"\n]*"|\w+|\s+|.', text)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(tokens) + 1)
        tokens[at : at + rng.randrange(3)] = rng.choices(ODD + tokens, k=rng.randrange(3))
    return "".join(tokens)


def read_every_way(source, extension):
    language = language_of(f"a.{extension}")
    facts = extract(source, extension)
    results = [facts.to_plain(), todos_in(source, extension)]
    if language.name in routing.READERS:
        results += routing.routing_in(source, extension), entity.entities_in(source, extension)
    if extension in ("js", "tsx"):
        results.append(components.components_in(source, extension))
    assert marshal.loads(marshal.dumps(results)) == results
    assert all(1 <= each.line <= facts.lines + 1 for each in (*facts.imports, *facts.definitions))


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SOURCES), st.integers())
def test_a_damaged_source_is_read(path, seed):
    read_every_way(mutated(SAMPLES[path], random.Random(seed)).encode(), extension_of(path))


def test_damaged_projects_are_resolved(repo):
    rng = random.Random(1)
    files = {
        f"{copy}/{path}": mutated(text, rng) if rng.random() < 0.5 else text
        for copy in range(12)
        for path, text in PROJECTS.items()
    }
    repo.write({path: text.encode() for path, text in files.items()})
    with Workspace(str(repo.path)) as workspace:
        targets = {
            link.target for each in workspace.atlas.resolutions().values() for link in each.links
        }
    assert targets
    assert targets <= set(files)
    for path, text in files.items():
        with suppress(ValueError):
            if ecosystem := ecosystem_of(path):
                assert all(isinstance(name, str) for name in ecosystem.declared(text))


def test_the_flaws_of_any_text_can_be_told_and_stored():
    rng = random.Random(0)
    markers = "<<<<<<< a\n", "=======\n", ">>>>>>> b\n", ""
    for path, content in SAMPLES.items():
        for _ in range(10 if format_of(path) else 1):
            text = content if isinstance(content, str) else json.dumps(content)
            data = (rng.choice(markers) + mutated(text, rng)).encode()
            flaws = stored_flaws(data, format_of(path))
            assert marshal.loads(marshal.dumps(flaws)) == flaws
