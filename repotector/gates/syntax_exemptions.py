"""Which files may hold what would be a fault of syntax in any other."""

from __future__ import annotations

import re

from repotector.atlas.classify import TEST, VENDORED
from repotector.atlas.files import File
from repotector.languages.registry import is_code

_SAMPLES = (
    r"(?i)(^|/)([\w-]*fixtures?_*|_*snapshots?_*|test[_-]?(data|files|cases)|goldens?|corpus)/"
    r"|(^|/)(tests?|specs?|__tests__)/(.*/)?(data|cases|inputs?|resources|samples?|baselines)/"
    r"|\.(patch|diff|snap|golden|expected|txtar|tmpl|tpl|j2|jinja2?)(\.\w+)?$|\{\{"
)
_NAMED_AS_BROKEN = r"(?i)invalid|broken|malformed|conflict|corrupt|syntax.?err|(\b|_)(bad|dup)"
_TEST_MODULE = r"(^|/)test_[^/]*$|[._](test|spec)\.\w+$|Tests?\.\w+$"
_TEMPLATE_FOLDERS = r"(^|/)(_?templates?|template-[\w-]+|skeleton)/"
_TEMPLATE_MARKS = r"(?<!\$)\{\{|\{%|<%"
# The JSON files whose readers allow comments and trailing commas.
_LENIENT_JSON = (
    r"(?i)\.(jsonc|code-workspace)$|(^|/)(bun\.lock|\.swcrc)$"
    r"|(^|/)(\.?vscode|\.(devcontainer|zed|cursor|gemini|theia)|common/config|[\w-]*tsconfigs?"
    r"|typescript-config)/(.*/)?(?!package(-lock)?\.json)[^/]*$"
    r"|(^|/|[.-])([tj]sconfig|appsettings|launchsettings|devcontainer|api-extractor|cspell"
    r"|language-configuration|color-theme|icon-theme)([._-][^/]*)?\.json$"
    r"|(^|/)\.?(angular|babel\.config|babelrc|biome|deno|dprint|eslintrc(\.\w+)?|firebase|global"
    r"|host|jshintrc|keybindings|launch|lerna|local\.settings|markdownlint|mocharc|nx|omnisharp"
    r"|opencode|oxfmtrc|oxlintrc|project|pyrightconfig|renovate|renovaterc|rush|tasks|tsdoc|tslint"
    r"|turbo|typedoc|wrangler)\.json$"
)
# Shared settings of TypeScript, Biome, ESLint and the like go by any name.
_LENIENT_CONTENT = (
    r'"(compilerOptions|tokenColors)"\s*:|\A[^{]*\{\s*"extends"\s*:'
    r'|"\$schema"\s*:\s*"[^"]{0,200}([tj]sconfig|biome|eslint|oxlint|renovate|turbo|cspell|vscode)'
)


def is_sample(file: File) -> bool:
    """Whether it is a fixture, a template by its name, or a copy of someone else's file."""
    if file.kind == VENDORED or re.search(_SAMPLES, file.path):
        return True
    is_test_input = file.kind == TEST and not re.search(_TEST_MODULE, file.path)
    return is_test_input and re.search(_NAMED_AS_BROKEN, file.path) is not None


def is_test_data(file: File) -> bool:
    """Whether it lies among tests and is not code, so that it may be broken on purpose."""
    return file.kind == TEST and not is_code(file.path)


def is_template(path: str, text: str) -> bool:
    """Whether it lies in a folder of templates and has their marks, as a Helm chart's files do."""
    return bool(re.search(_TEMPLATE_FOLDERS, path) and re.search(_TEMPLATE_MARKS, text))


def allows_comments(path: str, text: str) -> bool:
    """Whether the file's name, or a key in it, shows that its reader allows them."""
    return bool(re.search(_LENIENT_JSON, path) or re.search(_LENIENT_CONTENT, text))
