"""The ways in which TypeScript code comes by a value or builds one, and what then breaks."""

import pytest

from tests.support.symbols import Case

SHOP = """
export class Cart {
  total(a: number) { return 1 }
  static make() { return new Cart() }
  async next(): Promise<Cart> { return this }
}
export interface Item { price: number; name?: string }
export interface Store { save(): void }
export type Kind = 'a' | 'b'
export enum Color { Red, Blue }
export type Event = { kind: 'a'; x: 1 } | { kind: 'b'; y: 1 }
export function take(item: Item) {}
export function state(x: 1) { if (x) { return { busy: 1 } } return { busy: 2 } }
"""
HEAD = "import { Cart, Item, Store, Kind, Color, Event, take, state } from './shop'\n"
RENAME, QUANTITY = ("total(", "sum("), ("name?", "quantity: number; name?")
GONE, WRONG = "missing-member", "wrong-arguments"


def check(bench, use, edit, expected):
    """As one commit, and as the merge of the edit with the use."""
    shop, user = {"shop.ts": SHOP}, {"use.ts": HEAD + use}
    expected = [f"use.ts:2 {expected}"] if expected else []
    bench.check(Case(shop | user, {"shop.ts": edit}, expected))
    bench.check(Case(shop, {"shop.ts": edit}, expected, theirs=user))


@pytest.mark.parametrize(
    "use",
    [
        "class S { c = inject(Cart); f() { this.c.total(1) } }",
        "module.get<Cart>(Cart).total(1)",
        "function f(m: Record<string, Cart>) { Object.entries(m).map(([k, c]) => c.total(1)) }",
        "function f(m: Record<Kind, Cart>) { m.a.total(1) }",
        "[new Cart(), Cart.make()][0].total(1)",
        "function f(c = new Cart()) { c.total(1) }",
        "function f(...cs: Cart[]) { cs.reduce((n, c) => n + c.total(1), 0) }",
        "function f(a: string[]) { a.map(x => new Cart()).forEach(c => c.total(1)) }",
        "async function f(c: Cart) { const [a] = await Promise.all([c.next(), 1]); a.total(1) }",
        "try {} catch (e) { if (e instanceof Cart) e.total(1) }",
        "function f(x: any) { (<Cart>x).total(1) }",
        "function f(c: jest.Mocked<Cart>) { c.total.mockReturnValue(1) }",
        "function f(c: Cart) { using d = c; d.total(1) }",
        "type T = Pick<Cart, 'next' | 'total'>",
        "class Big extends Cart { override total(a: number) { return 2 } }",
        "function g() { const c = new Cart(); if (c) { return c } return c }; g().total(1)",
    ],
)
def test_a_renamed_method_is_missed_however_its_object_came(bench, use):
    check(bench, use, RENAME, f"{GONE} total")


@pytest.mark.parametrize(
    ("use", "edit", "expected"),
    [
        ("Cart.make()", ("static make", "make"), f"{GONE} make"),
        ("const { busy } = state(1)", ("busy", "idle"), f"{GONE} busy"),
        ("const i = { price: 1 }; take(i)", QUANTITY, f"{WRONG} take"),
        ("function f() { const i = { price: 1 }; take(i) }", QUANTITY, f"{WRONG} take"),
        ("const base = { name: '' }; take({ ...base, price: 1 })", QUANTITY, f"{WRONG} take"),
        ("const f = (a: 1[]): Item[] => a.map(price => ({ price }))", QUANTITY, f"{WRONG} Item"),
        ("const p: Promise<Item> = Promise.resolve({ price: 1 })", QUANTITY, f"{WRONG} Promise"),
        ("useState<Item>({ price: 1 })", QUANTITY, f"{WRONG} Item"),
        ("const e: Event = { kind: 'a', x: 1 }", ("x: 1 }", "x: 1; z: 1 }"), f"{WRONG} Event"),
        ("const r: Record<Kind, 1> = { a: 1, b: 1 }", ("| 'b'", "| 'b' | 'c'"), f"{WRONG} Record"),
        ("function f(r: { [k in Kind]?: 1 }) { r.b }", ("| 'b'", "| 'c'"), f"{GONE} b"),
        ("const r: Partial<Record<Kind, 1>> = { b: 1 }", ("| 'b'", "| 'c'"), f"{WRONG} Partial"),
        (
            "const r: Record<Color, 1> = { [Color.Red]: 1, [Color.Blue]: 1 }",
            ("Blue", "Blue, Green"),
            f"{WRONG} Record",
        ),
        (
            "export default class implements Store { save() {} }",
            ("save(", "load(): 1; save("),
            "not-implemented default",
        ),
    ],
)
def test_what_no_longer_has_all_that_its_type_requires_is_blocked(bench, use, edit, expected):
    check(bench, use, edit, expected)


