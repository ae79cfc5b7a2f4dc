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
		earlier := l[event.Kind]
		l[event.Kind] = append(earlier[max(len(earlier)+1-maxPerKind, 0):], w.Lines[event.At].Number)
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
