package index

import (
	"context"
	"sync/atomic"

	"github.com/maypok86/otter/v2"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

// maxProfileBytes bounds the memory of a profileCache.
const maxProfileBytes = 48 << 20

// profiled is a report's brief with its profile decoded. Pastes share it, so it is read-only.
type profiled struct {
	brief   *store.Brief
	profile *rank.Profile
	// size is roughly how many bytes it takes.
	size int
}

// profileCache keeps the reports that are most often candidates, until any process writes a report or an analysis.
// It drops them all at once, because a brief also says whether other reports duplicate it.
type profileCache struct {
	store   *store.Store
	current atomic.Pointer[profilesAt]
}

// profilesAt holds reports that were read at a revision of the store, or later.
type profilesAt struct {
	revision store.Revision
	reports  *otter.Cache[store.Num, profiled]
}

func newProfilesAt(revision store.Revision) *profilesAt {
	return &profilesAt{revision, otter.Must(&otter.Options[store.Num, profiled]{
		MaximumWeight: maxProfileBytes,
		Weigher:       func(_ store.Num, p profiled) uint32 { return uint32(p.size) },
		Executor:      func(evict func()) { evict() }, // waking a goroutine costs more
	})}
}

// get returns those of the numbered reports that have been analysed.
func (c *profileCache) get(ctx context.Context, nums []store.Num) (map[store.Num]profiled, error) {
	revision, err := c.store.Revision(ctx)
	if err != nil {
		return nil, err
	}
	kept := c.current.Load()
	if kept == nil || kept.revision != revision {
		kept = newProfilesAt(revision)
		c.current.Store(kept)
	}
	found := make(map[store.Num]profiled, len(nums))
	var unread []store.Num
	for _, num := range nums {
		if p, ok := kept.reports.GetIfPresent(num); ok {
			found[num] = p
		} else {
			unread = append(unread, num)
		}
	}
	briefs, err := c.store.Briefs(ctx, unread)
	if err != nil {
		return nil, err
	}
	for _, b := range briefs {
		profile, err := rank.DecodeProfile(b.Profile)
		if err != nil {
			return nil, err
		}
		size := b.Size()
		b.Profile = nil // the decoded one takes its place
		found[b.Num] = profiled{b, profile, size}
		kept.reports.Set(b.Num, found[b.Num])
	}
	return found, nil
}
