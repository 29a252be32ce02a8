"""Which language a file is in, and which module understands it."""

from __future__ import annotations

from importlib import import_module
from typing import NamedTuple, Protocol, cast

from repotector.languages.facts import Facts, Resolution
from repotector.languages.source_tree import SourceTree

CODE, PROSE, DATA = "code", "prose", "data"
MEMBERS_AND_CALLS = "names, members and calls"
IN_SCRIPTS = f"{MEMBERS_AND_CALLS} in scripts"


class Support(Protocol):
    """What the module of a language provides."""

    def extract(self, source: bytes, grammar: str) -> Facts:
        """All facts but the file's measures. `source` has no BOM and no CRLF."""

    def resolve(self, path: str, facts: Facts, tree: SourceTree) -> Resolution: ...


class Language(NamedTuple):
    name: str
    extensions: str
    module: str = ""
    """The module that extracts and resolves it. Without one, the language is orientation-lite:
    its files are only listed and measured."""
    grammar: str = ""
    role: str = CODE
    depth: str = ""
    """What `broken-references` checks in it. If anything, its folder has a `semantics.py`."""

    def support(self) -> Support:
        return cast(Support, import_module(f"repotector.languages.{self.module}"))


LANGUAGES = (
    Language("python", "py pyi pyw", "python", "python", depth=MEMBERS_AND_CALLS),
    Language("javascript", "js jsx mjs cjs", "javascript", "javascript", depth=MEMBERS_AND_CALLS),
    Language("typescript", "ts mts cts", "javascript", "typescript", depth=MEMBERS_AND_CALLS),
    Language("typescript", "tsx", "javascript", "tsx", depth=MEMBERS_AND_CALLS),
    Language("vue", "vue", "javascript", "vue", depth=IN_SCRIPTS),
    Language("svelte", "svelte", "javascript", "svelte", depth=IN_SCRIPTS),
    Language("astro", "astro", "javascript", "astro", depth=IN_SCRIPTS),
    Language("go", "go", "go", "go", depth=MEMBERS_AND_CALLS),
    Language("rust", "rs", "rust", "rust", depth=MEMBERS_AND_CALLS),
    Language("java", "java", "java", "java", depth=MEMBERS_AND_CALLS),
    Language("c", "c h", "c", "c"),
    Language("c++", "cc cpp cxx hh hpp hxx inl ipp tcc", "c", "cpp"),
    Language("kotlin", "kt kts", "kotlin", "kotlin"),
    Language("scala", "scala sc", "scala", "scala"),
    Language("c#", "cs", "csharp", "csharp"),
    Language("php", "php", "php", "php"),
    Language("ruby", "rb rake", "ruby", "ruby"),
    Language("elixir", "ex exs", "elixir", "elixir"),
    Language("haskell", "hs", "haskell", "haskell"),
    Language("swift", "swift"),
    Language("objective-c", "m mm"),
    Language("dart", "dart"),
    Language("lua", "lua"),
    Language("perl", "pl pm"),
    Language("r", "r"),
    Language("julia", "jl"),
    Language("zig", "zig"),
    Language("ocaml", "ml mli"),
    Language("f#", "fs fsx"),
    Language("clojure", "clj cljs cljc"),
    Language("erlang", "erl hrl"),
    Language("groovy", "groovy"),
    Language("cython", "pyx pxd"),
    Language("shell", "sh bash zsh"),
    Language("powershell", "ps1"),
    Language("markdown", "md mdx markdown", role=PROSE),
    Language("restructuredtext", "rst", role=PROSE),
    Language("asciidoc", "adoc", role=PROSE),
    Language("text", "txt", role=PROSE),
    Language("sql", "sql", role=DATA),
    Language("prisma", "prisma", role=DATA),
    Language("graphql", "graphql gql", role=DATA),
    Language("protobuf", "proto", role=DATA),
    Language("terraform", "tf", role=DATA),
    Language("css", "css scss sass less styl pcss", role=DATA),
    Language("html", "html htm", role=DATA),
    Language("json", "json jsonc json5", role=DATA),
    Language("yaml", "yaml yml", role=DATA),
    Language("toml", "toml", role=DATA),
    Language("xml", "xml", role=DATA),
)
_BY_EXTENSION = {
    extension: language for language in LANGUAGES for extension in language.extensions.split()
}


def extension_of(path: str) -> str:
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    return extension.lower() if stem else ""


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(extension_of(path))


def is_code(path: str) -> bool:
    """Whether the file is in a programming language, by its extension."""
    language = language_of(path)
    return language is not None and language.role == CODE


def family_of(path: str) -> str:
    """The module that resolves this file's imports. Empty if none does."""
    language = language_of(path)
    return language.module if language else ""


def language_for_extension(extension: str) -> Language:
    return _BY_EXTENSION[extension]


def symbol_family(path: str) -> str:
    """The family of a file whose language has a symbol model. Otherwise empty."""
    language = language_of(path)
    return language.module if language and language.depth else ""
