package follow

import (
	"context"
	"slices"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
)

// savePairs finds and scores the likely duplicates of reports that have just been analysed.
func (f *Follower) savePairs(ctx context.Context, analyses []store.Analysis) error {
	nums := lists.Map(analyses, func(a store.Analysis) store.Num { return a.Num })
	pairs, err := f.store.Lookalikes(ctx, nums)
	if err != nil {
		return err
	}
	briefs, err := f.store.BriefsOfPairs(ctx, pairs)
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
	return f.store.SavePairs(ctx, nums, pairs)
}
