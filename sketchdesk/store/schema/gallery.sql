-- People, photos and imports. Dates are ISO text; unknown values are NULL.
-- Whatever is marked "derived" is written by gallery/summary.py alone.

-- Kept by the triggers below, so that nothing has to count a million rows.
CREATE TABLE totals (revision INTEGER NOT NULL, people INTEGER NOT NULL, photos INTEGER NOT NULL);
INSERT INTO totals VALUES (0, 0, 0);

-- Rows of people and photos are blanked, never deleted: keys stay dense and are never reused.
CREATE TABLE people (
    key INTEGER PRIMARY KEY,
    id TEXT UNIQUE,
    former_id TEXT,                     -- after an undone import, so that expunge still finds them
    given_id TEXT,                      -- from a table or a NIST record; survives a renaming
    folder TEXT,                        -- the folder that an import took as this person
    typed INTEGER NOT NULL DEFAULT 0,   -- a user chose the id, so imports leave it
    joined INTEGER REFERENCES people,   -- whom they were merged into
    merged_into INTEGER REFERENCES people,  -- derived: the end of that chain
    photos INTEGER NOT NULL DEFAULT 0,  -- how many are enrolled
    name TEXT, sex TEXT, birth_date TEXT,   -- derived
    details TEXT                        -- derived: the other facts, as JSON
);
CREATE UNIQUE INDEX people_by_given_id ON people (given_id) WHERE given_id IS NOT NULL AND id IS NOT NULL;
CREATE UNIQUE INDEX people_by_folder ON people (folder) WHERE folder IS NOT NULL AND id IS NOT NULL;
CREATE INDEX people_joined ON people (joined) WHERE joined IS NOT NULL;
CREATE INDEX people_merged ON people (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX people_hidden ON people (key) WHERE photos = 0;

-- A photo's key is also its row in the template and thumbnail files.
CREATE TABLE photos (
    key INTEGER PRIMARY KEY,
    filed INTEGER REFERENCES people,    -- whose it is, merges aside
    person INTEGER REFERENCES people,   -- derived: whose it is
    state TEXT NOT NULL CHECK (state IN ('enrolled', 'attention', 'removed', 'undone', 'expunged')),
    since INTEGER,                      -- derived: the revision since which it is enrolled
    reason TEXT,
    sha256 BLOB,
    path TEXT,
    source TEXT,                        -- the absolute path, for a file that is one picture
    stamp INTEGER,                      -- a hash of that, its size and time, to skip it in a repeated import
    linked INTEGER NOT NULL DEFAULT 0,
    claim TEXT,                         -- the id it came with: 'id:...' or 'folder:...'
    placed INTEGER NOT NULL DEFAULT 0,  -- a user chose its person, so imports do not move it
    points BLOB,                        -- six little-endian float32
    photo_date TEXT, booking_number TEXT,   -- derived
    import INTEGER REFERENCES imports
);
CREATE INDEX photos_by_filed ON photos (filed);
CREATE INDEX photos_by_person ON photos (person);
-- Thousands of rows may share one "no photo" picture.
CREATE INDEX photos_by_hash ON photos (substr(sha256, 1, 8), state = 'undone', claim);
CREATE INDEX photos_by_stamp ON photos (stamp);
CREATE INDEX photos_by_booking ON photos (booking_number COLLATE NOCASE) WHERE booking_number IS NOT NULL;
CREATE INDEX photos_set_aside ON photos (state, key) WHERE state != 'enrolled';

-- What one row of an import, or one edit, said about a person.
CREATE TABLE records (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people,  -- whom it describes, merges aside
    photo INTEGER REFERENCES photos,    -- it counts only while this photo is theirs
    import INTEGER REFERENCES imports,  -- NULL for an edit
    claim TEXT,                         -- as in photos
    -- 'waiting' counts once its photo is enrolled; 'doubted' seems to describe someone else.
    state TEXT NOT NULL CHECK (state IN ('accepted', 'waiting', 'doubted', 'undone')),
    facts TEXT NOT NULL                 -- JSON: see gallery/facts.py
);
CREATE INDEX records_by_person ON records (person);
CREATE INDEX records_by_photo ON records (photo) WHERE photo IS NOT NULL;

-- Derived: each name and id in a person's records besides their present one.
CREATE TABLE names (
    person INTEGER NOT NULL REFERENCES people,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('alias', 'former', 'doubtful', 'id')),
    PRIMARY KEY (person, name)
) WITHOUT ROWID;

