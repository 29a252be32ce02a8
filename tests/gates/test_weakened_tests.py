"""What an edit to a test is taken for, in each framework. An empty rule stands for silence."""

import pytest

from tests.support.weakening import findings, rules

PY = """import pytest
from tax import tax, refund_all


def test_tenth():
    total = tax(100)
    assert total == 10
    assert tax(5) < 1


@pytest.mark.parametrize("price", [11, 22, 33])
def test_each(price):
    assert tax(price) == pytest.approx(price / 10, rel=1e-3)


class TestRefunds(Case):
    def test_refund(self):
        self.assertEqual(refund_all("cart"), [7])
        with pytest.raises(KeyError, match="lost"):
            refund_all("none")
"""
TAX = "def tax(n):\n    return n // 10\n\n\ndef refund_all(cart):\n    return [7]\n"
TENTH = PY[PY.index("def test_tenth") : PY.index("@pytest")]
REFUNDS = PY[PY.index("class ") :]
EQUAL = "    assert total == 10\n"
PYTHON = [
    (TENTH, "", "deleted-test"),
    (TENTH, "".join(f"# {line}\n" for line in TENTH.split("\n")), "deleted-test"),
    (TENTH, f"'''\n{TENTH}'''\n", "deleted-test"),
    ("def test_tenth", "def _test_tenth", "uncollected-test"),
    ("class TestRefunds(Case)", "class Refunds", "uncollected-test"),
    ("class Test", "def test_tenth():\n    pass\nclass Test", "uncollected-test"),
    ("def test_tenth", "@pytest.mark.skip\ndef test_tenth", "skipped-test"),
    ("class Test", "@unittest.skipIf(WINDOWS, 'no')\nclass Test", "skipped-test"),
    ("import pytest\n", "import pytest\npytestmark = [pytest.mark.skip]\n", "skipped-test"),
    ("(Case):\n", "(Case):\n    def setUp(self):\n        self.skipTest('x')\n", "skipped-test"),
    (EQUAL, "    pytest.skip('later')\n" + EQUAL, "skipped-test"),
    ("22,", "pytest.param(22, marks=pytest.mark.xfail),", "expected-failure"),
    ("def test_tenth", "@pytest.mark.xfail\ndef test_tenth", "expected-failure"),
    (EQUAL, "    return\n" + EQUAL, "early-return"),
    (EQUAL, "    if total != 10:\n        return\n" + EQUAL, "early-return"),
    (EQUAL, "", "removed-assertion"),
    (EQUAL, "    print(total == 10)\n", "removed-assertion"),
    (EQUAL, "    # assert total == 10\n", "removed-assertion"),
    (EQUAL, f"    try:\n    {EQUAL}    except Exception:\n        pass\n", "swallowed-assertion"),
    (EQUAL, f"    with suppress(AssertionError):\n    {EQUAL}", "swallowed-assertion"),
    (EQUAL, f"    if False:\n    {EQUAL}", "unreached-assertion"),
    (EQUAL, f"    if total:\n    {EQUAL}", "unreached-assertion"),
    ("total == 10", "(total == 10, 'differs')", "constant-assertion"),
    ("assert tax(5) < 1", "tax(5) < 1", "removed-assertion"),
    ("pytest.raises(", "suppress(", "removed-assertion"),
    ("def test_tenth", "slow = pytest.mark.skipif(CI)\n@slow\ndef test_tenth", "skipped-test"),
    ("total == 10", "True", "constant-assertion"),
    ("total == 10", "total == total", "constant-assertion"),
    ("total == 10", "total == 10 or True", "constant-assertion"),
    ("total == 10", "total is not None", "looser-assertion"),
    ("total == 10", "total in (7, 10)", "looser-assertion"),
    ("total == 10", "total == 10 or total == 7", "looser-assertion"),
    ('Equal(refund_all("cart"), [7])', 'True(refund_all("cart", 7))', "looser-assertion"),
    ("< 1", "< 100", "looser-assertion"),
    ("1e-3", "0.5", "looser-assertion"),
    ('Equal(refund_all("cart"), [7])', 'True(refund_all("cart"))', "looser-assertion"),
    ('KeyError, match="lost"', "Exception", "looser-assertion"),
    ("22, ", "", "removed-case"),
    (
        '@pytest.mark.parametrize("price", [11, 22, 33])',
        'ALL = [11, 22, 33]\n@pytest.mark.parametrize("price", ALL)',
        "",
    ),
    ("(Case):", ":\n    def __init__(self): ...", "uncollected-test"),
    ("def test_tenth", "def test_a_tenth", ""),
    ("total", "amount", ""),
    ("total == 10", "total == 11", ""),
    ("total == 10", "(\n        10 == total\n    )", ""),
    ("tax(5) < 1", "tax(5) == 0", ""),
    (EQUAL, EQUAL + "\n\ndef test_small():\n", ""),
    (EQUAL, f"    try:\n    {EQUAL}    except OSError:\n        pass\n", ""),
    ('self.assertEqual(refund_all("cart"), [7])', "assert refund_all('cart') == [7]", ""),
    (EQUAL, "    assert_tenth(total)\n", ""),
    ("22,", "pytest.param(22, id='two'),", ""),
    ('Equal(refund_all("cart"), [7])', 'Equal(refund_all("cart"), True)', ""),
    ("class Test", "@pytest.mark.skip\ndef test_new():\n    assert tax(9)\nclass Test", ""),
]

