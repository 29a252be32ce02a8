"""Half-written Java or Rust never crashes its extractor."""

import random
import re

import pytest

from repotector.languages.model.extraction import semantics_class
from repotector.languages.model.focus import DECLARATIONS_ONLY, EVERYTHING, Focus
from repotector.languages.registry import language_for_extension

JAVA = """package shop; import static java.lang.Math.*; import java.util.Map.Entry;
@Tag(name = "a", all = {1}) sealed class Cart<T extends Item> extends Base<T> implements a.B {
  int sizes[] = {1}; enum Kind { A(1) { void f() {} }, B; }
  record Line(int n, String... s) { Line {} }
  Cart(final int @Tag ... all) { super(all); } @interface Tag { int name() default 1; }
  @Override <U> java.util.List<? extends U>[] f(Cart<T> this, Outer.Inner<U> o) throws Bad {
    top: for (var each : o.all()) { try (var in = open(); o) { } catch (A | B e) { break top; } }
    switch (o) { case Line(int n, var s) when n > 1 -> (n).f(); case A a -> {} default -> {} }
    if (o instanceof Line l) return o.new Inner() { int n = Base.super.f(Cart.this, int[]::new); };
    class Local {} run((a, b) -> (T) sizes[a + b], Cart::f, super.size);
  }
}"""
RUST = """use std::{fmt::{self, Debug as _}, io::*}; mod inner { pub type Id<T> = (T, [u8; 2]); }
#[derive(Clone)] enum State<T: Clone> { Open = 1, Paid(T), Sent { days: u8 } }
trait Priced: Debug { type Unit; const MOST: u8; fn price(&self) -> Self::Unit; }
extern "C" { fn print(text: *const u8, ...); }
impl<'a, T> Priced for &'a State<T> where T: Into<Self> {
  async fn f(self: Box<Self>, (a, _): (u8, u8), g: impl Fn(u8) -> u8) {
    use inner::Id; struct Local(u8); let Some(ref mut n) = g(a).await?.0 else { return };
    match *self { State::Paid(x @ 1, ..) | Self::Sent { days: 0, .. } if n => {} _ => {} }
    for it in &all[1..] { println!("{}", it.map::<u8>(|x| x as u8), n = <T as A>::b()); }
    while let [first, ..] = vec![Local { 0: 1, a, ..unsafe { (n) } }] { other!(first); }
  }
}"""
SOURCES = {"java": JAVA, "rs": RUST}


def model(extension, text, focus=EVERYTHING):
    language, source = language_for_extension(extension), text.encode()
    return semantics_class(language).extract(source, language.grammar, Focus(focus, source))


@pytest.mark.parametrize("extension", SOURCES)
def test_the_declarations_do_not_depend_on_the_focus(extension):
    whole = model(extension, SOURCES[extension])
    assert whole.is_whole
    bare = model(extension, SOURCES[extension], DECLARATIONS_ONLY)
    assert whole.declarations == bare.declarations


@pytest.mark.parametrize("extension", SOURCES)
def test_any_words_may_be_missing(extension):
    words, chance = re.findall(r"\w+ ?|\W", SOURCES[extension]), random.Random(1)
    texts = ("".join(word for word in words if chance.random() > 0.01) for _ in range(200))
    assert sum(not model(extension, text).is_whole for text in texts) > 100
