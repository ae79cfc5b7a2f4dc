package browse

import (
	"context"
	"slices"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/duplicate"
	"github.com/seenit-kb/seenit/store"
)

// BadgeSummary is what a badge shows of a report or a signature.
type BadgeSummary struct {
	// Seen counts the sightings, and the reports: a report with its duplicates, or those that have a signature.
	Seen int
	// Outcome is empty where there is no report, and Unknown where the reports' outcomes differ.
	Outcome store.OutcomeKind
}

// Badge counts the sightings of a report's likeliest cause, and of the failures that people said it is.
func (rs *Reports) Badge(ctx context.Context, key store.Key) (BadgeSummary, error) {
	view, err := rs.taught.Current(ctx)
	if err != nil {
		return BadgeSummary{}, err
	}
	r, err := rs.outlineOf(ctx, view, key)
	if err != nil {
		return BadgeSummary{}, err
	}
	badge := BadgeSummary{Seen: 1, Outcome: r.outcome}
	if r.member != nil {
		badge.Seen += len(r.member.Duplicates)
	}
	var signatures []string
	if failures := r.reading.Failures; len(failures) > 0 && !failures[0].Generic {
		signatures = append(signatures, failures[0].Signature)
	}
	for _, e := range r.history.InForce() {
		if c := e.Correction; c != nil {
			signatures = slices.DeleteFunc(signatures, func(id string) bool { return id == c.Signature })
			if c.Same {
				signatures = append(signatures, c.Signature)
			}
		}
	}
	for i := 0; i < len(signatures) && err == nil; i++ {
		var seen store.Seen
		seen, err = rs.sightings.Seen(ctx, signatures[i])
		badge.Seen += seen.Count
	}
	return badge, err
}

// Badge has the outcome on which the duplicate groups of a signature's latest reports agree.
func (ss *Signatures) Badge(ctx context.Context, id string) (BadgeSummary, error) {
	const latest = 20
	id, _, err := ss.Successor(ctx, id)
	if err != nil {
		return BadgeSummary{}, err
	}
	d, err := ss.Detail(ctx, id, 0, latest)
	if err != nil {
		return BadgeSummary{}, err
	}
	badge := BadgeSummary{Seen: d.Reports + d.Seen.Count}
	kinds, err := ss.groupOutcomes(ctx, slices.Concat(d.Having, d.Confirmed))
	if err != nil {
		return BadgeSummary{}, err
	}
	for _, kind := range kinds {
		switch {
		case badge.Outcome == "" || badge.Outcome == store.Duplicate:
			badge.Outcome = kind
		case kind != store.Duplicate && kind != badge.Outcome:
			badge.Outcome = store.Unknown
		}
	}
	return badge, nil
}

// groupOutcomes returns how the duplicate group of each of the reports ended.
func (ss *Signatures) groupOutcomes(ctx context.Context, reports []answer.Listed) ([]store.OutcomeKind, error) {
	view, err := ss.taught.Current(ctx)
	if err != nil {
		return nil, err
	}
	keys := make([]store.Key, len(reports))
	for i := range reports {
		keys[i] = reports[i].Key
	}
	nums, err := ss.store.Nums(ctx, keys)
	if err != nil {
		return nil, err
	}
	briefs, err := ss.store.Briefs(ctx, nums)
	if err != nil {
		return nil, err
	}
	members, err := ss.duplicates.Members(ctx, view, briefs...)
	if err != nil {
		return nil, err
	}
	kinds, originals := make([]store.OutcomeKind, len(members)), duplicate.NewOriginals(store.Filter{})
	for i, m := range members {
		found, err := originals.Of(m).FindingVia(m, nil)
		if err != nil {
			return nil, err
		}
		kinds[i] = found.Outcome.Kind
	}
	return kinds, nil
}
