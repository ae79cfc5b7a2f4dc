-- +goose Up

CREATE TABLE redaction (
    rules    BIGINT NOT NULL,
    progress TEXT COLLATE "C" NOT NULL,
    wipe     BOOLEAN NOT NULL
);
INSERT INTO redaction (rules, progress, wipe) VALUES (1, '', FALSE);
