"""How test runners, compilers and linters report failures, as patterns over their output.

A pattern's groups are `path`, `line`, `name` and `detail`. Where a tool names a file once above
its failures, that line is matched as `heading`.
"""

_FILE = r"(?:[A-Za-z]:)?[^\s:(\[][^\s:]*\.\w{1,8}"
_SPACED_FILE = r"(?:[A-Za-z]:)?[^\s:][^\n:]{0,300}?\.\w{1,8}"
_SCRIPT = r"\S+\.[cm]?[jt]sx?"

TESTS = (
    (
        "pytest",
        r"^(?:FAILED|ERROR|SUBFAILED\S*) (?P<path>[^\s:][^\n:]*?\.\w+)"
        r"(?:::(?P<name>[^\s\[]+(?:\[.*?\])?))?(?: - (?P<detail>.*))?$",
    ),
    ("unittest", r"^={20,}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (?P<name>.+)$"),
    (
        "vitest",
        rf"^ +FAIL +(?:\|.*?\| +|\S+  +)?(?P<path>{_SCRIPT})(?: > (?P<name>.+)| \[ .+ \])$"
        r"(?:\n(?P<detail>\w*Error: .*))?",
    ),
    ("jest", r"^  ● (?!Console$)(?P<name>.+)$"),
    ("mocha", r"^  \d+\) (?P<name>(?:.+\n {5,}){0,10}?.+):\n"),
    (
        "node",
        r"^ *not ok \d+ (?:- )?(?P<name>(?:(?! # (?:TODO|SKIP)).)+)$"
        r"(?!(?:\n +.*){1,5}\n +failureType: 'subtestsFailed')"
        r"(?:(?:\n +.*){1,3}\n +location: '(?P<path>.+):(?P<line>\d+):\d+')?",
    ),
    ("node", r"^test at (?P<path>.+):(?P<line>\d+):\d+\n✖ (?P<name>.+) \([\d.]+ms\)$"),
    ("go", r"^ *--- FAIL: (?P<name>\S+)"),
    ("go", r"^FAIL\t(?P<name>\S+)"),
    ("cargo", r"^test (?P<name>.+?)(?: \(line \d+\))? \.\.\. FAILED$"),
    ("cargo", r"^ +FAIL \[ *[\d.]+s\] (?:\(.*?\) )?(?P<name>.+)$"),
    (
        "junit",
        r"^(?:\[ERROR\] )?+(?!Tests run)(?P<name>\S.*?) +(?:-- )?Time elapsed: .*<<< [A-Z]+!$",
    ),
    ("junit", r"^(?P<name>\S+ > .+) FAILED$"),
    ("rspec", r"^rspec (?P<path>[^\s:\[]+)\S* # (?P<name>.+)$"),
)
# These name each failure once, so a name that repeats is another test.
NEVER_REPEATING = ("node", "go")
TEST_FILE_HEADINGS = {"jest": rf"^ ?FAIL +(?:\S+ +)?(?P<heading>{_SCRIPT})"}

DIAGNOSTICS = (
    # mypy, gcc, javac, pyright, tsc --pretty
    rf"^ *(?P<path>{_SPACED_FILE}):(?P<line>\d+)(?::\d+)?(?::| -) (?P<name>(?:fatal )?error\b.*)$",
    # ruff's concise form, flake8, pylint
    rf"^(?P<path>{_SPACED_FILE}):(?P<line>\d+):\d+: (?P<name>[A-Z]+\d{{3,}}\b.*)$",
    # tsc, MSBuild
    rf"^(?P<path>{_SPACED_FILE})\((?P<line>\d+),\d+\): (?P<name>error\b.*)$",
    # rustc, clippy, ruff, ty
    rf"^(?!warning|note|help|info)(?P<name>\S.*)\n"
    rf" *--> (?P<path>{_SPACED_FILE}):(?P<line>\d+):\d+$",
    # ESLint
    rf"^(?P<heading>{_FILE})$|^ +(?P<line>\d+):\d+ +(?P<name>(?:error|warning)  .*)$",
    # Maven
    rf"^\[ERROR\] (?P<path>{_FILE}):\[(?P<line>\d+),\d+\] (?P<name>.*)$",
    # black, ruff format, Prettier
    rf"^(?P<name>[Ww]ould reformat|\[warn\]):? (?P<path>{_FILE})$",
    # What fails a test run with no test failing.
    r"^(?:FAIL |ERROR: |Jest: )?(?P<name>Required test coverage of \S+ not reached|"
    r"Coverage for \w+|\S+ coverage threshold for \w+)",
    r"^⎯+ (?P<name>Unhandled Rejection|Uncaught Exception) ⎯+$",
)
# go vet, and any other tool that follows the compilers' habit. A traceback ends in `: in NAME`.
LOOSE_DIAGNOSTIC = (
    rf"^(?:vet: )?(?P<path>{_FILE}):(?P<line>\d+)(?::\d+)?: "
    r"(?!in |note:|\w*Warning:)(?P<name>\S.*)$"
)

# With one of these, an old failure may hide new ones.
STOPPED_EARLY = (
    r"stopping after \d+ failures|Interrupted: .*?(?= !|$)|^INTERNALERROR|Fatal Python error",
    r"^ImportError while loading conftest|^(?:=+ )?(?:\d+ (?!passed)\w+, )*\d+ errors? in [\d.]+s",
    r"^Test Suites: .*\d+ of \d+ total",
    r"errors prevented further checking|error TS(?:1\d{3}|[56]\d{3}|2688)\b",
    r"^panic: .*|\[(?:build|setup) failed\]|too many errors",
    r"^error: could not compile|^error: (?:doc)?test failed, to rerun(?![\s\S]*targets? failed)",
    r"COMPILATION ERROR|^\[INFO\] .* SKIPPED$|Compilation failed",
    r"ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL",
    # A package's script that goes on after its tests.
    r"^[>$] .*&&(?![^&\n]*(?:test|jest|mocha|spec|\bava\b|\btap))[^&\n]*$",
)
# A chain of commands within the check, which ends at the first that fails.
STOPPED_BEFORE_TESTS = (r"^[>$] .*&&.*", r"^make(?:\[\d+\])?: \*\*\* .*")

# Each number of failing tests in a runner's summary.
FAILED_TOTALS = (
    r"^(?:=+ )?(\d+) failed(?:, .*)? in [\d.]+s",
    r"^FAILED \(failures=(\d+)",
    r"^FAILED \((?:failures=\d+, )?errors=(\d+)",
    r"^ *Tests:? +(\d+) failed",
    r"^  (\d+) failing$",
    r"^[#\u2139] fail +(\d+)$",
    r"^test result: FAILED\. \d+ passed; (\d+) failed",
)
