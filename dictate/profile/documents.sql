-- Which sentences a lesson counted, so that learning from a document again adds nothing.
CREATE TABLE counted_sentences (
    lesson INTEGER PRIMARY KEY REFERENCES lessons ON DELETE CASCADE,
    digests BLOB NOT NULL  -- Eight bytes for each time that a sentence was counted.
);
