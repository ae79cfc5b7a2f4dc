package browse

import (
	"context"
	"errors"
	"slices"

	"github.com/seenit-kb/seenit/index/duplicate"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

// BadgeSummary is what a badge shows of a report or a signature.
type BadgeSummary struct {
	// Seen counts the sightings, and the reports: a report with its duplicates, or those that have a signature.
	Seen int
	// Outcome is empty where there is no report, and Unknown where the reports' outcomes differ.
	Outcome store.OutcomeKind
}

// ReportBadge counts the sightings of a report's likeliest cause, and of the failures that people said it is.
func (br *Browser) ReportBadge(ctx context.Context, key store.Key) (BadgeSummary, error) {
	var badge BadgeSummary
	var signatures []string
	err := br.WithReport(ctx, key, func(r *Report) (err error) {
		badge = BadgeSummary{Seen: 1, Outcome: r.Best().Outcome.Kind}
		if r.member != nil {
			badge.Seen += len(r.member.Duplicates)
		}
		signatures, err = br.countedSignatures(ctx, r)
		return err
	})
	for i := 0; i < len(signatures) && err == nil; i++ {
		var seen store.Seen
		seen, err = br.ix.Sightings.Seen(ctx, signatures[i])
		badge.Seen += seen.Count
	}
	return badge, err
}

// countedSignatures returns the signatures whose sightings the report's badge counts.
func (br *Browser) countedSignatures(ctx context.Context, r *Report) (signatures []string, err error) {
	profile, err := rank.DecodeProfile(r.profile)
	if err != nil {
		return nil, err
	}
	if cause, ok := profile.Cause(); ok {
		signatures = append(signatures, cause)
	}
	for _, e := range r.History.InForce() {
		if e.Correction == nil {
			continue
		}
		corrected, _, err := br.Successor(ctx, e.Correction.Signature)
		if err != nil {
			return nil, err
		}
		signatures = slices.DeleteFunc(signatures, func(id string) bool { return id == corrected })
		if e.Correction.Same {
			signatures = append(signatures, corrected)
		}
	}
	return signatures, nil
}

// SignatureBadge has the outcome on which the duplicate groups of a signature's latest reports agree.
func (br *Browser) SignatureBadge(ctx context.Context, id string) (BadgeSummary, error) {
	const latest = 20
	id, last, err := br.Successor(ctx, id)
	if err != nil {
		return BadgeSummary{}, err
	}
	d, err := br.Signature(ctx, id, 0, latest)
	if errors.Is(err, store.ErrNotFound) && last != nil { // its address leads to that report too
		return br.ReportBadge(ctx, *last)
	} else if err != nil {
		return BadgeSummary{}, err
	}
	badge := BadgeSummary{Seen: d.Reports + d.Seen.Count}
	view, err := br.ix.Taught.Current(ctx)
	if err != nil {
		return BadgeSummary{}, err
	}
	members, err := br.ix.Duplicates.Members(ctx, view, d.briefs...)
	if err != nil {
		return BadgeSummary{}, err
	}
	originals := duplicate.NewOriginals(store.Filter{})
	for _, m := range members {
		found, err := originals.Of(m).FindingVia(m, nil)
		switch kind := found.Outcome.Kind; {
		case err != nil:
			return BadgeSummary{}, err
		case badge.Outcome == "" || badge.Outcome == store.Duplicate:
			badge.Outcome = kind
		case kind != store.Duplicate && kind != badge.Outcome:
			badge.Outcome = store.Unknown
		}
	}
	return badge, nil
}
