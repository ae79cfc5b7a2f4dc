// Package browse reads what the pages about reports, signatures and likely duplicates show.
package browse

import (
	"context"
	"errors"
	"slices"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/analysis"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/duplicate"
	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/index/taught"
	"github.com/seenit-kb/seenit/store"
)

// Browser reads an index's reports, signatures and likely duplicates.
type Browser struct{ ix *index.Index }

// New returns a Browser of an index.
func New(ix *index.Index) *Browser { return &Browser{ix} }

// Report is a stored report with what is derived from it.
type Report struct {
	*store.Report
	Failures []store.Failure `json:"failures"`
	Outcome  store.Outcome   `json:"outcome"`
	// Note is the one that is in force in the report's History.
	Note *store.Note `json:"note,omitempty"`
	// Group is the finding of its duplicate group, if another member adds to the report's own.
	Group *answer.Finding `json:"group,omitempty"`

	// reading is empty if the failures and the outcome are the stored ones.
	reading extract.Result
	// member and profile are nil until the report is indexed.
	member  *duplicate.Member
	profile []byte
}

// WithReport calls fn with the report that has the key, or returns a store.ErrNotFound. It
// extracts the failures only if the index has not yet. The limits on fn are those of [store.Store.WithReport].
func (br *Browser) WithReport(ctx context.Context, key store.Key, fn func(*Report) error) error {
	stored, err := br.ix.Store.StoredAnalysis(ctx, key, br.ix.Follower.Position())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return br.withAnalysed(ctx, key, stored, fn)
}

// ExtractReport returns the report with the key, or a store.ErrNotFound. It extracts the failures
// afresh, as [Report.Example] needs. To show a report, WithReport costs less.
func (br *Browser) ExtractReport(ctx context.Context, key store.Key) (r *Report, err error) {
	err = br.withAnalysed(ctx, key, nil, func(read *Report) error {
		r = read
		return nil
	})
	return r, err
}

// withAnalysed analyses the report itself if derived is nil, or is of another state of the report.
func (br *Browser) withAnalysed(ctx context.Context, key store.Key, derived *store.Analysis, fn func(*Report) error) error {
	view, err := br.ix.Taught.Current(ctx)
	if err != nil {
		return err
	}
	history, err := br.ix.Store.History(ctx, key)
	if err != nil {
		return err
	}
	r := &Report{Note: history.Note()}
	if err := br.addGroup(ctx, view, key, r); err != nil {
		return err
	}
	return br.ix.Store.WithReport(ctx, key, func(stored *store.Report) (err error) {
		r.Report, stored.History = stored, history
		if derived != nil && fits(derived, stored) {
			r.Failures, r.Outcome = derived.Failures, derived.Outcome
			return fn(r)
		}
		r.reading, err = analysis.ExtractReport(ctx, view.Redactor, stored)
		if err != nil {
			return err
		}
		r.Failures, r.Outcome = analysis.DescribeAll(r.reading.Failures), analysis.Outcome(stored)
		return fn(r)
	})
}

// fits reports whether a report has the texts that an analysis refers to. It may have changed since that was read.
func fits(a *store.Analysis, r *store.Report) bool {
	last := store.Part(len(r.Comments) + len(r.Attachments))
	return !slices.ContainsFunc(a.Failures, func(f store.Failure) bool { return f.Part > last })
}

func (br *Browser) addGroup(ctx context.Context, view *taught.View, key store.Key, r *Report) error {
	b, err := br.ix.Store.Brief(ctx, key)
	if errors.Is(err, store.ErrNotFound) { // not indexed yet
		return nil
	} else if err != nil {
		return err
	}
	members, err := br.ix.Duplicates.Members(ctx, view, b)
	if err != nil {
		return err
	}
	r.member, r.profile = members[0], b.Profile
	found, err := r.member.Finding()
	if found.OutcomeFrom != nil || len(found.NoteFrom) > 0 {
		r.Group = &found
	}
	return err
}

// Best returns the best outcome and note in the report's duplicate group, which may be the report's own.
func (r *Report) Best() answer.Finding {
	best := answer.Finding{Note: r.Note}
	if r.Group != nil {
		best = *r.Group
	}
	if best.OutcomeFrom == nil {
		best.Outcome = r.Outcome
	}
	return best
}

// Example returns an example of a signature, from the report's failures or else from
// its corrections. The report must come from [Browser.ExtractReport].
func (r *Report) Example(id string) (store.Example, bool) {
	if i := slices.IndexFunc(r.reading.Failures, func(f signature.Failure) bool { return f.Signature == id }); i >= 0 {
		return analysis.Example(&r.reading.Failures[i]), true
	}
	if e := r.History.Latest(store.Annotation{Correction: &store.Correction{Example: store.Example{Signature: id}}}); e != nil {
		return e.Correction.Example, true
	}
	return store.Example{}, false
}
