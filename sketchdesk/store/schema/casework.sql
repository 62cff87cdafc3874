-- Cases, the people they seek, their frozen runs and the reviews. Each `record` is JSON.

CREATE TABLE cases (
    key INTEGER PRIMARY KEY, number TEXT NOT NULL UNIQUE COLLATE NOCASE, record TEXT NOT NULL
);
INSERT INTO cases VALUES (1, 'Unfiled', '{"number": "Unfiled"}');
CREATE TABLE saved_queries (
    case_key INTEGER NOT NULL REFERENCES cases, name TEXT NOT NULL, query TEXT NOT NULL,
    PRIMARY KEY (case_key, name)
);

CREATE TABLE sought (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    case_key INTEGER NOT NULL REFERENCES cases,
    label TEXT NOT NULL COLLATE NOCASE,
    description TEXT NOT NULL DEFAULT '',
    identified INTEGER REFERENCES people,
    identification TEXT                 -- JSON: the evidence, who recorded it and when
);
CREATE INDEX sought_by_case ON sought (case_key, label);
CREATE TABLE sought_images (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    sought INTEGER NOT NULL REFERENCES sought,
    sha256 TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX sought_images_by_sought ON sought_images (sought);
CREATE INDEX sought_images_by_hash ON sought_images (sha256);

CREATE TABLE runs (
    key INTEGER PRIMARY KEY,
    case_key INTEGER NOT NULL REFERENCES cases,
    sought INTEGER NOT NULL REFERENCES sought,
    time TEXT NOT NULL,
    title TEXT NOT NULL,                -- the names of the query's images
    hashes TEXT NOT NULL,               -- and their SHA-256s
    superseded INTEGER NOT NULL DEFAULT 0,  -- a later list for the person sought used the same images
    named_rank INTEGER,                 -- the rank of a person who was compared by name
    photos BLOB NOT NULL,               -- per candidate: the photo's key, as little-endian int64
    people BLOB NOT NULL,               -- likewise its person's key at the time
    record BLOB NOT NULL                -- the frozen run, deflated
);
CREATE INDEX runs_by_case ON runs (case_key, superseded, hashes);
CREATE INDEX runs_by_sought ON runs (sought, superseded, hashes);

CREATE TABLE reviewers (
    folded TEXT PRIMARY KEY,            -- the name without letter case or extra spaces
    name TEXT NOT NULL,
    confirmed INTEGER NOT NULL          -- a user said that this is not a reviewer of a similar name
);
-- One reviewer's marks on one shortlist, as they stand now.
CREATE TABLE worksheets (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    sought INTEGER NOT NULL REFERENCES sought,
    reviewer TEXT NOT NULL REFERENCES reviewers,
    flagged TEXT NOT NULL,              -- JSON: the keys of the flagged photos
    record TEXT NOT NULL,
    UNIQUE (sought, reviewer)
);
CREATE TABLE verdicts (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    sought INTEGER NOT NULL REFERENCES sought,
    flagged TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX verdicts_by_sought ON verdicts (sought);
-- What each review file showed, to read its answer by.
CREATE TABLE review_files (
    token TEXT PRIMARY KEY, sought INTEGER NOT NULL, record TEXT NOT NULL
);
