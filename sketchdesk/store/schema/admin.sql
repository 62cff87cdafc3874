-- Settings, the audit log, and what expungements leave.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO settings VALUES ('salt', lower(hex(randomblob(16))));

CREATE TABLE audit (
    number INTEGER PRIMARY KEY, time TEXT NOT NULL, user TEXT NOT NULL, action TEXT NOT NULL,
    text TEXT, salt BLOB, digest BLOB NOT NULL, chain BLOB NOT NULL,
    case_key INTEGER, run INTEGER, person INTEGER, photo INTEGER
);
CREATE INDEX audit_by_case ON audit (case_key) WHERE case_key IS NOT NULL;
CREATE INDEX audit_by_run ON audit (run) WHERE run IS NOT NULL;

-- Exports and backups that left the workspace, to list on an expungement's receipt.
CREATE TABLE copies (
    key INTEGER PRIMARY KEY, time TEXT NOT NULL, kind TEXT NOT NULL, path TEXT NOT NULL,
    runs TEXT NOT NULL,                 -- JSON: the keys of the exported runs
    last_photo INTEGER,                 -- it may hold any photo up to this key
    hashes BLOB NOT NULL DEFAULT x''    -- salted, of pictures and ids that no run names
);
CREATE TABLE expungements (
    key INTEGER PRIMARY KEY,
    receipt TEXT NOT NULL,
    pending TEXT                        -- JSON: files and rows still to wipe after a crash
);
-- Salted hashes of expunged ids and photos.
CREATE TABLE held_back (hash BLOB PRIMARY KEY) WITHOUT ROWID;

-- One for each table: see store/checksums.py.
CREATE TABLE checksums (name TEXT PRIMARY KEY, total INTEGER NOT NULL) WITHOUT ROWID;
