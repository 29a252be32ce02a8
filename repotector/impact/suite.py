"""Which files a test runner can be given, and which of them a file concerns without an import."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import TEST, may_be_test
from repotector.base.paths import folder_of
from repotector.languages import testing
from repotector.languages.linking import nearest
from repotector.languages.registry import LANGUAGES

_SAMPLES = r"(^|/)(testdata|__fixtures__|__mocks__)/|(?i:tests?)_*/(.*/)?fixtures/(?!test)"
_SUPPORT = r"(?i)help|util|setup|support|common|fixture|mock|config|serve|\.d\.ts$"
_SUITE_FOLDERS = frozenset(("test", "tests", "__tests__", "spec"))


class Suite:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._kinds: dict[str, str] = {}
        self._scopes: dict[str, set[str]] = {}

    def test_code(self, paths: Collection[str]) -> set[str]:
        """The tests among `paths`, with their helpers and samples."""
        if unknown := [path for path in paths if path not in self._kinds]:
            self._kinds |= dict.fromkeys(unknown, "")
            self._kinds |= self._atlas.kinds(filter(may_be_test, unknown))
        return {path for path in paths if self._kinds[path] == TEST}

    def runnable(self, paths: Iterable[str]) -> set[str]:
        return set(filter(self._is_runnable, self.test_code(list(paths))))

    def _is_runnable(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        if testing.has_runnable_name(name):
            may_be_sample = "fixtures" in folder or "testdata" in folder or "__mocks__" in folder
            return not (may_be_sample and re.search(_SAMPLES, path))
        if not testing.is_run_by_folder(path):
            return False
        return (
            not _SUITE_FOLDERS.isdisjoint(folder.split("/")[-2:])
            and not re.search(_SUPPORT, "/".join(path.split("/")[-2:]))
            and not self._atlas.importers(path)
            and not any(map(testing.has_runnable_name, self._atlas.children(folder)))
        )

    def under(self, folder: str) -> set[str]:
        """The Python tests that a `conftest.py` in this folder applies to."""
        if folder not in self._scopes:
            prefix = f"{folder}/" if folder else ""
            served = self._atlas.named(testing.SHARED_SETUP_SERVES)
            inside = (path for path in served if path.startswith(prefix))
            named = (path for path in inside if "test" in path.rpartition("/")[2])
            self._scopes[folder] = self.runnable(named)
        return self._scopes[folder]

    def in_scope_of(self, paths: Iterable[str]) -> set[str]:
        conftests = filter(testing.is_shared_setup, paths)
        return set().union(*(self.under(folder_of(path)) for path in conftests))

    def named_after(self, path: str) -> set[str]:
        """By convention, such a test covers the file even if it loads it in a way we cannot see."""
        folder, _, name = path.rpartition("/")
        names = testing.conventional_test_names(path)
        tests = sorted(self.runnable(test for each in names for test in self._atlas.named(each)))
        # With namesakes about, the name alone is no evidence, and the folder has to agree.
        namesakes, area = self._atlas.named(name), folder.rpartition("/")[2]
        if len(namesakes) > 1 or len(tests) > 1:
            tests = [test for test in tests if area in test.split("/")[-3:-1]]
        return set(nearest(path, tests))

    def main_family(self) -> set[str]:
        """The language that has the most tests, if any has one."""
        counts: Counter[str] = Counter()
        for language in filter(lambda each: each.module, LANGUAGES):
            for extension in language.extensions.split():
                names = (path.rpartition("/")[2] for path in self._atlas.named(f"*.{extension}"))
                counts[language.module] += sum(map(testing.has_runnable_name, names))
        return {family for family, tests in counts.most_common(1) if tests}
