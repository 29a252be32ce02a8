"""The readers of a damaged store of saved work, and of file names of any shape."""

import random
from contextlib import suppress

from repotector.base.errors import RepotectorError
from tests.hooks.conftest import no_deadline, shop
from tests.rescue.in_process import QuickAgent, lost, rescued
from tests.support.needs import posix_only

__all__ = ["no_deadline", "shop"]


def test_a_damaged_store_gives_the_right_bytes_or_an_error(shop, tmp_path):
    agent, chance = QuickAgent(shop), random.Random(1)
    agent.write("b.py", "B = 2\n")
    shop.git("checkout", "b.py")
    file = shop.path / ".git/repotector/rescue/copies.sqlite"
    sound = file.read_bytes()
    used = [place for place, byte in enumerate(sound) if byte]
    for number in range(150):
        damaged = bytearray(sound[: chance.randrange(len(sound))] if number % 10 == 0 else sound)
        for place in chance.sample(used, 2):
            damaged[place : place + 1] = chance.randbytes(1)
        file.write_bytes(damaged)
        with suppress(RepotectorError):
            for copy in rescued(shop):
                (done,) = rescued(shop, copy["id"], to=str(tmp_path / str(number))) or [None]
                assert done is None or (tmp_path / done["file"]).read_text() == "B = 2\n"


def test_a_damaged_store_is_set_aside_and_saving_goes_on(shop):
    folder = shop.write({".git/repotector/rescue/copies.sqlite": b"garbage" * 999}).path
    assert "is damaged" in shop.run("rescue", status=2).stderr
    QuickAgent(shop).write("new.py", "N = 1\n")
    assert lost(shop.write({"new.py": None})) == [("new.py", "claude")]
    assert (folder / ".git/repotector/rescue/copies.damaged").read_bytes() == b"garbage" * 999


@posix_only
def test_files_of_any_name_and_content_come_back(shop):
    chance = random.Random(2)
    pieces = [*" \n\t\"'\\*?[:-é\x1b", "1 .M ", "? ", ":(top)"]
    names = {"".join(chance.choices(pieces, k=4)) + "x" for _ in range(40)}
    files = {name: chance.randbytes(chance.randrange(50)) for name in names}
    QuickAgent(shop.write(files)).send("UserPromptSubmit")
    shop.git("clean", "-fdq")
    assert "\x1b" not in shop.run("rescue").stdout
    rescued(shop, *(copy["id"] for copy in rescued(shop)))
    assert {name: (shop.path / name).read_bytes() for name in names} == files
