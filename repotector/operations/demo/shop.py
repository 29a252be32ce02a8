"""The small project that the story happens in, and the edits that its agents make."""

from __future__ import annotations

import base64
import os

FILES = {
    "README.md": "# Shop\n\nA small web shop.\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0"\ndependencies = ["httpx"]\n',
    "shop/__init__.py": "",
    "shop/prices.py": '''"""Reads prices."""


def parse(text):
    return round(float(text) * 100)
''',
    "shop/cart.py": '''"""Adds up an order."""

from shop.prices import parse


def total(prices):
    return sum(map(parse, prices))
''',
    "test_cart.py": """import unittest

from shop.cart import total


class CartTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total(["1.50", "2"]), 350)
""",
    "shop/payments.py": '''"""Charges a card."""

import httpx

from shop.cart import total


def charge(url, prices):
    return httpx.post(url, json={"cents": total(prices)})
''',
}

RENAME = {
    path: FILES[path].replace("parse", "to_cents") for path in ("shop/prices.py", "shop/cart.py")
}

COUPONS = {
    "shop/coupons.py": '''"""Takes a coupon off an order."""

from shop.prices import parse


def redeem(cents, coupon):
    return max(0, cents - parse(coupon))
'''
}


def leak() -> dict[str, str]:
    """A settings file with an AWS key in it. The key is random, and opens nothing."""
    key = "AKIA" + base64.b32encode(os.urandom(10)).decode()
    return {"shop/settings.py": f'AWS_ACCESS_KEY_ID = "{key}"\n'}
