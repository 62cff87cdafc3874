-- Cases, their frozen runs and the reviews.

CREATE TABLE cases (
    key INTEGER PRIMARY KEY, number TEXT NOT NULL UNIQUE COLLATE NOCASE, record TEXT NOT NULL
);
INSERT INTO cases VALUES (1, 'Unfiled', '{"number": "Unfiled"}');
CREATE TABLE saved_queries (
    case_key INTEGER NOT NULL REFERENCES cases, name TEXT NOT NULL, query TEXT NOT NULL,
    PRIMARY KEY (case_key, name)
);
CREATE TABLE runs (
    key INTEGER PRIMARY KEY,
    case_key INTEGER NOT NULL REFERENCES cases,
    time TEXT NOT NULL,
    title TEXT NOT NULL,                -- the names of the query's images
    hashes TEXT NOT NULL,               -- and their SHA-256s
    superseded INTEGER NOT NULL DEFAULT 0,  -- a later run of the case used the same images
    photos BLOB NOT NULL,               -- per rank: the photo's key, as little-endian int64
    people BLOB NOT NULL,               -- likewise its person's key
    record BLOB NOT NULL                -- the frozen run: JSON, deflated
);
CREATE INDEX runs_by_case ON runs (case_key, superseded, hashes);
CREATE TABLE reviews (
    run INTEGER NOT NULL REFERENCES runs, reviewer TEXT NOT NULL, record TEXT NOT NULL,
    PRIMARY KEY (run, reviewer)
);
