-- A catalog of format 1, without its derived rows. Never edit this file.
CREATE TABLE listings (
    address TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    added TEXT NOT NULL
);
CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    listing TEXT NOT NULL REFERENCES listings (address),
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    address TEXT,
    grouping TEXT NOT NULL,
    nx INTEGER,
    ny INTEGER,
    nz INTEGER,
    channels INTEGER,
    times INTEGER,
    first_year INTEGER,
    last_year INTEGER,
    bytes INTEGER,
    texts TEXT NOT NULL
);
CREATE INDEX entries_by_id ON entries (id);
CREATE INDEX entries_by_listing ON entries (listing);
CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE VIRTUAL TABLE words USING fts5 (name, text, aside, tokenize = 'porter unicode61');
CREATE TABLE names (
    name TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (name, number)
) WITHOUT ROWID;
CREATE TABLE spellings (
    word TEXT NOT NULL,
    listing TEXT NOT NULL,
    PRIMARY KEY (word, listing)
) WITHOUT ROWID;
CREATE TABLE vectors (number INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE word_vectors (word TEXT PRIMARY KEY, vector BLOB NOT NULL);
INSERT INTO listings VALUES ('/data/shelf.json', 'shelf', '2026-12-29T05:00:00+00:00');
INSERT INTO entries VALUES (1, '/data/shelf.json', 'c8e7ca9ef7', 'Walnut', 'http://127.0.0.1:9/walnut.zarr', 'Seeds', 100, 200, 300, NULL, NULL, NULL, NULL, 6000000, '{"description": "CT scan of a walnut.", "alias": "walnut"}');
INSERT INTO entries VALUES (2, '/data/shelf.json', '089d90db87', 'pr_day_MIROC6_historical', NULL, 'Climate', NULL, NULL, NULL, NULL, NULL, 1950, 2014, NULL, '{"fields": ["pr"]}');
PRAGMA user_version = 1;
