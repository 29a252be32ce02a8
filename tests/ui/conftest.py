from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.needs import need
from tests.support.room import browser_name, chromium, serving

_PATIENCE_MS = 60_000
expect.set_options(timeout=_PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: while it lives, no other event loop can run in this thread."""
    with chromium(need(browser_name())) as launched:
        yield launched


@pytest.fixture
def look(browser):
    """Opens a view of a repository or an export. A console error or a foreign request fails."""
    page, complaints, requests, homes = browser.new_page(), [], [], []
    page.set_default_timeout(_PATIENCE_MS)
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    with ExitStack() as servers:

        def open_view(source, view):
            is_live = hasattr(source, "path")
            link = servers.enter_context(serving(source.path)) if is_live else source.as_uri()
            assert link.startswith("http://127.0.0.1:" if is_live else "file:")
            homes.append(link.partition("?")[0])
            page.goto(f"{link}#/{view}")
            return page

        yield open_view
        page.close()
    assert complaints == []
    assert requests
    assert [url for url in requests if not url.startswith((*homes, "data:"))] == []


@pytest.fixture
def shop(repo):
    return repo.commit(
        {
            "core/prices.py": '"""Reads prices."""\n\n\ndef parse(text):\n    return int(text)\n',
            "core/cart.py": "from core.prices import parse\n",
            "web/page.py": "import core.cart\n",
            "tests/test_cart.py": "import core.cart\n",
        }
    )
