package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/index/outcome"
	"github.com/seenit-kb/seenit/store"
)

// bug is what a replay remembers of a report.
type bug struct {
	key     store.Key
	created time.Time
	hasLog  bool
	// parent leads to the root of the bug's duplicate group, and is nil at the root.
	parent *bug
	linked bool
	// duplicate is set when its group has an earlier report.
	duplicate bool
	// stale is set while the scratch store lacks some of the bug's events.
	stale bool
}

func (b *bug) root() *bug {
	for b.parent != nil {
		b = b.parent
	}
	return b
}

// event is a report being filed or commented on.
type event struct {
	at  time.Time
	bug *bug
}

// history is the dated reports of a store, and their events in order.
type history struct {
	bugs   map[store.Key]*bug
	filed  []*bug
	events []event
}

func readHistory(ctx context.Context, source *store.Store, links []Link) (*history, error) {
	h := &history{bugs: map[store.Key]*bug{}}
	links = slices.Clone(links)
	for r, err := range source.Reports(ctx) {
		if err != nil {
			return nil, err
		}
		if r.Created.IsZero() {
			continue
		}
		ending := outcome.Read(r)
		if ending.DuplicateOf != "" {
			links = append(links, Link{Tracker: r.Tracker, ID: r.ID, DuplicateOf: ending.DuplicateOf})
		}
		failures, err := failuresIn(ctx, r.Body)
		if err != nil {
			return nil, err
		}
		h.add(r, &bug{key: r.Key, created: r.Created, hasLog: len(failures) > 0, linked: ending.Kind == store.Duplicate})
	}
	slices.SortStableFunc(h.filed, func(a, b *bug) int { return a.created.Compare(b.created) })
	slices.SortStableFunc(h.events, func(a, b event) int { return a.at.Compare(b.at) })
	h.link(links)
	if !slices.ContainsFunc(h.filed, func(b *bug) bool { return b.duplicate }) {
		return nil, fmt.Errorf("of %d links, none joins two of the %d reports that have a date of filing: "+
			"import an export that has duplicate links, or give pairs of its ids with --links", len(links), len(h.filed))
	}
	return h, nil
}

// byTracker returns the history of each tracker that has duplicates.
func (h *history) byTracker() (histories []*history) {
	var trackers []string
	for _, b := range h.filed {
		if b.duplicate && !slices.Contains(trackers, b.key.Tracker) {
			trackers = append(trackers, b.key.Tracker)
		}
	}
	for _, tracker := range trackers {
		histories = append(histories, &history{
			bugs:   h.bugs,
			filed:  slices.DeleteFunc(slices.Clone(h.filed), func(b *bug) bool { return b.key.Tracker != tracker }),
			events: slices.DeleteFunc(slices.Clone(h.events), func(e event) bool { return e.bug.key.Tracker != tracker }),
		})
	}
	return histories
}

func (h *history) add(r *store.Report, b *bug) {
	h.bugs[r.Key], h.filed, h.events = b, append(h.filed, b), append(h.events, event{r.Created, b})
	for _, c := range r.Comments {
		if c.Created.After(r.Created) {
			h.events = append(h.events, event{c.Created, b})
		}
	}
}

// link joins bugs into duplicate groups. A link that names no tracker holds in
// each that has both of its ids.
func (h *history) link(links []Link) {
	var trackers []string
	for key := range h.bugs {
		if !slices.Contains(trackers, key.Tracker) {
			trackers = append(trackers, key.Tracker)
		}
	}
	for _, l := range links {
		for _, tracker := range trackers {
			if tracker == cmp.Or(l.Tracker, tracker) {
				join(h.bugs[store.Key{Tracker: tracker, ID: l.ID}], h.bugs[store.Key{Tracker: tracker, ID: l.DuplicateOf}])
			}
		}
	}
	first := map[*bug]time.Time{}
	for _, b := range h.filed {
		since, seen := first[b.root()]
		b.duplicate = seen && since.Before(b.created)
		if !seen {
			first[b.root()] = b.created
		}
	}
}

// join puts two bugs in one group. Either may be nil, when it is not imported.
func join(a, b *bug) {
	for _, end := range []*bug{a, b} {
		if end != nil {
			end.linked = true
		}
	}
	if a != nil && b != nil && a.root() != b.root() {
		a.root().parent = b.root()
	}
}

// choose returns the bugs to ask about, in order and spread evenly over the years: duplicates, and as many
// new bugs with a log as those have. For fitting it adds as many without one.
func (h *history) choose(limit int, forFitting bool) []*bug {
	duplicates := spread(slices.DeleteFunc(slices.Clone(h.filed), func(b *bug) bool { return !b.duplicate }), limit)
	const fewestNew = 100 // fewer would make the false alarm rate unreliable
	logs := len(slices.DeleteFunc(slices.Clone(duplicates), func(b *bug) bool { return !b.hasLog }))
	unlinked := slices.DeleteFunc(slices.Clone(h.filed), func(b *bug) bool { return b.linked || !b.hasLog })
	asked := slices.Concat(duplicates, spread(unlinked, max(logs, min(limit, fewestNew))))
	if forFitting {
		inWords := slices.DeleteFunc(slices.Clone(h.filed), func(b *bug) bool { return b.linked || b.hasLog })
		asked = append(asked, spread(inWords, len(duplicates)-logs)...)
	}
	slices.SortStableFunc(asked, func(a, b *bug) int { return a.created.Compare(b.created) })
	return asked
}

func spread(bugs []*bug, limit int) []*bug {
	if len(bugs) <= limit {
		return bugs
	}
	chosen := make([]*bug, limit)
	for i := range chosen {
		chosen[i] = bugs[(2*i+1)*len(bugs)/(2*limit)]
	}
	return chosen
}
