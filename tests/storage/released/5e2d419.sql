BEGIN TRANSACTION;
CREATE TABLE active_rubrics (
	chat_id INTEGER NOT NULL, 
	rubric JSON NOT NULL, 
	assignment TEXT NOT NULL, 
	PRIMARY KEY (chat_id), 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "active_rubrics" VALUES(2,'{"name": "Essay rubric", "description": "", "total": "50", "pass_mark": "35", "dimensions": [{"name": "Argument", "description": "", "points": "30", "weight": null, "criteria": [{"id": "c1", "name": "Argument", "description": "", "points": "30", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": ""}]}, {"name": "Style", "description": "", "points": "20", "weight": null, "criteria": [{"id": "c2", "name": "Style", "description": "", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [{"name": "Deduct 2 points if there is no title", "field": "has_title", "deduct": "2", "per": null, "min": null, "max": null, "max_deduction": null, "of_score": null}, {"name": "Deduct 1 point for each typo, up to 5 points", "field": "typo_count", "deduct": "1", "per": "1", "min": null, "max": null, "max_deduction": "5", "of_score": null}], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [], "warnings": [], "origin": "code", "unchecked": ""}','');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0014');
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
INSERT INTO "calls" VALUES(1,'write.1.1','writer','scripted',1,551,35,2.53638689999888811144e-02,'2027-01-02 09:17:12.050010');
INSERT INTO "calls" VALUES(1,'brief','brief','scripted',1,931,10,0.0771449810000604,'2027-01-02 09:17:12.050017');
INSERT INTO "calls" VALUES(1,'judge.1.1','judge','scripted',1,845,107,0.00426195000000007,'2027-01-02 09:17:12.091437');
INSERT INTO "calls" VALUES(2,'brief','brief','scripted',1,1049,12,7.70041199996285286033e-03,'2027-01-02 09:17:12.300744');
INSERT INTO "calls" VALUES(2,'write.1.1','writer','scripted',1,676,35,1.24085869999817077768e-02,'2027-01-02 09:17:12.300753');
INSERT INTO "calls" VALUES(2,'judge.1.1','judge','scripted',1,1061,89,5.67248499999095656676e-03,'2027-01-02 09:17:12.323683');
INSERT INTO "calls" VALUES(3,'judge.1.1','judge','scripted',1,495,50,1.23716009999270681873e-02,'2027-01-02 09:17:13.669542');
INSERT INTO "calls" VALUES(4,'judge.1.1','judge','scripted',1,514,67,5.7299210000110178953e-03,'2027-01-02 09:17:14.374091');
INSERT INTO "calls" VALUES(5,'correction','prosecutor','scripted',1,604,26,3.8055190000250149751e-03,'2027-01-02 09:17:16.419642');
INSERT INTO "calls" VALUES(6,'brief','brief','scripted',1,913,8,1.1427032000028702896e-02,'2027-01-02 09:17:19.444035');
INSERT INTO "calls" VALUES(6,'write.1.1','writer','scripted',1,98,2,1.40447579999545268947e-02,'2027-01-02 09:17:19.444043');
INSERT INTO "calls" VALUES(6,'judge.1.1','judge','scripted',1,541,28,9.46296500001153617631e-03,'2027-01-02 09:17:19.471965');
INSERT INTO "calls" VALUES(7,'brief','brief','scripted',1,944,8,8.3647129999917524401e-03,'2027-01-02 09:17:19.630602');
INSERT INTO "calls" VALUES(7,'write.1.1','writer','scripted',1,111,2,7.31767000002037093508e-03,'2027-01-02 09:17:19.630633');
CREATE TABLE chats (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	platform TEXT NOT NULL, 
	external_id BIGINT NOT NULL, 
	rounds INTEGER, 
	pass_percent INTEGER, 
	language TEXT, 
	told_of_small_model BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, blocked BOOLEAN DEFAULT 0 NOT NULL, effort TEXT, rhyme_book TEXT, previews BOOLEAN, writer_model TEXT, 
	CONSTRAINT uq_chats UNIQUE (platform, external_id)
);
INSERT INTO "chats" VALUES(1,'telegram',7000000001,NULL,NULL,NULL,0,'2027-01-02 09:17:10.984352',0,NULL,NULL,NULL,NULL);
INSERT INTO "chats" VALUES(2,'telegram',7000000002,NULL,NULL,NULL,0,'2027-01-02 09:17:13.196571',0,NULL,NULL,NULL,NULL);
INSERT INTO "chats" VALUES(3,'telegram',7000000003,NULL,NULL,NULL,0,'2027-01-02 09:17:19.360036',0,NULL,NULL,NULL,NULL);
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
CREATE TABLE doubts (
	card_id INTEGER NOT NULL, 
	after_id BIGINT NOT NULL, 
	probed JSON NOT NULL, 
	PRIMARY KEY (card_id), 
	FOREIGN KEY(card_id) REFERENCES outbox (id) ON DELETE CASCADE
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
INSERT INTO "gradings" VALUES(2,0,7000000002,0,'');
CREATE TABLE inbox (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	chat_id BIGINT, 
	payload JSON, 
	created_at DATETIME NOT NULL, retries INTEGER DEFAULT '0' NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_inbox UNIQUE ("key")
);
INSERT INTO "inbox" VALUES(1,'1000-1-1798881430',NULL,NULL,'2027-01-02 09:17:10.873601',0);
INSERT INTO "inbox" VALUES(2,'1001-3-1798881431',NULL,NULL,'2027-01-02 09:17:11.114174',0);
INSERT INTO "inbox" VALUES(3,'1002-5-1798881432',NULL,NULL,'2027-01-02 09:17:12.145198',0);
INSERT INTO "inbox" VALUES(4,'1003-1-1798881433',NULL,NULL,'2027-01-02 09:17:13.132961',0);
INSERT INTO "inbox" VALUES(5,'1004-3-1798881433',NULL,NULL,'2027-01-02 09:17:13.261567',0);
INSERT INTO "inbox" VALUES(6,'1005-6-1798881433',NULL,NULL,'2027-01-02 09:17:13.365472',0);
INSERT INTO "inbox" VALUES(7,'1006-9-1798881434',NULL,NULL,'2027-01-02 09:17:14.279057',0);
INSERT INTO "inbox" VALUES(8,'1007-11-1798881436',NULL,NULL,'2027-01-02 09:17:16.285779',0);
INSERT INTO "inbox" VALUES(9,'1008-1-1798881439',NULL,NULL,'2027-01-02 09:17:19.289924',0);
INSERT INTO "inbox" VALUES(10,'1009-3-1798881439',NULL,NULL,'2027-01-02 09:17:19.500168',0);
CREATE TABLE leases (
	id TEXT NOT NULL, 
	role TEXT, 
	host TEXT NOT NULL, 
	pid INTEGER NOT NULL, 
	expires_at FLOAT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_leases_role UNIQUE (role)
);
INSERT INTO "leases" VALUES('c81433a9a8fb4cbea19018e48838d970','receiver','elsewhere',6856,1798881454.0);
CREATE TABLE members (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	role VARCHAR(32) NOT NULL, 
	CONSTRAINT uq_members UNIQUE (name)
);
CREATE TABLE memories (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	chat_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "memories" VALUES(1,1,'不用生僻字','2027-01-02 09:17:11.023815');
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
	rank INTEGER, changed_at DATETIME, 
	CONSTRAINT uq_outbox UNIQUE (chat_id, topic_id, "key")
);
INSERT INTO "outbox" VALUES(1,7000000001,0,'answer:1000-1-1798881430',NULL,NULL,NULL,1,1,1,NULL,'2027-01-02 09:17:11.074193');
INSERT INTO "outbox" VALUES(2,7000000001,0,'turn:1',NULL,NULL,NULL,1,1,4,NULL,'2027-01-02 09:17:12.119712');
INSERT INTO "outbox" VALUES(3,7000000001,0,'turn:2',NULL,NULL,NULL,1,1,4,NULL,'2027-01-02 09:17:12.344639');
INSERT INTO "outbox" VALUES(4,7000000002,0,'answer:1003-1-1798881433:rubric',NULL,NULL,NULL,1,1,1,NULL,'2027-01-02 09:17:13.245014');
INSERT INTO "outbox" VALUES(5,7000000002,0,'answer:1004-3-1798881433',NULL,NULL,NULL,1,1,1,NULL,'2027-01-02 09:17:13.352532');
INSERT INTO "outbox" VALUES(6,7000000002,0,'turn:3',NULL,NULL,NULL,1,1,3,NULL,'2027-01-02 09:17:13.695599');
INSERT INTO "outbox" VALUES(7,7000000002,0,'turn:4',NULL,NULL,NULL,1,1,4,NULL,'2027-01-02 09:17:16.443923');
INSERT INTO "outbox" VALUES(8,7000000002,0,'turn:5',NULL,NULL,NULL,1,1,2,NULL,'2027-01-02 09:17:16.449809');
INSERT INTO "outbox" VALUES(9,7000000003,0,'turn:6',NULL,NULL,NULL,1,1,4,NULL,'2027-01-02 09:17:19.484159');
INSERT INTO "outbox" VALUES(10,7000000003,0,'turn:7',NULL,NULL,NULL,0,1,4,NULL,'2027-01-02 09:17:19.634734');
CREATE TABLE outbox_messages (
	card_id INTEGER NOT NULL, 
	part INTEGER NOT NULL, 
	chat_id BIGINT NOT NULL, 
	message_id BIGINT NOT NULL, 
	digest TEXT NOT NULL, 
	PRIMARY KEY (card_id, part), 
	FOREIGN KEY(card_id) REFERENCES outbox (id) ON DELETE CASCADE
);
INSERT INTO "outbox_messages" VALUES(1,0,7000000001,2,'e71ffe6cb10bff66');
INSERT INTO "outbox_messages" VALUES(2,0,7000000001,4,'efcafba37f128b73');
INSERT INTO "outbox_messages" VALUES(3,0,7000000001,6,'7447be773e03353e');
INSERT INTO "outbox_messages" VALUES(4,0,7000000002,2,'1559eada083a29c0');
INSERT INTO "outbox_messages" VALUES(5,0,7000000002,4,'b57b5e8975984c7f');
INSERT INTO "outbox_messages" VALUES(6,0,7000000002,7,'63c6c7a36a8debe8');
INSERT INTO "outbox_messages" VALUES(7,0,7000000002,10,'1fe70d61722a0517');
INSERT INTO "outbox_messages" VALUES(8,0,7000000002,12,'716e9b4173cfb2dd');
INSERT INTO "outbox_messages" VALUES(9,0,7000000003,2,'ebc825cab66bfb19');
INSERT INTO "outbox_messages" VALUES(10,0,7000000003,4,'ea51ee4b6ccb802a');
CREATE TABLE owner_links (
	digest TEXT NOT NULL, 
	PRIMARY KEY (digest)
);
CREATE TABLE pages (
	turn_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	picture BLOB, 
	PRIMARY KEY (turn_id, number), 
	FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
CREATE TABLE photos (
	turn_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	image JSON NOT NULL, 
	PRIMARY KEY (turn_id, number), 
	FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
CREATE TABLE piece_steps (
	turn_id INTEGER NOT NULL, 
	piece_id INTEGER NOT NULL, 
	version JSON, 
	offer JSON, 
	PRIMARY KEY (turn_id), 
	FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
INSERT INTO "piece_steps" VALUES(1,1,'{"number": 1, "text": "夜渡\n\n野渡无人水自流，一灯摇影下孤舟。\n篙声惊起沙边鹭，飞入芦花不肯休。", "rubric": {"name": "近体诗", "description": "", "total": "100", "pass_mark": "75.00", "dimensions": [{"name": "句数字数", "description": "", "points": "15", "weight": null, "criteria": [{"id": "structure", "name": "句数字数", "description": "句数和每句字数合乎所用诗体。", "points": "15", "must_pass": true, "levels": [], "check": null, "aspects": ["structure"], "restates": "", "guide": ""}]}, {"name": "平仄", "description": "", "points": "15", "weight": null, "criteria": [{"id": "tones", "name": "平仄", "description": "句内平仄合律，不失对，不失粘。", "points": "15", "must_pass": false, "levels": [], "check": null, "aspects": ["tone"], "restates": "", "guide": ""}]}, {"name": "押韵", "description": "", "points": "10", "weight": null, "criteria": [{"id": "rhyme", "name": "押韵", "description": "偶数句押韵，一韵到底。", "points": "10", "must_pass": true, "levels": [], "check": null, "aspects": ["rhyme"], "restates": "", "guide": ""}]}, {"name": "意象", "description": "", "points": "20", "weight": null, "criteria": [{"id": "imagery", "name": "意象", "description": "意象具体，合成一个场景，情由景生。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：有独到之见，如“苔封井口绳留迹”。B：具体而成一境，间有熟语。C：春风、明月、碧水、青山之类套语罗列，换个题目也能用。D：无景。"}]}, {"name": "章法", "description": "", "points": "20", "weight": null, "criteria": [{"id": "movement", "name": "章法", "description": "起承转合分明。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：转结另开一境。B：句句相承，有所归结。C：平列景物而无转折，或以口号、套话作结。D：各句不相干。"}]}, {"name": "炼字", "description": "", "points": "20", "weight": null, "criteria": [{"id": "diction", "name": "炼字", "description": "用语文雅准确，不凑字，没有两句同说一意。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：有一字使全句生色。B：通篇自然，无凑泊。C：有一句凑字凑韵（如“好风光”“乐无边”）、生造，或两句同意。D：多句不通。"}]}, {"name": "Does what was asked", "description": "", "points": "0", "weight": null, "criteria": [{"id": "asked", "name": "Does what was asked", "description": "The draft is a direct, correct and complete answer to the request, on the subject asked for. An honest \"I can''t know that\", a proper refusal or a question that is really needed also counts.", "points": "0", "must_pass": true, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "First work out what a right answer must contain, and check each fact, figure and instruction against the draft. A: right, and all that was asked. B: right and complete; only the wording could be better. C: anything that was asked for is missing, wrong or other than asked, however fluent, long or polite the rest. D: it answers something else, or its main point is wrong."}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [{"kind": "form", "name": "七绝", "poems": null}], "warnings": [], "origin": "built_in", "unchecked": ""}, "verdict": {"status": "satisfied", "judged": true, "ratings": [{"id": "structure", "name": "句数字数", "rating": "A", "percent": "100.0", "met": true, "must_pass": true, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "tones", "name": "平仄", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "rhyme", "name": "押韵", "rating": "A", "percent": "100.0", "met": true, "must_pass": true, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "imagery", "name": "意象", "rating": "B", "percent": "75", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "The close is flat.", "faults": [], "split": []}, {"id": "movement", "name": "章法", "rating": "B", "percent": "75", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "The close is flat.", "faults": [], "split": []}, {"id": "diction", "name": "炼字", "rating": "B", "percent": "75", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "The close is flat.", "faults": [], "split": []}, {"id": "asked", "name": "Does what was asked", "rating": "B", "percent": "75", "met": true, "must_pass": true, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "The close is flat.", "faults": [], "split": []}], "rulings": [], "score": {"dimensions": [{"name": "句数字数", "percent": "100.00", "earned": "15.00", "points": "15.00"}, {"name": "平仄", "percent": "100.00", "earned": "15.00", "points": "15.00"}, {"name": "押韵", "percent": "100.00", "earned": "10.00", "points": "10.00"}, {"name": "意象", "percent": "75.00", "earned": "15.00", "points": "20.00"}, {"name": "章法", "percent": "75.00", "earned": "15.00", "points": "20.00"}, {"name": "炼字", "percent": "75.00", "earned": "15.00", "points": "20.00"}], "weighted_percent": "85.00", "quality": "85.00", "deductions": [], "total_deduction": "0.00", "bonuses": [], "mean": false, "unrounded": null, "cap": null, "final": "85.00", "letter": "", "total": "100", "pass_mark": "75.00"}, "faults": [], "advice": [], "form": "七绝", "metadata": {"word_count": 28, "has_title": true, "counted_as": "characters_without_punctuation"}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0, "weakest": "", "absent": [], "small_judge": false}, "request": "七绝 夜渡", "change": "", "parent": null, "own": false}',NULL);
INSERT INTO "piece_steps" VALUES(2,1,'{"number": 2, "text": "夜渡\n\n野渡无人水自流，一灯摇影下孤舟。\n篙声惊起沙边鹭，点破寒江万顷秋。", "rubric": {"name": "近体诗", "description": "", "total": "100", "pass_mark": "75.00", "dimensions": [{"name": "句数字数", "description": "", "points": "15", "weight": null, "criteria": [{"id": "structure", "name": "句数字数", "description": "句数和每句字数合乎所用诗体。", "points": "15", "must_pass": true, "levels": [], "check": null, "aspects": ["structure"], "restates": "", "guide": ""}]}, {"name": "平仄", "description": "", "points": "15", "weight": null, "criteria": [{"id": "tones", "name": "平仄", "description": "句内平仄合律，不失对，不失粘。", "points": "15", "must_pass": false, "levels": [], "check": null, "aspects": ["tone"], "restates": "", "guide": ""}]}, {"name": "押韵", "description": "", "points": "10", "weight": null, "criteria": [{"id": "rhyme", "name": "押韵", "description": "偶数句押韵，一韵到底。", "points": "10", "must_pass": true, "levels": [], "check": null, "aspects": ["rhyme"], "restates": "", "guide": ""}]}, {"name": "意象", "description": "", "points": "20", "weight": null, "criteria": [{"id": "imagery", "name": "意象", "description": "意象具体，合成一个场景，情由景生。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：有独到之见，如“苔封井口绳留迹”。B：具体而成一境，间有熟语。C：春风、明月、碧水、青山之类套语罗列，换个题目也能用。D：无景。"}]}, {"name": "章法", "description": "", "points": "20", "weight": null, "criteria": [{"id": "movement", "name": "章法", "description": "起承转合分明。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：转结另开一境。B：句句相承，有所归结。C：平列景物而无转折，或以口号、套话作结。D：各句不相干。"}]}, {"name": "炼字", "description": "", "points": "20", "weight": null, "criteria": [{"id": "diction", "name": "炼字", "description": "用语文雅准确，不凑字，没有两句同说一意。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：有一字使全句生色。B：通篇自然，无凑泊。C：有一句凑字凑韵（如“好风光”“乐无边”）、生造，或两句同意。D：多句不通。"}]}, {"name": "Does what was asked", "description": "", "points": "0", "weight": null, "criteria": [{"id": "asked", "name": "Does what was asked", "description": "The draft is a direct, correct and complete answer to the request, on the subject asked for. An honest \"I can''t know that\", a proper refusal or a question that is really needed also counts.", "points": "0", "must_pass": true, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "First work out what a right answer must contain, and check each fact, figure and instruction against the draft. A: right, and all that was asked. B: right and complete; only the wording could be better. C: anything that was asked for is missing, wrong or other than asked, however fluent, long or polite the rest. D: it answers something else, or its main point is wrong."}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [{"kind": "form", "name": "七绝", "poems": null}], "warnings": [], "origin": "built_in", "unchecked": ""}, "verdict": {"status": "satisfied", "judged": true, "ratings": [{"id": "structure", "name": "句数字数", "rating": "A", "percent": "100.0", "met": true, "must_pass": true, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "tones", "name": "平仄", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "rhyme", "name": "押韵", "rating": "A", "percent": "100.0", "met": true, "must_pass": true, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "imagery", "name": "意象", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}, {"id": "movement", "name": "章法", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}, {"id": "diction", "name": "炼字", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}, {"id": "asked", "name": "Does what was asked", "rating": "A", "percent": "100", "met": true, "must_pass": true, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}], "rulings": [], "score": {"dimensions": [{"name": "句数字数", "percent": "100.00", "earned": "15.00", "points": "15.00"}, {"name": "平仄", "percent": "100.00", "earned": "15.00", "points": "15.00"}, {"name": "押韵", "percent": "100.00", "earned": "10.00", "points": "10.00"}, {"name": "意象", "percent": "100.00", "earned": "20.00", "points": "20.00"}, {"name": "章法", "percent": "100.00", "earned": "20.00", "points": "20.00"}, {"name": "炼字", "percent": "100.00", "earned": "20.00", "points": "20.00"}], "weighted_percent": "100.00", "quality": "100.00", "deductions": [], "total_deduction": "0.00", "bonuses": [], "mean": false, "unrounded": null, "cap": null, "final": "100.00", "letter": "", "total": "100", "pass_mark": "75.00"}, "faults": [], "advice": [], "form": "七绝", "metadata": {"word_count": 28, "has_title": true, "counted_as": "characters_without_punctuation"}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0, "weakest": "", "absent": [], "small_judge": false}, "request": "七绝 夜渡", "change": "结句太弱", "parent": 1, "own": false}',NULL);
CREATE TABLE queue (
	turn_id INTEGER NOT NULL, 
	chat_id INTEGER NOT NULL, 
	topic_id BIGINT NOT NULL, 
	lease_id TEXT, 
	starts INTEGER NOT NULL, 
	PRIMARY KEY (turn_id), 
	FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE, 
	FOREIGN KEY(lease_id) REFERENCES leases (id) ON DELETE SET NULL
);
INSERT INTO "queue" VALUES(7,3,0,'c81433a9a8fb4cbea19018e48838d970',1);
CREATE TABLE receipts (
	chat_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	result JSON, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (chat_id, "key"), 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "receipts" VALUES(1,'1000-1-1798881430','"memory.added"','2027-01-02 09:17:11.023970');
INSERT INTO "receipts" VALUES(1,'1001-3-1798881431',1,'2027-01-02 09:17:11.252611');
INSERT INTO "receipts" VALUES(1,'1002-5-1798881432',2,'2027-01-02 09:17:12.217010');
INSERT INTO "receipts" VALUES(2,'1003-1-1798881433','null','2027-01-02 09:17:13.235055');
INSERT INTO "receipts" VALUES(2,'1005-6-1798881433',3,'2027-01-02 09:17:13.576752');
INSERT INTO "receipts" VALUES(2,'1006-9-1798881434',4,'2027-01-02 09:17:14.317212');
INSERT INTO "receipts" VALUES(2,'1007-11-1798881436',5,'2027-01-02 09:17:16.370750');
INSERT INTO "receipts" VALUES(3,'1008-1-1798881439',6,'2027-01-02 09:17:19.381765');
INSERT INTO "receipts" VALUES(3,'1009-3-1798881439',7,'2027-01-02 09:17:19.572002');
CREATE TABLE rounds (
	turn_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	round JSON NOT NULL, 
	PRIMARY KEY (turn_id, number), 
	FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
INSERT INTO "rounds" VALUES(1,1,'{"number": 1, "draft": "夜渡\n\n野渡无人水自流，一灯摇影下孤舟。\n篙声惊起沙边鹭，飞入芦花不肯休。", "first_written": null, "verdict": {"status": "satisfied", "judged": true, "ratings": [{"id": "structure", "name": "句数字数", "rating": "A", "percent": "100.0", "met": true, "must_pass": true, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "tones", "name": "平仄", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "rhyme", "name": "押韵", "rating": "A", "percent": "100.0", "met": true, "must_pass": true, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "imagery", "name": "意象", "rating": "B", "percent": "75", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "The close is flat.", "faults": [], "split": []}, {"id": "movement", "name": "章法", "rating": "B", "percent": "75", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "The close is flat.", "faults": [], "split": []}, {"id": "diction", "name": "炼字", "rating": "B", "percent": "75", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "The close is flat.", "faults": [], "split": []}, {"id": "asked", "name": "Does what was asked", "rating": "B", "percent": "75", "met": true, "must_pass": true, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "The close is flat.", "faults": [], "split": []}], "rulings": [], "score": {"dimensions": [{"name": "句数字数", "percent": "100.00", "earned": "15.00", "points": "15.00"}, {"name": "平仄", "percent": "100.00", "earned": "15.00", "points": "15.00"}, {"name": "押韵", "percent": "100.00", "earned": "10.00", "points": "10.00"}, {"name": "意象", "percent": "75.00", "earned": "15.00", "points": "20.00"}, {"name": "章法", "percent": "75.00", "earned": "15.00", "points": "20.00"}, {"name": "炼字", "percent": "75.00", "earned": "15.00", "points": "20.00"}], "weighted_percent": "85.00", "quality": "85.00", "deductions": [], "total_deduction": "0.00", "bonuses": [], "mean": false, "unrounded": null, "cap": null, "final": "85.00", "letter": "", "total": "100", "pass_mark": "75.00"}, "faults": [], "advice": [], "form": "七绝", "metadata": {"word_count": 28, "has_title": true, "counted_as": "characters_without_punctuation"}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0, "weakest": "", "absent": [], "small_judge": false}, "repairs": [], "tools_used": [], "injections": [{"source": "memory", "role": "system", "content": "不用生僻字"}, {"source": "example", "role": "system", "content": "夜渡\n\n野渡无人水自流，一灯摇影下孤舟。\n篙声惊起沙边鹭，飞入芦花不肯休。"}], "idea": 0, "lost_to": null, "why_lost": "", "aside": false, "offer": null}');
INSERT INTO "rounds" VALUES(2,1,'{"number": 1, "draft": "夜渡\n\n野渡无人水自流，一灯摇影下孤舟。\n篙声惊起沙边鹭，点破寒江万顷秋。", "first_written": null, "verdict": {"status": "satisfied", "judged": true, "ratings": [{"id": "structure", "name": "句数字数", "rating": "A", "percent": "100.0", "met": true, "must_pass": true, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "tones", "name": "平仄", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "rhyme", "name": "押韵", "rating": "A", "percent": "100.0", "met": true, "must_pass": true, "by_code": true, "evidence": [], "reasoning": "", "gap": "", "faults": [], "split": []}, {"id": "imagery", "name": "意象", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}, {"id": "movement", "name": "章法", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}, {"id": "diction", "name": "炼字", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}, {"id": "asked", "name": "Does what was asked", "rating": "A", "percent": "100", "met": true, "must_pass": true, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}], "rulings": [], "score": {"dimensions": [{"name": "句数字数", "percent": "100.00", "earned": "15.00", "points": "15.00"}, {"name": "平仄", "percent": "100.00", "earned": "15.00", "points": "15.00"}, {"name": "押韵", "percent": "100.00", "earned": "10.00", "points": "10.00"}, {"name": "意象", "percent": "100.00", "earned": "20.00", "points": "20.00"}, {"name": "章法", "percent": "100.00", "earned": "20.00", "points": "20.00"}, {"name": "炼字", "percent": "100.00", "earned": "20.00", "points": "20.00"}], "weighted_percent": "100.00", "quality": "100.00", "deductions": [], "total_deduction": "0.00", "bonuses": [], "mean": false, "unrounded": null, "cap": null, "final": "100.00", "letter": "", "total": "100", "pass_mark": "75.00"}, "faults": [], "advice": [], "form": "七绝", "metadata": {"word_count": 28, "has_title": true, "counted_as": "characters_without_punctuation"}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0, "weakest": "", "absent": [], "small_judge": false}, "repairs": [], "tools_used": [], "injections": [{"source": "memory", "role": "system", "content": "不用生僻字"}], "idea": 0, "lost_to": null, "why_lost": "", "aside": false, "offer": null}');
INSERT INTO "rounds" VALUES(3,1,'{"number": 1, "draft": "Buses should be free. Everyone would take them, and the roads would clear.", "first_written": null, "verdict": {"status": "satisfied", "judged": true, "ratings": [{"id": "c1", "name": "Argument", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}, {"id": "c2", "name": "Style", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}], "rulings": [], "score": {"dimensions": [{"name": "Argument", "percent": "100.00", "earned": "30.00", "points": "30.00"}, {"name": "Style", "percent": "100.00", "earned": "20.00", "points": "20.00"}], "weighted_percent": "100.00", "quality": "50.00", "deductions": [{"rule": {"name": "Deduct 2 points if there is no title", "field": "has_title", "deduct": "2", "per": null, "min": null, "max": null, "max_deduction": null, "of_score": null}, "found": false, "value": "2.00"}, {"rule": {"name": "Deduct 1 point for each typo, up to 5 points", "field": "typo_count", "deduct": "1", "per": "1", "min": null, "max": null, "max_deduction": "5", "of_score": null}, "found": 0, "value": "0.00"}], "total_deduction": "2.00", "bonuses": [], "mean": false, "unrounded": null, "cap": null, "final": "48.00", "letter": "", "total": "50", "pass_mark": "35"}, "faults": [], "advice": [], "form": null, "metadata": {"word_count": 13, "has_title": false, "counted_as": "words", "typo_count": 0}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0, "weakest": "", "absent": [], "small_judge": false}, "repairs": [], "tools_used": [], "injections": [], "idea": 0, "lost_to": null, "why_lost": "", "aside": false, "offer": null}');
INSERT INTO "rounds" VALUES(4,1,'{"number": 1, "draft": "# Why we need libraries\n\nA library asks nothing of those who enter. It lends warmth and books alike.\n\nTowns that close theirs recieve little in return.", "first_written": null, "verdict": {"status": "needs_revision", "judged": true, "ratings": [{"id": "c1", "name": "Argument", "rating": "C", "percent": "50", "met": false, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "It only asserts.", "gap": "Give an example.", "faults": [], "split": []}, {"id": "c2", "name": "Style", "rating": "A", "percent": "100", "met": true, "must_pass": false, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}], "rulings": [], "score": {"dimensions": [{"name": "Argument", "percent": "50.00", "earned": "15.00", "points": "30.00"}, {"name": "Style", "percent": "100.00", "earned": "20.00", "points": "20.00"}], "weighted_percent": "70.00", "quality": "35.00", "deductions": [{"rule": {"name": "Deduct 2 points if there is no title", "field": "has_title", "deduct": "2", "per": null, "min": null, "max": null, "max_deduction": null, "of_score": null}, "found": true, "value": "0.00"}, {"rule": {"name": "Deduct 1 point for each typo, up to 5 points", "field": "typo_count", "deduct": "1", "per": "1", "min": null, "max": null, "max_deduction": "5", "of_score": null}, "found": 1, "value": "1.00"}], "total_deduction": "1.00", "bonuses": [], "mean": false, "unrounded": null, "cap": null, "final": "34.00", "letter": "", "total": "50", "pass_mark": "35"}, "faults": [], "advice": [], "form": null, "metadata": {"word_count": 26, "has_title": true, "counted_as": "words", "typo_count": 1}, "typos": [{"quote": "recieve", "correction": "receive"}], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0, "weakest": "", "absent": [], "small_judge": false}, "repairs": [], "tools_used": [], "injections": [], "idea": 0, "lost_to": null, "why_lost": "", "aside": false, "offer": null}');
INSERT INTO "rounds" VALUES(6,1,'{"number": 1, "draft": "Answer 2", "first_written": null, "verdict": {"status": "satisfied", "judged": true, "ratings": [{"id": "asked", "name": "Does what was asked", "rating": "A", "percent": "100", "met": true, "must_pass": true, "by_code": false, "evidence": [], "reasoning": "Scripted.", "gap": "", "faults": [], "split": []}], "rulings": [], "score": null, "faults": [], "advice": [], "form": null, "metadata": {"word_count": 2, "has_title": false, "counted_as": "words"}, "typos": [], "impossible": "", "failure": null, "quotes": 0, "invented_quotes": 0, "weakest": "", "absent": [], "small_judge": false}, "repairs": [], "tools_used": [], "injections": [], "idea": 0, "lost_to": null, "why_lost": "", "aside": false, "offer": null}');
CREATE TABLE saved_rubrics (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	chat_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	rubric JSON NOT NULL, 
	assignment TEXT NOT NULL, 
	CONSTRAINT uq_saved_rubrics UNIQUE (chat_id, name), 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
CREATE TABLE sessions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	chat_id INTEGER NOT NULL, 
	topic_id BIGINT NOT NULL, 
	active BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "sessions" VALUES(1,1,0,1,'2027-01-02 09:17:11.229090');
INSERT INTO "sessions" VALUES(2,2,0,1,'2027-01-02 09:17:13.574366');
INSERT INTO "sessions" VALUES(3,3,0,1,'2027-01-02 09:17:19.379351');
CREATE TABLE spending (
	day DATE NOT NULL, 
	sender_id BIGINT NOT NULL, 
	tokens BIGINT NOT NULL, 
	PRIMARY KEY (day, sender_id)
);
INSERT INTO "spending" VALUES('2027-01-02',7000000001,5401);
INSERT INTO "spending" VALUES('2027-01-02',7000000002,1756);
INSERT INTO "spending" VALUES('2027-01-02',7000000003,2655);
CREATE TABLE steps (
	turn_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	result BLOB NOT NULL, 
	PRIMARY KEY (turn_id, name), 
	FOREIGN KEY(turn_id) REFERENCES queue (turn_id) ON DELETE CASCADE
);
INSERT INTO "steps" VALUES(7,'start#1',4,X'80049556030000000000008C10626F742E636F72652E72756E6E696E67948C0553746172749493942981947D94288C077475726E5F6964944B078C046B696E64948C057265706C79948C0761646472657373948C0E626F742E636F72652E706F727473948C07416464726573739493942981947D94288C085F5F646963745F5F947D94288C08706C6174666F726D948C0874656C656772616D948C07636861745F6964948A0503863BA1018C08746F7069635F6964944B00758C125F5F707964616E7469635F65787472615F5F944E8C175F5F707964616E7469635F6669656C64735F7365745F5F948F9428681368106812908C145F5F707964616E7469635F707269766174655F5F944E75628C087265706C795F746F944E8C086C616E6775616765948C02656E948C0C6C6F6F705F6F7074696F6E73947D94288C06726F756E6473944B038C0C706173735F70657263656E74944E68194E8C066566666F7274948C076361726566756C948C0A7268796D655F626F6F6B944E758C087072657061726564948C17626F742E66656174757265732E636861742E7265706C79948C0850726570617265649493942981947D9428680E7D94288C0772657175657374948C0A5175657374696F6E2033948C07686973746F7279948C0F6C6F6F702E6D6F64656C2E62617365948C074D6573736167659493942981947D9428680E7D94288C04726F6C65948C0475736572948C07636F6E74656E74948C0A5175657374696F6E2032948C0A746F6F6C5F63616C6C7394298C0C746F6F6C5F63616C6C5F6964948C00948C056578747261947D948C06696D6167657394297568144E68158F9428683268349068174E7562682E2981947D9428680E7D942868328C09617373697374616E749468348C08416E737765722032946836296837683868397D94683B297568144E68158F9428683268349068174E756286948C057069656365944E8C0A756E64657273746F6F64944E681F4E8C06727562726963944E8C0A73746172745F66726F6D944E8C0F7374616E64696E675F727562726963944E8C0A61737369676E6D656E749468388C0A696E6A656374696F6E73942968194E683B297568144E68158F9428684A684568496829684B68476848681F683B682B684668199068174E75628C08707265766965777394888C06777269746572944E75622E');
INSERT INTO "steps" VALUES(7,'brief#1',4,X'8004953C020000000000008C0F6C6F6F702E6D6F64656C2E62617365948C0A436F6D706C6574696F6E9493942981947D94288C085F5F646963745F5F947D94288C076D6573736167659468008C074D6573736167659493942981947D942868057D94288C04726F6C65948C09617373697374616E74948C07636F6E74656E74948C1E7B22696E74656E74223A202263686174222C2022666F726D223A2022227D948C0A746F6F6C5F63616C6C7394298C0C746F6F6C5F63616C6C5F6964948C00948C056578747261947D948C06696D616765739429758C125F5F707964616E7469635F65787472615F5F944E8C175F5F707964616E7469635F6669656C64735F7365745F5F948F94286811680D680F6814908C145F5F707964616E7469635F707269766174655F5F944E75628C0575736167659468008C0555736167659493942981947D942868057D94288C0563616C6C73944B018C0D70726F6D70745F746F6B656E73944DB0038C11636F6D706C6574696F6E5F746F6B656E73944B087568174E68188F942868226821682390681A4E75628C076375745F6F666694898C087374616E645F696E9468137568174E68188F94286825681B680790681A4E75625D948C0C6C6F6F702E6F7574636F6D65948C0443616C6C9493942981947D942868057D94288C0473746570948C056272696566948C07707572706F73659468308C056D6F64656C948C08736372697074656494681B681E8C077365636F6E647394473F812184C63400007568174E68188F9428681B682F68346832683190681A4E75626186942E');
INSERT INTO "steps" VALUES(7,'write.1.1#1',4,X'80049530020000000000008C0F6C6F6F702E6D6F64656C2E62617365948C0A436F6D706C6574696F6E9493942981947D94288C085F5F646963745F5F947D94288C076D6573736167659468008C074D6573736167659493942981947D942868057D94288C04726F6C65948C09617373697374616E74948C07636F6E74656E74948C08416E737765722033948C0A746F6F6C5F63616C6C7394298C0C746F6F6C5F63616C6C5F6964948C00948C056578747261947D948C06696D616765739429758C125F5F707964616E7469635F65787472615F5F944E8C175F5F707964616E7469635F6669656C64735F7365745F5F948F94286811680D680F6814908C145F5F707964616E7469635F707269766174655F5F944E75628C0575736167659468008C0555736167659493942981947D942868057D94288C0563616C6C73944B018C0D70726F6D70745F746F6B656E73944B6F8C11636F6D706C6574696F6E5F746F6B656E73944B027568174E68188F942868226821682390681A4E75628C076375745F6F666694898C087374616E645F696E9468137568174E68188F94286825681B680790681A4E75625D948C0C6C6F6F702E6F7574636F6D65948C0443616C6C9493942981947D942868057D94288C0473746570948C0977726974652E312E31948C07707572706F7365948C06777269746572948C056D6F64656C948C08736372697074656494681B681E8C077365636F6E647394473F7DF922155400007568174E68188F9428681B682F68356833683190681A4E75626186942E');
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
	finished_at DATETIME, username TEXT DEFAULT '' NOT NULL, brief JSON, piece_id INTEGER, version INTEGER, 
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE, 
	FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
INSERT INTO "turns" VALUES(1,1,1,0,'reply','七绝 夜渡','{"understood": null}',NULL,7000000001,NULL,'en','done','satisfied',NULL,'夜渡

野渡无人水自流，一灯摇影下孤舟。
篙声惊起沙边鹭，飞入芦花不肯休。',1,'{"name": "近体诗", "description": "", "total": "100", "pass_mark": "75.00", "dimensions": [{"name": "句数字数", "description": "", "points": "15", "weight": null, "criteria": [{"id": "structure", "name": "句数字数", "description": "句数和每句字数合乎所用诗体。", "points": "15", "must_pass": true, "levels": [], "check": null, "aspects": ["structure"], "restates": "", "guide": ""}]}, {"name": "平仄", "description": "", "points": "15", "weight": null, "criteria": [{"id": "tones", "name": "平仄", "description": "句内平仄合律，不失对，不失粘。", "points": "15", "must_pass": false, "levels": [], "check": null, "aspects": ["tone"], "restates": "", "guide": ""}]}, {"name": "押韵", "description": "", "points": "10", "weight": null, "criteria": [{"id": "rhyme", "name": "押韵", "description": "偶数句押韵，一韵到底。", "points": "10", "must_pass": true, "levels": [], "check": null, "aspects": ["rhyme"], "restates": "", "guide": ""}]}, {"name": "意象", "description": "", "points": "20", "weight": null, "criteria": [{"id": "imagery", "name": "意象", "description": "意象具体，合成一个场景，情由景生。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：有独到之见，如“苔封井口绳留迹”。B：具体而成一境，间有熟语。C：春风、明月、碧水、青山之类套语罗列，换个题目也能用。D：无景。"}]}, {"name": "章法", "description": "", "points": "20", "weight": null, "criteria": [{"id": "movement", "name": "章法", "description": "起承转合分明。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：转结另开一境。B：句句相承，有所归结。C：平列景物而无转折，或以口号、套话作结。D：各句不相干。"}]}, {"name": "炼字", "description": "", "points": "20", "weight": null, "criteria": [{"id": "diction", "name": "炼字", "description": "用语文雅准确，不凑字，没有两句同说一意。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：有一字使全句生色。B：通篇自然，无凑泊。C：有一句凑字凑韵（如“好风光”“乐无边”）、生造，或两句同意。D：多句不通。"}]}, {"name": "Does what was asked", "description": "", "points": "0", "weight": null, "criteria": [{"id": "asked", "name": "Does what was asked", "description": "The draft is a direct, correct and complete answer to the request, on the subject asked for. An honest \"I can''t know that\", a proper refusal or a question that is really needed also counts.", "points": "0", "must_pass": true, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "First work out what a right answer must contain, and check each fact, figure and instruction against the draft. A: right, and all that was asked. B: right and complete; only the wording could be better. C: anything that was asked for is missing, wrong or other than asked, however fluent, long or polite the rest. D: it answers something else, or its main point is wrong."}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [{"kind": "form", "name": "七绝", "poems": null}], "warnings": [], "origin": "built_in", "unchecked": ""}',NULL,NULL,'scripted','scripted','4d1528d083264acc','2027-01-02 09:17:11.230234','2027-01-02 09:17:11.313382','2027-01-02 09:17:12.092845','user7000000001','{"intent": "write", "reader": "model", "form": "七绝", "unchecked": "", "count": 1, "recounts": false, "lines": [], "version": 0, "option": 0, "limits": [], "lifted": [], "demands": [], "rubric": "", "small_talk": false, "text": "", "context": "", "failure": null}',1,1);
INSERT INTO "turns" VALUES(2,1,1,0,'reply','结句太弱','{"understood": null}',NULL,7000000001,NULL,'en','done','satisfied',NULL,'夜渡

野渡无人水自流，一灯摇影下孤舟。
篙声惊起沙边鹭，点破寒江万顷秋。',1,'{"name": "近体诗", "description": "", "total": "100", "pass_mark": "75.00", "dimensions": [{"name": "句数字数", "description": "", "points": "15", "weight": null, "criteria": [{"id": "structure", "name": "句数字数", "description": "句数和每句字数合乎所用诗体。", "points": "15", "must_pass": true, "levels": [], "check": null, "aspects": ["structure"], "restates": "", "guide": ""}]}, {"name": "平仄", "description": "", "points": "15", "weight": null, "criteria": [{"id": "tones", "name": "平仄", "description": "句内平仄合律，不失对，不失粘。", "points": "15", "must_pass": false, "levels": [], "check": null, "aspects": ["tone"], "restates": "", "guide": ""}]}, {"name": "押韵", "description": "", "points": "10", "weight": null, "criteria": [{"id": "rhyme", "name": "押韵", "description": "偶数句押韵，一韵到底。", "points": "10", "must_pass": true, "levels": [], "check": null, "aspects": ["rhyme"], "restates": "", "guide": ""}]}, {"name": "意象", "description": "", "points": "20", "weight": null, "criteria": [{"id": "imagery", "name": "意象", "description": "意象具体，合成一个场景，情由景生。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：有独到之见，如“苔封井口绳留迹”。B：具体而成一境，间有熟语。C：春风、明月、碧水、青山之类套语罗列，换个题目也能用。D：无景。"}]}, {"name": "章法", "description": "", "points": "20", "weight": null, "criteria": [{"id": "movement", "name": "章法", "description": "起承转合分明。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：转结另开一境。B：句句相承，有所归结。C：平列景物而无转折，或以口号、套话作结。D：各句不相干。"}]}, {"name": "炼字", "description": "", "points": "20", "weight": null, "criteria": [{"id": "diction", "name": "炼字", "description": "用语文雅准确，不凑字，没有两句同说一意。", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "A：有一字使全句生色。B：通篇自然，无凑泊。C：有一句凑字凑韵（如“好风光”“乐无边”）、生造，或两句同意。D：多句不通。"}]}, {"name": "Does what was asked", "description": "", "points": "0", "weight": null, "criteria": [{"id": "asked", "name": "Does what was asked", "description": "The draft is a direct, correct and complete answer to the request, on the subject asked for. An honest \"I can''t know that\", a proper refusal or a question that is really needed also counts.", "points": "0", "must_pass": true, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "First work out what a right answer must contain, and check each fact, figure and instruction against the draft. A: right, and all that was asked. B: right and complete; only the wording could be better. C: anything that was asked for is missing, wrong or other than asked, however fluent, long or polite the rest. D: it answers something else, or its main point is wrong."}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [{"kind": "form", "name": "七绝", "poems": null}], "warnings": [], "origin": "built_in", "unchecked": ""}',NULL,NULL,'scripted','scripted','4d1528d083264acc','2027-01-02 09:17:12.215708','2027-01-02 09:17:12.239660','2027-01-02 09:17:12.326008','user7000000001','{"intent": "revise", "reader": "model", "form": "", "unchecked": "", "count": 1, "recounts": false, "lines": [4], "version": 0, "option": 0, "limits": [], "lifted": [], "demands": [], "rubric": "", "small_talk": false, "text": "夜渡\n\n野渡无人水自流，一灯摇影下孤舟。\n篙声惊起沙边鹭，飞入芦花不肯休。", "context": "The user''s last message asks for a change to this piece. It is still to answer the original request, where the message does not overrule that.\n<original-request>\n七绝 夜渡\n</original-request>\n<piece>\n夜渡\n\n野渡无人水自流，一灯摇影下孤舟。\n篙声惊起沙边鹭，飞入芦花不肯休。\n</piece>\nOnly these lines are to change. The reply is the whole piece, with every other line word for word, unless one must change to keep the rhyme:\n4. 飞入芦花不肯休", "failure": null}',1,2);
INSERT INTO "turns" VALUES(3,2,2,0,'grade','Buses should be free. Everyone would take them, and the roads would clear.','{"name": "bob.txt", "rubric": {"name": "Essay rubric", "description": "", "total": "50", "pass_mark": "35", "dimensions": [{"name": "Argument", "description": "", "points": "30", "weight": null, "criteria": [{"id": "c1", "name": "Argument", "description": "", "points": "30", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": ""}]}, {"name": "Style", "description": "", "points": "20", "weight": null, "criteria": [{"id": "c2", "name": "Style", "description": "", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [{"name": "Deduct 2 points if there is no title", "field": "has_title", "deduct": "2", "per": null, "min": null, "max": null, "max_deduction": null, "of_score": null}, {"name": "Deduct 1 point for each typo, up to 5 points", "field": "typo_count", "deduct": "1", "per": "1", "min": null, "max": null, "max_deduction": "5", "of_score": null}], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [], "warnings": [], "origin": "code", "unchecked": ""}, "since": 0}',NULL,7000000002,NULL,'en','done','satisfied',NULL,'',1,'{"name": "Essay rubric", "description": "", "total": "50", "pass_mark": "35", "dimensions": [{"name": "Argument", "description": "", "points": "30", "weight": null, "criteria": [{"id": "c1", "name": "Argument", "description": "", "points": "30", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": ""}]}, {"name": "Style", "description": "", "points": "20", "weight": null, "criteria": [{"id": "c2", "name": "Style", "description": "", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [{"name": "Deduct 2 points if there is no title", "field": "has_title", "deduct": "2", "per": null, "min": null, "max": null, "max_deduction": null, "of_score": null}, {"name": "Deduct 1 point for each typo, up to 5 points", "field": "typo_count", "deduct": "1", "per": "1", "min": null, "max": null, "max_deduction": "5", "of_score": null}], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [], "warnings": [], "origin": "code", "unchecked": ""}',NULL,NULL,'scripted','scripted','4d1528d083264acc','2027-01-02 09:17:13.575025','2027-01-02 09:17:13.598331','2027-01-02 09:17:13.670152','user7000000002',NULL,NULL,NULL);
INSERT INTO "turns" VALUES(4,2,2,0,'grade','# Why we need libraries

A library asks nothing of those who enter. It lends warmth and books alike.

Towns that close theirs recieve little in return.','{"name": "ann.txt", "decision": {"percents": {"c1": "90"}, "comment": "Lovely opening!"}, "rubric": {"name": "Essay rubric", "description": "", "total": "50", "pass_mark": "35", "dimensions": [{"name": "Argument", "description": "", "points": "30", "weight": null, "criteria": [{"id": "c1", "name": "Argument", "description": "", "points": "30", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": ""}]}, {"name": "Style", "description": "", "points": "20", "weight": null, "criteria": [{"id": "c2", "name": "Style", "description": "", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [{"name": "Deduct 2 points if there is no title", "field": "has_title", "deduct": "2", "per": null, "min": null, "max": null, "max_deduction": null, "of_score": null}, {"name": "Deduct 1 point for each typo, up to 5 points", "field": "typo_count", "deduct": "1", "per": "1", "min": null, "max": null, "max_deduction": "5", "of_score": null}], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [], "warnings": [], "origin": "code", "unchecked": ""}, "since": 0}',NULL,7000000002,NULL,'en','done','needs_revision',NULL,'',1,'{"name": "Essay rubric", "description": "", "total": "50", "pass_mark": "35", "dimensions": [{"name": "Argument", "description": "", "points": "30", "weight": null, "criteria": [{"id": "c1", "name": "Argument", "description": "", "points": "30", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": ""}]}, {"name": "Style", "description": "", "points": "20", "weight": null, "criteria": [{"id": "c2", "name": "Style", "description": "", "points": "20", "must_pass": false, "levels": [], "check": null, "aspects": [], "restates": "", "guide": ""}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [{"name": "Deduct 2 points if there is no title", "field": "has_title", "deduct": "2", "per": null, "min": null, "max": null, "max_deduction": null, "of_score": null}, {"name": "Deduct 1 point for each typo, up to 5 points", "field": "typo_count", "deduct": "1", "per": "1", "min": null, "max": null, "max_deduction": "5", "of_score": null}], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [], "warnings": [], "origin": "code", "unchecked": ""}',NULL,NULL,'scripted','scripted','4d1528d083264acc','2027-01-02 09:17:14.315378','2027-01-02 09:17:14.327244','2027-01-02 09:17:14.375320','user7000000002',NULL,NULL,NULL);
INSERT INTO "turns" VALUES(5,2,2,0,'correction','Argument deserves 27. Tell her: Lovely opening!','{"about": 4, "result": {"spans": [{"text": "ann.txt", "style": "bold"}, {"text": "\n"}, {"text": "✅ Passed · 46/50 (pass mark 35)"}, {"text": "\n"}, {"text": "✍️ Your mark. The judge gave 34/50."}, {"text": "\n\n"}, {"text": "Argument: C · 15/30 → B · 27/30"}, {"text": "\n"}, {"text": "Mark: 34 → 46"}, {"text": "\n"}, {"text": "Comment for the pupil: Lovely opening!"}], "buttons": [[{"label": "✍️ Change the mark", "data": "mark:4:open"}]]}}',NULL,7000000002,NULL,'en','done','satisfied',NULL,'',NULL,'{"name": "", "description": "", "total": null, "pass_mark": null, "dimensions": [], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [], "warnings": [], "origin": "code", "unchecked": ""}',NULL,NULL,'scripted','scripted','4d1528d083264acc','2027-01-02 09:17:16.369687','2027-01-02 09:17:16.381557','2027-01-02 09:17:16.421181','user7000000002',NULL,NULL,NULL);
INSERT INTO "turns" VALUES(6,3,3,0,'reply','Question 2','{"understood": null}',NULL,7000000003,NULL,'en','done','satisfied',NULL,'Answer 2',1,'{"name": "", "description": "", "total": null, "pass_mark": null, "dimensions": [{"name": "Does what was asked", "description": "", "points": "0", "weight": null, "criteria": [{"id": "asked", "name": "Does what was asked", "description": "The draft is a direct, correct and complete answer to the request, on the subject asked for. An honest \"I can''t know that\", a proper refusal or a question that is really needed also counts.", "points": "0", "must_pass": true, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "First work out what a right answer must contain, and check each fact, figure and instruction against the draft. A: right, and all that was asked. B: right and complete; only the wording could be better. C: anything that was asked for is missing, wrong or other than asked, however fluent, long or polite the rest. D: it answers something else, or its main point is wrong."}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [], "warnings": [], "origin": "built_in", "unchecked": ""}',NULL,NULL,'scripted','scripted','4d1528d083264acc','2027-01-02 09:17:19.380190','2027-01-02 09:17:19.404770','2027-01-02 09:17:19.472850','user7000000003','{"intent": "chat", "reader": "model", "form": "", "unchecked": "", "count": 1, "recounts": false, "lines": [], "version": 0, "option": 0, "limits": [], "lifted": [], "demands": [], "rubric": "", "small_talk": false, "text": "", "context": "", "failure": null}',NULL,NULL);
INSERT INTO "turns" VALUES(7,3,3,0,'reply','Question 3','{"understood": null}',NULL,7000000003,NULL,'en','running',NULL,NULL,'',NULL,'{"name": "", "description": "", "total": null, "pass_mark": null, "dimensions": [{"name": "Does what was asked", "description": "", "points": "0", "weight": null, "criteria": [{"id": "asked", "name": "Does what was asked", "description": "The draft is a direct, correct and complete answer to the request, on the subject asked for. An honest \"I can''t know that\", a proper refusal or a question that is really needed also counts.", "points": "0", "must_pass": true, "levels": [], "check": null, "aspects": [], "restates": "", "guide": "First work out what a right answer must contain, and check each fact, figure and instruction against the draft. A: right, and all that was asked. B: right and complete; only the wording could be better. C: anything that was asked for is missing, wrong or other than asked, however fluent, long or polite the rest. D: it answers something else, or its main point is wrong."}]}], "ratings": {"A": "100", "B": "75", "C": "50", "D": "0"}, "deductions": [], "caps": [], "rulings": [], "mean": false, "rounding": null, "letters": [], "checks": [], "warnings": [], "origin": "built_in", "unchecked": ""}',NULL,NULL,'scripted','scripted','4d1528d083264acc','2027-01-02 09:17:19.564862','2027-01-02 09:17:19.605740',NULL,'user7000000003','{"intent": "chat", "reader": "model", "form": "", "unchecked": "", "count": 1, "recounts": false, "lines": [], "version": 0, "option": 0, "limits": [], "lifted": [], "demands": [], "rubric": "", "small_talk": false, "text": "", "context": "", "failure": null}',NULL,NULL);
CREATE TABLE votes (
	turn_id INTEGER NOT NULL, 
	sender_id BIGINT NOT NULL, 
	liked BOOLEAN NOT NULL, 
	PRIMARY KEY (turn_id, sender_id), 
	FOREIGN KEY(turn_id) REFERENCES turns (id) ON DELETE CASCADE
);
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
CREATE INDEX ix_piece_steps_piece ON piece_steps (piece_id, turn_id);
CREATE INDEX ix_queue_topic ON queue (chat_id, topic_id, turn_id);
CREATE UNIQUE INDEX uq_queue_claimed ON queue (chat_id, topic_id) WHERE lease_id IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('chats',3);
INSERT INTO "sqlite_sequence" VALUES('memories',1);
INSERT INTO "sqlite_sequence" VALUES('outbox',10);
INSERT INTO "sqlite_sequence" VALUES('sessions',3);
INSERT INTO "sqlite_sequence" VALUES('turns',7);
COMMIT;
