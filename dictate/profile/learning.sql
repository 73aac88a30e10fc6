-- Speech whose text the user vouched for, by correcting it or by enrolling. No id is used twice.
CREATE TABLE phrases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
    duration_s REAL NOT NULL,
    text TEXT NOT NULL,
    heard TEXT NOT NULL,  -- What had been recognised, if anything.
    audio BLOB NOT NULL  -- FLAC.
);
CREATE INDEX phrases_by_lesson ON phrases (lesson);

-- What fits an acoustic model to the user's voice.
CREATE TABLE adaptations (
    model TEXT PRIMARY KEY,
    token INTEGER NOT NULL,  -- Differs for each one that is stored.
    arrays BLOB NOT NULL  -- An .npz file.
);

-- The lessons that an adaptation was made from. It goes with the first of them to go.
CREATE TABLE adaptation_sources (
    model TEXT NOT NULL REFERENCES adaptations ON DELETE CASCADE,
    lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
    PRIMARY KEY (lesson, model)
);
CREATE TRIGGER unadapt AFTER DELETE ON adaptation_sources BEGIN
    DELETE FROM adaptations WHERE model = OLD.model;
    UPDATE attempts SET last_phrase = 0 WHERE model = OLD.model;
END;

-- Each try at adapting, with its errors on phrases that it was not fitted to.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    last_phrase INTEGER NOT NULL,  -- Later ones are new to the model.
    model TEXT NOT NULL,
    made_at REAL NOT NULL,  -- Unix time.
    n_phrases INTEGER NOT NULL,
    n_left_out INTEGER NOT NULL,
    speech_s REAL NOT NULL,
    n_words INTEGER NOT NULL,
    errors_before INTEGER NOT NULL,
    errors_after INTEGER NOT NULL,
    is_kept INTEGER NOT NULL
);