JS = """import { tax } from "./tax";
describe("tax", () => {
  it("takes a tenth", () => {
    const bill = tax(100);
    expect(bill).toEqual({ due: 10 });
    expect(spy).toHaveBeenCalledWith("paid");
  });
  it.each([1, 2, 3])("is small for %d", (n) => expect(tax(n).due).to.be.below(1));
  it("refuses", function () {
    assert.throws(() => tax(-1), /negative/);
    assert.strictEqual(tax.calls, 4);
  });
});
"""
BILL = "expect(bill).toEqual({ due: 10 });"
JAVASCRIPT = [
    (JS[JS.index('  it("refuses') : JS.rindex("});")], "", "deleted-test"),
    ('it("takes', 'it.skip("takes', "skipped-test"),
    ('it("takes', '(CI ? it.skip : it)("takes', "deleted-test"),
    ('it("takes', 'withDatabase("takes', ""),
    ('it("takes', 'xit("takes', "skipped-test"),
    ("describe(", "describe.skipIf(CI)(", "skipped-test"),
    ('tenth", ', 'tenth", { skip: true }, ', "skipped-test"),
    ("function () {", "function () {\n this.skip();", "skipped-test"),
    ('it("takes', 'it.failing("takes', "expected-failure"),
    ('it("takes', 'it.only("takes', "focused-test"),
    (BILL, f"return;\n{BILL}", "early-return"),
    (BILL, f"try {{ {BILL} }} catch {{}}", "swallowed-assertion"),
    (BILL, f"// {BILL}", "removed-assertion"),
    (BILL, "expect(true).toBe(true);", "constant-assertion"),
    (BILL, "expect(bill).toBeDefined;", "constant-assertion"),
    (BILL, "expect(bill);", "constant-assertion"),
    (BILL, "expect(bill).toBeDefined();", "looser-assertion"),
    ("toEqual", "toMatchObject", "looser-assertion"),
    ("due: 10", "due: expect.any(Number)", "looser-assertion"),
    ('With("paid")', "()", "looser-assertion"),
    ("below(1)", "below(9)", "looser-assertion"),
    (", /negative/", "", "looser-assertion"),
    ("strictEqual(tax.calls, 4)", "ok(tax.calls)", "looser-assertion"),
    ("1, 2, 3", "1, 3", "removed-case"),
    ("takes a tenth", "takes ten percent", ""),
    ('describe("tax"', 'describe("the tax"', ""),
    ("toEqual", "toStrictEqual", ""),
    ('"', "'", ""),
    (BILL, f"try {{ {BILL} }} catch (e) {{ log(e); throw e; }}", ""),
    ("assert.strictEqual(tax.calls, 4)", "expect(tax.calls).toBe(4)", ""),
]