@pytest.mark.parametrize(
    ("use", "edit"),
    [
        ("const i = { price: 1, name: '' }; take(i)", ("; name?: string", "")),
        ("const i = { price: 1 }; const f = (i: any) => take(i)", QUANTITY),
        ("const f = (i: Item) => take({ ...i, price: 1 })", QUANTITY),
        ("const f = <T extends { price: 1 }>(i: T) => take({ ...i })", QUANTITY),
        ("const f = (a: 1[]): Item[] => a.map(price => ({ price, name: '' }))", ("name?", "n?")),
        ("const f = (a: 1[]) => a.map(price => ({ price })) as Item[]", QUANTITY),
        ("const e: Event = { kind: 'b', y: 1 }", ("x: 1 }", "x: 1; z: 1 }")),
        ("const r: Record<Kind, 1> = { a: 1, b: 1 }", ("| 'b'", "| string")),
        ("const r: Record<Color, 1> = { 0: 1, [Color.Blue]: 1 }", ("Red", "Rose")),
        (
            "const r: Record<Color, 1> = { [Color.Red]: 1, [Color.Blue]: 1 }",
            ("Blue", "Blue, Navy = Blue"),
        ),
        ("const r: { [k in Kind]?: 1 } = { a: 1 }", ("| 'b'", "| 'b' | 'c'")),
        ("function f(k: Kind) { k.bold() }", ("| 'b'", "| 'c'")),
        ("class Big extends Cart { override [Symbol.iterator]() {} }", RENAME),
    ],
)
def test_what_still_suits_its_type_is_silent(bench, use, edit):
    check(bench, use, edit, "")


def test_a_member_with_a_common_name_is_missed_through_any_number_of_imports(bench):
    files = {f"other{number}.ts": "export const f = (it: any) => it.price" for number in range(60)}
    files["shop.ts"] = SHOP
    files["load.ts"] = "import type { Item } from './shop'\nexport declare function load(): Item"
    files["use.ts"] = "import { load } from './load'\nload().price"
    expected = [f"use.ts:2 {GONE} price"]
    bench.check(Case(files, {"shop.ts": ("price: number;", "")}, expected))


def test_a_file_that_the_grammar_needs_respelt_keeps_its_names(bench):
    code = """
        export interface Load {
          <T>(a: 1): T
          <T>(a: 1, b: 1): T
        }
        export function f(load: Load, it: { type: 1; abstract?: 1 }) {
          const { type } = it
          return load(type, it.abstract) && load()
        }
    """
    bench.check(Case({}, {"a.ts": code}, [f"a.ts:7 {WRONG} load"]))
    bench.check(Case({}, {"a.ts": code.replace(" && load()", "")}))


@pytest.mark.parametrize("header", ["limit(): this", "limit()"])
def test_a_method_that_gives_this_keeps_the_subclass(bench, header):
    def files(in_base, in_subclass):
        base = f"class Query {{ {header} {{ return this }} {in_base} }}"
        return {"query.ts": f"{base}\nexport class Select extends Query {{ {in_subclass} }}"}

    user = {"use.ts": "import { Select } from './query'\nnew Select().limit().where()"}
    bench.check(Case(files("where() {}", "") | user, files("", "where() {}")))
    bench.check(Case(files("", "where() {}") | user, files("", ""), [f"use.ts:2 {GONE} where"]))


@pytest.mark.parametrize(("use", "expected"), [("m.go()", [f"b.js:2 {GONE} go"]), ("m.go?.()", [])])
def test_plain_javascript_misses_an_export_of_a_whole_module(bench, use, expected):
    before = {"a.js": "export function go() {}", "b.js": f"import * as m from './a.js'\n{use}"}
    bench.check(Case(before, {"a.js": ("go", "run")}, expected))


def test_a_component_that_forwards_a_ref_requires_its_props(bench):
    before = {
        "a.tsx": "type Props = { a: 1 }\nexport const Tag = forwardRef<Div, Props>(() => null)",
        "b.tsx": "import { Tag } from './a'\nconst it = <Tag a={1} ref={null} />",
    }
    bench.check(Case(before, {"a.tsx": ("a: 1", "a: 1; b: 1")}, [f"b.tsx:2 {WRONG} Tag"]))


@pytest.mark.parametrize("taken", ["Emitter", "{ EventEmitter as Emitter }"])
def test_an_emitter_can_lose_only_its_own_methods(bench, taken):
    own = "send() {} emit() {}"
    before = {
        "a.ts": f"import {taken} from 'node:events'\nexport class Bus extends Emitter {{ {own} }}",
        "b.ts": "import { Bus } from './a'\nnew Bus().send(); new Bus().emit()",
    }
    bench.check(Case(before, {"a.ts": (own, "")}, [f"b.ts:2 {GONE} send"]))


def test_a_record_may_have_many_keys(bench):
    keys = " | ".join(f"'key{number}'" for number in range(90))
    before = {"a.ts": f"type Key = {keys}\nconst it: Partial<Record<Key, 1>> = {{ key7: 1 }}"}
    bench.check(Case(before, {"a.ts": ("'key7' | ", "")}, [f"a.ts:2 {WRONG} Partial"]))


@pytest.mark.parametrize(
    ("added", "expected"),
    [("{ other: 1 }", [f"use.ts:2 {GONE} price"]), ("{ price: 1 }", []), ("extends Lib {}", [])],
)
def test_only_what_an_augmentation_adds_is_excused(bench, added, expected):
    use = f"(it: Item) => it.price\ndeclare module './shop' {{ interface Item {added} }}\n"
    before = {"shop.ts": SHOP, "use.ts": HEAD + use}
    bench.check(Case(before, {"shop.ts": ("price: number;", "")}, expected))
