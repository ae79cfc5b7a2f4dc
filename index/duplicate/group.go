// Package duplicate arranges linked reports in duplicate groups, and finds the best
// outcome and note in a group.
package duplicate

import (
	"cmp"
	"slices"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/taught"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
)

// group is the reports that people and trackers have linked as one bug.
// It is never changed once it is made.
type group struct {
	view *taught.View
	// key names the report that the links lead to, which may not be imported. In a cycle, it names any member.
	key store.Key
	// root is the report with that key, if it is imported.
	root   *Member
	cyclic bool
	// withOutcome holds the members whose outcome may be shown for the group, best first.
	// withNote holds those that have a note, the root and then the oldest first.
	withOutcome, withNote []*Member
}

// Member is a report in its duplicate group. It is read-only.
type Member struct {
	*store.Brief
	group *group
	// parent is the report that this one duplicates, if that is imported.
	parent *Member
	// Duplicates are the reports that link directly to this one, oldest first.
	Duplicates []*Member
	priority   priority
}

// GroupKey returns a key that is the same for all members of a group.
func (m *Member) GroupKey() store.Key { return m.group.key }

// OutcomeSource returns the member of m's group that a finding's outcome is credited to, or nil.
func (m *Member) OutcomeSource(credits answer.Credits) *Member {
	if credits.OutcomeFrom == nil {
		return nil
	}
	return lists.Find(m.group.withOutcome, func(other *Member) bool { return other.Key == credits.OutcomeFrom.Key })
}

func alone(view *taught.View, b *store.Brief) *Member {
	m := &Member{Brief: b}
	m.group = &group{view: view, key: b.Key, root: m}
	return m
}

// arrange puts reports in their groups. briefs comes oldest first, and holds each group whole.
func arrange(view *taught.View, briefs []*store.Brief) ([]*Member, error) {
	members, byKey := make([]*Member, len(briefs)), make(map[store.Key]*Member, len(briefs))
	for i, b := range briefs {
		members[i] = &Member{Brief: b}
		byKey[b.Key] = members[i]
	}
	for _, m := range members {
		if key, linked := view.OriginalOf(m.Brief); linked && byKey[key] != nil && key != m.Key {
			m.parent = byKey[key]
			m.parent.Duplicates = append(m.parent.Duplicates, m)
		}
	}
	groups := map[store.Key]*group{}
	for _, m := range members {
		if m.group == nil {
			assignGroup(view, m, groups)
		}
		if err := m.group.add(m, view.Note(m.Num) != nil); err != nil {
			return nil, err
		}
	}
	for _, g := range groups {
		slices.SortStableFunc(g.withOutcome, func(a, b *Member) int { return cmp.Compare(b.priority, a.priority) })
	}
	return members, nil
}

// assignGroup finds the group that a member's links lead to, and assigns it to each member on the way.
func assignGroup(view *taught.View, m *Member, groups map[store.Key]*group) {
	visited := new(group)
	last := m
	for at := m; at != nil && at.group == nil; at = at.parent {
		at.group, last = visited, at
	}
	var g *group
	if last.parent != nil && last.parent.group != visited {
		g = last.parent.group
	} else {
		g = &group{view: view, key: last.Key, cyclic: last.parent != nil}
		if key, linked := view.OriginalOf(last.Brief); linked {
			g.key = key
		}
		if g.key == last.Key {
			g.root = last
		}
		g = cmp.Or(groups[g.key], g) // duplicates of one missing report share a group
		groups[g.key] = g
	}
	for at := m; at != nil && at.group == visited; at = at.parent {
		at.group = g
	}
}

func (g *group) add(m *Member, hasNote bool) error {
	o, err := m.Outcome()
	if err != nil {
		return err
	}
	place := func(list []*Member) []*Member {
		if m == g.root {
			return slices.Insert(list, 0, m)
		}
		return append(list, m)
	}
	m.priority = priorityOf(&o, m == g.root)
	if m.priority > noOutcome {
		g.withOutcome = place(g.withOutcome)
	}
	if hasNote {
		g.withNote = place(g.withNote)
	}
	return nil
}
