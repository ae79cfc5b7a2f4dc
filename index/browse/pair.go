package browse

import (
	"context"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/duplicate"
	"github.com/seenit-kb/seenit/index/taught"
	"github.com/seenit-kb/seenit/store"
)

// LikelyPair is two reports that nobody has linked, and that may be duplicates.
type LikelyPair struct {
	// Later is the one that would become the duplicate.
	Later    Side    `json:"later"`
	Earlier  Side    `json:"earlier"`
	Likeness float64 `json:"likeness"`
	// Signature is a failure that both have, or is empty when their titles have the same words.
	Signature string `json:"signature"`
}

// Side is one report of a pair, with the start of its description.
type Side struct {
	answer.Listed
	Opening string         `json:"opening"`
	Failure *store.Failure `json:"failure,omitempty"`
}

// LikelyPairs returns a page of the pairs that nobody has confirmed or rejected, best first.
func (br *Browser) LikelyPairs(ctx context.Context, offset, limit int) ([]LikelyPair, error) {
	view, err := br.ix.Taught.Current(ctx)
	if err != nil {
		return nil, err
	}
	const chunk = 100
	likely, originals := []LikelyPair{}, duplicate.NewOriginals(store.Filter{})
	// The store passes over all earlier pairs to reach an offset, so each read is as long as those before it.
	for read, wanted := 0, chunk; ; read, wanted = read+wanted, read+wanted {
		pairs, err := br.ix.Store.Pairs(ctx, read, wanted)
		if err != nil {
			return nil, err
		}
		for some := range slices.Chunk(pairs, chunk) {
			waiting, err := br.undecided(ctx, view, originals, some)
			if err != nil {
				return nil, err
			}
			skipped := min(offset, len(waiting))
			offset -= skipped
			for _, p := range waiting[skipped:] {
				later, err := br.side(ctx, view, p.later, p.Signature)
				if err != nil {
					return nil, err
				}
				earlier, err := br.side(ctx, view, p.earlier, p.Signature)
				likely = append(likely, LikelyPair{Later: later, Earlier: earlier, Likeness: answer.Round(p.Likeness), Signature: p.Signature})
				if err != nil || len(likely) == limit {
					return likely, err
				}
			}
		}
		if len(pairs) < wanted {
			return likely, nil
		}
	}
}

// datedPair is a pair with its reports in the order of their dates.
type datedPair struct {
	store.Pair
	later, earlier *store.Brief
}

// undecided leaves out a pair if its later report already has an original, is the original of the
// earlier report, or was marked as distinct from the earlier report or its original.
func (br *Browser) undecided(ctx context.Context, view *taught.View, originals duplicate.Originals, pairs []store.Pair) ([]datedPair, error) {
	briefs, err := br.ix.Store.BriefsOfPairs(ctx, pairs)
	if err != nil {
		return nil, err
	}
	var unlinked []datedPair
	var earlier []*store.Brief
	for _, pair := range pairs {
		p := datedPair{pair, briefs[pair.Report], briefs[pair.Other]}
		if p.later == nil || p.earlier == nil || view.AreDistinct(p.later.Key, p.earlier.Key) {
			continue
		}
		if p.later.Created.Before(p.earlier.Created) {
			p.later, p.earlier = p.earlier, p.later
		}
		if _, linked := view.OriginalOf(p.later); !linked {
			unlinked, earlier = append(unlinked, p), append(earlier, p.earlier)
		}
	}
	members, err := br.ix.Duplicates.Members(ctx, view, earlier...)
	if err != nil {
		return nil, err
	}
	var waiting []datedPair
	for i, p := range unlinked {
		original := originals.Of(members[i])
		if original.Num != p.later.Num && !view.AreDistinct(p.later.Key, original.Key) {
			waiting = append(waiting, p)
		}
	}
	return waiting, nil
}

func (br *Browser) side(ctx context.Context, view *taught.View, b *store.Brief, signature string) (Side, error) {
	const maxOpening = 700
	listed, err := answer.List(view.Note, b)
	if err != nil {
		return Side{}, err
	}
	side := Side{Listed: listed[0]}
	err = br.ix.Store.WithReport(ctx, b.Key, func(r *store.Report) error {
		side.Opening = strings.Clone(answer.Clip(r.Body, maxOpening))
		return nil
	})
	if err != nil || signature == "" {
		return side, err
	}
	if f, err := br.ix.Store.FailureWith(ctx, b.Num, signature); err == nil { // else it has been edited since
		side.Failure = f
	}
	return side, nil
}
