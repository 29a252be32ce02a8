"""An untracked folder of packages is named and left unread, and the rest is still judged."""

from repotector.git.strays import stray_folders
from tests.support.verdicts import blocked


def test_packages_that_nobody_ignored_are_named_with_the_fix(repo):
    repo.commit({"tax.py": "rate = 1\n"}).guard()
    repo.write({f"web/node_modules/pad/{number}.js": "" for number in range(501)})
    assert "add `/web/node_modules/` to .gitignore" in repo.run("gates", status=2).stdout
    repo.write({"web/cart.py": "from tax import gone\n"})
    assert blocked(repo) == [("broken-imports", "web/cart.py")]
    repo.write({"web/cart.py": None, ".gitignore": "/web/node_modules/\n"}).run("gates")


def test_only_the_outermost_folder_with_nothing_tracked_is_a_stray():
    def strays(**sizes):
        paths = [f"{f.replace('__', '/')}/{n}" for f in sizes for n in range(sizes[f])]
        return stray_folders(paths, lambda folder: folder == "src/")

    assert strays(node_modules__a__node_modules=501) == ["node_modules/"]
    assert strays(node_modules=500, new=19_000) == []
    assert strays(src__out__a=10_001, src__out__b=10_000) == ["src/out/"]
    assert strays(web__node_modules=20_001, web=3) == ["web/node_modules/"]
