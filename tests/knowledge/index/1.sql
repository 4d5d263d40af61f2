BEGIN TRANSACTION;
CREATE TABLE captions (
            key TEXT NOT NULL,
            isovalue REAL NOT NULL,
            author TEXT NOT NULL,
            subject TEXT NOT NULL,
            parts TEXT NOT NULL,
            PRIMARY KEY (key, isovalue, author)
        );
INSERT INTO "captions" VALUES('00000000000000000000000000000000',0.5,'scripted','box','["lid"]');
CREATE TABLE names (name TEXT PRIMARY KEY, embedding BLOB NOT NULL);
INSERT INTO "names" VALUES('lid',X'003C0000');
CREATE TABLE views (
            key TEXT NOT NULL,
            isovalue REAL NOT NULL,
            up INTEGER NOT NULL,
            azimuth INTEGER NOT NULL,
            embedding BLOB,
            PRIMARY KEY (key, isovalue, up, azimuth)
        );
INSERT INTO "views" VALUES('00000000000000000000000000000000',0.5,1,25,X'003800B4');
INSERT INTO "views" VALUES('00000000000000000000000000000000',0.5,2,25,NULL);
CREATE TABLE volumes (
            key TEXT PRIMARY KEY,
            scene TEXT NOT NULL,
            misses INTEGER NOT NULL DEFAULT 0
        );
INSERT INTO "volumes" VALUES('00000000000000000000000000000000','{"data":{"source":"/data/shells.vti","field":"heat"}}',1);
COMMIT;
PRAGMA user_version = 1;
