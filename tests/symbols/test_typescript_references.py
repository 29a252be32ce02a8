"""What `broken-references` says of small changes to TypeScript and JavaScript."""

import pytest

from tests.support.symbols import Case

SHOP = """
export interface Options { size: number; gift?: boolean }
export interface Store { save(a: string): void }
export class Base { base() {} }
export class Cart extends Base { constructor(public owner: string) { super() } total(a: number) {} }
export class Big extends Cart { extra = 1 }
export enum Color { Red, Blue }
export namespace Tax { export const rate = 1 }
export const api = { fetchAll() {} }
export async function load(): Promise<Cart[]> { return [] }
export function send(options: Options) {}
export function make() { return { count: 1 } }
export function isBig(c: Cart): c is Big { return true }
export const Tag = ({ label }: { label: string }) => null
"""
NAMES = "Options, Store, Cart, Big, Color, Tax, api, load, send, make, isBig, Tag"
RENAME = ("total(", "sum(")
GONE, WRONG = "missing-member", "wrong-arguments"


def shop(use):
    user = f"import {{ {NAMES} }} from './index'\n{use}\n"
    return {"shop.ts": SHOP, "index.ts": "export * from './shop'", "use.tsx": user}


@pytest.mark.parametrize(
    ("use", "edit", "expected"),
    [
        ("new Cart('a').total(1)", RENAME, f"{GONE} total"),
        ("async function f() { (await load()).map(c => c.total(1)) }", RENAME, f"{GONE} total"),
        ("function f(cs: Cart[]) { for (const { total } of cs) {} }", RENAME, f"{GONE} total"),
        ("class A extends Cart { f() { this.total(1) } }", RENAME, f"{GONE} total"),
        ("vi.spyOn(Cart.prototype, 'total')", RENAME, f"{GONE} total"),
        ("Color.Red", ("Red, ", ""), f"{GONE} Red"),
        ("Tax.rate", ("rate", "share"), f"{GONE} rate"),
        ("api.fetchAll()", ("fetchAll", "all"), f"{GONE} fetchAll"),
        ("make().count", ("count", "n"), f"{GONE} count"),
        ("new Big('a').total(1)", ("a: number", "a: number, b: 1"), f"{WRONG} total"),
        ("new Big('a')", ("public owner: string", ""), f"{WRONG} Big"),
        ("send({ size: 1 })", ("gift?", "to: string; gift?"), f"{WRONG} send"),
        ("send({ size: 1, gift: true })", ("gift?", "wrap?"), f"{WRONG} send"),
        ("const t = <Tag label='a' />", ("label: string", "label: string; n: 1"), f"{WRONG} Tag"),
        ("class S implements Store { save() {} }", ("save(", "x(): 1; save("), "not-implemented S"),
        ("new Cart('a').total(1)", ("a: number", "a: number, b = 1"), ""),
        ("send({ size: 1 } as Options)", ("gift?", "to: string; gift?"), ""),
        ("const f = (o: any) => send({ ...o })", ("gift?", "to: string; gift?"), ""),
    ],
)
def test_a_changed_definition_breaks_only_the_uses_that_no_longer_fit(bench, use, edit, expected):
    bench.check(Case(shop(use), {"shop.ts": edit}, [f"use.tsx:2 {expected}"] if expected else []))


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ("function f(c: Cart) { c.extra }", f"{GONE} extra"),
        ("function f(c: Cart) { if (isBig(c)) c.extra }", ""),
        ("function f(c: Cart) { if (c instanceof Big || 'x' in c) c.extra + c.x }", ""),
        ("function f(cs: Cart[]) { cs.filter(isBig).map(c => c.extra) }", ""),
        ("function f(c: Cart | Options) { c.size }", ""),
        ("function f<T extends Cart>(c: T) { f(new Big('a')).extra; return c }", ""),
        ("const o: Partial<Options> = {}, p: Omit<Options, 'size'> = { gift: true }", ""),
        ("const o: Pick<Options, 'size'> = {}", f"{WRONG} Pick"),
        ("function f() { const g = (a: 1) => a; g() }", f"{WRONG} g"),
        ("function f(c: boolean | Options) { c.extra }", f"{GONE} extra"),
        ("function f(c: string | Options) { c.length }", ""),
        ("function f(all: Record<string, Options>) { all.a = all.a || {} }", ""),
        ("const d = { e: { size: 1 } }; let c: typeof d.e.size", ""),
        ("const d = { e: { size: 1 } }; let c: typeof d.e.other", f"{GONE} other"),
        ("declare function f<T extends Cart>(c: T): T & Store; f(new Big('a')).extra", ""),
        ("const e: Options | Error = { name: '', message: '' }", ""),
        ("expect(() => send({})).toThrow('no size')", ""),
        ("expect(() => send({})).not.toThrow(); expect(() => f()).toThrow()", f"{WRONG} send"),
        ("const a = 1; const a = 2", "duplicate a"),
        ("const o = { a: 1, a: 2 }", "duplicate a"),
        ("const A = 1; type A = 1; function f(): void; function f() {}", ""),
    ],
)
def test_new_code_is_held_to_the_types_that_it_uses(bench, use, expected):
    bench.check(Case(shop(""), shop(use), [f"use.tsx:2 {expected}"] if expected else []))


