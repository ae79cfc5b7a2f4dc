package duplicate

import (
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/store"
)

// Finding returns the best outcome and note of m's group, as m's own page shows them.
func (m *Member) Finding() (answer.Finding, error) {
	return selection{named: m, matched: m}.finding(m.parent == nil)
}

// FindingVia returns the best outcome and note for an answer that names m because matched, m or a duplicate
// of it, fits the paste. Of the other members it uses those for which allows is true, or all if allows is nil.
func (m *Member) FindingVia(matched *Member, allows func(*store.Brief) bool) (answer.Finding, error) {
	return selection{named: m, matched: matched, allows: allows}.finding(true)
}

// selection is the members of a group that a finding may draw on.
type selection struct {
	named, matched *Member
	allows         func(*store.Brief) bool
}

func (s selection) finding(namedIsOriginal bool) (f answer.Finding, err error) {
	f.Outcome, err = s.named.Outcome()
	if err != nil {
		return f, err
	}
	f.Note, f.NoteFrom = s.mergeNotes()
	best := s.withBestOutcome(priorityOf(&f.Outcome, namedIsOriginal))
	if best == s.named {
		return f, nil
	}
	f.OutcomeFrom, f.OwnOutcome = new(answer.ReferTo(best.Brief)), new(f.Outcome)
	f.Outcome, err = best.Outcome()
	if f.Outcome.Found != nil {
		f.Outcome = *f.Outcome.Found
	}
	return f, err
}

// withBestOutcome returns the member with the best outcome. Among equals, the named one comes first, and then the matched one.
func (s selection) withBestOutcome(named priority) *Member {
	best, top := s.named, named
	if s.matched.priority > top {
		best, top = s.matched, s.matched.priority
	}
	for _, m := range s.named.group.withOutcome {
		if m.priority <= top {
			break
		}
		if s.includes(m) {
			return m
		}
	}
	return best
}

// includes is false for a member that a person marked as a different bug, whatever the tracker says.
func (s selection) includes(m *Member) bool {
	view := s.named.group.view
	return (s.allows == nil || s.allows(m.Brief)) && !view.AreDistinct(m.Key, s.named.Key) && !view.AreDistinct(m.Key, s.matched.Key)
}

// mergeNotes takes each field from the first member that has it: the named one, the matched
// one, and then the others. A flake mark makes CI retry a job, so it counts only on
// the report that matched and on its original.
func (s selection) mergeNotes() (*store.Note, []answer.NoteSource) {
	var merged store.Note
	var sources []answer.NoteSource
	take := func(m *Member, mayMarkFlake bool) {
		fields := fillNote(&merged, s.named.group.view.Note(m.Num), mayMarkFlake)
		if len(fields) > 0 && m != s.named {
			sources = append(sources, answer.NoteSource{Reference: answer.ReferTo(m.Brief), Fields: fields})
		}
	}
	take(s.named, true)
	take(s.matched, true)
	for _, m := range s.named.group.withNote {
		if s.includes(m) {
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
