BEGIN TRANSACTION;
CREATE TABLE active_rubrics (
	chat_id INTEGER NOT NULL, 
	rubric JSON NOT NULL, 
	assignment TEXT NOT NULL, 
	PRIMARY KEY (chat_id), 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "active_rubrics" VALUES(2,'{"name": "", "description": "", "total": "50", "pass_mark": null, "dimensions": [{"name": "Argument", "description": "", "points": "30", "criteria": [{"id": "c1", "name": "Argument", "description": "", "points": "30", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}, {"name": "Style", "description": "", "points": "20", "criteria": [{"id": "c2", "name": "Style", "description": "", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "checks": [], "warnings": [], "origin": "code"}','On towns');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0007');
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('91e3183a-42d9-4721-8c63-10198d81700a','1',1798522883000,1798522883000,'redraft');
CREATE TABLE audits (
	turn_id INTEGER NOT NULL, 
	passed BOOLEAN, 
	percent FLOAT, 
	tokens INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (turn_id), 
	FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
CREATE TABLE calls (
	turn_id INTEGER NOT NULL, 
	step TEXT NOT NULL, 
	purpose TEXT NOT NULL, 
	model TEXT NOT NULL, 
	calls INTEGER NOT NULL, 
	prompt_tokens INTEGER NOT NULL, 
	completion_tokens INTEGER NOT NULL, 
	seconds FLOAT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (turn_id, step), 
	FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
INSERT INTO "calls" VALUES(1,'write.1.1','writer','scripted',1,98,2,7.85174080000388130429e-02,'2026-12-29 05:41:25.183789');
INSERT INTO "calls" VALUES(1,'judge.1.1','judge','scripted',1,368,28,4.30115999995450692949e-03,'2026-12-29 05:41:25.227677');
INSERT INTO "calls" VALUES(2,'write.1.1','writer','scripted',1,280,21,5.79180100010034948354e-03,'2026-12-29 05:41:28.339508');
INSERT INTO "calls" VALUES(2,'repair.1.1','repair','scripted',1,203,8,4.79266100001041195355e-03,'2026-12-29 05:41:28.733087');
INSERT INTO "calls" VALUES(2,'judge.1.1','judge','scripted',1,447,112,4.77412599991566821699e-03,'2026-12-29 05:41:28.758256');
INSERT INTO "calls" VALUES(2,'write.2.1','writer','scripted',1,431,20,4.46499700001368182711e-03,'2026-12-29 05:41:28.807960');
INSERT INTO "calls" VALUES(2,'judge.2.1','judge','scripted',1,447,88,1.12263940000048023648e-02,'2026-12-29 05:41:28.849777');
INSERT INTO "calls" VALUES(3,'judge.1.1','judge','scripted',1,307,46,1.37286469999935434316e-02,'2026-12-29 05:41:30.623266');
INSERT INTO "calls" VALUES(4,'write.1.1','writer','scripted',1,98,2,3.36238299996693967841e-03,'2026-12-29 05:41:32.728373');
INSERT INTO "calls" VALUES(4,'judge.1.1','judge','scripted',1,368,28,5.06856699996660609031e-03,'2026-12-29 05:41:32.763756');
INSERT INTO "calls" VALUES(5,'write.1.1','writer','scripted',1,111,2,0.00638711500005229,'2026-12-29 05:41:33.011843');
CREATE TABLE chats (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	platform TEXT NOT NULL, 
	external_id BIGINT NOT NULL, 
	rounds INTEGER, 
	pass_percent INTEGER, 
	language TEXT, 
	told_of_small_model BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, blocked BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT uq_chats UNIQUE (platform, external_id)
);
INSERT INTO "chats" VALUES(1,'telegram',101,5,85,NULL,0,'2026-12-29 05:41:23.943116',0);
INSERT INTO "chats" VALUES(2,'telegram',102,NULL,NULL,NULL,0,'2026-12-29 05:41:30.243754',0);
INSERT INTO "chats" VALUES(3,'telegram',103,NULL,NULL,'zh',0,'2026-12-29 05:41:32.353287',0);
INSERT INTO "chats" VALUES(4,'telegram',104,NULL,NULL,NULL,0,'2026-12-29 05:41:32.594961',0);
CREATE TABLE dailies (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	chat_id INTEGER NOT NULL, 
	topic_id BIGINT NOT NULL, 
	sender_id BIGINT NOT NULL, 
	username TEXT NOT NULL, 
	language TEXT NOT NULL, 
	at TIME NOT NULL, 
	zone TEXT NOT NULL, 
	request TEXT NOT NULL, 
	next_at DATETIME NOT NULL, 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "dailies" VALUES(1,3,0,103,'user103','en','08:00:00.000000','Asia/Shanghai','a thought for the morning','2026-12-30 00:00:00.000000');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE gradings (
	chat_id INTEGER NOT NULL, 
	topic_id BIGINT NOT NULL, 
	sender_id BIGINT NOT NULL, 
	after_turn INTEGER NOT NULL, 
	assignment TEXT NOT NULL, 
	PRIMARY KEY (chat_id, topic_id, sender_id), 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "gradings" VALUES(2,0,102,0,'');
CREATE TABLE inbox (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	chat_id BIGINT, 
	payload JSON, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_inbox UNIQUE ("key")
);
INSERT INTO "inbox" VALUES(1,'1000-1-1798522883',NULL,NULL,'2026-12-29 05:41:23.917014');
INSERT INTO "inbox" VALUES(2,'1001-3-1798522885',NULL,NULL,'2026-12-29 05:41:25.281112');
INSERT INTO "inbox" VALUES(3,'1002-5-1798522885',NULL,NULL,'2026-12-29 05:41:25.319789');
INSERT INTO "inbox" VALUES(4,'1003-7-1798522886',NULL,NULL,'2026-12-29 05:41:26.177798');
INSERT INTO "inbox" VALUES(5,'1004-9-1798522887',NULL,NULL,'2026-12-29 05:41:27.180819');
INSERT INTO "inbox" VALUES(6,'1005-11-1798522888',NULL,NULL,'2026-12-29 05:41:28.173553');
INSERT INTO "inbox" VALUES(7,'1006-tap101-13',NULL,NULL,'2026-12-29 05:41:30.172227');
INSERT INTO "inbox" VALUES(8,'1007-1-1798522890',NULL,NULL,'2026-12-29 05:41:30.227509');
INSERT INTO "inbox" VALUES(9,'1008-3-1798522890',NULL,NULL,'2026-12-29 05:41:30.288476');
INSERT INTO "inbox" VALUES(10,'1009-5-1798522890',NULL,NULL,'2026-12-29 05:41:30.344579');
INSERT INTO "inbox" VALUES(11,'1010-7-1798522890',NULL,NULL,'2026-12-29 05:41:30.393335');
INSERT INTO "inbox" VALUES(12,'1011-1-1798522892',NULL,NULL,'2026-12-29 05:41:32.309273');
INSERT INTO "inbox" VALUES(13,'1012-3-1798522892',NULL,NULL,'2026-12-29 05:41:32.443407');
INSERT INTO "inbox" VALUES(14,'1013-14-1798522892',NULL,NULL,'2026-12-29 05:41:32.509230');
INSERT INTO "inbox" VALUES(15,'1014-1-1798522892',NULL,NULL,'2026-12-29 05:41:32.566612');
INSERT INTO "inbox" VALUES(16,'1015-3-1798522892',NULL,NULL,'2026-12-29 05:41:32.840118');
CREATE TABLE leases (
	id TEXT NOT NULL, 
	role TEXT, 
	host TEXT NOT NULL, 
	pid INTEGER NOT NULL, 
	expires_at FLOAT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_leases_role UNIQUE (role)
);
INSERT INTO "leases" VALUES('4f89387e99634b9494821b8fed585cfd','receiver','old-host',8718,1798522907.0);
CREATE TABLE members (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	role VARCHAR(32) NOT NULL, 
	CONSTRAINT uq_members UNIQUE (name)
);
INSERT INTO "members" VALUES(1,'105','allowed');
CREATE TABLE memories (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	chat_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "memories" VALUES(1,1,'Use British spelling','2026-12-29 05:41:25.340104');
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000001',1,'start','gASVQQIAAAAAAACMGGJvdC5jb252ZXJzYXRpb24ucnVubmluZ5SMBVN0YXJ0lJOUKYGUfZQojAd0dXJuX2lklEsBjARraW5klIwFcmVwbHmUjAdhZGRyZXNzlIwWYm90LmNvbnZlcnNhdGlvbi5wb3J0c5SMB0FkZHJlc3OUk5QpgZR9lCiMCF9fZGljdF9flH2UKIwIcGxhdGZvcm2UjAh0ZWxlZ3JhbZSMB2NoYXRfaWSUS2WMCHRvcGljX2lklEsAdYwSX19weWRhbnRpY19leHRyYV9flE6MF19fcHlkYW50aWNfZmllbGRzX3NldF9flI+UKGgTaBBoEpCMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowIcmVwbHlfdG+UTowIbGFuZ3VhZ2WUjAJlbpSMDGxvb3Bfb3B0aW9uc5R9lCiMBnJvdW5kc5RLA4wMcGFzc19wZXJjZW50lE5oGU51jAhwcmVwYXJlZJSMHGJvdC5jb252ZXJzYXRpb24ua2luZHMucmVwbHmUjAhQcmVwYXJlZJSTlCmBlH2UKGgOfZQojAdyZXF1ZXN0lIwKUXVlc3Rpb24gMZSMB2hpc3RvcnmUKYwPcHJldmlvdXNfcnVicmljlE6MBnJ1YnJpY5ROjApzdGFydF9mcm9tlE6MD3N0YW5kaW5nX3J1YnJpY5ROjAphc3NpZ25tZW50lIwAlIwKaW5qZWN0aW9uc5QpaBlOdWgUTmgVj5QoaCxoKGgraBloJmgvaCpoLWgpkGgXTnVidWIu',NULL,NULL,1798522884841,1798522884877,'py_pickle','redraft',1798522884000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000001',2,'write.1.1','gASVGQIAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJSMCEFuc3dlciAxlIwKdG9vbF9jYWxsc5QpjAx0b29sX2NhbGxfaWSUjACUjAVleHRyYZR9lHWMEl9fcHlkYW50aWNfZXh0cmFfX5ROjBdfX3B5ZGFudGljX2ZpZWxkc19zZXRfX5SPlChoFGgNaBFoD5CMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowFdXNhZ2WUaACMBVVzYWdllJOUKYGUfZQoaAV9lCiMBWNhbGxzlEsBjA1wcm9tcHRfdG9rZW5zlEtijBFjb21wbGV0aW9uX3Rva2Vuc5RLAnVoFk5oF4+UKGghaCJoIJBoGU51YowHY3V0X29mZpSJdWgWTmgXj5QoaAdoJGgakGgZTnViXZSMDGxvb3Aub3V0Y29tZZSMBENhbGyUk5QpgZR9lChoBX2UKIwEc3RlcJSMCXdyaXRlLjEuMZSMB3B1cnBvc2WUjAZ3cml0ZXKUjAVtb2RlbJSMCHNjcmlwdGVklGgaaB2MB3NlY29uZHOURz+0GbeDhuAAdWgWTmgXj5QoaDNoGmgxaC1oL5BoGU51YmGGlC4=',NULL,NULL,1798522885093,1798522885174,'py_pickle','redraft',1798522885000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000001',3,'judge.1.1','gASVgAIAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJSMb3siY3JpdGVyaWEiOiB7ImFza2VkIjogeyJldmlkZW5jZSI6IFtdLCAicmVhc29uaW5nIjogIlNjcmlwdGVkLiIsICJyYXRpbmciOiAiQSIsICJnYXAiOiAiIn19LCAiaW1wb3NzaWJsZSI6ICIifZSMCnRvb2xfY2FsbHOUKYwMdG9vbF9jYWxsX2lklIwAlIwFZXh0cmGUfZR1jBJfX3B5ZGFudGljX2V4dHJhX1+UTowXX19weWRhbnRpY19maWVsZHNfc2V0X1+Uj5QoaBRoDWgRaA+QjBRfX3B5ZGFudGljX3ByaXZhdGVfX5ROdWKMBXVzYWdllGgAjAVVc2FnZZSTlCmBlH2UKGgFfZQojAVjYWxsc5RLAYwNcHJvbXB0X3Rva2Vuc5RNcAGMEWNvbXBsZXRpb25fdG9rZW5zlEscdWgWTmgXj5QoaCFoImggkGgZTnVijAdjdXRfb2ZmlIl1aBZOaBePlChoB2gkaBqQaBlOdWJdlIwMbG9vcC5vdXRjb21llIwEQ2FsbJSTlCmBlH2UKGgFfZQojARzdGVwlIwJanVkZ2UuMS4xlIwHcHVycG9zZZSMBWp1ZGdllIwFbW9kZWyUjAhzY3JpcHRlZJRoGmgdjAdzZWNvbmRzlEc/cZ4X2I4AAHVoFk5oF4+UKGgzaBpoMWgtaC+QaBlOdWJhhpQu',NULL,NULL,1798522885215,1798522885222,'py_pickle','redraft',1798522885000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000002',1,'start','gASVzwIAAAAAAACMGGJvdC5jb252ZXJzYXRpb24ucnVubmluZ5SMBVN0YXJ0lJOUKYGUfZQojAd0dXJuX2lklEsCjARraW5klIwFcmVwbHmUjAdhZGRyZXNzlIwWYm90LmNvbnZlcnNhdGlvbi5wb3J0c5SMB0FkZHJlc3OUk5QpgZR9lCiMCF9fZGljdF9flH2UKIwIcGxhdGZvcm2UjAh0ZWxlZ3JhbZSMB2NoYXRfaWSUS2WMCHRvcGljX2lklEsAdYwSX19weWRhbnRpY19leHRyYV9flE6MF19fcHlkYW50aWNfZmllbGRzX3NldF9flI+UKGgTaBBoEpCMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowIcmVwbHlfdG+UTowIbGFuZ3VhZ2WUjAJlbpSMDGxvb3Bfb3B0aW9uc5R9lCiMBnJvdW5kc5RLBYwMcGFzc19wZXJjZW50lEtVaBlOdYwIcHJlcGFyZWSUjBxib3QuY29udmVyc2F0aW9uLmtpbmRzLnJlcGx5lIwIUHJlcGFyZWSUk5QpgZR9lChoDn2UKIwHcmVxdWVzdJSMGFdyaXRlIGEgaGFpa3UgYWJvdXQgcmFpbpSMB2hpc3RvcnmUKYwPcHJldmlvdXNfcnVicmljlE6MBnJ1YnJpY5ROjApzdGFydF9mcm9tlE6MD3N0YW5kaW5nX3J1YnJpY5ROjAphc3NpZ25tZW50lIwAlIwKaW5qZWN0aW9uc5SMDGxvb3Aub3V0Y29tZZSMCUluamVjdGlvbpSTlCmBlH2UKGgOfZQojAZzb3VyY2WUjAZtZW1vcnmUjARyb2xllIwGc3lzdGVtlIwHY29udGVudJSMFFVzZSBCcml0aXNoIHNwZWxsaW5nlHVoFE5oFY+UKGg2aDqQaBdOdWKFlGgZTnVoFE5oFY+UKGgsaChoK2gZaCZoL2gqaC1oKZBoF051YnViLg==',NULL,NULL,1798522888231,1798522888241,'py_pickle','redraft',1798522888000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000002',2,'write.1.1','gASVZQIAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJSMU1dhcm0gcmFpbiBpcyBvbiB0aGUgcm9vZgp0aGUgb2xkIGRvZyBkcmVhbXMgYnkgdGhlIHN0b3ZlCmxlYXZlcyBkcmlmdCBwYXN0IHRoZSBkb29ylIwKdG9vbF9jYWxsc5QpjAx0b29sX2NhbGxfaWSUjACUjAVleHRyYZR9lHWMEl9fcHlkYW50aWNfZXh0cmFfX5ROjBdfX3B5ZGFudGljX2ZpZWxkc19zZXRfX5SPlChoFGgNaBFoD5CMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowFdXNhZ2WUaACMBVVzYWdllJOUKYGUfZQoaAV9lCiMBWNhbGxzlEsBjA1wcm9tcHRfdG9rZW5zlE0YAYwRY29tcGxldGlvbl90b2tlbnOUSxV1aBZOaBePlChoIWgiaCCQaBlOdWKMB2N1dF9vZmaUiXVoFk5oF4+UKGgHaCRoGpBoGU51Yl2UjAxsb29wLm91dGNvbWWUjARDYWxslJOUKYGUfZQoaAV9lCiMBHN0ZXCUjAl3cml0ZS4xLjGUjAdwdXJwb3NllIwGd3JpdGVylIwFbW9kZWyUjAhzY3JpcHRlZJRoGmgdjAdzZWNvbmRzlEc/d7kkvhYAAHVoFk5oF4+UKGgzaBpoMWgtaC+QaBlOdWJhhpQu',NULL,NULL,1798522888326,1798522888334,'py_pickle','redraft',1798522888000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000002',3,'repair.1.1','gASVMgIAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJSMIHsiMSI6IFsiV2FybSByYWluIG9uIHRoZSByb29mIl19lIwKdG9vbF9jYWxsc5QpjAx0b29sX2NhbGxfaWSUjACUjAVleHRyYZR9lHWMEl9fcHlkYW50aWNfZXh0cmFfX5ROjBdfX3B5ZGFudGljX2ZpZWxkc19zZXRfX5SPlChoFGgNaBFoD5CMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowFdXNhZ2WUaACMBVVzYWdllJOUKYGUfZQoaAV9lCiMBWNhbGxzlEsBjA1wcm9tcHRfdG9rZW5zlEvLjBFjb21wbGV0aW9uX3Rva2Vuc5RLCHVoFk5oF4+UKGghaCJoIJBoGU51YowHY3V0X29mZpSJdWgWTmgXj5QoaAdoJGgakGgZTnViXZSMDGxvb3Aub3V0Y29tZZSMBENhbGyUk5QpgZR9lChoBX2UKIwEc3RlcJSMCnJlcGFpci4xLjGUjAdwdXJwb3NllIwGcmVwYWlylIwFbW9kZWyUjAhzY3JpcHRlZJRoGmgdjAdzZWNvbmRzlEc/c6F4JBgAAHVoFk5oF4+UKGgzaBpoMWgtaC+QaBlOdWJhhpQu',NULL,NULL,1798522888720,1798522888727,'py_pickle','redraft',1798522888000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000002',4,'judge.1.1','gASV0QMAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJRYvQEAAHsiY3JpdGVyaWEiOiB7Im1vbWVudCI6IHsiZXZpZGVuY2UiOiBbXSwgInJlYXNvbmluZyI6ICJTY3JpcHRlZC4iLCAicmF0aW5nIjogIkMiLCAiZ2FwIjogIldhcm0gcmFpbiBuZWVkcyBubyBzdG92ZSJ9LCAiY3V0IjogeyJldmlkZW5jZSI6IFtdLCAicmVhc29uaW5nIjogIlNjcmlwdGVkLiIsICJyYXRpbmciOiAiQyIsICJnYXAiOiAiV2FybSByYWluIG5lZWRzIG5vIHN0b3ZlIn0sICJlY29ub215IjogeyJldmlkZW5jZSI6IFtdLCAicmVhc29uaW5nIjogIlNjcmlwdGVkLiIsICJyYXRpbmciOiAiQyIsICJnYXAiOiAiV2FybSByYWluIG5lZWRzIG5vIHN0b3ZlIn0sICJhc2tlZCI6IHsiZXZpZGVuY2UiOiBbXSwgInJlYXNvbmluZyI6ICJTY3JpcHRlZC4iLCAicmF0aW5nIjogIkMiLCAiZ2FwIjogIldhcm0gcmFpbiBuZWVkcyBubyBzdG92ZSJ9fSwgImltcG9zc2libGUiOiAiIn2UjAp0b29sX2NhbGxzlCmMDHRvb2xfY2FsbF9pZJSMAJSMBWV4dHJhlH2UdYwSX19weWRhbnRpY19leHRyYV9flE6MF19fcHlkYW50aWNfZmllbGRzX3NldF9flI+UKGgUaA1oEWgPkIwUX19weWRhbnRpY19wcml2YXRlX1+UTnVijAV1c2FnZZRoAIwFVXNhZ2WUk5QpgZR9lChoBX2UKIwFY2FsbHOUSwGMDXByb21wdF90b2tlbnOUTb8BjBFjb21wbGV0aW9uX3Rva2Vuc5RLcHVoFk5oF4+UKGghaCJoIJBoGU51YowHY3V0X29mZpSJdWgWTmgXj5QoaAdoJGgakGgZTnViXZSMDGxvb3Aub3V0Y29tZZSMBENhbGyUk5QpgZR9lChoBX2UKIwEc3RlcJSMCWp1ZGdlLjEuMZSMB3B1cnBvc2WUjAVqdWRnZZSMBW1vZGVslIwIc2NyaXB0ZWSUaBpoHYwHc2Vjb25kc5RHP3OOCLCWAAB1aBZOaBePlChoM2gaaDFoLWgvkGgZTnViYYaULg==',NULL,NULL,1798522888744,1798522888752,'py_pickle','redraft',1798522888000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000002',5,'write.2.1','gASVYgIAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJSMUENvbGQgcmFpbiBvbiB0aGUgcm9vZgp0aGUgb2xkIGRvZyBkcmVhbXMgYnkgdGhlIHN0b3ZlCmxlYXZlcyBkcmlmdCBwYXN0IHRoZSBkb29ylIwKdG9vbF9jYWxsc5QpjAx0b29sX2NhbGxfaWSUjACUjAVleHRyYZR9lHWMEl9fcHlkYW50aWNfZXh0cmFfX5ROjBdfX3B5ZGFudGljX2ZpZWxkc19zZXRfX5SPlChoFGgNaBFoD5CMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowFdXNhZ2WUaACMBVVzYWdllJOUKYGUfZQoaAV9lCiMBWNhbGxzlEsBjA1wcm9tcHRfdG9rZW5zlE2vAYwRY29tcGxldGlvbl90b2tlbnOUSxR1aBZOaBePlChoIWgiaCCQaBlOdWKMB2N1dF9vZmaUiXVoFk5oF4+UKGgHaCRoGpBoGU51Yl2UjAxsb29wLm91dGNvbWWUjARDYWxslJOUKYGUfZQoaAV9lCiMBHN0ZXCUjAl3cml0ZS4yLjGUjAdwdXJwb3NllIwGd3JpdGVylIwFbW9kZWyUjAhzY3JpcHRlZJRoGmgdjAdzZWNvbmRzlEc/cknjgXgAAHVoFk5oF4+UKGgzaBpoMWgtaC+QaBlOdWJhhpQu',NULL,NULL,1798522888790,1798522888800,'py_pickle','redraft',1798522888000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000002',6,'judge.2.1','gASVcQMAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJRYXQEAAHsiY3JpdGVyaWEiOiB7Im1vbWVudCI6IHsiZXZpZGVuY2UiOiBbXSwgInJlYXNvbmluZyI6ICJTY3JpcHRlZC4iLCAicmF0aW5nIjogIkEiLCAiZ2FwIjogIiJ9LCAiY3V0IjogeyJldmlkZW5jZSI6IFtdLCAicmVhc29uaW5nIjogIlNjcmlwdGVkLiIsICJyYXRpbmciOiAiQSIsICJnYXAiOiAiIn0sICJlY29ub215IjogeyJldmlkZW5jZSI6IFtdLCAicmVhc29uaW5nIjogIlNjcmlwdGVkLiIsICJyYXRpbmciOiAiQSIsICJnYXAiOiAiIn0sICJhc2tlZCI6IHsiZXZpZGVuY2UiOiBbXSwgInJlYXNvbmluZyI6ICJTY3JpcHRlZC4iLCAicmF0aW5nIjogIkEiLCAiZ2FwIjogIiJ9fSwgImltcG9zc2libGUiOiAiIn2UjAp0b29sX2NhbGxzlCmMDHRvb2xfY2FsbF9pZJSMAJSMBWV4dHJhlH2UdYwSX19weWRhbnRpY19leHRyYV9flE6MF19fcHlkYW50aWNfZmllbGRzX3NldF9flI+UKGgUaA1oEWgPkIwUX19weWRhbnRpY19wcml2YXRlX1+UTnVijAV1c2FnZZRoAIwFVXNhZ2WUk5QpgZR9lChoBX2UKIwFY2FsbHOUSwGMDXByb21wdF90b2tlbnOUTb8BjBFjb21wbGV0aW9uX3Rva2Vuc5RLWHVoFk5oF4+UKGghaCJoIJBoGU51YowHY3V0X29mZpSJdWgWTmgXj5QoaAdoJGgakGgZTnViXZSMDGxvb3Aub3V0Y29tZZSMBENhbGyUk5QpgZR9lChoBX2UKIwEc3RlcJSMCWp1ZGdlLjIuMZSMB3B1cnBvc2WUjAVqdWRnZZSMBW1vZGVslIwIc2NyaXB0ZWSUaBpoHYwHc2Vjb25kc5RHP4b93RioAAB1aBZOaBePlChoM2gaaDFoLWgvkGgZTnViYYaULg==',NULL,NULL,1798522888819,1798522888834,'py_pickle','redraft',1798522888000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000003',1,'start','gASVEgUAAAAAAACMGGJvdC5jb252ZXJzYXRpb24ucnVubmluZ5SMBVN0YXJ0lJOUKYGUfZQojAd0dXJuX2lklEsDjARraW5klIwFZ3JhZGWUjAdhZGRyZXNzlIwWYm90LmNvbnZlcnNhdGlvbi5wb3J0c5SMB0FkZHJlc3OUk5QpgZR9lCiMCF9fZGljdF9flH2UKIwIcGxhdGZvcm2UjAh0ZWxlZ3JhbZSMB2NoYXRfaWSUS2aMCHRvcGljX2lklEsAdYwSX19weWRhbnRpY19leHRyYV9flE6MF19fcHlkYW50aWNfZmllbGRzX3NldF9flI+UKGgTaBBoEpCMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowIcmVwbHlfdG+UTowIbGFuZ3VhZ2WUjAJlbpSMDGxvb3Bfb3B0aW9uc5R9lCiMBnJvdW5kc5RLA4wMcGFzc19wZXJjZW50lE5oGU51jAhwcmVwYXJlZJSMHGJvdC5jb252ZXJzYXRpb24ua2luZHMuZ3JhZGWUjAhQcmVwYXJlZJSTlCmBlH2UKGgOfZQojARuYW1llIwAlIwGcnVicmljlIwRbG9vcC5ydWJyaWMubW9kZWyUjAZSdWJyaWOUk5QpgZR9lChoDn2UKGgmaCeMC2Rlc2NyaXB0aW9ulGgnjAV0b3RhbJSMB2RlY2ltYWyUjAdEZWNpbWFslJOUjAI1MJSFlFKUjAlwYXNzX21hcmuUTowKZGltZW5zaW9uc5RoKYwJRGltZW5zaW9ulJOUKYGUfZQoaA59lChoJowIQXJndW1lbnSUaC9oJ4wGcG9pbnRzlGgzjAIzMJSFlFKUjAhjcml0ZXJpYZRoKYwJQ3JpdGVyaW9ulJOUKYGUfZQoaA59lCiMAmlklIwCYzGUaCaMCEFyZ3VtZW50lGgvaCdoP2gzjAIzMJSFlFKUjAltdXN0X3Bhc3OUiYwGbGV2ZWxzlCmMBWNoZWNrlE6MB2FzcGVjdHOUKYwIcmVzdGF0ZXOUaCd1aBROaBWPlChoUmhQaFNoUWgvaE9oSWgmaD+QaBdOdWKFlHVoFE5oFY+UKGhDaC9oJmg/kGgXTnViaDopgZR9lChoDn2UKGgmjAVTdHlsZZRoL2gnaD9oM4wCMjCUhZRSlGhDaEUpgZR9lChoDn2UKGhJjAJjMpRoJowFU3R5bGWUaC9oJ2g/aDOMAjIwlIWUUpRoT4loUCloUU5oUiloU2gndWgUTmgVj5QoaFJoUGhTaFFoL2hPaEloJmg/kGgXTnVihZR1aBROaBWPlChoQ2gvaCZoP5BoF051YoaUjAdyYXRpbmdzlH2UKIwBQZRoM4wDMTAwlIWUUpSMAUKUaDOMAjc1lIWUUpSMAUOUaDOMAjUwlIWUUpSMAUSUaDOMATCUhZRSlHWMCmRlZHVjdGlvbnOUKYwEY2Fwc5QpjAZjaGVja3OUKYwId2FybmluZ3OUKYwGb3JpZ2lulGgpjAZPcmlnaW6Uk5SMBGNvZGWUhZRSlHVoFE5oFY+UKGhqaHxoOGiAaDdofmgmaC9of2h9aDCQaBdOdWKMCmFzc2lnbm1lbnSUjAhPbiB0b3duc5SMBWFsb25llImMBHRleHSUjDxUb3ducyBuZWVkIGxpYnJhcmllcywgZm9yIHRoZXkgbGVuZCB3YXJtdGggYXMgd2VsbCBhcyBib29rcy6UdWgUTmgVj5QoaIloKGiKaIdoJpBoF051YnViLg==',NULL,NULL,1798522890561,1798522890573,'py_pickle','redraft',1798522890000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000003',2,'judge.1.1','gASVyQIAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJSMuHsiY3JpdGVyaWEiOiB7ImMxIjogeyJldmlkZW5jZSI6IFtdLCAicmVhc29uaW5nIjogIlNjcmlwdGVkLiIsICJyYXRpbmciOiAiQSIsICJnYXAiOiAiIn0sICJjMiI6IHsiZXZpZGVuY2UiOiBbXSwgInJlYXNvbmluZyI6ICJTY3JpcHRlZC4iLCAicmF0aW5nIjogIkEiLCAiZ2FwIjogIiJ9fSwgImltcG9zc2libGUiOiAiIn2UjAp0b29sX2NhbGxzlCmMDHRvb2xfY2FsbF9pZJSMAJSMBWV4dHJhlH2UdYwSX19weWRhbnRpY19leHRyYV9flE6MF19fcHlkYW50aWNfZmllbGRzX3NldF9flI+UKGgUaA1oEWgPkIwUX19weWRhbnRpY19wcml2YXRlX1+UTnVijAV1c2FnZZRoAIwFVXNhZ2WUk5QpgZR9lChoBX2UKIwFY2FsbHOUSwGMDXByb21wdF90b2tlbnOUTTMBjBFjb21wbGV0aW9uX3Rva2Vuc5RLLnVoFk5oF4+UKGghaCJoIJBoGU51YowHY3V0X29mZpSJdWgWTmgXj5QoaAdoJGgakGgZTnViXZSMDGxvb3Aub3V0Y29tZZSMBENhbGyUk5QpgZR9lChoBX2UKIwEc3RlcJSMCWp1ZGdlLjEuMZSMB3B1cnBvc2WUjAVqdWRnZZSMBW1vZGVslIwIc2NyaXB0ZWSUaBpoHYwHc2Vjb25kc5RHP4wdw88RAAB1aBZOaBePlChoM2gaaDFoLWgvkGgZTnViYYaULg==',NULL,NULL,1798522890590,1798522890608,'py_pickle','redraft',1798522890000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000004',1,'start','gASVQQIAAAAAAACMGGJvdC5jb252ZXJzYXRpb24ucnVubmluZ5SMBVN0YXJ0lJOUKYGUfZQojAd0dXJuX2lklEsEjARraW5klIwFcmVwbHmUjAdhZGRyZXNzlIwWYm90LmNvbnZlcnNhdGlvbi5wb3J0c5SMB0FkZHJlc3OUk5QpgZR9lCiMCF9fZGljdF9flH2UKIwIcGxhdGZvcm2UjAh0ZWxlZ3JhbZSMB2NoYXRfaWSUS2iMCHRvcGljX2lklEsAdYwSX19weWRhbnRpY19leHRyYV9flE6MF19fcHlkYW50aWNfZmllbGRzX3NldF9flI+UKGgTaBBoEpCMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowIcmVwbHlfdG+UTowIbGFuZ3VhZ2WUjAJlbpSMDGxvb3Bfb3B0aW9uc5R9lCiMBnJvdW5kc5RLA4wMcGFzc19wZXJjZW50lE5oGU51jAhwcmVwYXJlZJSMHGJvdC5jb252ZXJzYXRpb24ua2luZHMucmVwbHmUjAhQcmVwYXJlZJSTlCmBlH2UKGgOfZQojAdyZXF1ZXN0lIwKUXVlc3Rpb24gMpSMB2hpc3RvcnmUKYwPcHJldmlvdXNfcnVicmljlE6MBnJ1YnJpY5ROjApzdGFydF9mcm9tlE6MD3N0YW5kaW5nX3J1YnJpY5ROjAphc3NpZ25tZW50lIwAlIwKaW5qZWN0aW9uc5QpaBlOdWgUTmgVj5QoaCxoKGgraBloJmgvaCpoLWgpkGgXTnVidWIu',NULL,NULL,1798522892671,1798522892693,'py_pickle','redraft',1798522892000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000004',2,'write.1.1','gASVGQIAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJSMCEFuc3dlciAylIwKdG9vbF9jYWxsc5QpjAx0b29sX2NhbGxfaWSUjACUjAVleHRyYZR9lHWMEl9fcHlkYW50aWNfZXh0cmFfX5ROjBdfX3B5ZGFudGljX2ZpZWxkc19zZXRfX5SPlChoFGgNaBFoD5CMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowFdXNhZ2WUaACMBVVzYWdllJOUKYGUfZQoaAV9lCiMBWNhbGxzlEsBjA1wcm9tcHRfdG9rZW5zlEtijBFjb21wbGV0aW9uX3Rva2Vuc5RLAnVoFk5oF4+UKGghaCJoIJBoGU51YowHY3V0X29mZpSJdWgWTmgXj5QoaAdoJGgakGgZTnViXZSMDGxvb3Aub3V0Y29tZZSMBENhbGyUk5QpgZR9lChoBX2UKIwEc3RlcJSMCXdyaXRlLjEuMZSMB3B1cnBvc2WUjAZ3cml0ZXKUjAVtb2RlbJSMCHNjcmlwdGVklGgaaB2MB3NlY29uZHOURz9ri22gsAAAdWgWTmgXj5QoaDNoGmgxaC1oL5BoGU51YmGGlC4=',NULL,NULL,1798522892715,1798522892722,'py_pickle','redraft',1798522892000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000004',3,'judge.1.1','gASVgAIAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJSMb3siY3JpdGVyaWEiOiB7ImFza2VkIjogeyJldmlkZW5jZSI6IFtdLCAicmVhc29uaW5nIjogIlNjcmlwdGVkLiIsICJyYXRpbmciOiAiQSIsICJnYXAiOiAiIn19LCAiaW1wb3NzaWJsZSI6ICIifZSMCnRvb2xfY2FsbHOUKYwMdG9vbF9jYWxsX2lklIwAlIwFZXh0cmGUfZR1jBJfX3B5ZGFudGljX2V4dHJhX1+UTowXX19weWRhbnRpY19maWVsZHNfc2V0X1+Uj5QoaBRoDWgRaA+QjBRfX3B5ZGFudGljX3ByaXZhdGVfX5ROdWKMBXVzYWdllGgAjAVVc2FnZZSTlCmBlH2UKGgFfZQojAVjYWxsc5RLAYwNcHJvbXB0X3Rva2Vuc5RNcAGMEWNvbXBsZXRpb25fdG9rZW5zlEscdWgWTmgXj5QoaCFoImggkGgZTnVijAdjdXRfb2ZmlIl1aBZOaBePlChoB2gkaBqQaBlOdWJdlIwMbG9vcC5vdXRjb21llIwEQ2FsbJSTlCmBlH2UKGgFfZQojARzdGVwlIwJanVkZ2UuMS4xlIwHcHVycG9zZZSMBWp1ZGdllIwFbW9kZWyUjAhzY3JpcHRlZJRoGmgdjAdzZWNvbmRzlEc/dMLHGAoAAHVoFk5oF4+UKGgzaBpoMWgtaC+QaBlOdWJhhpQu',NULL,NULL,1798522892745,1798522892753,'py_pickle','redraft',1798522892000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000005',1,'start','gASVIgYAAAAAAACMGGJvdC5jb252ZXJzYXRpb24ucnVubmluZ5SMBVN0YXJ0lJOUKYGUfZQojAd0dXJuX2lklEsFjARraW5klIwFcmVwbHmUjAdhZGRyZXNzlIwWYm90LmNvbnZlcnNhdGlvbi5wb3J0c5SMB0FkZHJlc3OUk5QpgZR9lCiMCF9fZGljdF9flH2UKIwIcGxhdGZvcm2UjAh0ZWxlZ3JhbZSMB2NoYXRfaWSUS2iMCHRvcGljX2lklEsAdYwSX19weWRhbnRpY19leHRyYV9flE6MF19fcHlkYW50aWNfZmllbGRzX3NldF9flI+UKGgTaBBoEpCMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowIcmVwbHlfdG+UTowIbGFuZ3VhZ2WUjAJlbpSMDGxvb3Bfb3B0aW9uc5R9lCiMBnJvdW5kc5RLA4wMcGFzc19wZXJjZW50lE5oGU51jAhwcmVwYXJlZJSMHGJvdC5jb252ZXJzYXRpb24ua2luZHMucmVwbHmUjAhQcmVwYXJlZJSTlCmBlH2UKGgOfZQojAdyZXF1ZXN0lIwKUXVlc3Rpb24gM5SMB2hpc3RvcnmUjA9sb29wLm1vZGVsLmJhc2WUjAdNZXNzYWdllJOUKYGUfZQoaA59lCiMBHJvbGWUjAR1c2VylIwHY29udGVudJSMClF1ZXN0aW9uIDKUjAp0b29sX2NhbGxzlCmMDHRvb2xfY2FsbF9pZJSMAJSMBWV4dHJhlH2UdWgUTmgVj5QoaC9oMZBoF051YmgrKYGUfZQoaA59lChoL4wJYXNzaXN0YW50lGgxjAhBbnN3ZXIgMpRoMyloNGg1aDZ9lHVoFE5oFY+UKGgvaDGQaBdOdWKGlIwPcHJldmlvdXNfcnVicmljlIwRbG9vcC5ydWJyaWMubW9kZWyUjAZSdWJyaWOUk5QpgZR9lChoDn2UKIwEbmFtZZRoNYwLZGVzY3JpcHRpb26UaDWMBXRvdGFslE6MCXBhc3NfbWFya5ROjApkaW1lbnNpb25zlGhCjAlEaW1lbnNpb26Uk5QpgZR9lChoDn2UKGhIjBNEb2VzIHdoYXQgd2FzIGFza2VklGhJaDWMBnBvaW50c5SMB2RlY2ltYWyUjAdEZWNpbWFslJOUjAEwlIWUUpSMCGNyaXRlcmlhlGhCjAlDcml0ZXJpb26Uk5QpgZR9lChoDn2UKIwCaWSUjAVhc2tlZJRoSIwTRG9lcyB3aGF0IHdhcyBhc2tlZJRoSYy9VGhlIGRyYWZ0IGlzIGEgZGlyZWN0LCBjb3JyZWN0IGFuZCBjb21wbGV0ZSBhbnN3ZXIgdG8gdGhlIHJlcXVlc3QsIG9uIHRoZSBzdWJqZWN0IGFza2VkIGZvci4gQW4gaG9uZXN0ICJJIGNhbid0IGtub3cgdGhhdCIsIGEgcHJvcGVyIHJlZnVzYWwgb3IgYSBxdWVzdGlvbiB0aGF0IGlzIHJlYWxseSBuZWVkZWQgYWxzbyBjb3VudHMulGhTaFaMATCUhZRSlIwJbXVzdF9wYXNzlIiMBmxldmVsc5QpjAVjaGVja5ROjAdhc3BlY3RzlCmMCHJlc3RhdGVzlGg1dWgUTmgVj5QoaGpoaGhraGloSWhnaGBoSGhTkGgXTnVihZR1aBROaBWPlChoWmhJaEhoU5BoF051YoWUjAdyYXRpbmdzlH2UKIwBQZRoVowDMTAwlIWUUpSMAUKUaFaMAjc1lIWUUpSMAUOUaFaMAjUwlIWUUpSMAUSUaFaMATCUhZRSlHWMCmRlZHVjdGlvbnOUKYwEY2Fwc5QpjAZjaGVja3OUKYwId2FybmluZ3OUKYwGb3JpZ2lulGhCjAZPcmlnaW6Uk5SMCGJ1aWx0X2lulIWUUpR1aBROaBWPlChocGiCaExohmhLaIRoSGhJaIVog2hKkGgXTnVijAZydWJyaWOUTowKc3RhcnRfZnJvbZROjA9zdGFuZGluZ19ydWJyaWOUTowKYXNzaWdubWVudJRoNYwKaW5qZWN0aW9uc5QpaBlOdWgUTmgVj5QoaI9oKGiOaBloJmiRaI1okGhBkGgXTnVidWIu',NULL,NULL,1798522892957,1798522892972,'py_pickle','redraft',1798522892000);
INSERT INTO "operation_outputs" VALUES('turn-0000000000000000005',2,'write.1.1','gASVGQIAAAAAAACMD2xvb3AubW9kZWwuYmFzZZSMCkNvbXBsZXRpb26Uk5QpgZR9lCiMCF9fZGljdF9flH2UKIwHbWVzc2FnZZRoAIwHTWVzc2FnZZSTlCmBlH2UKGgFfZQojARyb2xllIwJYXNzaXN0YW50lIwHY29udGVudJSMCEFuc3dlciAzlIwKdG9vbF9jYWxsc5QpjAx0b29sX2NhbGxfaWSUjACUjAVleHRyYZR9lHWMEl9fcHlkYW50aWNfZXh0cmFfX5ROjBdfX3B5ZGFudGljX2ZpZWxkc19zZXRfX5SPlChoFGgNaBFoD5CMFF9fcHlkYW50aWNfcHJpdmF0ZV9flE51YowFdXNhZ2WUaACMBVVzYWdllJOUKYGUfZQoaAV9lCiMBWNhbGxzlEsBjA1wcm9tcHRfdG9rZW5zlEtvjBFjb21wbGV0aW9uX3Rva2Vuc5RLAnVoFk5oF4+UKGghaCJoIJBoGU51YowHY3V0X29mZpSJdWgWTmgXj5QoaAdoJGgakGgZTnViXZSMDGxvb3Aub3V0Y29tZZSMBENhbGyUk5QpgZR9lChoBX2UKIwEc3RlcJSMCXdyaXRlLjEuMZSMB3B1cnBvc2WUjAZ3cml0ZXKUjAVtb2RlbJSMCHNjcmlwdGVklGgaaB2MB3NlY29uZHOURz96KWAgqAAAdWgWTmgXj5QoaDNoGmgxaC1oL5BoGU51YmGGlC4=',NULL,NULL,1798522892991,1798522893000,'py_pickle','redraft',1798522893000);
CREATE TABLE outbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	chat_id BIGINT NOT NULL, 
	topic_id BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	progress JSON, 
	reply JSON, 
	reply_to BIGINT, 
	final BOOLEAN NOT NULL, 
	shown BOOLEAN NOT NULL, 
	version INTEGER NOT NULL, 
	rank INTEGER, 
	CONSTRAINT uq_outbox UNIQUE (chat_id, topic_id, "key")
);
INSERT INTO "outbox" VALUES(1,101,0,'turn:1',NULL,NULL,NULL,1,1,4,NULL);
INSERT INTO "outbox" VALUES(2,101,0,'answer:1001-3-1798522885',NULL,NULL,NULL,1,1,1,NULL);
INSERT INTO "outbox" VALUES(3,101,0,'answer:1002-5-1798522885',NULL,NULL,NULL,1,1,1,NULL);
INSERT INTO "outbox" VALUES(4,101,0,'answer:1003-7-1798522886',NULL,NULL,NULL,1,1,1,NULL);
INSERT INTO "outbox" VALUES(5,101,0,'answer:1004-9-1798522887',NULL,NULL,NULL,1,1,1,NULL);
INSERT INTO "outbox" VALUES(6,101,0,'turn:2',NULL,NULL,NULL,1,1,7,NULL);
INSERT INTO "outbox" VALUES(7,102,0,'answer:1007-1-1798522890',NULL,NULL,NULL,1,1,1,NULL);
INSERT INTO "outbox" VALUES(8,102,0,'answer:1008-3-1798522890',NULL,NULL,NULL,1,1,1,NULL);
INSERT INTO "outbox" VALUES(9,102,0,'answer:1009-5-1798522890',NULL,NULL,NULL,1,1,1,NULL);
INSERT INTO "outbox" VALUES(10,102,0,'turn:3',NULL,NULL,NULL,1,1,3,NULL);
INSERT INTO "outbox" VALUES(11,103,0,'answer:1011-1-1798522892',NULL,NULL,NULL,1,1,1,NULL);
INSERT INTO "outbox" VALUES(12,103,0,'answer:1012-3-1798522892',NULL,NULL,NULL,1,1,1,NULL);
INSERT INTO "outbox" VALUES(13,101,0,'answer:1013-14-1798522892',NULL,NULL,NULL,1,1,1,NULL);
INSERT INTO "outbox" VALUES(14,104,0,'turn:4',NULL,NULL,NULL,1,1,4,NULL);
INSERT INTO "outbox" VALUES(15,104,0,'turn:5',NULL,NULL,NULL,0,1,3,NULL);
CREATE TABLE outbox_messages (
	card_id INTEGER NOT NULL, 
	part INTEGER NOT NULL, 
	chat_id BIGINT NOT NULL, 
	message_id BIGINT NOT NULL, 
	digest TEXT NOT NULL, 
	PRIMARY KEY (card_id, part), 
	FOREIGN KEY(card_id) REFERENCES outbox (id) ON DELETE CASCADE
);
INSERT INTO "outbox_messages" VALUES(1,0,101,2,'9473dee3817b6bff');
INSERT INTO "outbox_messages" VALUES(2,0,101,4,'9c53d542434a7e99');
INSERT INTO "outbox_messages" VALUES(3,0,101,6,'7bf07fe0c60cc885');
INSERT INTO "outbox_messages" VALUES(4,0,101,8,'81704d6b5fc017c0');
INSERT INTO "outbox_messages" VALUES(5,0,101,10,'2803a586ee0dd1a4');
INSERT INTO "outbox_messages" VALUES(6,0,101,12,'8cfbc0305215b53d');
INSERT INTO "outbox_messages" VALUES(7,0,102,2,'aac5657c2578ce48');
INSERT INTO "outbox_messages" VALUES(8,0,102,4,'3fb858d04b7bddf9');
INSERT INTO "outbox_messages" VALUES(9,0,102,6,'177ccb0b15d90b5e');
INSERT INTO "outbox_messages" VALUES(10,0,102,8,'a6af86b3f3e9cc8d');
INSERT INTO "outbox_messages" VALUES(11,0,103,2,'536cddd028636ea9');
INSERT INTO "outbox_messages" VALUES(12,0,103,4,'1e319618055b314a');
INSERT INTO "outbox_messages" VALUES(13,0,101,15,'0c57f60cdad8635d');
INSERT INTO "outbox_messages" VALUES(14,0,104,2,'ebc825cab66bfb19');
INSERT INTO "outbox_messages" VALUES(15,0,104,4,'6355581fe97ac71c');
CREATE TABLE owner_links (
	digest TEXT NOT NULL, 
	PRIMARY KEY (digest)
);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('8A9DB6C662A284D4BCCAB5EAE4EB102E','turns',NULL,NULL,NULL,NULL,1,1,1.0,1798522883000,1798522883799,'redraft',1,NULL,NULL,NULL);
CREATE TABLE receipts (
	chat_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	result JSON, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (chat_id, "key"), 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "receipts" VALUES(1,'1000-1-1798522883',1,'2026-12-29 05:41:24.037589');
INSERT INTO "receipts" VALUES(1,'1001-3-1798522885','null','2026-12-29 05:41:25.301248');
INSERT INTO "receipts" VALUES(1,'1002-5-1798522885','"memory.added"','2026-12-29 05:41:25.340308');
INSERT INTO "receipts" VALUES(1,'1003-7-1798522886','null','2026-12-29 05:41:26.196305');
INSERT INTO "receipts" VALUES(1,'1004-9-1798522887','null','2026-12-29 05:41:27.196841');
INSERT INTO "receipts" VALUES(1,'1005-11-1798522888',2,'2026-12-29 05:41:28.199354');
INSERT INTO "receipts" VALUES(1,'1006-tap101-13','null','2026-12-29 05:41:30.218170');
INSERT INTO "receipts" VALUES(2,'1007-1-1798522890','null','2026-12-29 05:41:30.267314');
INSERT INTO "receipts" VALUES(2,'1008-3-1798522890','null','2026-12-29 05:41:30.312891');
INSERT INTO "receipts" VALUES(2,'1009-5-1798522890','false','2026-12-29 05:41:30.374031');
INSERT INTO "receipts" VALUES(2,'1010-7-1798522890',3,'2026-12-29 05:41:30.479114');
INSERT INTO "receipts" VALUES(3,'1011-1-1798522892','null','2026-12-29 05:41:32.399224');
INSERT INTO "receipts" VALUES(3,'1012-3-1798522892','null','2026-12-29 05:41:32.477804');
INSERT INTO "receipts" VALUES(1,'1013-14-1798522892','null','2026-12-29 05:41:32.544301');
INSERT INTO "receipts" VALUES(4,'1014-1-1798522892',4,'2026-12-29 05:41:32.614585');
INSERT INTO "receipts" VALUES(4,'1015-3-1798522892',5,'2026-12-29 05:41:32.880768');
CREATE TABLE rounds (
	turn_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	round JSON NOT NULL, 
	PRIMARY KEY (turn_id, number), 
	FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
INSERT INTO "rounds" VALUES(1,1,'{"number": 1, "draft": "Answer 1", "first_written": null, "verdict": {"status": "satisfied", "judged": true, "ratings": [{"id": "asked", "name": "Does what was asked", "rating": "A", "percent": "100", "met": true, "must_pass": true, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": []}], "score": null, "faults": [], "advice": [], "form": null, "metadata": {"word_count": 2, "has_title": false, "counted_as": "words"}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0}, "repairs": [], "tools_used": [], "injections": []}');
INSERT INTO "rounds" VALUES(2,1,'{"number": 1, "draft": "Warm rain on the roof\nthe old dog dreams by the stove\nleaves drift past the door", "first_written": "Warm rain is on the roof\nthe old dog dreams by the stove\nleaves drift past the door", "verdict": {"status": "needs_revision", "judged": true, "ratings": [{"id": "form", "name": "Five, seven, five", "rating": "A", "percent": "100.0", "met": true, "must_pass": true, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": []}, {"id": "moment", "name": "One moment", "rating": "C", "percent": "50", "met": false, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "Warm rain needs no stove", "faults": []}, {"id": "cut", "name": "Cut", "rating": "C", "percent": "50", "met": false, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "Warm rain needs no stove", "faults": []}, {"id": "economy", "name": "Economy", "rating": "C", "percent": "50", "met": false, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "Warm rain needs no stove", "faults": []}, {"id": "asked", "name": "Does what was asked", "rating": "C", "percent": "50", "met": false, "must_pass": true, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "Warm rain needs no stove", "faults": []}], "score": {"dimensions": [{"name": "Five, seven, five", "percent": "100.00", "earned": "30.00", "points": "30.00"}, {"name": "One moment", "percent": "50.00", "earned": "15.00", "points": "30.00"}, {"name": "Cut", "percent": "50.00", "earned": "10.00", "points": "20.00"}, {"name": "Economy", "percent": "50.00", "earned": "10.00", "points": "20.00"}], "weighted_percent": "65.00", "quality": "65.00", "deductions": [], "total_deduction": "0.00", "cap": null, "final": "65.00", "total": "100", "pass_mark": "85.00"}, "faults": [], "advice": [], "form": "haiku", "metadata": {"word_count": 17, "has_title": false, "counted_as": "words"}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0}, "repairs": [{"line": 1, "before": "Warm rain is on the roof", "after": "Warm rain on the roof"}], "tools_used": [], "injections": [{"source": "memory", "role": "system", "content": "Use British spelling"}]}');
INSERT INTO "rounds" VALUES(2,2,'{"number": 2, "draft": "Cold rain on the roof\nthe old dog dreams by the stove\nleaves drift past the door", "first_written": null, "verdict": {"status": "satisfied", "judged": true, "ratings": [{"id": "form", "name": "Five, seven, five", "rating": "A", "percent": "100.0", "met": true, "must_pass": true, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": []}, {"id": "moment", "name": "One moment", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": []}, {"id": "cut", "name": "Cut", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": []}, {"id": "economy", "name": "Economy", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": []}, {"id": "asked", "name": "Does what was asked", "rating": "A", "percent": "100", "met": true, "must_pass": true, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": []}], "score": {"dimensions": [{"name": "Five, seven, five", "percent": "100.00", "earned": "30.00", "points": "30.00"}, {"name": "One moment", "percent": "100.00", "earned": "30.00", "points": "30.00"}, {"name": "Cut", "percent": "100.00", "earned": "20.00", "points": "20.00"}, {"name": "Economy", "percent": "100.00", "earned": "20.00", "points": "20.00"}], "weighted_percent": "100.00", "quality": "100.00", "deductions": [], "total_deduction": "0.00", "cap": null, "final": "100.00", "total": "100", "pass_mark": "85.00"}, "faults": [], "advice": [], "form": "haiku", "metadata": {"word_count": 17, "has_title": false, "counted_as": "words"}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0}, "repairs": [], "tools_used": [], "injections": [{"source": "memory", "role": "system", "content": "Use British spelling"}]}');
INSERT INTO "rounds" VALUES(3,1,'{"number": 1, "draft": "Towns need libraries, for they lend warmth as well as books.", "first_written": null, "verdict": {"status": "satisfied", "judged": true, "ratings": [{"id": "c1", "name": "Argument", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": []}, {"id": "c2", "name": "Style", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": []}], "score": {"dimensions": [{"name": "Argument", "percent": "100.00", "earned": "30.00", "points": "30.00"}, {"name": "Style", "percent": "100.00", "earned": "20.00", "points": "20.00"}], "weighted_percent": "100.00", "quality": "50.00", "deductions": [], "total_deduction": "0.00", "cap": null, "final": "50.00", "total": "50", "pass_mark": null}, "faults": [], "advice": [], "form": null, "metadata": {"word_count": 11, "has_title": false, "counted_as": "words"}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0}, "repairs": [], "tools_used": [], "injections": []}');
INSERT INTO "rounds" VALUES(4,1,'{"number": 1, "draft": "Answer 2", "first_written": null, "verdict": {"status": "satisfied", "judged": true, "ratings": [{"id": "asked", "name": "Does what was asked", "rating": "A", "percent": "100", "met": true, "must_pass": true, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": []}], "score": null, "faults": [], "advice": [], "form": null, "metadata": {"word_count": 2, "has_title": false, "counted_as": "words"}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0}, "repairs": [], "tools_used": [], "injections": []}');
CREATE TABLE saved_rubrics (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	chat_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	rubric JSON NOT NULL, 
	assignment TEXT NOT NULL, 
	CONSTRAINT uq_saved_rubrics UNIQUE (chat_id, name), 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "saved_rubrics" VALUES(1,2,'Essays','{"name": "", "description": "", "total": "50", "pass_mark": null, "dimensions": [{"name": "Argument", "description": "", "points": "30", "criteria": [{"id": "c1", "name": "Argument", "description": "", "points": "30", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}, {"name": "Style", "description": "", "points": "20", "criteria": [{"id": "c2", "name": "Style", "description": "", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "checks": [], "warnings": [], "origin": "code"}','On towns');
CREATE TABLE sessions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	chat_id INTEGER NOT NULL, 
	topic_id BIGINT NOT NULL, 
	active BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "sessions" VALUES(1,1,0,0,'2026-12-29 05:41:23.997873');
INSERT INTO "sessions" VALUES(2,1,0,1,'2026-12-29 05:41:28.195955');
INSERT INTO "sessions" VALUES(3,2,0,1,'2026-12-29 05:41:30.471097');
INSERT INTO "sessions" VALUES(4,4,0,1,'2026-12-29 05:41:32.611797');
CREATE TABLE spending (
	day DATE NOT NULL, 
	sender_id BIGINT NOT NULL, 
	tokens BIGINT NOT NULL, 
	PRIMARY KEY (day, sender_id)
);
INSERT INTO "spending" VALUES('2026-12-29',101,2553);
INSERT INTO "spending" VALUES('2026-12-29',102,353);
INSERT INTO "spending" VALUES('2026-12-29',104,609);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE turns (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	chat_id INTEGER NOT NULL, 
	session_id INTEGER NOT NULL, 
	topic_id BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	request TEXT NOT NULL, 
	input JSON NOT NULL, 
	origin_id INTEGER, 
	sender_id BIGINT NOT NULL, 
	reply_to BIGINT, 
	language TEXT NOT NULL, 
	state VARCHAR(32) NOT NULL, 
	status VARCHAR(32), 
	"limit" VARCHAR(32), 
	reply TEXT NOT NULL, 
	best_round INTEGER, 
	rubric JSON, 
	failure JSON, 
	notice JSON, 
	writer_model TEXT NOT NULL, 
	judge_model TEXT NOT NULL, 
	prompts_hash TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	started_at DATETIME, 
	finished_at DATETIME, username TEXT DEFAULT '' NOT NULL, 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE, 
	FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
INSERT INTO "turns" VALUES(1,1,1,0,'reply','Question 1','{}',NULL,101,NULL,'en','done','satisfied',NULL,'Answer 1',1,'{"name": "", "description": "", "total": null, "pass_mark": null, "dimensions": [{"name": "Does what was asked", "description": "", "points": "0", "criteria": [{"id": "asked", "name": "Does what was asked", "description": "The draft is a direct, correct and complete answer to the request, on the subject asked for. An honest \"I can''t know that\", a proper refusal or a question that is really needed also counts.", "points": "0", "must_pass": true, "levels": [], "check": null, "aspects": [], "restates": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "checks": [], "warnings": [], "origin": "built_in"}',NULL,NULL,'scripted','scripted','f5015cc44a6d8d18','2026-12-29 05:41:24.010841','2026-12-29 05:41:24.850181','2026-12-29 05:41:25.247860','user101');
INSERT INTO "turns" VALUES(2,1,2,0,'reply','Write a haiku about rain','{}',NULL,101,NULL,'en','done','satisfied',NULL,'Cold rain on the roof
the old dog dreams by the stove
leaves drift past the door',2,'{"name": "Haiku", "description": "", "total": "100", "pass_mark": "85.00", "dimensions": [{"name": "Five, seven, five", "description": "", "points": "30", "criteria": [{"id": "form", "name": "Five, seven, five", "description": "Three lines have five, seven and five syllables.", "points": "30", "must_pass": true, "levels": [], "check": null, "aspects": ["structure", "metre"], "restates": ""}]}, {"name": "One moment", "description": "", "points": "30", "criteria": [{"id": "moment", "name": "One moment", "description": "It shows one moment through the senses, with a hint of season or setting.", "points": "30", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}, {"name": "Cut", "description": "", "points": "20", "criteria": [{"id": "cut", "name": "Cut", "description": "Two images or parts stand side by side, and the link is left to the reader.", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}, {"name": "Economy", "description": "", "points": "20", "criteria": [{"id": "economy", "name": "Economy", "description": "No word is padding, and it draws no moral.", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}, {"name": "Does what was asked", "description": "", "points": "0", "criteria": [{"id": "asked", "name": "Does what was asked", "description": "The draft is a direct, correct and complete answer to the request, on the subject asked for. An honest \"I can''t know that\", a proper refusal or a question that is really needed also counts.", "points": "0", "must_pass": true, "levels": [], "check": null, "aspects": [], "restates": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "checks": [{"kind": "form", "name": "haiku"}], "warnings": [], "origin": "built_in"}',NULL,NULL,'scripted','scripted','f5015cc44a6d8d18','2026-12-29 05:41:28.197176','2026-12-29 05:41:28.235517','2026-12-29 05:41:28.875935','user101');
INSERT INTO "turns" VALUES(3,2,3,0,'grade','Towns need libraries, for they lend warmth as well as books.','{"rubric": {"name": "", "description": "", "total": "50", "pass_mark": null, "dimensions": [{"name": "Argument", "description": "", "points": "30", "criteria": [{"id": "c1", "name": "Argument", "description": "", "points": "30", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}, {"name": "Style", "description": "", "points": "20", "criteria": [{"id": "c2", "name": "Style", "description": "", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "checks": [], "warnings": [], "origin": "code"}, "assignment": "On towns"}',NULL,102,NULL,'en','done','satisfied',NULL,'',1,'{"name": "", "description": "", "total": "50", "pass_mark": null, "dimensions": [{"name": "Argument", "description": "", "points": "30", "criteria": [{"id": "c1", "name": "Argument", "description": "", "points": "30", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}, {"name": "Style", "description": "", "points": "20", "criteria": [{"id": "c2", "name": "Style", "description": "", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "checks": [], "warnings": [], "origin": "code"}',NULL,NULL,'scripted','scripted','f5015cc44a6d8d18','2026-12-29 05:41:30.472870','2026-12-29 05:41:30.568846','2026-12-29 05:41:30.638391','user102');
INSERT INTO "turns" VALUES(4,4,4,0,'reply','Question 2','{}',NULL,104,NULL,'en','done','satisfied',NULL,'Answer 2',1,'{"name": "", "description": "", "total": null, "pass_mark": null, "dimensions": [{"name": "Does what was asked", "description": "", "points": "0", "criteria": [{"id": "asked", "name": "Does what was asked", "description": "The draft is a direct, correct and complete answer to the request, on the subject asked for. An honest \"I can''t know that\", a proper refusal or a question that is really needed also counts.", "points": "0", "must_pass": true, "levels": [], "check": null, "aspects": [], "restates": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "checks": [], "warnings": [], "origin": "built_in"}',NULL,NULL,'scripted','scripted','f5015cc44a6d8d18','2026-12-29 05:41:32.612843','2026-12-29 05:41:32.685004','2026-12-29 05:41:32.783270','user104');
INSERT INTO "turns" VALUES(5,4,4,0,'reply','Question 3','{}',NULL,104,NULL,'en','running',NULL,NULL,'',NULL,'{"name": "", "description": "", "total": null, "pass_mark": null, "dimensions": [{"name": "Does what was asked", "description": "", "points": "0", "criteria": [{"id": "asked", "name": "Does what was asked", "description": "The draft is a direct, correct and complete answer to the request, on the subject asked for. An honest \"I can''t know that\", a proper refusal or a question that is really needed also counts.", "points": "0", "must_pass": true, "levels": [], "check": null, "aspects": [], "restates": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "checks": [], "warnings": [], "origin": "built_in"}',NULL,NULL,'scripted','scripted','f5015cc44a6d8d18','2026-12-29 05:41:32.877964','2026-12-29 05:41:32.960874',NULL,'user104');
CREATE TABLE votes (
	turn_id INTEGER NOT NULL, 
	sender_id BIGINT NOT NULL, 
	liked BOOLEAN NOT NULL, 
	PRIMARY KEY (turn_id, sender_id), 
	FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
INSERT INTO "votes" VALUES(2,101,1);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('turn-0000000000000000001','gASVGwAAAAAAAAB9lCiMBGFyZ3OUSwGFlIwGa3dhcmdzlH2UdS4=',1798522884000);
INSERT INTO "workflow_input" VALUES('turn-0000000000000000002','gASVGwAAAAAAAAB9lCiMBGFyZ3OUSwKFlIwGa3dhcmdzlH2UdS4=',1798522888000);
INSERT INTO "workflow_input" VALUES('turn-0000000000000000003','gASVGwAAAAAAAAB9lCiMBGFyZ3OUSwOFlIwGa3dhcmdzlH2UdS4=',1798522890000);
INSERT INTO "workflow_input" VALUES('turn-0000000000000000004','gASVGwAAAAAAAAB9lCiMBGFyZ3OUSwSFlIwGa3dhcmdzlH2UdS4=',1798522892000);
INSERT INTO "workflow_input" VALUES('turn-0000000000000000005','gASVGwAAAAAAAAB9lCiMBGFyZ3OUSwWFlIwGa3dhcmdzlH2UdS4=',1798522892000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('turn-0000000000000000001','gAROLg==',NULL,1798522885000);
INSERT INTO "workflow_output" VALUES('turn-0000000000000000002','gAROLg==',NULL,1798522888000);
INSERT INTO "workflow_output" VALUES('turn-0000000000000000003','gAROLg==',NULL,1798522890000);
INSERT INTO "workflow_output" VALUES('turn-0000000000000000004','gAROLg==',NULL,1798522892000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('turn-0000000000000000001','SUCCESS','turn',NULL,NULL,NULL,NULL,NULL,NULL,'4f89387e99634b9494821b8fed585cfd',1798522884000,1798522885000,'1','',NULL,NULL,1,'turns',NULL,NULL,NULL,1798522884000,NULL,0,'101/0',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798522885000,'null',NULL,NULL,0,'redraft','aa41cc03-244a-4313-81cf-3e9df4e0468f',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('turn-0000000000000000002','SUCCESS','turn',NULL,NULL,NULL,NULL,NULL,NULL,'4f89387e99634b9494821b8fed585cfd',1798522888000,1798522888000,'1','',NULL,NULL,1,'turns',NULL,NULL,NULL,1798522888000,NULL,0,'101/0',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798522888000,'null',NULL,NULL,0,'redraft','920652cf-082d-4366-8a47-c282aad2679d',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('turn-0000000000000000003','SUCCESS','turn',NULL,NULL,NULL,NULL,NULL,NULL,'4f89387e99634b9494821b8fed585cfd',1798522890000,1798522890000,'1','',NULL,NULL,1,'turns',NULL,NULL,NULL,1798522890000,NULL,0,'102/0',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798522890000,'null',NULL,NULL,0,'redraft','8259da5d-6e0b-4cda-9a72-f2b473d9eb62',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('turn-0000000000000000004','SUCCESS','turn',NULL,NULL,NULL,NULL,NULL,NULL,'4f89387e99634b9494821b8fed585cfd',1798522892000,1798522892000,'1','',NULL,NULL,1,'turns',NULL,NULL,NULL,1798522892000,NULL,0,'104/0',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798522892000,'null',NULL,NULL,0,'redraft','0ba1fe90-530a-4f84-b8ec-1dde4cf7a8d6',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('turn-0000000000000000005','PENDING','turn',NULL,NULL,NULL,NULL,NULL,NULL,'4f89387e99634b9494821b8fed585cfd',1798522892000,1798522892000,'1','',NULL,NULL,1,'turns',NULL,NULL,NULL,1798522892000,NULL,0,'104/0',NULL,'9b2d62c5-e8a0-4a7b-a6ad-72908c849f41',NULL,'py_pickle',NULL,0,0,NULL,'null',NULL,NULL,0,'redraft','bc2821af-eb1f-423c-827a-5f0baf56a154',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX ix_sessions_topic ON sessions (chat_id, topic_id, id);
CREATE UNIQUE INDEX uq_sessions_active ON sessions (chat_id, topic_id, active) WHERE active = 1;
CREATE INDEX ix_turns_topic ON turns (chat_id, topic_id, id);
CREATE INDEX ix_turns_session ON turns (session_id, id);
CREATE INDEX ix_turns_finished ON turns (finished_at, chat_id, topic_id, id);
CREATE INDEX ix_calls_created ON calls (created_at);
CREATE INDEX ix_outbox_due ON outbox (chat_id, rank, id) WHERE rank IS NOT NULL;
CREATE INDEX ix_outbox_messages_message ON outbox_messages (chat_id, message_id);
CREATE INDEX ix_memories_chat ON memories (chat_id, id);
CREATE INDEX ix_audits_created ON audits (created_at);
CREATE INDEX ix_turns_figures ON turns (kind, finished_at, created_at, state, status, best_round, id);
CREATE INDEX ix_calls_figures ON calls (created_at, calls, prompt_tokens, completion_tokens);
CREATE INDEX ix_dailies_chat ON dailies (chat_id, id);
CREATE INDEX ix_dailies_next ON dailies (next_at);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('chats',4);
INSERT INTO "sqlite_sequence" VALUES('sessions',4);
INSERT INTO "sqlite_sequence" VALUES('turns',5);
INSERT INTO "sqlite_sequence" VALUES('outbox',15);
INSERT INTO "sqlite_sequence" VALUES('memories',1);
INSERT INTO "sqlite_sequence" VALUES('saved_rubrics',1);
INSERT INTO "sqlite_sequence" VALUES('dailies',1);
INSERT INTO "sqlite_sequence" VALUES('members',1);
COMMIT;
