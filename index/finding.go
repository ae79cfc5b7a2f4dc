package index

import (
	"strings"

	"github.com/seenit-kb/seenit/store"
)

// Finding is the best that a report and the others of its duplicate group know.
type Finding struct {
	Outcome store.Outcome `json:"outcome"`
	Note    *store.Note   `json:"note,omitempty"`
	Credits
}

// Credits say what of an outcome and a note comes from other reports of the same duplicate group.
type Credits struct {
	// OutcomeFrom is the report that the outcome is from. OwnOutcome is then the one that it replaces.
	OutcomeFrom *Reference     `json:"outcome_from,omitempty"`
	OwnOutcome  *store.Outcome `json:"own_outcome,omitempty"`
	NoteFrom    []NoteSource   `json:"note_from,omitempty"`
}

// NoteSource is a report that gave fields of a note, which are named as in JSON.
type NoteSource struct {
	Reference
	Fields []string `json:"fields"`
}

// worth orders the outcomes of a group's members.
type worth int

// A duplicate is often closed as fixed or invalid only to be rid of it. Unless it
// names a fix or a workaround, it therefore stands below its original's verdict.
const (
	worthless worth = iota
	duplicateDeclined
	originalUnsettled
	duplicateCalledFixed
	originalWontFix
	workaroundGiven
	originalSettled
	fixInDuplicatesThread
	fixedInVersion
	fixedByChange
	// originalFixUndone is highest, since a duplicate's fix may be the one that did not hold.
	originalFixUndone
)

func worthOf(o *store.Outcome, isOriginal bool) worth {
	switch {
	case o.Kind == store.Fixed && len(o.Fixes) > 0:
		return fixedByChange
	case o.Kind == store.Fixed && len(o.FixedIn) > 0:
		return fixedInVersion
	case o.Found != nil && o.Found.Kind == store.Fixed:
		return fixInDuplicatesThread
	case o.Kind == store.Workaround, o.Found != nil:
		return workaroundGiven
	case !isOriginal:
		return duplicatesVerdicts[o.Kind]
	case strings.Contains(o.Summary, "disputed or undone"):
		return originalFixUndone
	}
	return originalsVerdicts[o.Kind]
}

var (
	originalsVerdicts = map[store.OutcomeKind]worth{
		store.Fixed: originalSettled, store.NotABug: originalSettled, store.WontFix: originalWontFix,
		store.StillOpen: originalUnsettled, store.Undiagnosed: originalUnsettled,
	}
	duplicatesVerdicts = map[store.OutcomeKind]worth{
		store.Fixed: duplicateCalledFixed, store.NotABug: duplicateDeclined, store.WontFix: duplicateDeclined,
	}
)

// consultation asks a group what it knows.
type consultation struct {
	*lessons
	// named is the report that is answered with, and matched the one that led to it. They may be the same.
	named, matched *member
	// namedIsOriginal is set unless a duplicate is asked about in its own right, as on its page.
	namedIsOriginal bool
	// admits says whether another member may be heard. If it is nil, all may.
	admits func(*store.Brief) bool
}

func (c consultation) finding() (f Finding, err error) {
	if f.Outcome, err = c.named.Outcome(); err != nil {
		return f, err
	}
	f.Note, f.NoteFrom = c.note()
	best := c.bestEnded(worthOf(&f.Outcome, c.namedIsOriginal))
	if best == c.named {
		return f, nil
	}
	f.OutcomeFrom, f.OwnOutcome = new(referTo(best.Brief)), new(f.Outcome)
	f.Outcome, err = best.Outcome()
	if f.Outcome.Found != nil {
		f.Outcome = *f.Outcome.Found
	}
	return f, err
}

// bestEnded returns the member with the best outcome. Among equals, the named one comes first, and then the matched one.
func (c consultation) bestEnded(own worth) *member {
	best, top := c.named, own
	if c.matched.worth > top {
		best, top = c.matched, c.matched.worth
	}
	for _, m := range c.named.group.ended {
		if m.worth <= top {
			break
		}
		if c.hears(m) {
			return m
		}
	}
	return best
}

// hears leaves out a member that a person has told apart, whatever the tracker says.
func (c consultation) hears(m *member) bool {
	return (c.admits == nil || c.admits(m.Brief)) &&
		!c.distinct[[2]store.Key{m.Key, c.named.Key}] && !c.distinct[[2]store.Key{m.Key, c.matched.Key}]
}

// note takes each field from the first member that has it: the named one, the matched
// one, and then the others. A flake mark makes CI retry a job, so it counts only on
// the report that matched and on its original.
func (c consultation) note() (*store.Note, []NoteSource) {
	var merged store.Note
	var sources []NoteSource
	take := func(m *member, mayMarkFlake bool) {
		fields := fillNote(&merged, c.notes[m.Num], mayMarkFlake)
		if len(fields) > 0 && m != c.named {
			sources = append(sources, NoteSource{referTo(m.Brief), fields})
		}
	}
	take(c.named, true)
	take(c.matched, true)
	for _, m := range c.named.group.noted {
		if c.hears(m) {
			take(m, m == m.group.root)
		}
	}
	if merged.IsEmpty() {
		return nil, nil
	}
	merged.Affected, merged.FixedIn = append([]string{}, merged.Affected...), append([]string{}, merged.FixedIn...)
	return &merged, sources
}

// fillNote gives a note the fields that it lacks and another has, and returns their names.
func fillNote(n, other *store.Note, withFlake bool) (filled []string) {
	if other == nil {
		return nil
	}
	text := func(name string, to *string, from string) {
		if *to == "" && from != "" {
			*to, filled = from, append(filled, name)
		}
	}
	list := func(name string, to *[]string, from []string) {
		if len(*to) == 0 && len(from) > 0 {
			*to, filled = from, append(filled, name)
		}
	}
	text("cause", &n.Cause, other.Cause)
	text("workaround", &n.Workaround, other.Workaround)
	text("fix", &n.Fix, other.Fix)
	list("affected", &n.Affected, other.Affected)
	list("fixed_in", &n.FixedIn, other.FixedIn)
	if withFlake && other.Flake && !n.Flake {
		n.Flake, filled = true, append(filled, "flake")
	}
	return filled
}
