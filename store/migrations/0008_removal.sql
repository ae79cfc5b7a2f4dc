-- +goose Up

-- A report that is no longer stored or, with an empty id, a deleted tracker. reason says what
-- keeps it out, and is empty if only its history waits for it. source, guessed and created are
-- the report's, so that it is recognised in an export that names no site.
CREATE TABLE removals (
    id      TEXT NOT NULL,
    tracker TEXT NOT NULL,
    reason  TEXT NOT NULL,
    removed BIGINT NOT NULL,
    source  TEXT NOT NULL,
    guessed BOOLEAN NOT NULL,
    created BIGINT NOT NULL,
    PRIMARY KEY (id, tracker)
);

-- The edits of those reports. edit is the edit's id.
CREATE TABLE kept_edits (
    num     INTEGER PRIMARY KEY AUTOINCREMENT,
    tracker TEXT NOT NULL,
    id      TEXT NOT NULL,
    edit    TEXT NOT NULL,
    made    BIGINT NOT NULL,
    content TEXT NOT NULL,
    UNIQUE (tracker, id, edit)
);

-- An unlisted report has a page and a history, but is not searched or matched.
ALTER TABLE reports ADD COLUMN unlisted BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX reports_unlisted ON reports (tracker) WHERE unlisted;

-- owner is the account that saved the paste, or is empty if that is not known.
ALTER TABLE pastes ADD COLUMN owner TEXT NOT NULL DEFAULT '';

-- page is the address of a tracker's bugs, with {id} in it, for exports that do not give it.
CREATE TABLE sites (
    tracker TEXT PRIMARY KEY,
    page    TEXT NOT NULL
);
