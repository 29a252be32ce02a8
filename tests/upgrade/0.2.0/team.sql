CREATE SCHEMA repotector;
CREATE TABLE repotector.chain_ends (
    repo text NOT NULL,
    seq bigint NOT NULL,
    hash text NOT NULL
);
CREATE TABLE repotector.claims (
    repo text NOT NULL,
    visit text NOT NULL,
    zone text NOT NULL,
    reason text NOT NULL,
    since bigint NOT NULL,
    held integer NOT NULL
);
CREATE TABLE repotector.entries (
    repo text NOT NULL,
    visit text NOT NULL,
    entry text NOT NULL
);
CREATE TABLE repotector.events (
    repo text NOT NULL,
    seq bigint NOT NULL,
    at bigint NOT NULL,
    kind text NOT NULL,
    visit text NOT NULL,
    git_user text NOT NULL,
    data text NOT NULL,
    hash text NOT NULL
);
CREATE TABLE repotector.marks (
    repo text NOT NULL,
    visit text NOT NULL,
    topic text NOT NULL,
    name text NOT NULL
);
CREATE TABLE repotector.schema_versions (
    version integer NOT NULL
);
CREATE TABLE repotector.touches (
    repo text NOT NULL,
    visit text NOT NULL,
    path text NOT NULL,
    content text NOT NULL,
    since bigint NOT NULL,
    held integer NOT NULL
);
CREATE TABLE repotector.visits (
    repo text NOT NULL,
    id text NOT NULL,
    state text NOT NULL,
    seen bigint NOT NULL,
    departure bigint NOT NULL,
    agent_key text NOT NULL,
    details text NOT NULL,
    clone text DEFAULT ''::text NOT NULL
);
CREATE TABLE repotector.work (
    repo text NOT NULL,
    visit text NOT NULL,
    state text NOT NULL
);
INSERT INTO repotector.chain_ends VALUES ('b77726c9130a6792d550058f1e9aa313', 9, '36f287d9d0169469b698fd65b1cc4951ac8fed5048f6f3dd1448ed1c54b0883b');
INSERT INTO repotector.claims VALUES ('b77726c9130a6792d550058f1e9aa313', '3efdb524541a', '["shop/cart.py", ["shop/cart.py"], "shop/cart\\.py", false]', '"Add coupons"', 1798940706715, 0);
INSERT INTO repotector.claims VALUES ('b77726c9130a6792d550058f1e9aa313', 'a3d6ece0aece', '["shop/checkout.py", ["shop/checkout.py"], "shop/checkout\\.py", false]', '"Refunds"', 1798940710977, 1);
INSERT INTO repotector.claims VALUES ('b77726c9130a6792d550058f1e9aa313', 'a3d6ece0aece', '["docs/*.md", ["docs/*.md"], "docs/[^/]*\\.md", false]', '"Refunds"', 1798940710977, 1);
INSERT INTO repotector.entries VALUES ('b77726c9130a6792d550058f1e9aa313', 'a3d6ece0aece', '{"snapshot": ["3d05a9eb4f306ef0521a7fa603ca6512d4d95429", {".repotector/visits/20270103T014508Z-3efdb524541a.md": [null, ["100644", "55509bd963e40b70da136deef8b514e73829f780"]]}], "reflog": "3d05a9eb4f306ef0521a7fa603ca6512d4d95429 HEAD@{1798940693} commit: change"}');
INSERT INTO repotector.events VALUES ('b77726c9130a6792d550058f1e9aa313', 1, 1798940704513, 'enter', '3efdb524541a', 'Test <test@example.invalid>', '{"who":"first","model":"","purpose":"","branch":"main","machine":"vm","fingerprint":"e7340d7a3ef2dbd7","verdict":"pass","head":"3d05a9eb4f306ef0521a7fa603ca6512d4d95429"}', '560fc53350192582043aed4b207516cd65b7d77b65c58b4b80852e451e996205');
INSERT INTO repotector.events VALUES ('b77726c9130a6792d550058f1e9aa313', 2, 1798940705009, 'served', '3efdb524541a', 'Test <test@example.invalid>', '{"records":["use-httpx-3971da","prices-are-cents-6d1be4","totals"]}', 'bcc66649b8083200d9e6d20e7e750d9b270a151ab669f1bae36e73f9deeb87f8');
INSERT INTO repotector.events VALUES ('b77726c9130a6792d550058f1e9aa313', 3, 1798940706651, 'served', '3efdb524541a', 'Test <test@example.invalid>', '{"records":["totals","use-httpx-3971da","prices-are-cents-6d1be4"]}', '8f7df4b8139fd77187d7e4ff30f040223346be1d651f65d775627ada0f4abfbe');
INSERT INTO repotector.events VALUES ('b77726c9130a6792d550058f1e9aa313', 4, 1798940706715, 'claim', '3efdb524541a', 'Test <test@example.invalid>', '{"who":"first","paths":["shop/cart.py"],"reason":"Add coupons"}', 'f6b84461df599d893aed64589bad37fd71d78cb6ced621108dcd51a90f1a714d');
INSERT INTO repotector.events VALUES ('b77726c9130a6792d550058f1e9aa313', 5, 1798940706740, 'mission', '3efdb524541a', 'Test <test@example.invalid>', '{"who":"first","goal":"Add coupons","acceptance":["tests pass"],"claimPaths":["shop/cart.py"],"forbiddenPaths":[],"forbiddenZones":[],"risk":"medium"}', '217d41d5f18cb5f7ca403ef650f42d345dbed0831b02562df7f6e56d70a56d2a');
INSERT INTO repotector.events VALUES ('b77726c9130a6792d550058f1e9aa313', 6, 1798940708660, 'depart', '3efdb524541a', 'Test <test@example.invalid>', '{"visit":"3efdb524541a","who":"first","user":"Test <test@example.invalid>","branch":"main","summary":"Coupons work.","filesTouched":["shop/cart.py"],"unfinished":["shop/cart.py"],"evidence":{"goal":"Add coupons","machineVerified":{"verdict":"pass","gates":"pass (no regressions in 9 files, 3 known findings)","mergeVerdict":"pass","merge":"pass (no collisions with main)","contractsPassed":[],"contractsNotPassed":[],"filesTouched":["shop/cart.py"],"offClaim":[],"offForbidden":[]},"agentDeclared":[{"criterion":"tests pass","status":"done","note":"","source":"agent-declared"}],"criteriaWithoutReport":[]}}', '1bd1305db9579cf9a7341b321e3b0d647e596718d02d4adbfd4bcce09a370a35');
INSERT INTO repotector.events VALUES ('b77726c9130a6792d550058f1e9aa313', 7, 1798940710002, 'enter', 'a3d6ece0aece', 'Test <test@example.invalid>', '{"who":"second","model":"","purpose":"","branch":"main","machine":"vm","fingerprint":"e7340d7a3ef2dbd7","verdict":"pass","head":"3d05a9eb4f306ef0521a7fa603ca6512d4d95429"}', 'ee66931c264474c4f82057083819e7b675a5f5dc1bf8f43f1e0dc063112e9451');
INSERT INTO repotector.events VALUES ('b77726c9130a6792d550058f1e9aa313', 8, 1798940710061, 'served', 'a3d6ece0aece', 'Test <test@example.invalid>', '{"records":["use-httpx-3971da","prices-are-cents-6d1be4","totals"]}', 'b0b9e6a94430b097a7e90e8a93ee7f12f3c8826b18cf399d80e41bb55a03b7e6');
INSERT INTO repotector.events VALUES ('b77726c9130a6792d550058f1e9aa313', 9, 1798940710977, 'claim', 'a3d6ece0aece', 'Test <test@example.invalid>', '{"who":"second","paths":["shop/checkout.py","docs/*.md"],"reason":"Refunds"}', '36f287d9d0169469b698fd65b1cc4951ac8fed5048f6f3dd1448ed1c54b0883b');
INSERT INTO repotector.schema_versions VALUES (1);
INSERT INTO repotector.schema_versions VALUES (2);
INSERT INTO repotector.touches VALUES ('b77726c9130a6792d550058f1e9aa313', '3efdb524541a', '"shop/cart.py"', '002bd7a33e014d1d7936b602347b629b8404beca', 1798940708654, 0);
INSERT INTO repotector.visits VALUES ('b77726c9130a6792d550058f1e9aa313', '3efdb524541a', 'briefed', 1798940708660, 6, '', '{"who": "first", "model": "", "purpose": "", "user": "Test <test@example.invalid>", "worktree": "WORKTREE", "checkout": "", "branch": "main", "machine": "laptop pid:[4026531836]", "entered": 1798940704513, "lease": 3600000, "process": null, "mission": {"goal": "Add coupons", "acceptance": ["tests pass"], "claimPaths": ["shop/cart.py"], "forbiddenPaths": [], "forbiddenZones": [], "risk": "medium"}, "why_ended": "", "home": "WORKTREE"}', '18f71f09bc82c59d-3c8ad740');
INSERT INTO repotector.visits VALUES ('b77726c9130a6792d550058f1e9aa313', 'a3d6ece0aece', 'open', 1798940710002, 0, '', '{"who": "second", "model": "", "purpose": "", "user": "Test <test@example.invalid>", "worktree": "WORKTREE", "checkout": "", "branch": "main", "machine": "laptop pid:[4026531836]", "entered": 1798940710002, "lease": 3600000, "process": null, "mission": null, "why_ended": "", "home": "WORKTREE"}', '18f71f09bc82c59d-3c8ad740');
INSERT INTO repotector.work VALUES ('b77726c9130a6792d550058f1e9aa313', 'a3d6ece0aece', '{"pushed_as": "", "pushed": "", "unpushed": [".repotector/visits/20270103T014508Z-3efdb524541a.md"], "omitted": 0, "at": 1798940710946}');
ALTER TABLE ONLY repotector.chain_ends
    ADD CONSTRAINT chain_ends_pkey PRIMARY KEY (repo);
ALTER TABLE ONLY repotector.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (repo, visit);
ALTER TABLE ONLY repotector.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (repo, seq);
ALTER TABLE ONLY repotector.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (repo, visit, topic, name);
ALTER TABLE ONLY repotector.schema_versions
    ADD CONSTRAINT schema_versions_pkey PRIMARY KEY (version);
ALTER TABLE ONLY repotector.touches
    ADD CONSTRAINT touches_pkey PRIMARY KEY (repo, visit, path);
ALTER TABLE ONLY repotector.visits
    ADD CONSTRAINT visits_pkey PRIMARY KEY (repo, id);
ALTER TABLE ONLY repotector.work
    ADD CONSTRAINT work_pkey PRIMARY KEY (repo, visit);
CREATE INDEX claims_by_visit ON repotector.claims USING btree (repo, visit);
CREATE INDEX events_by_kind ON repotector.events USING btree (repo, kind, seq);
CREATE INDEX visits_by_agent ON repotector.visits USING btree (repo, agent_key, seen);
CREATE INDEX visits_by_state ON repotector.visits USING btree (repo, state, seen);
