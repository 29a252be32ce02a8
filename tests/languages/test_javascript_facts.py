"""What is read from one JavaScript or TypeScript file."""

import textwrap

import pytest

from repotector.languages.extraction import extract
from repotector.languages.facts import PARSED, flag_names


def facts_of(text, extension="ts"):
    return extract(textwrap.dedent(text).removeprefix("\n").encode(), extension)


IMPORTS = {
    "import a, {b as c, type D} from 'x'": ("", "default:a b:c D:D", ""),
    "import * as all from 'x'": ("", "", "all"),
    "import type {A} from 'x'": ("type-only", "A:A", ""),
    "import {type A, type B as C} from 'x'": ("type-only", "A:A B:C", ""),
    "import type from 'x'": ("", "default:type", ""),
    "import {a} from 'x'; export {a as b}": ("re-export", "a:a", ""),
    "export {default, a as 'b c', type} from 'x'": (
        "re-export",
        "default:default a:b c type:type",
        "",
    ),
    "export type * from 'x'": ("type-only re-export", "*:*", ""),
    "export * as all from 'x'": ("re-export", "", "all"),
    "import all = require('x')": ("", "", "all"),
    "export import all = require('x')": ("re-export", "", "all"),
    "let a: import('x').A[]": ("type-only", "A:A", ""),
    "f<typeof import('x')>()": ("type-only", "", ""),
    "declare module 'm' { export * from 'x' }": ("type-only", "*:*", ""),
    "const {a, b: c, d = 1} = require('x')": ("", "a:a b:c", ""),
    "const b = require('x').a": ("", "a:b", ""),
    "module.exports = require('x')": ("re-export", "*:*", ""),
    "module.exports = {a: require('x')}": ("re-export", "", "a"),
    "function f() { const all = require('x') }": ("deferred", "", "all"),
    "try { require('x') } catch {}": ("guarded", "", ""),
    "try { require('x') } finally {}": ("", "", ""),
    "try { f(() => require('x')) } catch {}": ("deferred", "", ""),
    "if (a) require('x')": ("conditional", "", ""),
    "const {a} = await import('x')": ("deferred", "a:a", ""),
    "const {a} = await import('x'); export type * from 'y'": ("deferred", "a:a", ""),
    "const promise = import('x')": ("deferred", "", ""),
    "import('x').then((m) => m.Page)": ("deferred", "Page:Page", ""),
    "await import('x').then((m) => m.Page)": ("deferred", "Page:Page", ""),
    "const {a} = await import('x').catch(f)": ("deferred guarded", "", ""),
    "await import('x', {with: {}}).then(f)": ("deferred", "", ""),
    "import('x').catch(f)": ("deferred guarded", "", ""),
}


@pytest.mark.parametrize("text", IMPORTS)
def test_how_an_import_is_made(text):
    [found] = (each for each in facts_of(text).imports if each.specifier == "x")
    names = " ".join(map(":".join, found.names))
    assert (" ".join(flag_names(found.flags)), names, found.binds) == IMPORTS[text]


def test_definitions_have_spans_purposes_and_signatures_without_values():
    facts = facts_of("""
        // Copyright Acme.

        /** @fileoverview Prices a cart. */
        import {b} from './b'
        const lib = require('lib')
        export const KEY: string = 'hidden', {a, c: [d = 'hidden']} = b
        /**
         * Adds up. Slowly.
         * @param key unused
         */
        export function total(key: string): number
        export function total(key = 'hidden', {n = 'hidden'} = {}) {}
        @Injectable('hidden')
        export default class Cart<T> extends mix('hidden') {
          token = 'hidden'
          // Empties it.
          @Log()
          async clear(@Inject('hidden') all?: boolean): Promise<void> {}
          add = (item: T) => {}
        }
        const half = async (n: number) => n / 2 // No purpose of what follows.
        type Id<T> = 'hidden'
        export namespace Tax { export enum Rate { Low = 'hidden' } }
    """)
    assert facts.purpose == "Prices a cart."
    assert [tuple(each) for each in facts.definitions] == [
        ("KEY", "variable", 6, 6, "const KEY: string", ""),
        ("a", "variable", 6, 6, "const a", ""),
        ("d", "variable", 6, 6, "const d", ""),
        ("total", "function", 11, 12, "function total(key: string): number", "Adds up."),
        ("Cart", "class", 13, 20, "class Cart<T> extends mix", ""),
        (
            "Cart.clear",
            "method",
            17,
            18,
            "async clear( all?: boolean): Promise<void>",
            "Empties it.",
        ),
        ("Cart.add", "method", 19, 19, "add = (item: T) =>", ""),
        ("half", "function", 21, 21, "const half = async (n: number) =>", ""),
        ("Id", "type", 22, 22, "type Id<T>", ""),
        ("Tax", "namespace", 23, 23, "namespace Tax", ""),
        ("Tax.Rate", "enum", 23, 23, "enum Rate", ""),
    ]
    assert facts.exports == ("KEY", "a", "d", "total", "default", "Tax")


