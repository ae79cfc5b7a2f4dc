package extract

import (
	"slices"

	"github.com/seenit-kb/seenit/index/dialect"
)

// landmarks holds the numbers of the last lines with each kind of event.
type landmarks map[dialect.EventKind][]int

func (l landmarks) add(w *window) {
	const maxPerKind = 100
	for _, event := range w.events {
		lines := append(l[event.Kind], w.Lines[event.At].Number)
		l[event.Kind] = lines[max(len(lines)-maxPerKind, 0):]
	}
}

func (l landmarks) lines() []int {
	var all []int
	for _, lines := range l {
		all = append(all, lines...)
	}
	slices.Sort(all)
	return all
}
