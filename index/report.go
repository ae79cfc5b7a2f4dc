package index

import (
	"context"
	"errors"
	"slices"

	"github.com/seenit-kb/seenit/index/outcome"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
)

// Report is a stored report with what is read from it.
type Report struct {
	*store.Report
	Failures []store.Failure `json:"failures"`
	Outcome  store.Outcome   `json:"outcome"`
	// Note is the one that is in force in the report's History.
	Note *store.Note `json:"note,omitempty"`
	// Group is what its duplicate group knows, if that is more than the report does.
	Group *Finding `json:"group,omitempty"`

	// reading is empty if the failures and the outcome are the stored ones.
	reading signature.Reading
	// member is nil until the report is indexed.
	member *member
}

// WithReport calls use with the report that has the key, or returns a store.ErrNotFound. It
// extracts the failures only if the index has not yet. use is bound as for [store.Store.WithReport].
func (ix *Index) WithReport(ctx context.Context, key store.Key, use func(*Report) error) error {
	analysis, err := ix.store.StoredAnalysis(ctx, key, ix.position.Load())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return ix.withAnalysed(ctx, key, analysis, use)
}

// Report returns the report with the key, or a store.ErrNotFound. It extracts the failures
// afresh, as Example needs. To show a report, WithReport costs less.
func (ix *Index) Report(ctx context.Context, key store.Key) (r *Report, err error) {
	err = ix.withAnalysed(ctx, key, nil, func(read *Report) error {
		r = read
		return nil
	})
	return r, err
}

// withAnalysed analyses the report itself if analysis is nil, or is of another state of the report.
func (ix *Index) withAnalysed(ctx context.Context, key store.Key, analysis *store.Analysis, use func(*Report) error) error {
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return err
	}
	history, err := ix.store.History(ctx, key)
	if err != nil {
		return err
	}
	r := &Report{Note: history.Note()}
	if err := ix.addGroup(ctx, l, key, r); err != nil {
		return err
	}
	return ix.store.WithReport(ctx, key, func(stored *store.Report) (err error) {
		r.Report, stored.History = stored, history
		if analysis != nil && fits(analysis, stored) {
			r.Failures, r.Outcome = analysis.Failures, analysis.Outcome
			return use(r)
		}
		if r.reading, err = readReport(ctx, l.redactor, stored); err != nil {
			return err
		}
		r.Failures, r.Outcome = describeAll(r.reading.Failures), withFix(outcome.Read(stored), stored)
		return use(r)
	})
}

// fits reports whether a report has the texts that an analysis refers to. It may have changed since that was read.
func fits(a *store.Analysis, r *store.Report) bool {
	last := store.Part(len(r.Comments) + len(r.Attachments))
	return !slices.ContainsFunc(a.Failures, func(f store.Failure) bool { return f.Part > last })
}

func (ix *Index) addGroup(ctx context.Context, l *lessons, key store.Key, r *Report) error {
	b, err := ix.store.Brief(ctx, key)
	if errors.Is(err, store.ErrNotFound) { // not indexed yet
		return nil
	} else if err != nil {
		return err
	}
	if r.member, err = ix.memberFor(ctx, l, b); err != nil {
		return err
	}
	found, err := consultation{lessons: l, named: r.member, matched: r.member, namedIsOriginal: r.member.parent == nil}.finding()
	if found.OutcomeFrom != nil || len(found.NoteFrom) > 0 {
		r.Group = &found
	}
	return err
}

// Best returns what the report's duplicate group knows, which may be only what the report does.
func (r *Report) Best() Finding {
	best := Finding{Note: r.Note}
	if r.Group != nil {
		best = *r.Group
	}
	if best.OutcomeFrom == nil {
		best.Outcome = r.Outcome
	}
	return best
}

// Example returns the failure with a signature of a report from [Index.Report], if it has
// one, or one that a person said is this report's.
func (r *Report) Example(id string) (store.Example, bool) {
	if i := slices.IndexFunc(r.reading.Failures, func(f signature.Failure) bool { return f.Signature == id }); i >= 0 {
		return exampleOf(&r.reading.Failures[i]), true
	}
	if e := r.History.Latest(store.Lesson{Correction: &store.Correction{Example: store.Example{Signature: id}}}); e != nil {
		return e.Correction.Example, true
	}
	return store.Example{}, false
}
