package duplicate

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/seenit-kb/seenit/index/taught"
	"github.com/seenit-kb/seenit/store"
)

// Cache reads each group from the store when it is first asked for, and keeps it
// until any process stores an edit or an analysis.
type Cache struct {
	store   *store.Store
	current atomic.Pointer[snapshot]
}

// NewCache returns an empty cache.
func NewCache(s *store.Store) *Cache { return &Cache{store: s} }

// Members returns each of the reports in its group. A report without links is alone in one.
func (c *Cache) Members(ctx context.Context, view *taught.View, briefs ...*store.Brief) ([]*Member, error) {
	indexing, err := c.store.Indexing(ctx)
	if err != nil {
		return nil, err
	}
	for {
		kept := c.current.Load()
		if kept != nil && kept.view == view && kept.indexing == indexing {
			return kept.find(ctx, briefs)
		}
		fresh := &snapshot{store: c.store, view: view, indexing: indexing, members: map[store.Num]*Member{}}
		if c.current.CompareAndSwap(kept, fresh) {
			return fresh.find(ctx, briefs)
		}
	}
}

// snapshot holds the groups that were read under one view and one state of indexing.
type snapshot struct {
	store *store.Store
	view  *taught.View
	// indexing changes after each batch of analyses, also in a rebuild.
	indexing store.Indexing

	mu      sync.Mutex
	members map[store.Num]*Member
}

func (s *snapshot) find(ctx context.Context, briefs []*store.Brief) ([]*Member, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var unread []store.Num
	for _, b := range briefs {
		if s.members[b.Num] == nil && (b.Duplicated || b.DuplicateOf != "" || s.view.IsLinked(b)) {
			unread = append(unread, b.Num)
		}
	}
	if len(unread) > 0 {
		if err := s.read(ctx, unread); err != nil {
			return nil, err
		}
	}
	members := make([]*Member, len(briefs))
	for i, b := range briefs {
		members[i] = s.members[b.Num]
		if members[i] == nil {
			members[i] = alone(s.view, b)
		}
	}
	return members, nil
}

// read adds the groups of the numbered reports. The store follows only the trackers' links.
// Following people's links would take a query for each, so all of those are read at once.
func (s *snapshot) read(ctx context.Context, nums []store.Num) error {
	briefs, err := s.store.Linked(ctx, nums)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(briefs, s.view.IsLinked) {
		duplicates, originalKeys := s.view.Linked()
		originals, err := s.store.Nums(ctx, originalKeys)
		if err != nil {
			return err
		}
		briefs, err = s.store.Linked(ctx, slices.Concat(nums, originals, duplicates))
		if err != nil {
			return err
		}
	}
	members, err := arrange(s.view, briefs)
	for _, m := range members {
		s.members[m.Num] = m
	}
	return err
}
