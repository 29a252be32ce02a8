from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import expect

from tests.support.needs import need
from tests.support.room import LAPTOP, browser_name, chromium, running_room

_PATIENCE_MS = 60_000
expect.set_options(timeout=_PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    """Not for the whole session: while it lives, no other event loop can run in this thread."""
    with chromium(need(browser_name())) as launched:
        yield launched


@pytest.fixture
def look(browser):
    """Opens a view of a repository or an export. A console error or a foreign request fails.

    A repository keeps its server for the whole test. `look.server` is the latest one's process.
    """
    page, complaints, requests, homes = browser.new_page(viewport=LAPTOP), [], [], []
    page.set_default_timeout(_PATIENCE_MS)
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    with ExitStack() as cleanup:
        server_of = cache(lambda path: cleanup.enter_context(running_room(path)))

        def open_view(source, view):
            if is_live := hasattr(source, "path"):
                open_view.server = server_of(source.path)
            link = open_view.server.link if is_live else source.as_uri()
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
