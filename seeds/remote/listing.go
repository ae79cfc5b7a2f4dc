package remote

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"
)

// Listing is a project's bugs in order of update time, on pages that shift when a bug is edited.
type Listing struct {
	// From returns the first page's address for the bugs updated after a time, or for all if that is zero.
	From func(after time.Time) string
	Page Pager[Listed]
	// Load returns a bug's records, or a store.ErrNotFound.
	Load func(ctx context.Context, bug Members) (Bug, error)
}

// Listed is an entry of a Listing.
type Listed struct {
	ID      string
	Updated time.Time
	Bug     Members
	// Err is set, with only the ID, for a bug whose time could not be read.
	Err error
}

// MaxListAttempts is how often a list is read to get the same result twice in a row.
const MaxListAttempts = 10

// ErrUnstableList ends a sync whose list keeps changing, since going on could miss a bug.
var ErrUnstableList = errors.New("the tracker's list of bugs changed each time that it was read: the next sync tries again")

// Changes implements Client.Changes. It starts a new list at the time where each page
// ends, because an edit moves a bug to the end and pulls another onto a page already read.
func (l Listing) Changes(ctx context.Context, since time.Time) iter.Seq2[Bug, error] {
	return func(yield func(Bug, error) bool) {
		for from := since; ; {
			s, err := l.stableSegment(ctx, from)
			if err != nil {
				yield(Bug{}, err)
				return
			}
			for _, entry := range s.uniqueEntries(from) {
				bug, err := Bug{}, entry.Err
				if err == nil {
					bug, err = l.Load(ctx, entry.Bug)
				}
				if !yield(bug, failureOf(Stamp{ID: entry.ID, Updated: entry.Updated}, err)) {
					return
				}
			}
			from = s.until
			if from.IsZero() {
				return
			}
		}
	}
}

// segment is the start of a list. It has every bug that was updated before until, or all if that is zero.
type segment struct {
	entries []Listed
	until   time.Time
	pages   int
}

// stableSegment reads a segment. One of several pages is read again until two results agree.
func (l Listing) stableSegment(ctx context.Context, from time.Time) (segment, error) {
	var previous segment
	for range MaxListAttempts {
		s, err := l.segment(ctx, from)
		if err != nil || s.pages == 1 || previous.pages > 0 && slices.EqualFunc(s.entries, previous.entries, sameEntry) {
			return s, err
		}
		previous = s
	}
	return segment{}, ErrUnstableList
}

func sameEntry(a, b Listed) bool { return a.ID == b.ID && a.Updated.Equal(b.Updated) }

// segment reads pages until one ends later than from.
func (l Listing) segment(ctx context.Context, from time.Time) (s segment, err error) {
	after := from
	if !from.IsZero() {
		// Trackers differ in whether the bound is included, and in how finely they read it.
		after = from.UTC().Truncate(time.Second).Add(-time.Second)
	}
	err = l.Page.walk(ctx, l.From(after), func(entries []Listed, more bool) bool {
		s.entries, s.pages = append(s.entries, entries...), s.pages+1
		if n := len(entries); more && n > 0 && entries[n-1].Updated.After(from) {
			s.until = entries[n-1].Updated
		}
		return s.until.IsZero()
	})
	return s, err
}

// uniqueEntries returns each bug once. Those updated exactly at until are left to the next segment, which has all of them.
func (s segment) uniqueEntries(from time.Time) []Listed {
	var unique []Listed
	taken := map[string]bool{}
	for _, e := range s.entries {
		if e.Err != nil {
			e.Updated = from
		}
		if !taken[e.ID] && !e.Updated.Before(from) && (s.until.IsZero() || e.Updated.Before(s.until)) {
			taken[e.ID], unique = true, append(unique, e)
		}
	}
	slices.SortStableFunc(unique, func(a, b Listed) int { return a.Updated.Compare(b.Updated) })
	return unique
}
