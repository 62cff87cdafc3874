-- Trained and added models, and how far each has indexed the gallery.

-- Every photo up to this key has its template in the model's files.
CREATE TABLE indexed (model TEXT PRIMARY KEY, upto INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE trainings (
    key INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL, active INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE training_pairs (
    training INTEGER NOT NULL REFERENCES trainings, person TEXT NOT NULL,
    photo BLOB NOT NULL, sketch BLOB NOT NULL,          -- SHA-256 of the files
    photo_face BLOB NOT NULL, sketch_face BLOB NOT NULL -- aligned, as PNG, to refit from
);
CREATE TABLE identity_models (name TEXT PRIMARY KEY, record TEXT NOT NULL);
