package duplicate

import (
	"cmp"

	"github.com/seenit-kb/seenit/store"
)

// Originals finds the originals of members under one filter.
type Originals struct {
	filter store.Filter
	// found spares a second walk along a chain.
	found map[*Member]*Member
}

// NewOriginals returns an Originals that keeps to the reports that the filter allows.
func NewOriginals(filter store.Filter) Originals { return Originals{filter, map[*Member]*Member{}} }

// Of follows duplicate links for as long as they lead to a report that is imported
// and passes the filter. In a cycle of links, each report is its own original.
func (o Originals) Of(m *Member) *Member {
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
