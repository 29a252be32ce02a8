"""Django's graph of migrations: each app must have one leaf, and every dependency must exist.

Numbers mean nothing to Django, so a repeated one is sound once a later migration joins the two.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from posixpath import basename

from repotector.base.paths import folder_of, join
from repotector.base.text import some
from repotector.languages.file_listing import FileListing
from repotector.languages.migrations.fault import MISSING, TWO_HEADS, Fault
from repotector.languages.migrations.scripts import Script

_CONTRIB_LABELS = ("admin", "auth", "contenttypes", "flatpages", "redirects", "sessions", "sites")
_CONFIG_FILES = ("apps.py", "app.py", "config.py", "__init__.py")
_LABEL = r"""(?m)^[ \t]+label[ \t]*(?::[ \t]*str[ \t]*)?=[ \t]*["'](\w+)["']"""


class App:
    """The migrations in one folder, by name."""

    def __init__(self, folder: str, label: str) -> None:
        self.folder = folder
        self.label = label
        self.scripts: dict[str, Script] = {}

    def path(self, name: str) -> str:
        return join(self.folder, f"{name}.py")

    def squashes(self) -> dict[str, str]:
        """For each migration that a squash replaces, present or not, the name of that squash."""
        scripts = self.scripts.items()
        return {old: name for name, each in scripts for _, old, _ in each.replaces if old != name}


def apps_of(files: FileListing, scripts: Mapping[str, Script]) -> list[App]:
    apps: dict[str, App] = {}
    for path, script in scripts.items():
        folder, name = folder_of(path), basename(path).removesuffix(".py")
        # `MIGRATION_MODULES` often names `migrations/<label>`.
        label = basename(folder_of(folder) if basename(folder) == "migrations" else folder)
        if not name.startswith(("_", "~")):
            apps.setdefault(folder, App(folder, label)).scripts[name] = script
    usual_labels = {app.label for app in apps.values()}
    for app in apps.values():
        app.label = _label(files, app, usual_labels)
    return list(apps.values())


def _label(files: FileListing, app: App, usual_labels: Collection[str]) -> str:
    """The label by which the app's migrations name each other, or else that of its `AppConfig`."""
    known = {*app.scripts, *app.squashes()}
    votes = Counter(
        label
        for own_name, script in app.scripts.items()
        for label, name, _ in (*script.parents, *script.replaces)
        if label and name in known and name != own_name
    )
    if app.label in votes:
        return app.label
    texts = (files.text(join(folder_of(app.folder), name)) or "" for name in _CONFIG_FILES)
    configured = (label for text in texts if "Config" in text for label in re.findall(_LABEL, text))
    voted = (label for label, _ in votes.most_common() if label not in usual_labels)
    return next(configured, "") or next(voted, app.label)


def faults(files: FileListing, apps: list[App], ever: list[App]) -> Iterator[Fault]:
    """The faults in a snapshot's migrations.

    `ever` has the apps of every snapshot under comparison, to tell ours from installed ones.
    """
    for app in apps:
        leaves = _leaves(app)
        if len(leaves) > 1:
            message = f'the app "{app.label}" has {len(leaves)} leaf migrations: {some(leaves, 4)}'
            fix = (
                "make the newer one depend on the other and renumber it, "
                f"or run `manage.py makemigrations --merge {app.label}`"
            )
            yield Fault(TWO_HEADS, app.folder, "", tuple(map(app.path, leaves)), message, fix)
    yield from _missing(files, apps, ever)


def _leaves(app: App) -> list[str]:
    squashes = app.squashes()

    def standing_for(name: str) -> str:
        for _ in squashes:
            if name not in squashes:
                break
            name = squashes[name]
        return name

    followed: set[str] = set()
    for name, script in app.scripts.items():
        parents = [parent for label, parent, _ in script.parents if label in ("", app.label)]
        if not script.is_exact and not any(each in app.scripts for each in parents):
            parents = [each for each in app.scripts if each < name]  # It may follow any of them.
        followed.update({*map(standing_for, parents)} - {standing_for(name)})
        later = {standing_for(each) for label, each, _ in script.run_before if label == app.label}
        if later - {standing_for(name)}:
            followed.add(standing_for(name))
    return sorted({*app.scripts} - {*squashes} - followed)


def _missing(files: FileListing, apps: list[App], ever: list[App]) -> Iterator[Fault]:
    present = {(app.label, name) for app in apps for name in app.scripts}
    present.update((a, n) for app in apps for s in app.scripts.values() for a, n, _ in s.replaces)
    homes = {app.label: app for app in ever if app.label not in _CONTRIB_LABELS}
    former = {(app.label, name): app for app in ever for name in app.scripts}
    for app in apps:
        for own_name, script in app.scripts.items():
            for label, name, line in script.parents + script.run_before if script.is_exact else ():
                home = former.get((label, name)) or homes.get(label)
                if not home or (label, name) in present or name in ("__first__", "__latest__"):
                    continue
                if files.is_file(home.path(name)) and home.label in (a.label for a in apps):
                    continue  # It is there, in a form that we cannot read.
                is_app_here = any(each.label == label for each in apps) or any(
                    files.is_file(join(folder_of(home.folder), each))
                    for each in ("models.py", *_CONFIG_FILES)
                )
                yield Fault(
                    MISSING,
                    app.folder,
                    f"{label}.{name}",
                    (app.path(own_name),),
                    f"depends on the migration {label}.{name}, which does not exist",
                    "restore that migration, or depend on the one that took its place",
                    "" if is_app_here else "the app may now be an installed package",
                    line,
                    (home.path(name),),
                )
