from tests.support.resolving import links, unresolved

WORKSPACE = {
    "deno.json": {
        "workspace": ["./packages/*", "./www"],
        "imports": {"shop": "jsr:@shop/core@^2.0.0", "path": "jsr:@std/path@1", "@/": "./lib/"},
    },
    "lib/a.ts": "",
    "packages/core/deno.jsonc": '{"name": "@shop/core", // ours\n'
    '"exports": {".": "./mod.ts", "./dev": "./dev/mod.ts"}}',
    "packages/core/mod.ts": "",
    "packages/core/dev/mod.ts": "",
    "packages/id/deno.json": {"name": "@shop/id", "exports": "./id.ts"},
    "packages/id/id.ts": "",
    "www/deno.json": {"importMap": "maps/imports.json"},
    "www/maps/imports.json": {"imports": {"@/": "../src/", "config": "../config.ts"}},
    "www/src/a.ts": "",
    "www/config.ts": "",
}
MEANINGS = {
    ("main", "@/a.ts"): {"lib/a.ts"},
    ("main", "path"): set(),
    ("main", "shopping"): set(),
    ("www/main", "@/a.ts"): {"www/src/a.ts"},
    ("www/main", "config"): {"www/config.ts"},
    ("www/main", "shop"): {"packages/core/mod.ts"},
    ("www/main", "shop/dev"): {"packages/core/dev/mod.ts"},
    ("www/main", "@shop/id"): {"packages/id/id.ts"},
    ("www/main", "jsr:@shop/core@2/dev"): {"packages/core/dev/mod.ts"},
}


def test_import_maps_and_workspace_members_lead_to_files(repo):
    paths = {case: f"{case[0]}{number}.ts" for number, case in enumerate(MEANINGS)}
    repo.write(WORKSPACE | {path: f'import "{case[1]}";' for case, path in paths.items()})
    rows = repo.atlas()
    found = {c: {each["path"] for each in rows[p].get("imports", ())} for c, p in paths.items()}
    assert found == MEANINGS


def test_a_mapped_file_that_is_absent_is_unresolved(repo):
    repo.write(WORKSPACE | {"main.ts": 'import "@/gone.ts";'})
    assert not links(repo, "main.ts")
    assert unresolved(repo) == {("main.ts", "@/gone.ts")}
