-- Composites that were made with a witness. Their face models are never stored.

CREATE TABLE composites (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    case_key INTEGER NOT NULL REFERENCES cases,
    sought TEXT NOT NULL, witness TEXT NOT NULL, description TEXT NOT NULL, started TEXT NOT NULL,
    seed INTEGER NOT NULL,
    salience BLOB NOT NULL,             -- float32, one for each number of a face's code
    sha256 TEXT,                        -- of the picture; NULL until the composite is finished
    picture BLOB,
    heads BLOB                          -- float16: the bare face and its baseline, to morph
);
-- With the photos, these make an unfinished composite's model again. They go when it is finished.
CREATE TABLE composite_shares (
    composite INTEGER NOT NULL REFERENCES composites,
    photo INTEGER NOT NULL REFERENCES photos,
    shares BLOB NOT NULL,               -- float32
    PRIMARY KEY (composite, photo)
) WITHOUT ROWID;
CREATE TABLE composite_steps (
    composite INTEGER NOT NULL REFERENCES composites,
    number INTEGER NOT NULL,
    record TEXT NOT NULL,               -- JSON, with no text that a user typed
    picture BLOB NOT NULL,              -- JPEG: what the witness saw
    PRIMARY KEY (composite, number)
);
