package store

import (
	"context"
	"time"
)

// RereadWithin is how soon each stored bug of a source is to be read again.
const RereadWithin = 24 * time.Hour

// SourceStatus summarises the state of a source's stored bugs.
type SourceStatus struct {
	// TrackerDeleted is set while an admin's deletion keeps the source from syncing.
	TrackerDeleted bool `json:"tracker_deleted"`
	// Stored counts the reports that the source keeps in sync, and Overdue those not checked within the last day.
	Stored  int `json:"stored"`
	Overdue int `json:"overdue"`
	// Unreadable counts the bugs that could not be read.
	Unreadable int `json:"unreadable"`
	// Missing and Emptied count the stored bugs that have vanished, and those whose whole thread has.
	Missing int `json:"missing"`
	Emptied int `json:"emptied"`
	// Held is set when too many have vanished to drop them without an admin's confirmation.
	Held bool `json:"held"`
	// Troubled has the first of the unreadable bugs, and then of the vanished ones.
	Troubled []Watched `json:"troubled"`
}

// InDoubt counts the bugs that an admin's confirmation would withdraw or leave without comments.
func (st *SourceStatus) InDoubt() int { return st.Missing + st.Emptied }

// SourceStatus summarises the state of a source's stored bugs.
func (s *Store) SourceStatus(ctx context.Context, src *Source) (*SourceStatus, error) {
	const listed = 100
	var st SourceStatus
	var threads, lostBugs, lostThreads int
	err := s.reader.QueryRowContext(ctx, `
		SELECT count(*) FILTER (WHERE kept), count(*) FILTER (WHERE kept AND checked < $3), count(*) FILTER (WHERE kept AND threaded),
			count(*) FILTER (WHERE problem <> '' AND state NOT IN ('missing', 'emptied')),
			count(*) FILTER (WHERE kept AND state = 'missing'), count(*) FILTER (WHERE kept AND state = 'emptied'),
			count(*) FILTER (WHERE lost >= $3 AND state = 'gone'), count(*) FILTER (WHERE lost >= $3 AND state = 'visible' AND NOT threaded)
		FROM (SELECT w.*, state IN ('visible', 'missing', 'emptied') AND `+isStored+` AS kept FROM watched w WHERE source = $1) AS bugs`,
		src.Name, src.Tracker, time.Now().Add(-RereadWithin).UnixMicro(),
	).Scan(&st.Stored, &st.Overdue, &threads, &st.Unreadable, &st.Missing, &st.Emptied, &lostBugs, &lostThreads)
	if err != nil {
		return nil, err
	}
	st.Held = isImplausible(st.Missing, lostBugs, st.Stored) || isImplausible(st.Emptied, lostThreads, threads)
	st.TrackerDeleted, err = s.IsDeleted(ctx, Key{Tracker: src.Tracker})
	if err != nil {
		return nil, err
	}
	st.Troubled, err = s.queryWatched(ctx, `WHERE source = $1 AND `+isTroubled+`
		ORDER BY state IN ('missing', 'emptied'), length(id), id LIMIT $3`, src.Name, src.Tracker, listed)
	return &st, err
}

// isImplausible reports whether more bugs have vanished than people would hide in a day: over half of those
// stored at once or, counting those lost earlier that day, over ten and over a tenth.
func isImplausible(vanished, lost, stored int) bool {
	const few, share = 10, 10
	return vanished > 0 && (vanished > (stored+1)/2 || vanished+lost > max(few, (stored+lost)/share))
}
