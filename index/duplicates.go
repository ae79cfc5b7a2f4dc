package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/seenit-kb/seenit/store"
)

// duplicateGroup is the reports that people and trackers have linked as one bug.
// It is never changed once it is made.
type duplicateGroup struct {
	// key names the report that the links lead to, which may not be imported, or one of a cycle.
	key store.Key
	// root is the report with that key, if it is imported.
	root   *member
	cyclic bool
	// ended holds the members whose outcomes may speak for the group, best first.
	// noted holds those that have a note, the root and then the oldest first.
	ended, noted []*member
}

// member is a report in its group.
type member struct {
	*store.Brief
	group *duplicateGroup
	// parent is the report that this one duplicates, if that is imported. duplicates come oldest first.
	parent     *member
	duplicates []*member
	// worth is that of its outcome.
	worth worth
}

// duplicateGroups reads each group from the store once, when it is first asked for.
type duplicateGroups struct {
	store   *store.Store
	lessons *lessons
	// indexing moves on after each batch of analyses, also in a rebuild.
	indexing store.Indexing

	mu      sync.Mutex
	members map[store.Num]*member
}

func newDuplicateGroups(s *store.Store, l *lessons) *duplicateGroups {
	return &duplicateGroups{store: s, lessons: l, members: map[store.Num]*member{}}
}

// currentGroups returns the groups as they are now. Those that were read are kept until
// any process stores a lesson or an analysis.
func (ix *Index) currentGroups(ctx context.Context, l *lessons) (*duplicateGroups, error) {
	indexing, err := ix.store.Indexing(ctx)
	if err != nil {
		return nil, err
	}
	for {
		kept := ix.groups.Load()
		if kept != nil && kept.lessons == l && kept.indexing == indexing {
			return kept, nil
		}
		fresh := newDuplicateGroups(ix.store, l)
		fresh.indexing = indexing
		if ix.groups.CompareAndSwap(kept, fresh) {
			return fresh, nil
		}
	}
}

// memberFor is membersFor for one report.
func (ix *Index) memberFor(ctx context.Context, l *lessons, b *store.Brief) (*member, error) {
	members, err := ix.membersFor(ctx, l, []*store.Brief{b})
	if err != nil {
		return nil, err
	}
	return members[0], nil
}

// membersFor returns each of the reports in its group.
func (ix *Index) membersFor(ctx context.Context, l *lessons, briefs []*store.Brief) ([]*member, error) {
	groups, err := ix.currentGroups(ctx, l)
	if err != nil {
		return nil, err
	}
	return groups.find(ctx, briefs)
}

// original returns the report that b answers with: b itself, unless it is a duplicate.
func (ix *Index) original(ctx context.Context, l *lessons, b *store.Brief, filter store.Filter) (*store.Brief, error) {
	m, err := ix.memberFor(ctx, l, b)
	if err != nil {
		return nil, err
	}
	return newOriginals(filter).of(m).Brief, nil
}

// find returns each of the reports in its group. One without links is alone in it.
func (g *duplicateGroups) find(ctx context.Context, briefs []*store.Brief) ([]*member, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var unread []store.Num
	for _, b := range briefs {
		if g.members[b.Num] == nil && (b.Duplicated || b.DuplicateOf != "" || g.linkedByPeople(b)) {
			unread = append(unread, b.Num)
		}
	}
	if len(unread) > 0 {
		if err := g.read(ctx, unread); err != nil {
			return nil, err
		}
	}
	members := make([]*member, len(briefs))
	for i, b := range briefs {
		if members[i] = g.members[b.Num]; members[i] == nil {
			members[i] = alone(b)
		}
	}
	return members, nil
}

func alone(b *store.Brief) *member {
	m := &member{Brief: b}
	m.group = &duplicateGroup{key: b.Key, root: m}
	return m
}

func (g *duplicateGroups) linkedByPeople(b *store.Brief) bool {
	_, isDuplicate := g.lessons.originals[b.Num]
	return isDuplicate || len(g.lessons.duplicates[b.Key]) > 0 ||
		len(g.lessons.duplicates[store.Key{Tracker: b.Tracker, ID: b.DuplicateOf}]) > 0
}

