"""What a name means in a Python module, followed through imports."""

from __future__ import annotations

import builtins

from repotector.base.paths import folder_of, join
from repotector.languages.facts import STAR
from repotector.languages.model.declarations import ALIAS
from repotector.languages.model.references import Reference
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    ALWAYS,
    BREAKS,
    CANNOT_TELL,
    EXTERNAL,
    FOUND,
    IF_IT_WORKED,
    MISSING,
    MODULE,
    NO_ANSWER,
    UNDEFINED_NAME,
    UNRESOLVED,
    Answer,
    Fit,
    Problem,
    Scope,
    Symbol,
    Value,
    declared,
    found,
)

# What other versions and platforms of Python have built in, and what common tools put there.
_SOMETIMES_BUILT_IN = frozenset(
    "WindowsError PythonFinalizationError ImportCycleError frozendict sentinel unicode basestring "
    "long xrange unichr raw_input reload cmp file buffer execfile reduce reveal_type reveal_locals "
    "get_ipython display tags exit quit help copyright credits license _".split()
)


def global_name(program: Program, path: str, name: str) -> Answer:
    """What a name that no function binds means in this file."""
    answer = _in_file(program, path, name, set())
    if answer.status == FOUND or program.model(path).named(name):
        return answer
    if name != "_" and hasattr(builtins, name):
        return found(Value(EXTERNAL, library=f"builtins.{name}"))
    if answer.status == UNRESOLVED or is_special(name):
        return NO_ANSWER
    return Answer(MISSING, counts=IF_IT_WORKED if name in _SOMETIMES_BUILT_IN else ALWAYS)


def fit_at_run_time(program: Program, use: Reference, path: str) -> Fit:
    """The verdict on running code that uses a name which `if TYPE_CHECKING` imports."""
    is_bound_again = len(program.model(path).named(use.name)) != 1 or hasattr(builtins, use.name)
    if is_bound_again or path.endswith(".pyi"):
        return CANNOT_TELL
    message = f"uses `{use.name}` at run time, but imports it only under `TYPE_CHECKING`"
    cause = Symbol(path, use.name)
    return Fit(BREAKS, Problem(UNDEFINED_NAME, use.name, use.line, message, cause))


def is_special(name: str) -> bool:
    """Whether Python itself may supply the name, as it does `__file__`."""
    return name.startswith("__") and name.endswith("__")


def attribute_of(program: Program, module: Value, name: str) -> Answer:
    """What `module.name` means. In a package, it may be a submodule."""
    path = module.path
    is_file = path.endswith((".py", ".pyi", ".pyw"))
    answer = _in_file(program, path, name, set()) if is_file else NO_ANSWER
    if answer.status == FOUND:
        return answer._replace(owner=module)
    is_package = not is_file or "/__init__." in f"/{path}"
    folder = folder_of(path) if is_file else path
    if is_package and not (is_file and program.model(path).named(name)):
        if submodule := _module_at(program, join(folder, name)):
            return Answer(FOUND, submodule, module)
        if any(child.startswith(f"{name}.") for child in program.files.children(folder)):
            return Answer(UNRESOLVED, None, module)
    if answer.status != MISSING or is_special(name):
        return Answer(UNRESOLVED, None, module)
    # A package may get a private submodule from a build, and a stub may leave names out.
    is_unsure = path.endswith(".pyi") or (is_package and name.startswith("_"))
    return Answer(MISSING, None, module, IF_IT_WORKED if is_unsure else ALWAYS)


