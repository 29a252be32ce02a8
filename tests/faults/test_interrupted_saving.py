"""Saving and restoring, stopped at any write: no version that was there before is lost."""

import json

import pytest

from repotector.hooks.run import serve
from tests.faults import harness
from tests.faults.harness import FAULTS, run_with_fault, succeed, trials
from tests.hooks.conftest import no_deadline, shop
from tests.rescue.in_process import QuickAgent, lost, rescued
from tests.support.needs import posix_only

__all__ = ["no_deadline", "shop"]

pytestmark = posix_only


def test_a_stopped_rescue_loses_neither_the_copy_nor_what_it_replaces(shop, tmp_path):
    QuickAgent(shop).write("b.py", "B = 2\n")
    (copy,) = rescued(shop.write({"b.py": "B = 3\n"}))
    for number, _ in enumerate(trials(shop, ["rescue", copy["id"]], 8)):
        (other,) = rescued(shop)
        rescued(shop, other["id"], to=str(tmp_path / str(number)))
        both = {shop.read("b.py"), (tmp_path / str(number) / "b.py").read_text()}
        assert both == {"B = 2\n", "B = 3\n"}
        succeed(shop, "rescue", copy["id"])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_hook_that_is_stopped_while_it_saves_leaves_a_store_that_works(shop, monkeypatch, fault):
    monkeypatch.setattr(harness, "run", lambda _: serve(".", "claude"))
    payload = json.dumps({"session_id": "one", "hook_event_name": "UserPromptSubmit"})
    monkeypatch.delenv("REPOTECTOR_DEBUG")
    for at in range(12):
        shop.write({f"{at}.md": f"{at}\n"})
        run_with_fault(shop, [], fault, at, payload)
        QuickAgent(shop).send("UserPromptSubmit")
        assert len(lost(shop.write({f"{at}.md": None}))) == at + 1
