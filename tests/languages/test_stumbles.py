"""Syntax that a grammar lacks costs only the declaration that holds it."""

import pytest

from repotector.languages.extraction import extract

TODAYS_SYNTAX = [
    ("go", "var x = new(42)"),
    ("go", 'func f() { _, _, _ = new(a + b), new("s"), new([]int) }'),
    ("go", "func f() { _, _ = new(T{A: 1}), new(map[string]struct{}) }"),
    ("go", "func (s *S) Map[T any, U ~[]T](f func() T) T { return f() }"),
    ("rs", 'unsafe extern "C" { pub safe fn f(); safe static X: u8; unsafe static Y: u8; }'),
    ("rs", "impl const A for B {}\nfn f<T: [const] A>(g: impl async Fn()) { h(str![[1]]); }"),
    ("rs", "fn f() { let S { #[cfg(unix)] x, .. } = s; }"),
    ("py", "a = [*x for x in y]\nb = {**x for x in y}\nc = *d.e(), *[1]"),
    ("py", "lazy import a\ntype A[T = int] = list[T]"),
    ("java", "import module java.base;\nclass A { A() { int x = 1; super(x); } }"),
    ("java", "class A { void f(String @N ... a) { switch (a) { case B _, C _ -> {} } } }"),
    ("java", "class A { boolean f(Object o) { return o instanceof B.C(int x); } }"),
    ("ts", "for (using a of b) {}\nasync function f() { for (await using c of d) {} }"),
    ("ts", "class A { static accessor x = 1; private static override accessor #y: T }"),
    ("js", "class A { static accessor x = 1; accessor y }"),
    ("ts", 'type A = import("x").T[]\nf<typeof import("x")>()'),
    ("ts", 'export * from "x" with { type: "json" }'),
    ("tsx", "const B = styled.div<{ size: Map<A, B>; on: () => void }>`\n  width: 1px;\n`;"),
    ("ts", "interface C {\n  all: number // Each.\n  /** Open. */\n  in_progress?: number\n}"),
    ("ts", "interface C {\n  in: number\n  abstract: boolean\n  in2: 1\n}"),
    ("ts", "type A = [symbol: string, object?: 1]"),
]
# Each has `kept` before an error and `later` after it. No grammar will ever read `§ §`.
STUMBLING = {
    "py": "def kept(): pass\ndef odd():\n    return (hidden § §\ndef later(): pass\n",
    "ts": "export const kept = 1\nexport function odd() {\n  hidden({ § §\n}\n"
    "export function later() {}\n",
    "go": "package a\nfunc kept() {}\nfunc odd() {\n\thidden({ § §\n}\nfunc later() {}\n",
    "rs": "fn kept() {}\nfn odd() {\n    hidden({ § §\n}\nfn later() {}\n",
    "java": "class A {\n  void kept() {}\n  void odd() { hidden(§ §); }\n  void later() {}\n}\n",
}


@pytest.mark.parametrize(("extension", "text"), TODAYS_SYNTAX)
def test_todays_syntax_is_read_whole(extension, text):
    header = "package a\n" if extension == "go" else ""
    facts = extract(f"{header}{text}\n".encode(), extension)
    assert (facts.state, facts.unread_words) == ("parsed", ())


@pytest.mark.parametrize("extension", STUMBLING)
def test_an_error_costs_only_its_own_declaration(extension):
    facts = extract(STUMBLING[extension].encode(), extension)
    assert {"kept", "later"} <= {each.name.rpartition(".")[2] for each in facts.definitions}
    assert [name for name in ("kept", "hidden", "later") if facts.may_hide(name)] == ["hidden"]


@pytest.mark.parametrize(
    ("extension", "text"),
    [("py", "from § import *\n"), ("ts", "export * § § 'a'\n"), ("js", "module.exports = §{\n")],
)
def test_an_unread_part_that_may_pass_names_on_leaves_the_file_open(extension, text):
    assert extract(text.encode(), extension).open_exports


PROJECT = {
    "lib.py": "def gone(): pass\ndef odd():\n    return § §\n",
    "use.py": "from lib import gone, odd\n",
    "lib.ts": "export function gone() {}\nexport const odd = § §;\n",
    "use.ts": 'import { gone, odd } from "./lib";\n',
    "go.mod": "module example.com/m\n",
    "lib/lib.go": "package lib\nfunc Gone() {}\nfunc Odd() { § § }\n"
    "func (s S) Map[T any](t T) *int { return new(1) }\ntype S int\n",
    "use.go": 'package m\nimport "example.com/m/lib"\n'
    "func f() { lib.Gone(); lib.Odd() }\nfunc g() { x § §; unknown() }\n",
    "Cargo.toml": '[package]\nname = "m"\nedition = "2021"\n',
    "src/lib.rs": "mod a;\nuse a::{gone, odd};\nfn f() { § § }\n",
    "src/a.rs": 'pub fn gone() {}\npub fn odd() { println!("a"); § § }\n',
    "j/a/Lib.java": "package a;\npublic class Lib {\n  public static void gone() {}\n"
    "  public static void odd() { § § }\n}\n",
    "j/a/Use.java": "package a;\nimport static a.Lib.gone;\nimport static a.Lib.odd;\n"
    "class Use {\n  void f() { gone(); odd(); }\n  void g() { § § }\n}\n",
}
USERS = ["j/a/Use.java", "src/lib.rs", "use.go", "use.py", "use.ts"]


def test_a_name_removed_from_a_file_that_stumbles_is_missed_in_every_language(repo):
    repo.commit(PROJECT).guard()
    assert repo.json("gates")["debt"] == []
    libraries = ("lib.py", "lib.ts", "lib/lib.go", "src/a.rs", "j/a/Lib.java")
    repo.write({path: PROJECT[path].replace("one(", "ot(") for path in libraries})
    assert [each["path"] for each in repo.json("gates", status=1)["regressions"]] == USERS


def test_a_name_removed_from_the_unread_part_itself_is_missed(repo):
    repo.commit(PROJECT).guard()
    repo.write({"lib.ts": PROJECT["lib.ts"].replace("odd", "even")}).git("add", "-A")
    [finding] = repo.json("gates", "--staged", status=1)["regressions"]
    assert '"odd"' in finding["message"]
