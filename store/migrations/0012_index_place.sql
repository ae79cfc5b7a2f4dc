-- +goose Up

-- outgoing lists the checkpoints of an index that is still searched while its
-- successor is built. The others say where the index is kept, and its version,
-- which is 0 until one has been opened.
ALTER TABLE indexing ADD COLUMN outgoing TEXT NOT NULL DEFAULT '';
ALTER TABLE indexing ADD COLUMN index_folder TEXT NOT NULL DEFAULT '';
ALTER TABLE indexing ADD COLUMN index_prefix TEXT NOT NULL DEFAULT '';
ALTER TABLE indexing ADD COLUMN index_version BIGINT NOT NULL DEFAULT 0;

-- Each process queues its sightings in memory and numbers them. saved is the
-- number of the last one that it stored, and latest is when.
CREATE TABLE sighting_queues (
    name   TEXT PRIMARY KEY,
    saved  BIGINT NOT NULL,
    latest BIGINT NOT NULL
);
