package index

import (
	"context"
	"slices"

	"github.com/seenit-kb/seenit/store"
)

// Standing is a report or a signature in two words.
type Standing struct {
	// Seen counts the sightings, and the reports: a report with its duplicates, or those that have a signature.
	Seen int
	// Outcome is empty where there is no report, and Unknown where they ended differently.
	Outcome store.OutcomeKind
}

// ReportStanding counts the sightings of a report's likeliest cause, and of the failures that people said it is.
func (ix *Index) ReportStanding(ctx context.Context, key store.Key) (Standing, error) {
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return Standing{}, err
	}
	r, err := ix.outlineOf(ctx, l, key)
	if err != nil {
		return Standing{}, err
	}
	standing := Standing{Seen: 1, Outcome: r.outcome}
	if r.member != nil {
		standing.Seen += len(r.member.duplicates)
	}
	var signatures []string
	if failures := r.reading.Failures; len(failures) > 0 && !failures[0].Generic {
		signatures = append(signatures, failures[0].Signature)
	}
	for _, e := range r.history.InForce() {
		if c := e.Correction; c != nil {
			if signatures = slices.DeleteFunc(signatures, func(id string) bool { return id == c.Signature }); c.Same {
				signatures = append(signatures, c.Signature)
			}
		}
	}
	for i := 0; i < len(signatures) && err == nil; i++ {
		var seen store.Seen
		seen, err = ix.sightings.Seen(ctx, signatures[i])
		standing.Seen += seen.Count
	}
	return standing, err
}

// SignatureStanding has the outcome on which the duplicate groups of a signature's latest reports agree.
func (ix *Index) SignatureStanding(ctx context.Context, id string) (Standing, error) {
	const latest = 20
	id, _, err := ix.Successor(ctx, id)
	if err != nil {
		return Standing{}, err
	}
	d, err := ix.Signature(ctx, id, 0, latest)
	if err != nil {
		return Standing{}, err
	}
	standing := Standing{Seen: d.Reports + d.Seen.Count}
	kinds, err := ix.groupOutcomes(ctx, slices.Concat(d.Having, d.Confirmed))
	if err != nil {
		return Standing{}, err
	}
	for _, kind := range kinds {
		switch {
		case standing.Outcome == "" || standing.Outcome == store.Duplicate:
			standing.Outcome = kind
		case kind != store.Duplicate && kind != standing.Outcome:
			standing.Outcome = store.Unknown
		}
	}
	return standing, nil
}

// groupOutcomes returns how the duplicate group of each of the reports ended.
func (ix *Index) groupOutcomes(ctx context.Context, reports []Listed) ([]store.OutcomeKind, error) {
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return nil, err
	}
	keys := make([]store.Key, len(reports))
	for i := range reports {
		keys[i] = reports[i].Key
	}
	nums, err := ix.store.Nums(ctx, keys)
	if err != nil {
		return nil, err
	}
	briefs, err := ix.store.Briefs(ctx, nums)
	if err != nil {
		return nil, err
	}
	members, err := ix.membersFor(ctx, l, briefs)
	if err != nil {
		return nil, err
	}
	kinds, originals := make([]store.OutcomeKind, len(members)), newOriginals(store.Filter{})
	for i, m := range members {
		found, err := consultation{lessons: l, named: originals.of(m), matched: m, namedIsOriginal: true}.finding()
		if err != nil {
			return nil, err
		}
		kinds[i] = found.Outcome.Kind
	}
	return kinds, nil
}
