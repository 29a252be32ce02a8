"""What a change could break."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from repotector.atlas.atlas import Atlas
from repotector.atlas.blast import dependents, import_chain
from repotector.atlas.classify import DOCS, GENERATED
from repotector.atlas.gaps import gap_reasons
from repotector.base.text import one_line, show_path, some
from repotector.git.history import is_shallow, recent_changes
from repotector.git.process import GitError
from repotector.impact.companions import Companion, companions
from repotector.impact.extent import Extent
from repotector.impact.owners import owners_of
from repotector.impact.reach import Reached, reach
from repotector.impact.selection import Evidence, Test, ranked_tests, with_own_tests
from repotector.impact.steps import WHOLE_FILE, sets_up_everything
from repotector.impact.strings import quoted_names
from repotector.impact.suite import Suite
from repotector.languages.dependencies import ecosystem_of
from repotector.languages.model.values import Symbol
from repotector.languages.registry import DATA, family_of, is_code, language_of, symbol_family
from repotector.languages.wiring import is_template
from repotector.operations.blast_radius.report import BlastRadius, Dependent, Why
from repotector.operations.blast_radius.subject import Subject, not_found
from repotector.operations.blast_radius.surface import reached_surface, routes_in
from repotector.operations.blast_radius.work import Work, current_work, work_since
from repotector.operations.decisions.recall import applicable_records
from repotector.surface.route import Route
from repotector.symbols.changed_users import User, changed_users
from repotector.symbols.edits import ADDED, REMOVED, Changed
from repotector.symbols.places import GUESSED, IMPORT
from repotector.symbols.usage import Usage
from repotector.workspace.workspace import Workspace

_RECORDS_BUDGET = 700
# Parsing more users than this takes seconds, for a list of lines that nobody would read.
_MOST_USERS_READ = 1000
_MOST_FILES_FOLLOWED = 200
_UNTRACED = "nothing rules it out"


def blast_radius(
    workspace: Workspace, paths: Sequence[str] = (), symbol: str = "", why: str = "", base: str = ""
) -> BlastRadius:
    """What could break through a change to a symbol, to these paths, or else all the current
    work. With `base`, the work is all that was done since the branch left it."""
    # While git scans: the edited files' old versions will be read, and the intent is needed.
    workspace.look_ahead()
    workspace.repo.start_reader()
    excluded, atlas = workspace.intent.excluded, workspace.atlas
    if base:
        work = work_since(workspace, base)
    else:
        work = Work(workspace.snapshot) if paths or symbol else current_work(workspace)
    subject = Subject(workspace, work.snapshot, paths, symbol.strip())
    changed, suite = subject.files, Suite(atlas)
    usage = Usage(subject.code) if symbol else Usage(subject.code, _MOST_USERS_READ)
    if not changed:
        return BlastRadius(base=work.base)
    found = changed_users(subject.definitions, usage, subject.touched, subject.restored)
    users = [user for user in found if user.kind != GUESSED]
    # Whatever needs a removed name fails as it loads, and takes its own importers with it.
    broken = {user.path for user in users if user.of.how == REMOVED}
    distances = dependents(atlas, changed, subject.stranded | broken)

    routes = routes_in(workspace, subject.code)
    reached = _reach(subject, usage, suite, routes, broken)
    affected = _with_dependents(subject, subject.whole | broken | reached.unexplored, distances)
    loaded = reached.loaded - affected.keys()
    loading = affected.keys() | loaded | dependents(atlas, loaded).keys()
    extent = Extent(subject.code, reached, users, affected)
    surface = reached_surface(workspace, subject, extent, routes)
    edited = changed if not symbol else [path for path in changed if path in subject.touched]
    names = [each.symbol.name for each in subject.definitions]
    # One runner is given the list, so a caller in another language stays out of it.
    families = set(map(family_of, changed))
    clients = [each.path for each in surface.callers if family_of(each.path) in families]
    test_code = suite.test_code({user.path for user in found})
    evidence = Evidence(
        edited=edited,
        homes=changed,
        names=names,
        users=users,
        calling=reached.tests,
        untraced=reached.untraced,
        requesting=[*reached.requesting, *clients],
        loading=loading,
        distances=distances,
        nearby=[user.path for user in found if user.path not in test_code],
        self_testing=with_own_tests(subject.code, extent.paths),
    )
    tests = ranked_tests(suite, evidence)
    if not tests or reached.is_everything or _is_wide(subject, loading):
        tests += _all_others(subject, usage, suite, tests)
    ranked_users = _ranked_users(subject, suite, [u for u in found if u.path not in excluded])

    incomplete = [*subject.incomplete, *gap_reasons(atlas, changed)]
    incomplete += [*_untyped(subject), *_by_import_only(usage), *surface.incomplete]
    incomplete += [*_in_strings(subject), *([] if distances else _not_code(subject))]
    incomplete += _untraced(subject, reached, tests, users)
    radius = BlastRadius(
        changed=sorted(changed),
        base=work.base,
        dependents=[each for each in _ranked(atlas, suite, distances) if each.path not in excluded],
        tests=[test for test in tests if test.path not in excluded],
        definitions=_worth_telling(subject, users),
        users=[user for user in ranked_users if user.kind != GUESSED],
        guesses=[user for user in ranked_users if user.kind == GUESSED],
        is_by_definition=not subject.whole,
        surface=surface,
        libraries=subject.libraries,
        owners=owners_of(atlas, changed),
        companions=_companions(workspace, subject, incomplete),
        records=applicable_records(workspace, paths=changed, budget=_RECORDS_BUDGET),
        incomplete=incomplete,
    )
    return radius._replace(why=_why(workspace, subject, why, distances)) if why else radius


def _reach(
    subject: Subject, usage: Usage, suite: Suite, routes: list[Route], broken: set[str]
) -> Reached:
    """The code and tests that use the changed definitions.

    A new top-level name is left out, since only other changes use it, but a new method may override
    an old one.
    """
    symbols = [
        each.symbol
        for each in subject.definitions
        if each.how not in (ADDED, REMOVED) or "." in each.symbol.name
    ]
    whole = [path for path in sorted(subject.whole | broken) if _may_affect_tests(subject, path)]
    symbols += (Symbol(path, WHOLE_FILE) for path in whole[:_MOST_FILES_FOLLOWED])
    return reach(usage, suite, routes, symbols)


def _may_affect_tests(subject: Subject, path: str) -> bool:
    """Whether a file is code, or a template or data that code may read without importing it."""
    if family_of(path):
        return True
    language, file = language_of(path), subject.code.atlas.file(path)
    is_manifest = ecosystem_of(path) is not None
    if is_manifest or path.startswith(".") or file is None or file.kind in (DOCS, GENERATED):
        return False
    is_data = language is not None and language.role == DATA
    return (is_data or is_template(path)) and not subject.code.atlas.importers(path)


def _is_wide(subject: Subject, loading: Collection[str]) -> bool:
    """Whether too many files changed to look, or one that every test needs."""
    return len(subject.whole) > _MOST_FILES_FOLLOWED or sets_up_everything(subject.code, loading)


def _all_others(subject: Subject, usage: Usage, suite: Suite, tests: list[Test]) -> list[Test]:
    """The rest of the suite."""
    families = set(map(family_of, subject.files)) - {""}
    every = suite.runnable(path for family in families for path in usage.files_like(family))
    return [Test(path, _UNTRACED) for path in sorted(every - {test.path for test in tests})]


def _untraced(
    subject: Subject, reached: Reached, tests: list[Test], users: list[User]
) -> list[str]:
    """A note if the list of tests errs wide."""
    places = [*reached.blind_spots, *sorted(reached.unexplored | reached.loaded)]
    # That a whole file's importers are listed is what was asked for, and no gap.
    lost = {user.path for user in users if user.of.how == REMOVED}
    whole = {path for path in subject.whole | lost if family_of(path)}
    places = [path for path in places if path not in whole]
    if any(test.why == _UNTRACED for test in tests):
        places = places or subject.files
    reason = f"calls are not traced past {some(list(dict.fromkeys(places)), 2)}"
    return [f"{reason}, so the list of tests errs wide"] if places and tests else []


def _with_dependents(subject: Subject, files: set[str], known: dict[str, int]) -> dict[str, int]:
    """These files and their dependents, with distances.

    `known` holds the distances from all changed files, which can save a second search.
    """
    if files.issuperset(subject.files):
        return known | dict.fromkeys(subject.files, 0)
    stranded = subject.stranded if subject.whole else ()
    return dependents(subject.code.atlas, files, stranded) | dict.fromkeys(files, 0)


def _ranked(atlas: Atlas, suite: Suite, distances: dict[str, int]) -> list[Dependent]:
    tests, importers = suite.test_code(distances), atlas.importers_of(distances)
    rows = sorted((distance, -len(importers[path]), path) for path, distance in distances.items())
    return [Dependent(path, distance, path in tests) for distance, _, path in rows]


def _worth_telling(subject: Subject, users: list[User]) -> list[Changed]:
    """The changed definitions to report. A changed import is reported only if something used it."""
    used = {user.of for user in users}
    return [each for each in subject.definitions if each.kind != "import" or each in used]


def _ranked_users(subject: Subject, suite: Suite, users: list[User]) -> list[User]:
    """The users in order: those of the most severe change first, then code before tests, and
    files that the diff has not touched before those that it has."""
    tests, touched = suite.test_code({user.path for user in users}), set(subject.touched)
    return sorted(
        users,
        key=lambda user: (
            user.of.gravity,
            user.path in tests,
            user.kind == IMPORT,
            user.path in touched,
            user.path,
            user.of.symbol,
            user.line,
        ),
    )


def _untyped(subject: Subject) -> list[str]:
    """A note if a changed member is in a language that has no symbol model."""
    members = [
        one_line(each.symbol.name, 60)
        for each in subject.definitions
        if each.how != ADDED and each.kind == "method" and not symbol_family(each.symbol.path)
    ]
    reason = f"uses of {some(members, 2)} are matched by name, only in files that see the class"
    return [reason] if members else []


def _by_import_only(usage: Usage) -> list[str]:
    names = [one_line(symbol.name, 60) for symbol in usage.too_popular]
    reason = f"users of {some(names, 2)} are placed by their imports; ask by symbol for each line"
    return [reason] if names else []


def _in_strings(subject: Subject) -> list[str]:
    removed = (each.symbol for each in subject.definitions if each.how == REMOVED)
    found = [
        f"{show_path(path)}:{line}" for path, line in quoted_names(subject.code.atlas, removed)
    ]
    return [f"a removed name is still spelled in a string: {some(found, 4)}"] if found else []


def _not_code(subject: Subject) -> list[str]:
    """A note on the changed files that are not code.

    A template or a setting may be needed although nothing imports it.
    """
    manifests = {each.manifest for each in subject.libraries}
    files = subject.restored(subject.deleted).atlas.files(subject.files)
    unread = [
        file.path
        for file in files
        if file.kind != DOCS and file.path not in manifests
        if not is_code(file.path)
    ]
    return (
        [f"what reads {some(unread, 2)} without an import is traced only by its name"]
        if unread
        else []
    )


def _companions(workspace: Workspace, subject: Subject, incomplete: list[str]) -> list[Companion]:
    try:
        commits = recent_changes(workspace.repo)
    except GitError as error:
        incomplete.append(f"history could not be read: {error.message}")
        return []
    if is_shallow(workspace.repo):
        incomplete.append("the clone is shallow, so files that change together may be missed")
    excluded, touched = workspace.intent.excluded, set(subject.touched)
    return [
        each
        for each in companions(commits, set(subject.files))
        if each.path not in touched
        and each.path not in excluded
        and workspace.atlas.file(each.path)
    ]


def _why(workspace: Workspace, subject: Subject, given: str, distances: dict[str, int]) -> Why:
    path = workspace.relative(given)
    if path not in subject.files and workspace.atlas.file(path) is None:
        raise not_found(workspace.atlas, path)
    if path not in distances:
        return Why(path, [])
    atlas = subject.restored(subject.deleted).atlas
    return Why(path, import_chain(atlas, path, distances, subject.files))
