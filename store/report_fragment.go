package store

import (
	"context"
	"database/sql"
	"slices"
)

// findFragments records which of the ids have no stored fragment or private marker, so that
// waiting need not query for them.
func (w *reportWriter) findFragments(ctx context.Context, ids []string) error {
	for _, id := range ids {
		w.fragments[id] = nil
	}
	found, err := queryAll(ctx, w.tx, scanValue[string], `SELECT id FROM fragments WHERE id IN `+parameters(len(ids)), arguments(ids)...)
	for _, id := range found {
		delete(w.fragments, id)
	}
	return err
}

// waiting returns the stored fragments and private markers with an id, in any tracker.
func (w *reportWriter) waiting(ctx context.Context, id string) ([]*cleanEntry, error) {
	if found, read := w.fragments[id]; read {
		return slices.Clone(found), nil
	}
	found, err := queryAll(ctx, w.tx, scanFragment, `SELECT source, guessed, content FROM fragments WHERE id = $1 ORDER BY tracker`, id)
	w.fragments[id] = found
	return slices.Clone(found), err
}

// hold merges a fragment with any that already waits for its report. saveHeld stores them.
func (w *reportWriter) hold(ctx context.Context, r *row, a *cleanEntry) error {
	if r.held == nil {
		waiting, err := w.waiting(ctx, a.ID)
		if err != nil {
			return err
		}
		held := &Report{Key: a.Key}
		if i := slices.IndexFunc(waiting, func(earlier *cleanEntry) bool { return earlier.Tracker == a.Tracker && !earlier.isPrivateMarker() }); i >= 0 {
			held = &waiting[i].Report
		}
		r.held, r.heldAs = newDraft(held), a
	}
	r.held.add(&a.Entry)
	return nil
}

func (w *reportWriter) saveHeld(ctx context.Context, r *row) error {
	if r.held == nil {
		return nil
	}
	held := r.held.finished()
	r.held = nil
	return w.saveFragment(ctx, r.heldAs, held)
}

func (w *reportWriter) saveFragment(ctx context.Context, a *cleanEntry, report Report) error {
	report.Key = a.Key
	held, err := encode(report)
	if err != nil {
		return err
	}
	delete(w.fragments, a.ID)
	_, err = w.tx.ExecContext(ctx, `
		INSERT INTO fragments (id, tracker, source, guessed, content) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (id, tracker) DO UPDATE SET content = excluded.content`, a.ID, a.Tracker, a.Source, a.guessed, held.content)
	return err
}

func (w *reportWriter) dropFragment(ctx context.Context, fragment *cleanEntry) error {
	delete(w.fragments, fragment.ID)
	_, err := w.tx.ExecContext(ctx, `DELETE FROM fragments WHERE id = $1 AND tracker = $2`, fragment.ID, fragment.Tracker)
	return err
}

// joinFragments merges into a row the fragments that wait for it.
func (w *reportWriter) joinFragments(ctx context.Context, r *row) error {
	waiting, err := w.waiting(ctx, r.ID)
	for _, a := range waiting {
		if err != nil || a.isPrivateMarker() || (a.Tracker != r.tracker && ((!a.guessed && !r.guessed) || !r.isSameBug(a))) {
			continue
		}
		r.add(&a.Entry)
		err = w.dropFragment(ctx, a)
	}
	return err
}

func scanFragment(rows *sql.Rows) (*cleanEntry, error) {
	a := &cleanEntry{Entry: Entry{Fragment: true}}
	var content []byte
	if err := rows.Scan(&a.Source, &a.guessed, &content); err != nil {
		return nil, err
	}
	r, err := decode(content)
	if err != nil {
		return nil, err
	}
	a.Report = *r
	return a, nil
}
