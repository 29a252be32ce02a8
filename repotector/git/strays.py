"""Finds untracked folders too large to read, such as a `node_modules` that nobody has ignored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from repotector.base.paths import ancestors, folder_of

_PACKAGE_FOLDERS = ("/node_modules/", "/site-packages/")
_MOST_PACKAGE_FILES, _MOST_FILES = 500, 20_000


def stray_folders(untracked: Sequence[str], holds_tracked: Callable[[str], bool]) -> list[str]:
    """The outermost folders with no tracked file and too many others, each ending in `/`."""
    if len(untracked) <= _MOST_PACKAGE_FILES:
        return []
    files: Counter[str] = Counter()
    for folder, number in Counter(map(folder_of, untracked)).items():
        files.update({f"{each}/": number for each in ancestors(folder) if each})
    strays: list[str] = []
    # Package folders come first, so that new code beside one is still read.
    for is_packages, most in ((True, _MOST_PACKAGE_FILES), (False, _MOST_FILES)):
        for folder in sorted(files):
            inside = sum(files[each] for each in strays if each.startswith(folder))
            is_kind = f"/{folder}".endswith(_PACKAGE_FOLDERS) or not is_packages
            is_too_large = is_kind and files[folder] - inside > most
            if is_too_large and not folder.startswith(tuple(strays)) and not holds_tracked(folder):
                strays.append(folder)
    return strays
