def test_drawings_keep_file_names_as_text(repo):
    repo.write({'a"] --> x.py': "def f():\n    import b", "b.py": ""})
    assert '"a\\"] --> x.py" -> "b.py" [style=dashed];' in repo.run("graph", "--format=dot").stdout
    assert repo.run("graph", "--format=mermaid").stdout.splitlines() == [
        "flowchart LR",
        '  n0["a#34;#93; --#62; x.py"]',
        '  n1["b.py"]',
        "  n0 -.-> n1",
    ]


def test_excluded_files_are_left_out(repo):
    intent = {"domain": "shop", "scan": {"excludeGlobs": ["old/**"]}}
    repo.write({"a.py": "import b", "b.py": "", "old/c.py": "import b"})
    assert repo.write({".repotector/intent.json": intent}).edges() == {("a.py", "b.py")}
