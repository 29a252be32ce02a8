"""Square brackets mean the same in the intent, in a claim and in a record's scope."""

import pytest

from repotector.decisions.scope import from_root, required_texts, scope_rules, stem_of
from repotector.intent.globs import Globs, compile_glob
from repotector.intent.zones import Zone


@pytest.mark.parametrize(
    ("glob", "covered", "left_out"),
    [
        ("app/[id]/", "app/[id]/page.tsx", "app/i/page.tsx"),
        ("app/[id]/*.tsx", "app/[id]/page.tsx", "app/d/page.tsx"),
        ("app/[id].tsx", "app/[id].tsx", "app/i.tsx"),
        ("app/[...slug]/**", "app/[...slug]/a/b.ts", "app/s/a/b.ts"),
        ("app/[[...slug]]/**", "app/[[...slug]]/b.ts", "app/s]/b.ts"),
        ("app/(.)[post-id]/*", "app/(.)[post-id]/a.ts", "app/(.)p/a.ts"),
        ("tiles/[z]/[x]/*", "tiles/[z]/[x]/a.ts", "tiles/z/x/a.ts"),
        ("app/post-[id]/*.ts", "app/post-[id]/a.ts", "app/post-x/a.ts"),
        ("app/[id]/v[0-9]/", "app/[id]/v2/a.ts", "app/i/v2/a.ts"),
        ("api/v[0-9]/", "api/v2/a.ts", "api/vx/a.ts"),
        ("src/*.[ch]", "src/a.h", "src/a.o"),
        ("src/[Rr]/*", "src/R/a.R", "src/s/a.R"),
        ("src/[!a]*.py", "src/b.py", "src/a.py"),
    ],
)
def test_a_glob_covers_the_same_files_wherever_it_is_written(tmp_path, glob, covered, left_out):
    scope = [from_root(glob, "")]
    for path, expected in ((covered, True), (left_out, False)):
        assert (path in Globs.of([glob])) is expected
        assert (path in Globs(scope_rules(scope))) is expected
        assert Zone.parse(glob, str(tmp_path)).covers(path) is expected
    assert any(text in covered for text in required_texts(scope))
    assert covered.startswith(stem_of(scope[0]))


def test_a_record_keeps_brackets_that_are_no_set():
    assert "a[b/c.py" in Globs(scope_rules(["a[b/*.py"]))


def test_gits_own_files_keep_gits_meaning():
    assert "app/i/a.ts" in Globs(compile_glob("app/[id]/*", as_git_reads_it=True))
