"""Names that Node and frameworks give a meaning without any config in the repository."""

from __future__ import annotations

from repotector.base.paths import join
from repotector.languages.javascript.manifests import declared_among
from repotector.languages.source_tree import SourceTree

NODE_BUILTINS = frozenset(
    """assert async_hooks buffer child_process cluster console constants crypto dgram
    diagnostics_channel dns domain events fs http http2 https inspector module net os path
    perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls
    trace_events tty url util v8 vm wasi worker_threads zlib""".split()
)
_VIRTUAL = tuple(
    """$app/ $env/ $service-worker #app #build #components #imports #internal/ #ui ~icons/
    ~pages ~react-pages /@ @generated/ @theme/ @theme-original/ @docusaurus/""".split()
)
# A framework's aliases live in a tsconfig that it generates, and that git ignores.
_NUXT_SOURCE = ("app/*", "*")
_FRAMEWORK_ALIASES: dict[str, dict[str, tuple[str, ...]]] = {
    "@sveltejs/kit": {"$lib": ("src/lib",), "$lib/*": ("src/lib/*",)},
    "nuxt": {
        **dict.fromkeys(("~/*", "@/*"), _NUXT_SOURCE),
        **dict.fromkeys(("~~/*", "@@/*"), ("*",)),
        "#shared/*": ("shared/*",),
    },
    "@vue/cli-service": {"@/*": ("src/*",)},
    "@docusaurus/core": {"@site/*": ("*",)},
}


def is_virtual(specifier: str) -> bool:
    """Whether a runtime, a bundler or a framework makes the module up."""
    is_route_types = "/$types" in specifier or "/+types/" in specifier
    return is_route_types or specifier.startswith(_VIRTUAL) or ":" in specifier.partition("/")[0]


def framework_aliases(tree: SourceTree, package: str) -> dict[str, list[str]]:
    return {
        pattern: [join(package, target) for target in targets]
        for framework in declared_among(tree, package, _FRAMEWORK_ALIASES)
        for pattern, targets in _FRAMEWORK_ALIASES[framework].items()
    }


def looks_like_alias(tree: SourceTree, package: str, name: str) -> bool:
    """Whether an undeclared name is likelier a bundler's alias than a package."""
    if name == "@" or name.startswith(("@/", "~", "#", "$")):
        return True
    top = name.removeprefix("@").partition("/")[0]
    return any(tree.is_folder(join(root, top)) for root in (package, join(package, "src")))
