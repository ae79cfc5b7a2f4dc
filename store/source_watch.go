package store

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Watched is what a source last found of a bug.
type Watched struct {
	ID    string   `json:"id"`
	State BugState `json:"state"`
	// Threaded is set if the bug had comments.
	Threaded bool `json:"-"`
	// Checked is when the tracker last listed, returned or denied the bug, and Tried when it was last requested.
	Checked time.Time `json:"-"`
	Tried   time.Time `json:"tried"`
	// Lost is when the bug or its thread was last dropped without an admin's confirmation.
	Lost time.Time `json:"-"`
	// Problem says why the last request failed.
	Problem string `json:"problem"`
	// Deleted is set by WatchedAmong if an admin deleted the bug's report or its tracker. It is not saved.
	Deleted bool `json:"-"`
}

// BugState says whether a source can see a bug.
type BugState string

// The states. A bug that is missing, or whose thread has emptied, stays stored unchanged,
// since the token or the network may be at fault.
const (
	BugUnknown BugState = ""
	BugVisible BugState = "visible"
	BugMissing BugState = "missing"
	BugEmptied BugState = "emptied"
	// BugGone is a bug that the source no longer keeps in sync.
	BugGone BugState = "gone"
)

// IsKept reports whether the source keeps the bug's report in sync.
func (w *Watched) IsKept() bool { return w.State == BugVisible || w.IsInDoubt() }

// IsInDoubt reports whether the bug or its thread has vanished, and is still stored.
func (w *Watched) IsInDoubt() bool { return w.State == BugMissing || w.State == BugEmptied }

// IsTroubled reports whether the bug is one to try again.
func (w *Watched) IsTroubled() bool { return w.Problem != "" || w.IsInDoubt() }

const (
	selectWatched = `SELECT w.id, w.state, w.threaded, w.checked, w.tried, w.lost, w.problem FROM watched w `
	// isStored holds for a row whose report is in the tracker $2.
	isStored = `EXISTS (SELECT 1 FROM reports r WHERE r.tracker = $2 AND r.id = w.id)`
	// isTroubled holds for a bug to try again. It excludes a vanished bug whose report is no longer stored.
	isTroubled = `(problem <> '' OR state IN ('missing', 'emptied')) AND (state NOT IN ('missing', 'emptied') OR ` + isStored + `)`
)

func (w *Watched) columns() []any {
	at := func(micros int64) time.Time { return time.UnixMicro(micros).UTC() }
	return []any{&w.ID, &w.State, &w.Threaded, converted(&w.Checked, at), converted(&w.Tried, at), converted(&w.Lost, at), &w.Problem}
}

func (s *Store) queryWatched(ctx context.Context, clauses string, args ...any) ([]Watched, error) {
	return queryAll(ctx, s.reader, (*Watched).columns, selectWatched+clauses, args...)
}

// SaveWatched saves what a source found of some bugs.
func (s *Store) SaveWatched(ctx context.Context, source string, bugs []Watched) error {
	if len(bugs) == 0 {
		return nil
	}
	micros := func(t time.Time) int64 { return max(t.UnixMicro(), 0) }
	return s.write(ctx, func(tx *writeTx) error {
		redactor, rows := s.redactorFor(ctx, tx), make([][]any, len(bugs))
		for i, w := range bugs {
			rows[i] = []any{source, w.ID, w.State, w.Threaded, micros(w.Checked), micros(w.Tried), micros(w.Lost), shortText(redactor.Text(w.Problem))}
		}
		tx.execEach(ctx, `
			INSERT INTO watched (source, id, state, threaded, checked, tried, lost, problem) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (source, id) DO UPDATE SET state = excluded.state, threaded = excluded.threaded,
				checked = excluded.checked, tried = excluded.tried, lost = excluded.lost, problem = excluded.problem`, rows)
		return nil
	})
}

// Watched returns what a source last found of a bug, which is BugUnknown if it never asked.
func (s *Store) Watched(ctx context.Context, source, id string) (Watched, error) {
	found, err := s.queryWatched(ctx, `WHERE source = $1 AND id = $2`, source, id)
	if len(found) == 0 {
		return Watched{ID: id}, err
	}
	return found[0], nil
}

// WatchedAmong returns what Watched would for each of some ids, in their order.
func (s *Store) WatchedAmong(ctx context.Context, src *Source, ids []string) (bugs []Watched, _ error) {
	const perQuery = 200
	for some := range slices.Chunk(ids, perQuery) {
		among, next := `id IN `+parameters(len(some)), fmt.Sprint("$", len(some)+1)
		found, err := s.queryWatched(ctx, `WHERE `+among+` AND source = `+next, append(arguments(some), src.Name)...)
		if err != nil {
			return nil, err
		}
		deleted, err := queryAll(ctx, s.reader, oneColumn[string], `
			SELECT id FROM removals WHERE (id = '' OR `+among+`) AND tracker = `+next+` AND reason = 'deleted'`, append(arguments(some), src.Tracker)...)
		if err != nil {
			return nil, err
		}
		for _, id := range some {
			w := Watched{ID: id}
			if i := slices.IndexFunc(found, func(w Watched) bool { return w.ID == id }); i >= 0 {
				w = found[i]
			}
			w.Deleted = slices.Contains(deleted, id) || slices.Contains(deleted, "")
			bugs = append(bugs, w)
		}
	}
	return bugs, nil
}

// Troubled returns a source's bugs that are to be tried again, the longest untried first.
func (s *Store) Troubled(ctx context.Context, src *Source) ([]Watched, error) {
	return s.queryWatched(ctx, `WHERE source = $1 AND `+isTroubled+` ORDER BY tried, id`, src.Name, src.Tracker)
}

// LastVisible returns the stored bugs that a source read last, those with comments first.
func (s *Store) LastVisible(ctx context.Context, src *Source, limit int) ([]Watched, error) {
	return s.queryWatched(ctx, `WHERE source = $1 AND state = 'visible' AND problem = '' AND `+isStored+`
		ORDER BY threaded DESC, checked DESC, id LIMIT $3`, src.Name, src.Tracker, limit)
}

// Unchecked is a report in a source's tracker, with what the source last found of its bug.
type Unchecked struct {
	Watched
	Project string
}

// Unchecked returns the reports in a source's tracker that it has not checked since a time. Some may be of other projects.
func (s *Store) Unchecked(ctx context.Context, src *Source, since time.Time) ([]Unchecked, error) {
	return queryAll(ctx, s.reader, func(r *Unchecked) []any { return []any{&r.ID, &r.State, &r.Project} }, `
		SELECT r.id, coalesce(w.state, ''), r.project FROM reports r LEFT JOIN watched w ON w.source = $1 AND w.id = r.id
		WHERE r.tracker = $2 AND coalesce(w.checked, 0) < $3 ORDER BY r.num`, src.Name, src.Tracker, since.UnixMicro())
}
