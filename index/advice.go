package index

import (
	"slices"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/release"
	"github.com/seenit-kb/seenit/store"
)

// advice compares the paste with the fix of a report that it is known to have. A note's versions replace the tracker's.
func (in *inquiry) advice(pair rank.Pair, m *Match) *Advice {
	if pair.Verdict != rank.Known {
		return nil
	}
	fix := release.Fix{FixedIn: m.Outcome.FixedIn, At: m.Outcome.FixedAt}
	for _, b := range in.candidates[pair.Candidate].answering(m) {
		fix.Products, fix.Affected = append(fix.Products, b.Project, b.Component, b.Tracker), append(fix.Affected, b.Versions...)
	}
	if m.Note != nil {
		if fix.Affected = slices.Concat(fix.Affected, m.Note.Affected); len(m.Note.FixedIn) > 0 {
			fix.FixedIn = m.Note.FixedIn
		}
	}
	if len(fix.FixedIn) == 0 && fix.At.IsZero() {
		return nil
	}
	if advice, ok := release.Read(in.Text, in.reading.Failures[pair.Failure].Line).Advise(fix); ok {
		return &Advice{Kind: advice.Kind, Summary: advice.Summary, Line: advice.Line}
	}
	return nil
}

// withFix adds to a report's outcome when it was fixed.
func withFix(o store.Outcome, r *store.Report) store.Outcome {
	if o.Found != nil {
		o.Found = new(withFix(*o.Found, r))
	}
	if o.Kind != store.Fixed {
		return o
	}
	if n := int(o.Quote.Part); o.Quote.Text != "" && 0 < n && n <= len(r.Comments) {
		o.FixedAt = r.Comments[n-1].Created
	}
	return o
}