def test_a_merge_breaks_where_one_side_removes_a_name_that_the_other_uses(bench):
    before = {"a.ts": "import { x } from 'lib'\nfunction f() {\n  const y = 1\n  //\n}\n"}
    ours = {"a.ts": "// a\nfunction f() {\n\n  //\n}\n"}
    expected = ["a.ts:4 undefined-name x", "a.ts:4 undefined-name y"]
    bench.check(Case(before, ours, expected, theirs={"a.ts": ("  //", "x(y)")}))


@pytest.mark.parametrize(
    ("edit", "expected"), [(RENAME, [f"b.js:2 {GONE} total"]), (("total(a)", "total(a, b)"), [])]
)
def test_commonjs_loses_members_but_is_not_held_to_argument_counts(bench, edit, expected):
    before = {
        "a.js": "class Cart { total(a) {} }\nmodule.exports = { Cart }",
        "b.js": "const { Cart } = require('./a')\nnew Cart().total(1)",
    }
    bench.check(Case(before, {"a.js": edit}, expected))


def test_the_users_of_a_field_are_its_readers_and_the_literals_that_give_it(bench):
    files = shop(
        "send({ size: 1 })\nconst f = (o: Options) => o.size\nconst g = (o: any) => o.size"
    )
    assert bench.users(files, "shop.ts", "Options.size") == {"certain": ["use.tsx:2", "use.tsx:3"]}


def test_the_label_of_a_tuple_item_is_no_use_of_a_name(bench):
    before = {"a.ts": "function f() { const g = (a: 1) => a }"}
    bench.check(Case(before, {"a.ts": ("a }", "a; let t: [a: 1, a2?: 2] }")}))


@pytest.mark.parametrize(
    ("own", "name", "other", "is_blocked"),
    [
        ("interface Order {}", "Order", "", True),
        ("import { Order } from 'orders'", "Order", "let o = { a: 1 } // one: Order", True),
        ("const status = 1", "status", "", True),
        ("interface IdleDeadline {}", "IdleDeadline", "", False),
        ("type Transferable = 1", "Transferable", "", False),
        ("declare const GM_info: 1", "GM_info", "", False),
        ("import { D1Database } from '@cloudflare/workers-types'", "D1Database", "", False),
        ("interface KVNamespace {}", "KVNamespace", "export let kv: KVNamespace", False),
    ],
)
def test_a_name_that_is_lost_may_still_be_a_global(bench, own, name, other, is_blocked):
    use = f"typeof {name}" if "const" in own else name
    before = {"a.ts": f"{own}\nexport let a: {use}", "b.ts": f"export {{}}\n{other}"}
    expected = [f"a.ts:2 undefined-name {name}"] if is_blocked else []
    bench.check(Case(before, {"a.ts": (own, "")}, expected))


@pytest.mark.parametrize(
    ("source", "expected"), [("./text", ["a.ts:3 undefined-name Text"]), ("a-polyfill", [])]
)
def test_a_merge_may_not_turn_our_own_name_into_a_global(bench, source, expected):
    own = f"import {{ Text }} from '{source}'"
    before = {"text.ts": "export class Text {}", "a.ts": f"{own}\nexport {{}}\n//"}
    bench.check(Case(before, {"a.ts": (own, "")}, expected, {"a.ts": ("//", "new Text()")}))


@pytest.mark.parametrize(
    ("path", "binding", "others"),
    [
        ("a.ts", "using x = open()", {}),
        ("a.js", "await using x = open()", {}),
        ("a.ts", "for (var x of all) {}", {}),
        ("a.js", "/* global y, x */", {}),
        ("a.js", "x = 1", {}),
        ("a.svelte", "$: ({ x } = all)", {}),
        ("a.js", "", {"vite.config.js": "export default { define: { x: '1' } }"}),
        ("a.js", "", {".eslintrc.json": '{"globals": {"x": true}}'}),
        ("a.js", "", {"index.html": "<script>var y = 1, x = 2</script>"}),
        ("a.js", "", {"setup.js": "Object.assign(globalThis, { x: 1 })"}),
    ],
)
def test_a_name_that_is_bound_in_another_way_is_not_lost(bench, path, binding, others):
    code = "const x = 1\nuse(x)\nfunction other() { var x = 2 }"
    before = {path: f"<script>{code}</script>" if path.endswith("svelte") else code}
    bench.check(Case(before, {path: ("const x = 1", binding), **others}))
    bench.check(Case(before, {path: ("const x = 1", "")}, [f"{path}:2 undefined-name x"]))


@pytest.mark.parametrize(
    ("now", "expected"), [("post", [f"t.ts:2 {GONE} send"]), ("post as send", [])]
)
def test_a_spy_on_a_module_needs_its_export(bench, now, expected):
    before = {
        "mail.ts": "function send() {}\nexport { send }",
        "t.ts": "import * as mail from './mail'\nvi.spyOn(mail, 'send')",
    }
    bench.check(Case(before, {"mail.ts": f"function post() {{}}\nexport {{ {now} }}"}, expected))


def test_only_a_merge_fails_for_assigning_an_export_twice(bench):
    before = {"a.js": "// first\nconst f = 1\n// last"}
    first, last = ({"a.js": (f"// {place}", "exports.f = f")} for place in ("first", "last"))
    bench.check(Case(before, first, ["a.js:3 duplicate f"], theirs=last))
    bench.check(Case({}, {"a.js": "exports.f = undefined\nexports.f = 1"}))
