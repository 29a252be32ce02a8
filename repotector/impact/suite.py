"""Which files a test runner can be given, and which of them a file concerns without an import."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import TEST
from repotector.base.paths import folder_of
from repotector.languages.linking import nearest
from repotector.languages.registry import extension_of, family_of

CONFTEST = "conftest.py"

_RUNNABLE_NAME = (
    r"[._-](test|spec)s?(-d)?\.\w+$|\.(cy|e2e)\.\w+$|^test_.*\.(rb|c\w*)$"
    r"|(^Test[A-Z]\w*|[a-z0-9](Tests?|Spec|IT|Suite))\.(java|kt|scala|cs|php|hs)$"
)
_SAMPLES = r"(^|/)(testdata|__fixtures__|__mocks__)/|(?i:tests?)_*/(.*/)?fixtures/(?!test)"
_SUPPORT = r"(?i)help|util|setup|support|common|fixture|mock|config|serve|\.d\.ts$"
_SUITE_FOLDERS = frozenset(("test", "tests", "__tests__", "spec"))
# Their runners take whatever lies in a test folder.
_RUN_BY_FOLDER = ("javascript", "rust", "c")
_SCRIPT_EXTENSIONS = ("ts", "tsx", "js", "jsx", "mjs")


class Suite:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._kinds: dict[str, str] = {}
        self._scopes: dict[str, set[str]] = {}

    def test_code(self, paths: Collection[str]) -> set[str]:
        """The tests among `paths`, with their helpers and samples."""
        if unknown := [path for path in paths if path not in self._kinds]:
            self._kinds |= self._atlas.kinds(unknown)
        return {path for path in paths if self._kinds[path] == TEST}

    def runnable(self, paths: Iterable[str]) -> set[str]:
        return set(filter(self._is_runnable, self.test_code(list(paths))))

    def _is_runnable(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        if _has_runnable_name(name):
            may_be_sample = "fixtures" in folder or "testdata" in folder or "__mocks__" in folder
            return not (may_be_sample and re.search(_SAMPLES, path))
        if name.endswith(".py") or family_of(path) not in _RUN_BY_FOLDER:
            return False
        return (
            not _SUITE_FOLDERS.isdisjoint(folder.split("/")[-2:])
            and not re.search(_SUPPORT, "/".join(path.split("/")[-2:]))
            and not self._atlas.importers(path)
            and not any(map(_has_runnable_name, self._atlas.children(folder)))
        )

    def under(self, folder: str) -> set[str]:
        """The Python tests that a `conftest.py` in this folder applies to."""
        if folder not in self._scopes:
            prefix = f"{folder}/" if folder else ""
            inside = (path for path in self._atlas.named("*.py") if path.startswith(prefix))
            named = (path for path in inside if "test" in path.rpartition("/")[2])
            self._scopes[folder] = self.runnable(named)
        return self._scopes[folder]

    def in_scope_of(self, paths: Iterable[str]) -> set[str]:
        conftests = (path for path in paths if path.endswith(CONFTEST) and is_conftest(path))
        return set().union(*(self.under(folder_of(path)) for path in conftests))

    def named_after(self, path: str) -> set[str]:
        """By convention, such a test covers the file even if it loads it in a way we cannot see."""
        folder, _, name = path.rpartition("/")
        stem, extension = name.rpartition(".")[0].strip("_"), extension_of(path)
        if not family_of(path):
            return set()
        extensions = _SCRIPT_EXTENSIONS if family_of(path) == "javascript" else (extension,)
        forms = ("test_{}", "{}_test", "{}.test", "{}.spec", "{}_spec", "{}Test", "{}Tests")
        names = (f"{form.format(stem)}.{ending}" for form in forms for ending in extensions)
        tests = sorted(self.runnable(test for each in names for test in self._atlas.named(each)))
        # With namesakes about, the name alone is no evidence, and the folder has to agree.
        namesakes, area = self._atlas.named(name), folder.rpartition("/")[2]
        if len(namesakes) > 1 or len(tests) > 1:
            tests = [test for test in tests if area in test.split("/")[-3:-1]]
        return set(nearest(path, tests))


@lru_cache(maxsize=50_000)
def _has_runnable_name(name: str) -> bool:
    if name.endswith(".py"):
        return name.startswith(("test_", "tests_", "tests.")) or name.endswith(
            ("_test.py", "_tests.py")
        )
    return bool(family_of(name) and re.search(_RUNNABLE_NAME, name))


def is_conftest(path: str) -> bool:
    return path.rpartition("/")[2] == CONFTEST
