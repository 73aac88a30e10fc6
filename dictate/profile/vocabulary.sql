CREATE TABLE dictionaries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    is_on INTEGER NOT NULL DEFAULT 1,
    application TEXT NOT NULL DEFAULT ''  -- If given, it is used only there.
);

-- One act of teaching. Deleting it takes back all that it taught.
CREATE TABLE lessons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    made_at REAL NOT NULL,  -- Unix time.
    pairs BLOB  -- The arrays of a PairCounts, as an .npz file.
);

-- One way to say a written form. A dictionary's sayings of the same form make an entry.
-- Rows are added and deleted, never changed, and no id is used twice.
CREATE TABLE sayings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dictionary INTEGER NOT NULL REFERENCES dictionaries ON DELETE CASCADE,
    lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
    written TEXT NOT NULL,
    kind TEXT NOT NULL,  -- 'spelled', 'phones' or 'suppressed'.
    said TEXT NOT NULL,  -- A spoken form, '' for the written one, or phones.
    sounds TEXT NOT NULL,  -- Its English pronunciations, if any, with commas between them.
    UNIQUE (written, dictionary, kind, said)
);
CREATE INDEX sayings_by_lesson ON sayings (lesson);
CREATE INDEX sayings_by_dictionary ON sayings (dictionary);
CREATE INDEX suppressions ON sayings (dictionary, written) WHERE kind = 'suppressed';

-- Changes whenever recognition should.
CREATE TABLE vocabulary_revision (token INTEGER NOT NULL);
INSERT INTO vocabulary_revision VALUES (0);

-- The sayings up to last_saying, ready for the search. It can always be made again from them.
CREATE TABLE compiled_lexicon (
    layout TEXT NOT NULL,
    last_saying INTEGER NOT NULL,
    arrays BLOB NOT NULL
);
