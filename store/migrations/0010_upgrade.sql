-- +goose Up

-- The one row says how far the stored rows are from today's rules. rules is the
-- version of the built-in rules that they are redacted by. progress is where an
-- unfinished pass goes on, as JSON, or is empty. wipe is set while the files may
-- still hold secrets that are in no row any more.
CREATE TABLE redaction (
    rules    BIGINT NOT NULL,
    progress TEXT NOT NULL,
    wipe     BOOLEAN NOT NULL
);
INSERT INTO redaction (rules, progress, wipe) VALUES (1, '', FALSE);
