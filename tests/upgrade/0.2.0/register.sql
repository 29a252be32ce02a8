BEGIN TRANSACTION;
CREATE TABLE chain_ends (repo TEXT PRIMARY KEY, seq BIGINT NOT NULL, hash TEXT NOT NULL);
INSERT INTO "chain_ends" VALUES('',13,'b1bfd1031181c7e23372b619f69164880d1f26907ad235fdb1e7aaefd2455622');
CREATE TABLE claims (
            repo TEXT NOT NULL, visit TEXT NOT NULL, zone TEXT NOT NULL, reason TEXT NOT NULL,
            since BIGINT NOT NULL, held INTEGER NOT NULL);
INSERT INTO "claims" VALUES('','15766ad3954c','["shop/cart.py", ["shop/cart.py"], "shop/cart\\.py", false]','"Add coupons"',1798940695924,0);
INSERT INTO "claims" VALUES('','298d2482aa59','["shop/checkout.py", ["shop/checkout.py"], "shop/checkout\\.py", false]','"Refunds"',1798940698315,1);
INSERT INTO "claims" VALUES('','298d2482aa59','["docs/*.md", ["docs/*.md"], "docs/[^/]*\\.md", false]','"Refunds"',1798940698315,1);
CREATE TABLE entries (
            repo TEXT NOT NULL, visit TEXT NOT NULL, entry TEXT NOT NULL,
            PRIMARY KEY (repo, visit));
INSERT INTO "entries" VALUES('','298d2482aa59','{"snapshot": ["3d05a9eb4f306ef0521a7fa603ca6512d4d95429", {".repotector/visits/20270103T014457Z-15766ad3954c.md": [null, ["100644", "17dc8237a331021de6c3367e514d20c6f088113b"]]}], "reflog": "3d05a9eb4f306ef0521a7fa603ca6512d4d95429 HEAD@{1798940693} commit: change"}');
CREATE TABLE events (
            repo TEXT NOT NULL, seq BIGINT NOT NULL, at BIGINT NOT NULL, kind TEXT NOT NULL,
            visit TEXT NOT NULL, git_user TEXT NOT NULL, data TEXT NOT NULL, hash TEXT NOT NULL,
            PRIMARY KEY (repo, seq));
INSERT INTO "events" VALUES('',1,1798940689162,'baseline','','Test <test@example.invalid>','{"findings":3,"tightened":0,"loosened":1}','cb07043dec0d8f39057fa1412af794f8cf3e923fdc6a0a7323f88c67fbf1dc1c');
INSERT INTO "events" VALUES('',2,1798940691730,'decision','','Test <test@example.invalid>','{"action":"record","record":"use-httpx-3971da","chose":"Use httpx"}','ccecba04cddb33e0d4696890bc721966143dde2113e4844a1cd4c4714f5b26d2');
INSERT INTO "events" VALUES('',3,1798940692968,'decision','','Test <test@example.invalid>','{"action":"record","record":"prices-are-cents-6d1be4","chose":"Prices are cents"}','8fd5e180fd8233719646580a4c1bbba5257fd26f4c808812e8ecc0a497db437f');
INSERT INTO "events" VALUES('',4,1798940694025,'verification','','Test <test@example.invalid>','{"contract":"totals","version":"254c332e2535","fingerprint":"e7340d7a3ef2dbd7","steps":{"The cart is there":"passed"}}','87b00e466044b252de8590e9a9035e595a771fef34e5be3e667410fdebaad3c0');
INSERT INTO "events" VALUES('',5,1798940694830,'enter','15766ad3954c','Test <test@example.invalid>','{"who":"first","model":"","purpose":"","branch":"main","machine":"vm","fingerprint":"e7340d7a3ef2dbd7","verdict":"pass","head":"3d05a9eb4f306ef0521a7fa603ca6512d4d95429"}','4a4ef8c59d0534debcbf15cdb2be2be05ad91e1fa80e7a70cb1cefca065b2948');
INSERT INTO "events" VALUES('',6,1798940695214,'served','15766ad3954c','Test <test@example.invalid>','{"records":["use-httpx-3971da","prices-are-cents-6d1be4","totals"]}','3997b8e950b90d8fe09ec042efa7ce673bad0797ad75f46013af0b55631c872b');
INSERT INTO "events" VALUES('',7,1798940695919,'served','15766ad3954c','Test <test@example.invalid>','{"records":["totals","use-httpx-3971da","prices-are-cents-6d1be4"]}','12df1d7f87aae8ba15cb8b7504685a7a46d01f24b25c0b10c9bbffcd088f297a');
INSERT INTO "events" VALUES('',8,1798940695924,'claim','15766ad3954c','Test <test@example.invalid>','{"who":"first","paths":["shop/cart.py"],"reason":"Add coupons"}','9e240208cebc75825fa1c5492eab2c774c0d27cab4cce901815e90ae27f38d60');
INSERT INTO "events" VALUES('',9,1798940695943,'mission','15766ad3954c','Test <test@example.invalid>','{"who":"first","goal":"Add coupons","acceptance":["tests pass"],"claimPaths":["shop/cart.py"],"forbiddenPaths":[],"forbiddenZones":[],"risk":"medium"}','1d015e409e38d965bbbb120ba0ca8a108e04b976d8315fe28e5974be5ad30bff');
INSERT INTO "events" VALUES('',10,1798940697116,'depart','15766ad3954c','Test <test@example.invalid>','{"visit":"15766ad3954c","who":"first","user":"Test <test@example.invalid>","branch":"main","summary":"Coupons work.","filesTouched":["shop/cart.py"],"unfinished":["shop/cart.py"],"evidence":{"goal":"Add coupons","machineVerified":{"verdict":"pass","gates":"pass (no regressions in 9 files, 3 known findings)","mergeVerdict":"pass","merge":"pass (no collisions with main)","contractsPassed":[],"contractsNotPassed":[],"filesTouched":["shop/cart.py"],"offClaim":[],"offForbidden":[]},"agentDeclared":[{"criterion":"tests pass","status":"done","note":"","source":"agent-declared"}],"criteriaWithoutReport":[]}}','21ec0cf5a1e36cd8ec62fc7537e17a8be72fdccd505aac09b5897ba56f8be999');
INSERT INTO "events" VALUES('',11,1798940697784,'enter','298d2482aa59','Test <test@example.invalid>','{"who":"second","model":"","purpose":"","branch":"main","machine":"vm","fingerprint":"e7340d7a3ef2dbd7","verdict":"pass","head":"3d05a9eb4f306ef0521a7fa603ca6512d4d95429"}','fc1f5e862276e74844da062eb0a2a43c662d205b82067628af8d793f3d132e3b');
INSERT INTO "events" VALUES('',12,1798940697859,'served','298d2482aa59','Test <test@example.invalid>','{"records":["use-httpx-3971da","prices-are-cents-6d1be4","totals"]}','ef346f400993d7d3164012abc55e6c0d1d5cd89cc5c32b1c19e34de4bf9c9a36');
INSERT INTO "events" VALUES('',13,1798940698315,'claim','298d2482aa59','Test <test@example.invalid>','{"who":"second","paths":["shop/checkout.py","docs/*.md"],"reason":"Refunds"}','b1bfd1031181c7e23372b619f69164880d1f26907ad235fdb1e7aaefd2455622');
CREATE TABLE marks (
            repo TEXT NOT NULL, visit TEXT NOT NULL, topic TEXT NOT NULL, name TEXT NOT NULL,
            PRIMARY KEY (repo, visit, topic, name));
