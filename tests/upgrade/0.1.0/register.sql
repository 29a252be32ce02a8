BEGIN TRANSACTION;
CREATE TABLE chain_ends (repo TEXT PRIMARY KEY, seq BIGINT NOT NULL, hash TEXT NOT NULL);
INSERT INTO "chain_ends" VALUES('',21,'efc34db3d508fdd53e47efd7e77cf7e7ca49f777302956ff3cb9c5dab0ac0e42');
CREATE TABLE claims (
            repo TEXT NOT NULL, visit TEXT NOT NULL, zone TEXT NOT NULL, reason TEXT NOT NULL,
            since BIGINT NOT NULL, held INTEGER NOT NULL);
INSERT INTO "claims" VALUES('','39cc2305fc4c','["shop/cart.py", ["shop/cart.py"], "shop/cart\\.py"]','"Add coupons"',1798888015831,0);
INSERT INTO "claims" VALUES('','051475732657','["shop/checkout.py", ["shop/checkout.py"], "shop/checkout\\.py"]','"Refunds"',1798888018381,1);
CREATE TABLE entries (
            repo TEXT NOT NULL, visit TEXT NOT NULL, entry TEXT NOT NULL,
            PRIMARY KEY (repo, visit));
INSERT INTO "entries" VALUES('','051475732657','{"snapshot": ["331d8a10246ffe63730f8972464abd166f55ed2b", {}], "reflog": "331d8a10246ffe63730f8972464abd166f55ed2b HEAD@{1798888017} commit: coupons"}');
INSERT INTO "entries" VALUES('','f8a81490718a','{"snapshot": ["331d8a10246ffe63730f8972464abd166f55ed2b", {"shop/checkout.py": [["100644", "c0db7d6b7ff079f099d87f5456293fb27205eebe"], ["100644", "d5d0793da5da1a8fb6c95e7e25397bd6ebd2ca29"]]}], "reflog": "331d8a10246ffe63730f8972464abd166f55ed2b HEAD@{1798888017} commit: coupons"}');
CREATE TABLE events (
            repo TEXT NOT NULL, seq BIGINT NOT NULL, at BIGINT NOT NULL, kind TEXT NOT NULL,
            visit TEXT NOT NULL, git_user TEXT NOT NULL, data TEXT NOT NULL, hash TEXT NOT NULL,
            PRIMARY KEY (repo, seq));
