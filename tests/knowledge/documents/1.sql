CREATE TABLE documents (path TEXT PRIMARY KEY, added TEXT NOT NULL, pages INTEGER);
CREATE TABLE passages (
            id INTEGER PRIMARY KEY,
            path TEXT NOT NULL,
            page INTEGER,
            line INTEGER,
            section TEXT NOT NULL,
            subjects TEXT NOT NULL,
            text TEXT NOT NULL,
            vector BLOB
        );
CREATE INDEX passages_by_path ON passages (path);
CREATE VIRTUAL TABLE words USING fts5(text, tokenize = 'porter unicode61');
INSERT INTO documents VALUES ('/papers/melt.pdf', '2026-12-30T02:00:00+00:00', 2);
INSERT INTO passages VALUES (1, '/papers/melt.pdf', 2, NULL, '', '', 'The crucible is zirconia.', NULL);
INSERT INTO words (rowid, text) VALUES (1, 'the crucible is zirconia');
PRAGMA user_version = 1;
