package index

import (
	"context"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

// pairUp finds and scores the likely duplicates of reports that have just been analysed.
func (ix *Index) pairUp(ctx context.Context, analyses []store.Analysis) error {
	nums := make([]store.Num, len(analyses))
	for i := range analyses {
		nums[i] = analyses[i].Num
	}
	pairs, err := ix.store.Lookalikes(ctx, nums)
	if err != nil {
		return err
	}
	briefs, err := ix.briefsOf(ctx, pairs)
	if err != nil {
		return err
	}
	pairs = slices.DeleteFunc(pairs, func(p store.Pair) bool { return briefs[p.Report] == nil || briefs[p.Other] == nil })
	for i := range pairs {
		a, b := briefs[pairs[i].Report], briefs[pairs[i].Other]
		profileA, errA := rank.DecodeProfile(a.Profile)
		profileB, errB := rank.DecodeProfile(b.Profile)
		if errA == nil && errB == nil { // else an older index wrote it, and it is yet to be replaced
			pairs[i].Likeness = rank.Likeness(profileA, profileB, a.Created.Sub(b.Created))
		}
	}
	return ix.store.SavePairs(ctx, nums, pairs)
}

func (ix *Index) briefsOf(ctx context.Context, pairs []store.Pair) (map[store.Num]*store.Brief, error) {
	var nums []store.Num
	for _, p := range pairs {
		nums = append(nums, p.Report, p.Other)
	}
	briefs, err := ix.store.Briefs(ctx, nums)
	byNum := map[store.Num]*store.Brief{}
	for _, b := range briefs {
		byNum[b.Num] = b
	}
	return byNum, err
}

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
	Listed
	Opening string         `json:"opening"`
	Failure *store.Failure `json:"failure,omitempty"`
}

// LikelyPairs returns a stretch of the pairs that wait for a person's word, best first.
func (ix *Index) LikelyPairs(ctx context.Context, offset, limit int) ([]LikelyPair, error) {
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return nil, err
	}
	groups, err := ix.currentGroups(ctx, l)
	if err != nil {
		return nil, err
	}
	const chunk = 100
	likely, originals := []LikelyPair{}, newOriginals(store.Filter{})
	// The store passes over all earlier pairs to reach an offset, so each read is as long as those before it.
	for read, wanted := 0, chunk; ; read, wanted = read+wanted, read+wanted {
		pairs, err := ix.store.Pairs(ctx, read, wanted)
		if err != nil {
			return nil, err
		}
		for some := range slices.Chunk(pairs, chunk) {
			waiting, err := ix.unsettled(ctx, groups, originals, some)
			if err != nil {
				return nil, err
			}
			skipped := min(offset, len(waiting))
			offset -= skipped
			for _, p := range waiting[skipped:] {
				pair, err := ix.likelyPair(ctx, l, p.Pair, p.later, p.earlier)
				if likely = append(likely, pair); err != nil || len(likely) == limit {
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

// unsettled leaves out a pair if the later has an original already, if the earlier leads
// to it, or if a person has told it apart from the earlier or from that one's original.
func (ix *Index) unsettled(ctx context.Context, groups *duplicateGroups, originals originals, pairs []store.Pair) ([]datedPair, error) {
	l := groups.lessons
	briefs, err := ix.briefsOf(ctx, pairs)
	if err != nil {
		return nil, err
	}
	var unlinked []datedPair
	var earlier []*store.Brief
	for _, pair := range pairs {
		p := datedPair{pair, briefs[pair.Report], briefs[pair.Other]}
		if p.later == nil || p.earlier == nil || l.distinct[[2]store.Key{p.later.Key, p.earlier.Key}] {
			continue
		}
		if p.later.Created.Before(p.earlier.Created) {
			p.later, p.earlier = p.earlier, p.later
		}
		if _, linked := l.originalOf(p.later); !linked {
			unlinked, earlier = append(unlinked, p), append(earlier, p.earlier)
		}
	}
	members, err := groups.find(ctx, earlier)
	if err != nil {
		return nil, err
	}
	var waiting []datedPair
	for i, p := range unlinked {
		original := originals.of(members[i])
		if original.Num != p.later.Num && !l.distinct[[2]store.Key{p.later.Key, original.Key}] {
			waiting = append(waiting, p)
		}
	}
	return waiting, nil
}

func (ix *Index) likelyPair(ctx context.Context, l *lessons, p store.Pair, later, earlier *store.Brief) (pair LikelyPair, err error) {
	pair = LikelyPair{Likeness: rounded(p.Likeness), Signature: p.Signature}
	if pair.Later, err = ix.side(ctx, l, later, p.Signature); err == nil {
		pair.Earlier, err = ix.side(ctx, l, earlier, p.Signature)
	}
	return pair, err
}

func (ix *Index) side(ctx context.Context, l *lessons, b *store.Brief, signature string) (side Side, err error) {
	const maxOpening = 700
	if side.Listed, err = l.listed(b); err != nil {
		return side, err
	}
	err = ix.store.WithReport(ctx, b.Key, func(r *store.Report) error {
		side.Opening = strings.Clone(clip(r.Body, maxOpening))
		return nil
	})
	if err != nil {
		return side, err
	}
	if signature != "" {
		if f, err := ix.store.FailureWith(ctx, b.Num, signature); err == nil { // else it has been edited since
			side.Failure = f
		}
	}
	return side, nil
}
