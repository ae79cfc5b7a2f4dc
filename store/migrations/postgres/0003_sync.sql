-- +goose Up

-- What each source last found of a bug. checked is when its tracker last listed, gave or denied
-- the bug, tried when it was last asked for, and lost when it or its thread was last dropped
-- without an admin's word. All three are Unix microseconds, or 0.
CREATE TABLE watched (
    source   TEXT COLLATE "C" NOT NULL REFERENCES sources (name) ON DELETE CASCADE,
    id       TEXT COLLATE "C" NOT NULL,
    state    TEXT COLLATE "C" NOT NULL,
    threaded BOOLEAN NOT NULL,
    checked  BIGINT NOT NULL,
    tried    BIGINT NOT NULL,
    lost     BIGINT NOT NULL,
    problem  TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (source, id)
);
CREATE INDEX watched_troubles ON watched (source, tried) WHERE problem <> '' OR state IN ('missing', 'emptied');

INSERT INTO watched (source, id, state, threaded, checked, tried, lost, problem)
SELECT s.name, b.id, 'visible', FALSE, 0, 0, 0, ''
FROM synced b
JOIN sources s ON s.name = b.source AND CAST(s.settings AS JSON) ->> 'tracker' = b.tracker
JOIN reports r ON r.tracker = b.tracker AND r.id = b.id;

-- reread_wanted asks the next sync to read every bug again.
ALTER TABLE sources ADD COLUMN reread_wanted BOOLEAN NOT NULL DEFAULT FALSE;
