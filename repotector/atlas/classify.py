"""What part a file plays in its repository."""

from __future__ import annotations

import re
from functools import cache

from repotector.base.paths import ancestors, folder_of, join
from repotector.intent.globs import compile_glob
from repotector.languages.facts import MINIFIED, Facts
from repotector.languages.registry import CODE, PROSE, Language, extension_of
from repotector.languages.source_tree import SourceTree

SOURCE, TEST, CONFIG, DOCS = "source", "test", "config", "docs"
GENERATED, VENDORED, ASSET = "generated", "vendored", "asset"

BINARY_EXTENSIONS = frozenset(
    "png jpg jpeg gif webp avif ico bmp tif tiff psd pdf zip gz tgz bz2 xz zst tar jar war 7z "
    "whl woff woff2 ttf otf eot mp3 mp4 mov wav ogg webm flac so dll dylib exe a o class pyc "
    "wasm mo db sqlite sqlite3 bin npy npz pkl parquet docx xlsx pptx".split()
)
_VENDOR_FOLDERS = frozenset(
    "vendor _vendor vendored third_party third-party thirdparty node_modules bower_components "
    "site-packages .yarn Pods".split()
)
_GENERATED_FOLDERS = frozenset(("dist", "generated", "__generated__", "__snapshots__"))
_TEST_FOLDERS = frozenset(
    "test tests __tests__ __test__ __mocks__ spec specs testdata e2e fixtures __fixtures__ "
    "js_tests androidTest testFixtures".split()
)
_DOCS_FOLDERS = frozenset(("doc", "docs"))
_GENERATED_NAME = (
    r"([.-]lock\.(json|yaml)|\.lockb?|^go\.sum|^npm-shrinkwrap\.json|\.min\.(js|css)|\.(js|css)\.map"
    r"|_pb2(_grpc)?\.pyi?|\.pb(\.gw)?\.(go|cc|h)|[._]gen(erated)?\.\w+|\.snap|\.Designer\.cs)$"
)
_TEST_NAME = (
    r"^(test_.*\.py|tests\.py|conftest\.py)$|[._-](test|spec)(-d)?\.\w+$|\.(cy|e2e)\.\w+$"
    r"|[a-z0-9](Tests?|Spec)\.(java|kt|scala|cs|php|hs|swift|groovy)$"
)
_CONFIG_NAME = (
    r"^\.|\.(config|conf)(\.\w+)?\.[cm]?[jt]s$|\.(cfg|ini|conf|toml|ya?ml|json[c5]?|gradle|kts)$"
    r"|^(setup\.py|noxfile\.py|go\.(mod|work)|pom\.xml|Gemfile|Makefile|CMakeLists\.txt)$"
    r"|^(Dockerfile|requirements.*\.txt$)|\.(csproj|sln|cabal|gemspec|properties)$"
)
_DOCS_NAME = r"^(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE(S|LOG)|CONTRIBUTING|INSTALL)"

_compiled = cache(re.compile)


def classify(tree: SourceTree, path: str, language: Language | None, facts: Facts | None) -> str:
    folder, _, name = path.rpartition("/")
    is_code = language is not None and language.role == CODE
    attributes = _linguist_attributes(tree, path) if is_code else {}
    place = _place(folder)
    if attributes.get(VENDORED, place == VENDORED):
        return VENDORED
    is_generated = (
        place == GENERATED
        or (facts is not None and (facts.generated or facts.state == MINIFIED))
        or _compiled(_GENERATED_NAME).search(name) is not None
    )
    if attributes.get(GENERATED, is_generated):
        return GENERATED
    if place == TEST and tree.memo(_is_testing_library, folder):
        place = ""
    if place == TEST or (is_code and _has_test_name(name)):
        return TEST
    if _compiled(_CONFIG_NAME).search(name):
        return CONFIG
    if is_code:
        return SOURCE
    if place == DOCS or (language and language.role == PROSE) or re.match(_DOCS_NAME, name):
        return DOCS
    return SOURCE if language and extension_of(name) != "xml" else ASSET


def may_be_test(path: str) -> bool:
    """False if its path rules that out, which is quicker to tell than its kind."""
    folder, _, name = path.rpartition("/")
    return _place(folder) == TEST or _has_test_name(name)


@cache
def _has_test_name(name: str) -> bool:
    return _compiled(_TEST_NAME).search(name) is not None


def is_in_vendor_folder(path: str) -> bool:
    """Whether the file lies in a folder such as `vendor/`.

    Its kind alone does not tell, since projects also mark their own code as vendored to keep it out
    of GitHub's statistics.
    """
    return _place(folder_of(path)) == VENDORED


@cache
def _place(folder: str) -> str:
    parts = folder.split("/")
    if not _VENDOR_FOLDERS.isdisjoint(parts):
        return VENDORED
    if not _GENERATED_FOLDERS.isdisjoint(parts):
        return GENERATED
    if not _TEST_FOLDERS.isdisjoint(parts):
        return TEST
    return "" if _DOCS_FOLDERS.isdisjoint(parts) else DOCS


def _is_testing_library(tree: SourceTree, folder: str) -> bool:
    """Whether the folder is in a Python package's `test` subpackage that holds no tests.

    Such a subpackage is a library that the project ships.
    """
    above, found, _ = f"{folder}/".partition("/test/")
    if not found or _place(above) == TEST or not tree.is_file(f"{above}/__init__.py"):
        return False
    return not any(re.search(_TEST_NAME, name) for name in tree.children(f"{above}/test"))


def _linguist_attributes(tree: SourceTree, path: str) -> dict[str, bool]:
    """What `.gitattributes` says through `linguist-generated` and `linguist-vendored`."""
    return {
        kind: is_set
        for home, regex, kind, is_set in tree.memo(_linguist_rules, folder_of(path))
        if re.search(regex, path[len(home) :].lstrip("/"))
    }


def _linguist_rules(tree: SourceTree, folder: str) -> list[tuple[str, str, str, bool]]:
    homes = reversed(list(ancestors(folder)))
    return [(home, *rule) for home in homes for rule in tree.memo(_rules_in, home)]


def _rules_in(tree: SourceTree, folder: str) -> list[tuple[str, str, bool]]:
    rules = []
    for line in (tree.text(join(folder, ".gitattributes")) or "").splitlines():
        for unset, kind, value in re.findall(r"\s(-?)linguist-(generated|vendored)(=\w+)?", line):
            try:
                regexes = compile_glob(line.split()[0], as_git_reads_it=True)
            except ValueError:
                continue
            rules += [(regex, kind, not unset and value != "=false") for regex, _ in regexes]
    return rules