INSERT INTO "events" VALUES('',1,1798888007934,'baseline','','test <test@example.com>','{"findings":3,"tightened":0,"loosened":1}','ea3146eeee9cdbb62e62d65c7b10aeec2519839fab9878d7e2743f4b81b2d6ac');
INSERT INTO "events" VALUES('',2,1798888010533,'decision','','test <test@example.com>','{"action":"record","record":"use-httpx-dafe17","chose":"Use httpx"}','586b5550b3a6c979a64a472eaf88435597836d0278f045ae4d670fb2b5d145e8');
INSERT INTO "events" VALUES('',3,1798888011425,'decision','','test <test@example.com>','{"action":"record","record":"prices-are-cents-469a70","chose":"Prices are cents"}','6d486f4adeed885c7a6ccc0961049f1444550bf1f6f5d307f974ee5194a81b09');
INSERT INTO "events" VALUES('',4,1798888012241,'decision','','test <test@example.com>','{"action":"record","record":"use-tabs-078096","chose":"Use tabs"}','13f067ab6eceabf530298a3a3f3b6a53e03d992ba27540ac7ac65fa394b45099');
INSERT INTO "events" VALUES('',5,1798888012674,'decision','','test <test@example.com>','{"action":"rejected","record":"use-tabs-078096"}','5cdfd9427e8e5766c1f28d4f27ddc28fa2cb2bccb2db22fe0ad5c9a6774cf613');
INSERT INTO "events" VALUES('',6,1798888014059,'verification','','test <test@example.com>','{"contract":"cart","version":"173bd59c281e","fingerprint":"4993890632832b8a","steps":{"Name the behaviour":"passed"}}','23d8de6e69b27a375a6ec13fa60ceb6a33cd956bbbb0c4ecc59d2683610e8a16');
INSERT INTO "events" VALUES('',7,1798888015125,'enter','39cc2305fc4c','test <test@example.com>','{"who":"first","model":"","purpose":"add coupons","branch":"main","machine":"vm","fingerprint":"4993890632832b8a","verdict":"pass","head":"215c3737187e8d9f23d3c22be3e4d5633ab920bb"}','b98f5cdf62319721b3a8f67174a08ea35b10508adfb55fd4802624b3cc617aa9');
INSERT INTO "events" VALUES('',8,1798888015265,'served','39cc2305fc4c','test <test@example.com>','{"records":["use-httpx-dafe17","cart"]}','d86276836f7d71008793c212c303b66aea5771e30e97d6932571d5ebe00fedad');
INSERT INTO "events" VALUES('',9,1798888015821,'served','39cc2305fc4c','test <test@example.com>','{"records":["use-httpx-dafe17","cart","prices-are-cents-469a70"]}','5bc5112dfbae4d53322b1d49d6ee66964d3976a322eae87b0126bba136a01037');
INSERT INTO "events" VALUES('',10,1798888015831,'claim','39cc2305fc4c','test <test@example.com>','{"who":"first","paths":["shop/cart.py"],"reason":"Add coupons"}','2471b439ce627471626550c00c6867bacad71f84ad16034c47ff2ce1419b985a');
INSERT INTO "events" VALUES('',11,1798888015852,'mission','39cc2305fc4c','test <test@example.com>','{"who":"first","goal":"Add coupons","acceptance":["tests pass","refunds work"],"claimPaths":["shop/cart.py"],"forbiddenPaths":["**/*.sql"],"forbiddenZones":[["**/*.sql",["**/*.sql"],"(?:[^/]+/)*[^/]*\\.sql"]],"risk":"medium"}','43670bdef45c3079d30187629ff75b20162049d784cd988d3f1d920a5091423c');
INSERT INTO "events" VALUES('',12,1798888016610,'gap','39cc2305fc4c','test <test@example.com>','{"text":"nothing on refunds","who":"first"}','c0d8ac9fc8fb926894dff2b170fe5cc4b98ae71dce3efea4de388e4c124694cd');
INSERT INTO "events" VALUES('',13,1798888016903,'depart','39cc2305fc4c','test <test@example.com>','{"visit":"39cc2305fc4c","who":"first","purpose":"add coupons","user":"test <test@example.com>","branch":"main","summary":"Coupons work. Refunds are next.","filesTouched":["shop/cart.py"],"unfinished":["shop/cart.py"],"evidence":{"goal":"Add coupons","machineVerified":{"verdict":"pass","gates":"pass (no regressions in 24 files, 4 known findings)","mergeVerdict":"pass","merge":"pass (no collisions with main)","contractsPassed":[],"contractsNotPassed":[],"filesTouched":["shop/cart.py"],"offClaim":[],"offForbidden":[]},"agentDeclared":[{"criterion":"tests pass","status":"done","note":"","source":"agent-declared"}],"criteriaWithoutReport":["refunds work"]}}','5d4fd9cb5c73c86adf2f09d9c4fea1d662395b0bdc2dd14f15af5c19a8db2eb2');
INSERT INTO "events" VALUES('',14,1798888017762,'enter','051475732657','test <test@example.com>','{"who":"second","model":"","purpose":"refunds","branch":"main","machine":"vm","fingerprint":"3b2be4b678dcf1be","verdict":"pass","head":"331d8a10246ffe63730f8972464abd166f55ed2b"}','17ed417db87238a4ea8a7a7c7666375f6361adeb09727be61aad4d72c94613db');
INSERT INTO "events" VALUES('',15,1798888017880,'served','051475732657','test <test@example.com>','{"records":["use-httpx-dafe17","cart"]}','dc9974ef8a5c6b290cef64e05420fc480567823bc43652c39b5f8efb886b72d5');
INSERT INTO "events" VALUES('',16,1798888018355,'served','051475732657','test <test@example.com>','{"records":["use-httpx-dafe17","cart","prices-are-cents-469a70"]}','a43ae115d3b9c080bfec4a10fe145639002a10595fce66c9b8f207f70de43d6f');
INSERT INTO "events" VALUES('',17,1798888018381,'claim','051475732657','test <test@example.com>','{"who":"second","paths":["shop/checkout.py"],"reason":"Refunds"}','981efab00467ba54ef82e8afb3ce6e1485f0b0539c0854556851d55934a74863');
INSERT INTO "events" VALUES('',18,1798888018386,'mission','051475732657','test <test@example.com>','{"who":"second","goal":"Refunds","acceptance":["works"],"claimPaths":["shop/checkout.py"],"forbiddenPaths":[],"forbiddenZones":[],"risk":"medium"}','9e89c6b666c43784ee75b58ed066490382f1274062ee25f1d9a80dfa4ffb91c5');
INSERT INTO "events" VALUES('',19,1798888018750,'enter','f8a81490718a','test <test@example.com>','{"who":"claude","model":"","purpose":"","branch":"main","machine":"vm","fingerprint":"633de29d69a9aade","verdict":"pass","head":"331d8a10246ffe63730f8972464abd166f55ed2b"}','54bd50e8b6d2436403c628def748733febab42b6c62b8ba363ab4291e9ce63c3');
INSERT INTO "events" VALUES('',20,1798888018862,'served','f8a81490718a','test <test@example.com>','{"records":["use-httpx-dafe17","cart"]}','0325c645c435ed0d2323badb29e0e0ac62323c6bcf6aac2db3a410ebe7b54bd4');
INSERT INTO "events" VALUES('',21,1798888024289,'closed','','test <test@example.com>','{"records":["use-httpx-dafe17"]}','efc34db3d508fdd53e47efd7e77cf7e7ca49f777302956ff3cb9c5dab0ac0e42');
CREATE TABLE marks (
            repo TEXT NOT NULL, visit TEXT NOT NULL, topic TEXT NOT NULL, name TEXT NOT NULL,
            PRIMARY KEY (repo, visit, topic, name));