-- Derived: the words of each id, name and alias, without case or accents.
CREATE TABLE words (word TEXT, person INTEGER, PRIMARY KEY (word, person)) WITHOUT ROWID;

-- Derived: a number for each person or photo, for each thing that a search can be filtered by.
CREATE TABLE filter_blocks (field TEXT NOT NULL, block INTEGER NOT NULL, data BLOB NOT NULL);
CREATE UNIQUE INDEX filter_blocks_by_field ON filter_blocks (field, block);

-- People whose derived values are out of date. Empty between transactions.
CREATE TABLE unsettled (person INTEGER PRIMARY KEY);

CREATE TRIGGER photo_added AFTER INSERT ON photos BEGIN
    UPDATE people SET photos = photos + 1 WHERE key = new.person AND new.state = 'enrolled';
    UPDATE totals SET revision = revision + 1, photos = photos + (new.state = 'enrolled');
    INSERT OR IGNORE INTO unsettled VALUES (new.filed);
END;
CREATE TRIGGER photo_changed AFTER UPDATE ON photos BEGIN
    UPDATE people SET photos = photos - 1 WHERE key = old.person AND old.state = 'enrolled';
    UPDATE people SET photos = photos + 1 WHERE key = new.person AND new.state = 'enrolled';
    UPDATE totals SET revision = revision + 1,
        photos = photos + (new.state = 'enrolled') - (old.state = 'enrolled');
END;
CREATE TRIGGER photo_refiled AFTER UPDATE OF filed, state ON photos BEGIN
    INSERT OR IGNORE INTO unsettled SELECT key FROM people WHERE key IN (old.filed, new.filed)
        UNION SELECT person FROM records WHERE photo = new.key;
END;
CREATE TRIGGER person_changed AFTER UPDATE ON people BEGIN
    UPDATE totals SET revision = revision + 1, people = people + (new.photos > 0) - (old.photos > 0);
END;
CREATE TRIGGER person_merged AFTER UPDATE OF joined, id ON people BEGIN
    INSERT OR IGNORE INTO unsettled SELECT key FROM people WHERE key IN (new.key, old.joined);
END;
CREATE TRIGGER record_added AFTER INSERT ON records BEGIN
    INSERT OR IGNORE INTO unsettled VALUES (new.person);
END;
CREATE TRIGGER record_changed AFTER UPDATE ON records BEGIN
    INSERT OR IGNORE INTO unsettled SELECT old.person UNION SELECT new.person
        UNION SELECT filed FROM photos WHERE key = new.photo AND filed IS NOT NULL;
END;
CREATE TRIGGER record_erased AFTER DELETE ON records BEGIN
    INSERT OR IGNORE INTO unsettled VALUES (old.person);
END;

CREATE TABLE imports (
    key INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    request TEXT NOT NULL,              -- JSON: the sources and options, to resume with
    state TEXT NOT NULL CHECK (state IN ('unfinished', 'finished', 'undone')),
    enrolled INTEGER NOT NULL DEFAULT 0,
    duplicates INTEGER NOT NULL DEFAULT 0,
    updated INTEGER NOT NULL DEFAULT 0  -- people who were there before, and whose details changed
);
-- What an import has to say besides its enrolled photos.
CREATE TABLE import_notes (
    import INTEGER NOT NULL REFERENCES imports,
    outcome TEXT NOT NULL, path TEXT NOT NULL, reason TEXT NOT NULL,
    photo INTEGER REFERENCES photos
);
CREATE INDEX import_notes_by_import ON import_notes (import, outcome);
-- The ids that an import gave to people and photos that were there before it, to undo that.
CREATE TABLE import_changes (
    import INTEGER NOT NULL REFERENCES imports, person INTEGER, photo INTEGER, change TEXT NOT NULL
);