def _in_file(program: Program, path: str, name: str, seen: set[str]) -> Answer:
    model, facts = program.model(path), program.files.facts(path)
    declarations = model.named(name)
    if declarations and all(each.kind == ALIAS for each in declarations):
        origins = {each.type for each in declarations}
        answers = {program.resolve(origin, Scope(path)).value for origin in origins}
        return found(answers.pop()) if len(answers) == 1 else NO_ANSWER
    if declarations:
        return found(declared(path, declarations))
    if facts is None or not model.is_whole:
        return NO_ANSWER
    is_closed = not facts.open_exports and name not in facts.bindings
    seen.add(path)
    links = program.files.resolution(path).links
    for star in reversed([each for each in facts.imports if (STAR, STAR) in each.names]):
        target = next((it.target for it in links if it.specifier == star.specifier), None)
        if target is None:
            is_closed = False
        elif target not in seen and _star_passes(program, target, name):
            answer = _in_file(program, target, name, seen)
            if answer.status == FOUND:
                return answer
            is_closed &= answer.status == MISSING and name not in _exports(program, target)
    return Answer(MISSING) if is_closed else NO_ANSWER


def _exports(program: Program, path: str) -> tuple[str, ...]:
    facts = program.files.facts(path)
    return facts.exports if facts else ()


def _star_passes(program: Program, path: str, name: str) -> bool:
    """Only a literal `__all__` is sure to hold a name back."""
    facts = program.files.facts(path)
    return facts is None or "fixed_star" not in facts.extra or name in facts.exports


def imported(program: Program, path: str, specifier: str, name: str) -> Answer:
    """What `from specifier import name` gives. Without a name, the module itself."""
    resolution = program.files.resolution(path)
    links = [link for link in resolution.links if link.specifier == specifier]
    for link in links:
        module = Value(MODULE, link.target)
        if any(taken == name for taken, _ in link.names):
            return found(attribute_of(program, module, name).value)
        if not link.names and _last_step(link.target) == (name or specifier.rpartition(".")[2]):
            package = _module_at(program, folder_of(_stem(link.target))) if name else None
            # `from .cart import cart` in a package hides its submodule `cart`.
            if package and package.path != path and _is_hidden(program, package.path, name):
                return found(attribute_of(program, package, name).value)
            return found(module)
    is_ours = links or specifier.startswith(".")
    if is_ours or any(each.specifier == specifier for each in resolution.unresolved):
        return NO_ANSWER
    return found(Value(EXTERNAL, library=f"{specifier}.{name}".rstrip(".")))


def _is_hidden(program: Program, package: str, name: str) -> bool:
    facts = program.files.facts(package)
    if facts is None:
        return False
    has_star = any((STAR, STAR) in each.names for each in facts.imports)
    return name in facts.bindings or has_star


def top_package(program: Program, path: str, specifier: str) -> Answer:
    """The `a` that `import a.b.c` binds."""
    module = imported(program, path, specifier, "").value
    if module is None or module.kind == EXTERNAL:
        return found(module and module._replace(library=specifier.partition(".")[0]))
    return found(_module_at(program, _stem(module.path).rsplit("/", specifier.count("."))[0]))


def on_path(program: Program, name: str) -> Answer:
    """The one top-level package or module of the repository with this name."""
    files = program.files
    packages = [path for path in files.named("__init__.py") if _last_step(path) == name]
    candidates = [*packages, *files.named(f"{name}.py")]
    tops = [it for it in candidates if "__init__.py" not in files.children(folder_of(_stem(it)))]
    # A loose script is often a namesake of the library that is meant.
    likely = [it for it in tops if it in packages or folder_of(it) in ("", "src")]
    return found(Value(MODULE, likely[0])) if len(likely) == 1 else NO_ANSWER


def _module_at(program: Program, stem: str) -> Value | None:
    """The package, module or plain folder at this path without an extension."""
    folder, _, name = stem.rpartition("/")
    inside = program.files.children(stem)
    if "__init__.py" in inside:
        return Value(MODULE, join(stem, "__init__.py"))
    if f"{name}.py" in program.files.children(folder):
        return Value(MODULE, f"{stem}.py")
    return Value(MODULE, stem) if inside else None


def _stem(path: str) -> str:
    return path.rpartition(".")[0].removesuffix("/__init__")


def _last_step(path: str) -> str:
    return _stem(path).rpartition("/")[2]