INSERT INTO "marks" VALUES('','f8a81490718a','hook visit','"hubs prepared"');
INSERT INTO "marks" VALUES('','f8a81490718a','hook route SessionStart','"claude"');
CREATE TABLE schema_versions (version INTEGER PRIMARY KEY);
INSERT INTO "schema_versions" VALUES(1);
INSERT INTO "schema_versions" VALUES(2);
CREATE TABLE touches (
            repo TEXT NOT NULL, visit TEXT NOT NULL, path TEXT NOT NULL, content TEXT NOT NULL,
            since BIGINT NOT NULL, held INTEGER NOT NULL, PRIMARY KEY (repo, visit, path));
INSERT INTO "touches" VALUES('','39cc2305fc4c','"shop/cart.py"','053550b4d3d464caf2cf74a311abe6a3a8789776',1798888016902,0);
CREATE TABLE visits (
            repo TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL, seen BIGINT NOT NULL,
            departure BIGINT NOT NULL, agent_key TEXT NOT NULL, details TEXT NOT NULL, clone TEXT NOT NULL DEFAULT '',
            PRIMARY KEY (repo, id));
INSERT INTO "visits" VALUES('','39cc2305fc4c','briefed',1798888016903,13,'','{"who": "first", "model": "", "purpose": "add coupons", "user": "test <test@example.com>", "worktree": "WORKTREE", "branch": "main", "machine": "vm", "entered": 1798888015125, "lease": 3600000, "process": null, "mission": {"goal": "Add coupons", "acceptance": ["tests pass", "refunds work"], "claimPaths": ["shop/cart.py"], "forbiddenPaths": ["**/*.sql"], "forbiddenZones": [["**/*.sql", ["**/*.sql"], "(?:[^/]+/)*[^/]*\\.sql"]], "risk": "medium"}, "why_ended": "", "home": "WORKTREE"}','');
INSERT INTO "visits" VALUES('','051475732657','open',1798888017762,0,'','{"who": "second", "model": "", "purpose": "refunds", "user": "test <test@example.com>", "worktree": "WORKTREE", "branch": "main", "machine": "vm", "entered": 1798888017762, "lease": 3600000, "process": null, "mission": {"goal": "Refunds", "acceptance": ["works"], "claimPaths": ["shop/checkout.py"], "forbiddenPaths": [], "forbiddenZones": [], "risk": "medium"}, "why_ended": "", "home": "WORKTREE"}','');
INSERT INTO "visits" VALUES('','f8a81490718a','open',1798888018750,0,'["claude", "s1", ""]','{"who": "claude", "model": "", "purpose": "", "user": "test <test@example.com>", "worktree": "WORKTREE", "branch": "main", "machine": "vm", "entered": 1798888018750, "lease": 3600000, "process": null, "mission": null, "why_ended": "", "home": "WORKTREE"}','');
CREATE TABLE work (
            repo TEXT NOT NULL, visit TEXT NOT NULL, state TEXT NOT NULL,
            PRIMARY KEY (repo, visit));
CREATE INDEX events_by_kind ON events (repo, kind, seq);
CREATE INDEX visits_by_state ON visits (repo, state, seen);
CREATE INDEX visits_by_agent ON visits (repo, agent_key, seen);
CREATE INDEX claims_by_visit ON claims (repo, visit);
COMMIT;