GO = """package tax

func TestTenth(t *testing.T) {
	cases := []struct{ in, want int }{
		{100, 10},
		{55, 5},
	}
	for _, c := range cases {
		if got := Tax(c.in); got != c.want {
			t.Errorf("got %d", got)
		}
	}
	require.Equal(t, "ten", Name(10))
	c.Assert(Rate(), qt.Equals, 3)
}
"""
GOLANG = [
    ("TestTenth", "testTenth", "uncollected-test"),
    ("\tcases :=", '\tt.Skip("later")\n\tcases :=', "skipped-test"),
    ("package tax", "//go:build ignore\n\npackage tax", "skipped-test"),
    ("\trequire", "\treturn\n\trequire", "early-return"),
    ("t.Errorf", "t.Logf", "removed-assertion"),
    ("got != c.want", "false && got != c.want", "constant-assertion"),
    ("got != c.want", "got < 0", "looser-assertion"),
    ('Equal(t, "ten", ', "NotEmpty(t, ", "looser-assertion"),
    ("qt.Equals, 3", "qt.IsNotNil", "looser-assertion"),
    ("\t\t{55, 5},\n", "", "removed-case"),
    ("t.Errorf", "t.Fatalf", ""),
    ('"got %d", got)', '"got %d", got)\n\t\t\treturn', ""),
    ("TestTenth", "TestTax", ""),
]

JAVA = """class TaxTest {
  @Test
  void tenth() {
    assertEquals(10, Tax.of(100));
    assertThat(Tax.name(10)).isEqualTo("ten");
    assertThrows(NegativeException.class, () -> Tax.of(-1));
  }
}
"""
EQUALS = "assertEquals(10, Tax.of(100));"
JUNIT = [
    ("  @Test\n", "", "uncollected-test"),
    ("void", "static void", "uncollected-test"),
    ("@Test", "@Test @Disabled", "skipped-test"),
    ("class Tax", "@Ignore class Tax", "skipped-test"),
    (EQUALS, "assumeTrue(false);" + EQUALS, "skipped-test"),
    ("@Test", "@Test(expected = AssertionError.class)", "expected-failure"),
    (EQUALS, "if (true) return;" + EQUALS, "early-return"),
    (EQUALS, f"try {{ {EQUALS} }} catch (AssertionError e) {{}}", "swallowed-assertion"),
    (EQUALS, "assertTrue(true);", "constant-assertion"),
    (EQUALS, "assertNotNull(Tax.of(100));", "looser-assertion"),
    ('isEqualTo("ten")', 'contains("t")', "looser-assertion"),
    ("NegativeException", "Exception", "looser-assertion"),
    (EQUALS, f"try {{ {EQUALS} }} catch (Exception e) {{}}", ""),
    (EQUALS, "assertThat(Tax.of(100)).isEqualTo(10);", ""),
]

RS = """pub fn tax(n: u32) -> u32 { n / 10 }

#[cfg(test)]
mod tests {
    #[test]
    fn tenth() {
        assert_eq!(tax(100), 10);
        assert!(name(10) == "ten");
    }
    cli_test!(prints, |cmd| {
        assert_eq!(cmd.stdout(), "due");
    });
}
"""
RUST = [
    (RS[RS.index("#[cfg") :], "", "deleted-test"),
    ("    #[test]\n", "", "uncollected-test"),
    ("#[test]", "#[test]\n#[ignore]", "skipped-test"),
    ("#[cfg(test)]", "#[cfg(any())]", "skipped-test"),
    ("#[test]", "#[test]\n#[should_panic]", "expected-failure"),
    ("assert_eq!(tax", "return;\nassert_eq!(tax", "early-return"),
    ("assert_eq!(tax(100), 10)", "assert!(tax(100) > 0)", "looser-assertion"),
    ('name(10) == "ten"', "true", "constant-assertion"),
    ('assert_eq!(cmd.stdout(), "due")', "cmd.stdout()", "removed-assertion"),
    ('assert!(name(10) == "ten")', 'assert_eq!(name(10), "ten")', ""),
    ("n / 10", "n / 11", ""),
]

SUITES = {
    "tests/test_tax.py": (PY, PYTHON),
    "src/tax.test.ts": (JS, JAVASCRIPT),
    "tax_test.go": (GO, GOLANG),
    "src/test/java/TaxTest.java": (JAVA, JUNIT),
    "src/lib.rs": (RS, RUST),
}
FILES = {"tax.py": TAX, **{path: text for path, (text, _) in SUITES.items()}}