// read adds the groups of the numbered reports. The store follows only the trackers'
// links. To follow people's would take a query for each, so they are read all at once.
func (g *duplicateGroups) read(ctx context.Context, nums []store.Num) error {
	briefs, err := g.store.Linked(ctx, nums)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(briefs, g.linkedByPeople) {
		originals, err := g.store.Nums(ctx, slices.Collect(maps.Keys(g.lessons.duplicates)))
		if err != nil {
			return err
		}
		briefs, err = g.store.Linked(ctx, slices.Concat(nums, originals, slices.Collect(maps.Keys(g.lessons.originals))))
		if err != nil {
			return err
		}
	}
	members, err := g.lessons.arrange(briefs)
	for _, m := range members {
		g.members[m.Num] = m
	}
	return err
}

// arrange puts reports in their groups. They come oldest first, with all that they are linked with.
func (l *lessons) arrange(briefs []*store.Brief) ([]*member, error) {
	members, byKey := make([]*member, len(briefs)), make(map[store.Key]*member, len(briefs))
	for i, b := range briefs {
		members[i] = &member{Brief: b}
		byKey[b.Key] = members[i]
	}
	for _, m := range members {
		if key, linked := l.originalOf(m.Brief); linked && byKey[key] != nil && key != m.Key {
			m.parent = byKey[key]
			m.parent.duplicates = append(m.parent.duplicates, m)
		}
	}
	groups := map[store.Key]*duplicateGroup{}
	for _, m := range members {
		if m.group == nil {
			l.assignGroup(m, groups)
		}
		if err := m.group.add(m, l.notes[m.Num] != nil); err != nil {
			return nil, err
		}
	}
	for _, group := range groups {
		slices.SortStableFunc(group.ended, func(a, b *member) int { return cmp.Compare(b.worth, a.worth) })
	}
	return members, nil
}

// assignGroup finds the group that a member's links lead to, and gives it to all on the way.
func (l *lessons) assignGroup(m *member, groups map[store.Key]*duplicateGroup) {
	visited := new(duplicateGroup)
	last := m
	for at := m; at != nil && at.group == nil; at = at.parent {
		at.group, last = visited, at
	}
	var group *duplicateGroup
	if last.parent != nil && last.parent.group != visited {
		group = last.parent.group
	} else {
		group = &duplicateGroup{key: last.Key, cyclic: last.parent != nil}
		if key, linked := l.originalOf(last.Brief); linked {
			group.key = key
		}
		if group.key == last.Key {
			group.root = last
		}
		group = cmp.Or(groups[group.key], group) // duplicates of one missing report share a group
		groups[group.key] = group
	}
	for at := m; at != nil && at.group == visited; at = at.parent {
		at.group = group
	}
}

func (g *duplicateGroup) add(m *member, noted bool) error {
	o, err := m.Outcome()
	if err != nil {
		return err
	}
	place := func(list []*member) []*member {
		if m == g.root {
			return slices.Insert(list, 0, m)
		}
		return append(list, m)
	}
	if m.worth = worthOf(&o, m == g.root); m.worth > worthless {
		g.ended = place(g.ended)
	}
	if noted {
		g.noted = place(g.noted)
	}
	return nil
}

// originals finds the reports that members answer with, under one filter.
type originals struct {
	filter store.Filter
	// found spares a second walk along a chain.
	found map[*member]*member
}

func newOriginals(filter store.Filter) originals { return originals{filter, map[*member]*member{}} }

// of follows duplicate links for as long as they lead to a report that is imported
// and passes the filter. Reports that name each other stand for themselves.
func (o originals) of(m *member) *member {
	switch {
	case m.group.cyclic:
		return m
	case m.group.root != nil && o.filter == store.Filter{}:
		return m.group.root
	}
	last := m
	for o.found[last] == nil && last.parent != nil && o.filter.Allows(last.parent.Brief) {
		last = last.parent
	}
	original := cmp.Or(o.found[last], last)
	for at := m; at != last; at = at.parent {
		o.found[at] = original
	}
	return original
}