@pytest.mark.parametrize("extension", ["js", "ts"])
def test_default_values_stay_out_of_signatures(extension):
    [found] = facts_of("function f(a = 'hidden', {b = 'hidden'}, c) {}", extension).definitions
    assert found.signature == "function f(a = …, {b = …}, c)"


EXPORTS = {
    "function a() {}; function b() {}; export {a as c}": ({"c": "a"}, False),
    "export default function page() {}": ({"default": "page"}, False),
    "export default () => {}": ({"default": "default"}, False),
    "const a = 1; export default a": ({"default": "a"}, False),
    "export const a = require('x')": ({"a": "a"}, False),
    "function unexported() {}": ({}, False),
    "declare const a: 1; export type B = 1": ({"a": "a", "B": "B"}, False),
    "type A = 1; export class B { f() {} }": ({"B": "B"}, False),
    "module.exports = {a, b: c, d() {}}": ({"a": "a", "b": "c", "d": "d"}, True),
    "exports = module.exports = make; exports.a = 1": ({"default": "make", "a": "a"}, True),
    "(function () { exports.a = 1 })()": ({}, True),
    "export = a": ({"default": "a"}, True),
    "declare module 'x' { export const a: 1 }": ({}, True),
    "export const a = 1; )": ({"a": "a"}, False),
}


@pytest.mark.parametrize("text", EXPORTS)
def test_bindings_and_whether_they_are_all(text):
    facts = facts_of(text)
    assert (facts.bindings, facts.open_exports) == EXPORTS[text]


def test_a_type_defined_in_a_comment_can_be_imported():
    text = "/** @typedef {{a: {b: 1}}} Shape */\n/** @callback Done */\nexport const a = 1"
    assert set(facts_of(text, "js").bindings) == {"Shape", "Done", "a"}


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("ts", "export type * from 'x'; export * from 'y' with {type: 'json'}"),
        ("ts", "import defer * as a from 'x'; interface B<in out T, out U> {}"),
        ("ts", "interface A {\n  <T>(a: T): T\n  <T>(a: T, b: T): T\n}"),
        ("ts", "type A = `\\0${B}`; f<<T>(a: T) => T>()"),
        ("tsx", "const a = <a href='/?b=1&c=2' />"),
        ("js", "import type {A} from 'x'; function f(a: A): void {}"),
    ],
)
def test_valid_syntax_that_the_grammar_lacks_is_no_error(extension, text):
    assert facts_of(text, extension).state == PARSED


def test_a_component_keeps_its_line_numbers():
    text = "<template>\n</template>\n<script\n  setup>\nimport 'x'\nfunction f() {}\n</script>"
    facts = facts_of(text, "vue")
    assert [each.line for each in facts.imports] == [5]
    assert [each[:4] for each in facts.definitions] == [
        ("default", "component", 1, 7),
        ("f", "function", 6, 6),
    ]


@pytest.mark.parametrize(
    ("opening", "middle", "closing"),
    [("f(\n", "1", ")"), ("namespace a {\n", "", "}"), ("a =\n", "1", ""), ("[\n", "a", "]")],
)
@pytest.mark.parametrize("prefix", ["", "const ", "export default "])
def test_deep_nesting_is_read(prefix, opening, middle, closing):
    text = f"import 'x'\n{prefix}{opening * 3000}{middle}{closing * 3000}"
    assert facts_of(text).imports[0].specifier == "x"
