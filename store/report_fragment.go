package store

import (
	"context"
	"slices"
)

// findFragments records which of the ids have no stored fragment or private marker, so that
// waiting need not query for them.
func (w *reportWriter) findFragments(ctx context.Context, ids []string) {
	for _, id := range ids {
		w.fragments[id] = nil
	}
	found := selectAll(ctx, w.tx, oneColumn[string], `SELECT id FROM fragments WHERE id IN `+parameters(len(ids)), arguments(ids)...)
	for _, id := range found {
		delete(w.fragments, id)
	}
}

// waiting returns the stored fragments and private markers with an id, in any tracker.
func (w *reportWriter) waiting(ctx context.Context, id string) []*cleanEntry {
	if _, read := w.fragments[id]; !read {
		columns := func(a *cleanEntry) []any { return []any{&a.Source, &a.guessed, reportColumn(&a.Report)} }
		w.fragments[id] = nil
		for _, a := range selectAll(ctx, w.tx, columns, `SELECT source, guessed, content FROM fragments WHERE id = $1 ORDER BY tracker`, id) {
			a.Fragment, w.fragments[id] = true, append(w.fragments[id], &a)
		}
	}
	return slices.Clone(w.fragments[id])
}

// hold merges a fragment with any that already waits for its report. saveHeld stores them.
func (w *reportWriter) hold(ctx context.Context, r *row, a *cleanEntry) {
	if r.held == nil {
		waiting, held := w.waiting(ctx, a.ID), &Report{Key: a.Key}
		if i := slices.IndexFunc(waiting, func(earlier *cleanEntry) bool { return earlier.Tracker == a.Tracker && !earlier.isPrivateMarker() }); i >= 0 {
			held = &waiting[i].Report
		}
		r.held, r.heldAs = newDraft(held), a
	}
	r.held.add(&a.Entry)
}

func (w *reportWriter) saveHeld(ctx context.Context, r *row) {
	if r.held != nil {
		w.saveFragment(ctx, r.heldAs, r.held.finished())
		r.held = nil
	}
}

func (w *reportWriter) saveFragment(ctx context.Context, a *cleanEntry, report Report) {
	report.Key = a.Key
	delete(w.fragments, a.ID)
	w.tx.exec(ctx, `
		INSERT INTO fragments (id, tracker, source, guessed, content) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (id, tracker) DO UPDATE SET content = excluded.content`, a.ID, a.Tracker, a.Source, a.guessed, w.tx.encode(report).content)
}

func (w *reportWriter) dropFragment(ctx context.Context, fragment *cleanEntry) {
	delete(w.fragments, fragment.ID)
	w.tx.exec(ctx, `DELETE FROM fragments WHERE id = $1 AND tracker = $2`, fragment.ID, fragment.Tracker)
}

// joinFragments merges into a row the fragments that wait for it.
func (w *reportWriter) joinFragments(ctx context.Context, r *row) {
	for _, a := range w.waiting(ctx, r.ID) {
		if !a.isPrivateMarker() && (a.Tracker == r.tracker || ((a.guessed || r.guessed) && r.isSameBug(a))) {
			r.add(&a.Entry)
			w.dropFragment(ctx, a)
		}
	}
}
