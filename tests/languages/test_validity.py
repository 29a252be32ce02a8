"""What is certainly wrong with one text, by format."""

import pytest

from repotector.languages.validity.scan import format_of, stored_flaws

CONFLICT = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> side\n"
SOUND = [
    ("a.json", '{"a": {"a": 1}, "b": [{"a": 1}, {"a": 2}], "//": 1, "//": 2}'),
    ("a.json", '\ufeff{"a": 1}\r\n'),
    ("a.json", '{"big": ' + "9" * 5000 + "}"),
    ("a.toml", "[[a]]\nb = 1\n[[a]]\nb = 2\n"),
    ("a.toml", "a = {\n  b = 1,\n}\n"),
    ("a.yaml", "a: 1\n---\na: 2\n...\n"),
    ("a.yaml", "a: !Ref b\nc: !!python/name:d.e\nf: !reference [g, h]\n"),
    ("a.yaml", "a: &a {b: 1}\nc: &c {d: 1}\ne:\n  <<: *a\n  <<: *c\n  b: 2\n"),
    ("a.yaml", '1: a\n"1": b\nc: [c, c]\nd: d\n? [e]\n: 1\n? [f]\n: 2\n'),
    ("a.yaml", "a: |\n  <<<<<<< HEAD\n  b: 1\n  b: 2\n"),
    ("a.yaml", ""),
    ("a.py", "await f()\nx = '\\d'\n"),
    ("a.rst", "Title\n=======\n\n>>>>>>> quoted seven times over\n<<<<<<< a banner >>>>>>>\n"),
    ("a.txt", "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n"),
]
NOT_INVALID = [
    ("a.json", '{"a": {{ value }}, "b": ${B}, "c": "{{ f("x") }}"}'),
    ("a.json", '{\n{% if a %}\n"a": 1\n{% else %}\n"a": 2\n{% endif %}\n}'),
    ("a.toml", "[project]\nname = {{ cookiecutter.name }}\n"),
    ("a.yaml", "a:\n{{- if .Values.a }}\n  b: 1\n{{- else }}\n  b: 2\n{{- end }}\n"),
    ("a.yaml", "a:\n  {{- toYaml .Values.a | nindent 2 }}\nb: {{ .a }}:{{ .b }}\n"),
    ("a.yaml", "<% if a %>\na: <%= b ? 1 : 2 %>\n<% end %>\n"),
    ("a.yaml", "# {% if a %}\nb: 1\n# {% else %}\nb: 2\n# {% endif %}\n"),
    ("a.yaml", "a: &b.c 1\nd: *b.c\n"),
    ("a.yaml", "[" * 5000 + "]" * 5000),
    ("a.py", "{% if a %}\nimport b\n{% endif %}\nclass {{ name }}: pass\n"),
    ("a.py", "type A[T] = list[T]\n"),
    ("a.py", "class A[\n    T = int,\n]: pass\n"),
    ("a.py", 'x = f"{a["b"]}"\n'),
    ("a.py", 'x = f"{\n    a\n}"\n'),
    ("a.py", "x = f'{'\\n'.join(a)}'\n"),
    ("a.py", 'x = (\n    "a"\n    f"{b["c"]}"\n)\n'),
    ("a.py", 'x = t"{a}"\n'),
    ("a.py", "try: pass\nexcept A, B: pass\n"),
    ("a.py", "lazy import a\n"),
    ("a.py", "x = [\n    *a\n    for a in b\n]\n"),
    ("a.py", "x = {**a for a in b}\n"),
]
FLAWED = [
    ("a.json", '{\n"a": 1\n"b": 2}', "invalid", 3),
    ("a.json", '{\n"a": "{{name}}"\n"b": "{% c %}"}', "invalid", 3),
    ("a.json", '{ /* a\nb */\n"a": }', "invalid", 3),
    ("a.json", '{"a": 1} /* b', "invalid", 1),
    ("a.json", "[1,,]", "invalid", 1),
    ("a.json", "", "invalid", 1),
    ("a.json", '{"a": "//",\n}', "not-strict-json", 2),
    ("a.json", '{"a": {"b": 1,\n"\\u0062": 2}}', "repeated-key", 2),
    ("a.toml", "a = 1\na = 2\n", "invalid", 2),
    ("a.toml", "[a]\n[b]\n[a]\n", "invalid", 3),
    ("Cargo.lock", 'a = "b\n', "invalid", 1),
    ("a.toml", "a = [1\nb = 2\n", "invalid", 2),
    ("a.toml", "a = b\n", "invalid", 1),
    ("a.yml", "a:\n  b: 1\n c: 2\n", "invalid", 3),
    ("a.yml", "a:\n\tb: 1\n", "invalid", 2),
    ("a.yml", "a:\n  b: 1\n  \tc: 1\n", "invalid", 3),
    ("a.yml", "a: b: c\n", "invalid", 1),
    ("a.yml", "a: 1\n  b: 2\n", "invalid", 2),
    ("a.yml", "a: 1\nb\nc: 2\n", "invalid", 3),
    ("a.yml", "a: 1\n- b\n", "invalid", 2),
    ("a.yml", "a: @b\n", "invalid", 1),
    ("a.yml", 'a: "b\n', "invalid", 1),
    ("a.yml", 'a: "b\\d"\n', "invalid", 1),
    ("a.yml", "a: ${{ b }}\nc: [1, 2\n", "invalid", 2),
    ("a.yml", "a: *gone\n", "invalid", 1),
    ("a.yml", 'a: 1\n---\nb:\n  c: 1\n  "c": 2\n', "repeated-key", 5),
    ("a.py", "def f():\nreturn 1\n", "invalid", 2),
    ("a.py", "x = 1\nreturn x\n", "invalid", 2),
    ("a.py", "print 'a'\n", "invalid", 1),
    ("a.py", "def f(a, a): pass\n", "invalid", 1),
    ("a.py", 'x = f"{a}" +\n', "invalid", 1),
    ("a.py", 'x = f"{a"\n', "invalid", 1),
    ("a.py", 'x = "{% a %}"\ny = (\n', "invalid", 2),
    ("a.css", CONFLICT, "conflict-markers", 1),
    ("a.css", CONFLICT.replace("\n", "\r\n"), "conflict-markers", 1),
    ("a.css", CONFLICT.replace("a\n", "a\n||||||| base\nc\n"), "conflict-markers", 1),
    ("a.css", "<<<<<<<< a:b\n========\n>>>>>>>> c:d", "conflict-markers", 1),
    ("a.css", "a\n>>>>>>> 1a2b3c4 (Add b)\n", "conflict-markers", 2),
]


def flaws(path, data):
    return [row[:2] for row in stored_flaws(data, format_of(path))]


@pytest.mark.parametrize(("path", "text"), SOUND, ids=lambda value: value[:40])
def test_a_sound_text_has_no_flaw(path, text):
    assert flaws(path, text.encode()) == []


@pytest.mark.parametrize(("path", "text"), NOT_INVALID, ids=lambda value: value[:40])
def test_a_template_or_newer_syntax_is_not_called_invalid(path, text):
    assert flaws(path, text.encode()) in ([], [("undecided", 0)])


@pytest.mark.parametrize(("path", "text", "rule", "line"), FLAWED)
def test_a_flaw_is_found_at_its_line_in_any_encoding(path, text, rule, line):
    assert flaws(path, text.encode()) == flaws(path, text.encode("utf-16")) == [(rule, line)]


def test_a_fault_is_certain_above_syntax_that_is_newer():
    assert flaws("a.py", b"def f(:\n    pass\ntype A = int\n") == [("invalid", 1)]
