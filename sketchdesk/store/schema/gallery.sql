-- People, photos and imports. Dates are ISO text; unknown values are NULL.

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
    merged_into INTEGER REFERENCES people,
    photos INTEGER NOT NULL DEFAULT 0,  -- how many are enrolled
    edited TEXT NOT NULL DEFAULT '',    -- fields set and collections left by a user: imports leave them
    name TEXT, sex TEXT, birth_date TEXT, height_cm INTEGER, weight_kg INTEGER,
    eyes TEXT, hair TEXT, marks TEXT, extra TEXT
);
CREATE UNIQUE INDEX people_by_given_id ON people (given_id) WHERE given_id IS NOT NULL AND id IS NOT NULL;
CREATE UNIQUE INDEX people_by_folder ON people (folder) WHERE folder IS NOT NULL AND id IS NOT NULL;
CREATE INDEX people_merged ON people (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX people_hidden ON people (key) WHERE photos = 0;

-- The words of each id and name, without case or accents.
CREATE TABLE words (word TEXT, person INTEGER, PRIMARY KEY (word, person)) WITHOUT ROWID;

CREATE TABLE collections (
    name TEXT, person INTEGER, import INTEGER, PRIMARY KEY (name, person)
) WITHOUT ROWID;

-- A photo's key is also its row in the template and thumbnail files.
CREATE TABLE photos (
    key INTEGER PRIMARY KEY,
    person INTEGER REFERENCES people,
    state TEXT NOT NULL CHECK (state IN ('enrolled', 'attention', 'removed', 'undone', 'expunged')),
    reason TEXT,
    sha256 BLOB,
    path TEXT,
    source TEXT,                        -- the absolute path, for a file that is one picture
    stamp INTEGER,                      -- a hash of that, its size and time, to skip it in a repeated import
    linked INTEGER NOT NULL DEFAULT 0,
    claim TEXT,                         -- the id it came with: 'id:...' or 'folder:...'
    placed INTEGER NOT NULL DEFAULT 0,  -- a user chose its person, so imports do not move it
    points BLOB,                        -- six little-endian float32
    photo_date TEXT, booking_number TEXT,
    import INTEGER REFERENCES imports
);
CREATE INDEX photos_by_person ON photos (person);
CREATE INDEX photos_by_hash ON photos (substr(sha256, 1, 8));
CREATE INDEX photos_by_stamp ON photos (stamp);
CREATE INDEX photos_by_booking ON photos (booking_number COLLATE NOCASE) WHERE booking_number IS NOT NULL;
CREATE INDEX photos_set_aside ON photos (state, key) WHERE state != 'enrolled';

CREATE TRIGGER photo_added AFTER INSERT ON photos BEGIN
    UPDATE people SET photos = photos + 1 WHERE key = new.person AND new.state = 'enrolled';
    UPDATE totals SET revision = revision + 1, photos = photos + (new.state = 'enrolled');
END;
CREATE TRIGGER photo_changed AFTER UPDATE ON photos BEGIN
    UPDATE people SET photos = photos - 1 WHERE key = old.person AND old.state = 'enrolled';
    UPDATE people SET photos = photos + 1 WHERE key = new.person AND new.state = 'enrolled';
    UPDATE totals SET revision = revision + 1,
        photos = photos + (new.state = 'enrolled') - (old.state = 'enrolled');
END;
CREATE TRIGGER person_changed AFTER UPDATE ON people BEGIN
    UPDATE totals SET revision = revision + 1, people = people + (new.photos > 0) - (old.photos > 0);
END;

CREATE TABLE imports (
    key INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    request TEXT NOT NULL,              -- JSON: the sources and options, to resume with
    state TEXT NOT NULL CHECK (state IN ('unfinished', 'finished', 'undone')),
    enrolled INTEGER NOT NULL DEFAULT 0,
    duplicates INTEGER NOT NULL DEFAULT 0
);
-- What an import has to say besides its enrolled photos.
CREATE TABLE import_notes (
    import INTEGER NOT NULL REFERENCES imports,
    outcome TEXT NOT NULL, path TEXT NOT NULL, reason TEXT NOT NULL,
    photo INTEGER REFERENCES photos
);
CREATE INDEX import_notes_by_import ON import_notes (import, outcome);
-- What an import changed in rows that were there before it, to undo it.
CREATE TABLE import_changes (
    import INTEGER NOT NULL REFERENCES imports, person INTEGER, photo INTEGER, change TEXT NOT NULL
);