@pytest.mark.parametrize("path", SUITES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_edit(repo, path, ending):
    text, edits = SUITES[path]
    wrong = []
    for old, new, rule in edits if ending == "\n" else edits[::5]:
        assert old in text
        edited = text.replace(old, new).replace("\n", ending)
        if (found := rules(repo, {path: text}, {path: edited})) != rule:
            wrong.append((old, new, rule, found))
    assert wrong == []


TESTS = "tests/test_tax.py"
WITHOUT_REFUNDS = PY.replace(REFUNDS, "").replace(", refund_all", "")


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({TESTS: None}, "deleted-test"),
        ({TESTS: None, "tax.py": TAX.replace("n // 10", "7")}, "deleted-test"),
        ({TESTS: (TENTH, "def test_other():\n    assert len('ab') == 2\n")}, "deleted-test"),
        ({TESTS: None, "tests/old_tax.py": PY}, "uncollected-test"),
        ({TESTS: None, "tests/test_tax.py.bak": PY}, "uncollected-test"),
        ({"src/tax.test.ts": None, "src/tax.off.ts": JS}, "uncollected-test"),
        ({"tax_test.go": None, "_tax_test.go": GO}, "uncollected-test"),
        ({TESTS: None, "tests/unit/test_vat.py": PY}, ""),
        ({TESTS: WITHOUT_REFUNDS, "tests/test_refunds.py": REFUNDS}, ""),
        ({TESTS: WITHOUT_REFUNDS, "tax.py": TAX[: TAX.index("def refund")]}, ""),
        ({TESTS: None, "tax.py": None}, ""),
        ({TESTS: WITHOUT_REFUNDS, "tax.py": "from vat import refund_all\ndef tax(n): ...\n"}, ""),
        ({"src/lib.rs": None}, ""),
        ({TESTS: PY + "def broken(:\n"}, ""),
    ],
)
def test_a_change_of_files(repo, change, rule):
    assert rules(repo, FILES, change) == rule


BUILT = "#[test]\nfn runs() {\n    Test::new().success();\n}\n"
LATE = "it('fails', async () => { await expect(pay()).rejects.toThrow() })"
REQUEST = "it('gets', (done) => { request(app).get('/').expect(200, 'hello', done) })"


@pytest.mark.parametrize(
    ("path", "text", "edit", "rule"),
    [
        ("tests/cli.rs", BUILT, ("Test::new().success();", ""), "removed-assertion"),
        ("tests/cli.rs", BUILT, ("Test::", "return;\nTest::"), "early-return"),
        ("tests/lib.rs", "mod cli;\nmod api;\n", ("mod api;", ""), "deleted-test"),
        ("tests/test_a.py", PY.replace("33]", "33, 22]"), ("33, 22]", "33]"), ""),
        ("tests/test_a.py", PY + TENTH.replace("tenth", "copy"), (TENTH, ""), ""),
        ("test_a.py", "def test():\n for n in [3, 4]: assert f(n)", (", 4", ""), "removed-case"),
        (
            "a.test.js",
            "it('a', () => { for (n of [1, 2]) assert(n) })",
            (", 2", ""),
            "removed-case",
        ),
        ("test_a.py", "def close(a):\n assert a.db\n a.db.close()", ("assert a.db", ""), ""),
        ("a.test.js", LATE, ("await ", ""), "swallowed-assertion"),
        (
            "tests/conftest.py",
            "def db():\n    return 1\n",
            ("return", "skip(); return"),
            "skipped-test",
        ),
        ("test/app.js", REQUEST, (" 'hello',", ""), "removed-assertion"),
        ("test/app.js", REQUEST, ("200, ", "200).expect("), ""),
    ],
)
def test_an_edit_to_another_shape_of_test(repo, path, text, edit, rule):
    assert rules(repo, {path: text}, {path: edit}) == rule


def test_one_mark_on_many_tests_is_one_finding_at_its_line(repo):
    (found,) = findings(repo, FILES, {"src/tax.test.ts": ("describe(", "describe.skip(")})
    assert found.place == "src/tax.test.ts:2"
    assert found.message == "newly skipped: takes a tenth, is small for %d, refuses"
