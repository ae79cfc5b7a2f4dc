package logtext

import (
	"iter"
	"slices"
)

// sourceLine is a line of the user's text, or several that were one before a mail client wrapped it
// or a container runtime split it. Those lie from number to lastNumber.
type sourceLine struct {
	text               string
	number, lastNumber int
}

// sourceLines yields the lines of a section whole, and in the order in which they were written.
func (c *Cleaner) sourceLines(s Section) iter.Seq[sourceLine] {
	lines := c.unwrapped(s)
	if isCSV(s.Text) {
		lines = csvMessages(lines)
	}
	if c.isNewestFirst(lines) {
		lines = slices.Values(oldestFirst(slices.Collect(lines)))
	}
	if mayHavePartials(s.Text) {
		lines = joinPartials(lines)
	}
	return lines
}
