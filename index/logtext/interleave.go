package logtext

import (
	"cmp"
	"slices"
)

// writer is the container or process that a line came from, as far as its prefix says.
type writer struct {
	name string
	// isContainer is set when others' lines have no bearing on its own. A system's log tells
	// of one course of events, so there only a process's traces are put together.
	isContainer bool
}

// nameWriter records the outermost writer that a prefix names.
func (p *Prefix) nameWriter(name string, isContainer bool) {
	if p.writer.name == "" {
		p.writer = writer{name, isContainer}
	}
}

// turn is lines [first, end), which one writer printed with no other's between them.
type turn struct {
	first, end int
	// burstEnd is the end of the last turn that carries on from this one.
	burstEnd int
}

// untangle puts together the lines that one writer printed in a burst while others printed too.
// A burst takes the place of its last line, so whoever had the last word keeps it.
func untangle(lines []Line) []Line {
	turns := turnsOf(lines)
	next := map[string]turn{} // each writer's nearest turn below
	isTangled := false
	for i := len(turns) - 1; i >= 0; i-- {
		t, name := &turns[i], lines[turns[i].first].writer.name
		if below, ok := next[name]; ok && name != "" && carriesOn(&lines[t.end-1], lines[t.end:below.first], &lines[below.first]) {
			t.burstEnd, isTangled = below.burstEnd, true
		}
		next[name] = *t
	}
	if !isTangled {
		return lines
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.burstEnd, b.burstEnd) })
	ordered := make([]Line, 0, len(lines))
	for _, t := range turns {
		ordered = append(ordered, lines[t.first:t.end]...)
	}
	return ordered
}

func turnsOf(lines []Line) []turn {
	var turns []turn
	for i := range lines {
		if i == 0 || lines[i].writer.name != lines[i-1].writer.name {
			turns = append(turns, turn{first: i})
		}
		last := &turns[len(turns)-1]
		last.end, last.burstEnd = i+1, i+1
	}
	return turns
}

// carriesOn reports whether two lines of one writer belong together, despite the others' between them.
// A line without a writer may be a CI system's or a person's, and then only a trace carries on past it.
func carriesOn(above *Line, between []Line, below *Line) bool {
	const maxBetween, maxWithinTrace = 50, 8
	if len(between) <= maxWithinTrace && (above.Indent > 1 || below.Indent > 1) {
		return true
	}
	return above.writer.isContainer && len(between) <= maxBetween && !slices.ContainsFunc(between, func(l Line) bool { return l.writer.name == "" })
}
