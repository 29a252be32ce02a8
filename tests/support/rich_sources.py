"""For each language with a symbol model, a file that uses much of its syntax."""

_PYTHON = """import abc, typing as t
from dataclasses import dataclass, field
from django.db import models
from unittest.mock import patch
@dataclass(frozen=True)
class Item(t.Generic[T], abc.ABC):
    price: "int | None" = field(default=1)
    @property
    def net(self) -> t.Optional["Item"]: return self
    @abc.abstractmethod
    async def load(self, a, /, b=1, *c, d, **e): ...
class Order(models.Model):
    item = models.ForeignKey("Order", related_name="orders")
    def __init__(self): super().__init__(); self.a, *self.b = 1, 2
@patch("shop.Item.net")
def run(items: list[Item]):
    with Order() as o, open(f"{items[0].price!r}"): o.a += 1
    match o:
        case Order(a=[x, *_]) if (y := x): del y
    try: Order.objects.filter(item__a=1)
    except (KeyError, OSError) as error: raise
    return [it.net.load(1, d=lambda k=2: k) for it in items if isinstance(it, Item)]
"""
_TYPESCRIPT = """import Lib, { type A as B } from 'lib'
import * as all from './shop'
export interface Item<T extends object = {}> extends B { a?: T; [k: string]: 1; (x: 1): void }
type Either = Partial<Item> & { b: [x: 1, y?: 2] } | Item['a'][] | { [K in keyof Item]: 1 }
export enum Color { Red = 1, 'Blue' }
namespace Tax { export const rate = { low() { return this.high }, high: 1, ...Lib } }
export default abstract class Cart<T> extends Lib implements Item {
  static #n = 1; constructor(private readonly a: T, ...rest: 1[]) { super(a) }
  get total(): number { return (this.a as Item)?.a!['b'] ?? 0 }
  abstract is(x: unknown): x is Cart<T>
}
export async function run({ a, b: [c, , ...d] = [] }: Either, e: typeof all.Color) {
  for await (const it of await load<Item>()) if (it instanceof Cart && 'a' in it) it.total++
  try { vi.spyOn(Tax.rate, 'low') } catch ({ message }) { new Cart({ a } satisfies Item) }
}
export { Tax as Levy }
"""
_JAVASCRIPT = """const { Base, make: build } = require('./shop')
class Cart extends Base { static of = () => new Cart(); constructor() { this.a = new Map() } }
function* walk(a = 1, ...b) { var c = { a, [b]: 1, get d() {} }; yield c.d?.(...b) }
const View = ({ cart }) => <a.B c="1" {...cart} d={<Cart />}>{cart.a}</a.B>
module.exports = { Cart, walk, run() { return import('./shop').then(m => m.Cart) } }
exports.late = function () {}
"""
_GO = """package shop
import ("fmt"; t "time")
type Store[T any] interface { fmt.Stringer; Save(a, b T, c ...int) (n int, err error) }
type Cart struct { *Base; Items map[string][]Item `json:"items"`; at t.Time }
type (Base struct{ ID int }; Item = struct{ Price int }
)
const ( Red = iota; Blue
)
var _ Store[int] = (*Cart)(nil)
func (c *Cart) Total(f func(Item) int) (sum int) {
    for _, it := range c.Items["a"] { sum += f(Item{Price: it.Price}) }
    switch v := any(c).(type) { case *Cart: go v.Total(nil); default: }
    select { case x, ok := <-make(chan Base): if ok { defer fmt.Println(x.ID) } }
    return
}
"""
_JAVA = """package shop;
import static java.lang.Math.*; import java.util.*;
public sealed abstract class Cart<T extends Item & Comparable<T>> extends Base implements Store {
  enum Color { RED(1) { void f() {} }; Color(int a) {} }
  record Item(int price, String... names) { Item { } }
  interface Store { default <U> U get(U[] a) throws Exception { return a[0]; } }
  private final Map<String, ? extends Item> items = new HashMap<>(), others;
  Cart() { this(1); }
  @Override public int total(Object o) {
    for (var it : items.values()) if (o instanceof Item(int p, var n)) return max(p, it.price());
    try (var s = new Store() { }) { items.forEach((k, v) -> Cart.this.total(Item::price)); }
    return switch (o) { case Color c -> ((Item) o).price(); default -> super.total(); };
  }
}
"""
_RUST = """use std::{collections::HashMap as Map, fmt::*};
#[derive(Debug, Default)]
pub struct Cart<'a, T: Clone = u8> { pub items: Vec<Box<T>>, name: &'a str }
pub enum Color { Red(u8, u8), Blue { shade: u8 }, None = 1 }
pub trait Store: Debug { type Key; const N: u8; fn save(&self, a: impl Fn(u8) -> u8) {} }
impl<'a, T> Store for Cart<'a, T> where T: Clone { type Key = (u8, Map<u8, T>); }
mod tax { pub static RATE: u8 = 1; pub use super::*; }
macro_rules! twice { ($a:expr) => { $a * 2 }; }
pub async fn run(Cart { items, .. }: Cart<'_>, c: &mut Color) -> Result<Self> {
    let Some(x) = items.iter().map(|it| it.0).next() else { return Err(twice!(tax::RATE)) };
    match c { Color::Red(a, _) | Color::Blue { shade: a } if *a > 1 => x.save::<u8>(1).await?, }
    Ok(Cart { name: "a", ..Default::default() })
}
"""

RICH_SOURCES = {
    "shop.py": _PYTHON,
    "shop.ts": _TYPESCRIPT,
    "shop.tsx": _TYPESCRIPT + "const View = (it: Item) => <View a={it} {...it}>b</View>\n",
    "shop.js": _JAVASCRIPT,
    "shop.vue": f'<template><a/></template>\n<script lang="ts">\n{_TYPESCRIPT}</script>\n',
    "shop.svelte": f'<script lang="ts">\n{_TYPESCRIPT}</script>\n<a>{{run()}}</a>\n',
    "shop.astro": f"---\n{_TYPESCRIPT}---\n<a>{{run()}}</a>\n",
    "shop.go": _GO,
    "shop/Cart.java": _JAVA,
    "src/lib.rs": _RUST,
}