CREATE TABLE schema_versions (version INTEGER PRIMARY KEY);
INSERT INTO "schema_versions" VALUES(1);
INSERT INTO "schema_versions" VALUES(2);
CREATE TABLE touches (
            repo TEXT NOT NULL, visit TEXT NOT NULL, path TEXT NOT NULL, content TEXT NOT NULL,
            since BIGINT NOT NULL, held INTEGER NOT NULL, PRIMARY KEY (repo, visit, path));
INSERT INTO "touches" VALUES('','15766ad3954c','"shop/cart.py"','002bd7a33e014d1d7936b602347b629b8404beca',1798940697116,0);
CREATE TABLE visits (
            repo TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL, seen BIGINT NOT NULL,
            departure BIGINT NOT NULL, agent_key TEXT NOT NULL, details TEXT NOT NULL, clone TEXT NOT NULL DEFAULT '',
            PRIMARY KEY (repo, id));
INSERT INTO "visits" VALUES('','15766ad3954c','briefed',1798940697116,10,'','{"who": "first", "model": "", "purpose": "", "user": "Test <test@example.invalid>", "worktree": "WORKTREE", "checkout": "", "branch": "main", "machine": "laptop pid:[4026531836]", "entered": 1798940694830, "lease": 3600000, "process": null, "mission": {"goal": "Add coupons", "acceptance": ["tests pass"], "claimPaths": ["shop/cart.py"], "forbiddenPaths": [], "forbiddenZones": [], "risk": "medium"}, "why_ended": "", "home": "WORKTREE"}','');
INSERT INTO "visits" VALUES('','298d2482aa59','open',1798940697784,0,'','{"who": "second", "model": "", "purpose": "", "user": "Test <test@example.invalid>", "worktree": "WORKTREE", "checkout": "", "branch": "main", "machine": "laptop pid:[4026531836]", "entered": 1798940697784, "lease": 3600000, "process": null, "mission": null, "why_ended": "", "home": "WORKTREE"}','');
CREATE TABLE work (
            repo TEXT NOT NULL, visit TEXT NOT NULL, state TEXT NOT NULL,
            PRIMARY KEY (repo, visit));
CREATE INDEX events_by_kind ON events (repo, kind, seq);
CREATE INDEX visits_by_state ON visits (repo, state, seen);
CREATE INDEX visits_by_agent ON visits (repo, agent_key, seen);
CREATE INDEX claims_by_visit ON claims (repo, visit);
COMMIT;
