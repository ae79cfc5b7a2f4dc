package logtext

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// A Marker is something that always starts a line. Finding it in mid-line shows
// where a line break was lost or an unknown prefix ends.
type Marker struct {
	// Start is the literal that the line begins with.
	Start string
	// Length measures the line at the start of s. It returns 0 if there is no such
	// line after all, and a negative number if the line's end is unknown.
	Length func(s string) int
}

// Always marks every line that begins with start.
func Always(start string) Marker { return Marker{start, func(string) int { return -1 }} }

// Starting marks a line that begins with start and with a match of the pattern.
func Starting(start, pattern string) Marker {
	re := regexp.MustCompile("^(?:" + pattern + ")")
	return Marker{start, func(s string) int {
		if re.MatchString(s) {
			return -1
		}
		return 0
	}}
}

// Exactly is like Starting, but the line ends where the match does.
func Exactly(start, pattern string) Marker {
	re := regexp.MustCompile("^(?:" + pattern + ")")
	return Marker{start, func(s string) int { return len(re.FindString(s)) }}
}

// markerBreaks returns the ascending offsets at which text holds a lost line break,
// going by the markers of some formats. pairs is the filter of text, or of a line that it is part of.
func markerBreaks(text string, pairs *pairFilter, formats []Hints) []int {
	const minLength = 30
	indent := lex.Span(text, lex.IsSpace)
	if len(text)-indent < minLength {
		return nil
	}
	var found []markedLine
	isInside := func(gate string) bool { return !pairs.rulesOut(gate) && strings.Contains(text[indent+1:], gate) }
	for i := range formats {
		if h := &formats[i]; slices.ContainsFunc(h.Gates, isInside) {
			found = appendMarked(found, text, h.Markers)
		}
	}
	slices.SortFunc(found, func(a, b markedLine) int { return a.start - b.start })
	var cuts []int
	end := 0
	for _, m := range found {
		if m.start < end {
			continue // inside the line before
		}
		end = m.end
		if m.start > indent {
			cuts = append(cuts, m.start, m.end)
		} else if m.end > m.start && found[len(found)-1].start >= m.end {
			cuts = append(cuts, m.end)
		}
	}
	return dropBlankCuts(text, cuts)
}

// markedLine is a line found by a marker. If its end is unknown, end equals start.
type markedLine struct{ start, end int }

func appendMarked(found []markedLine, text string, markers []Marker) []markedLine {
	const maxMarked = 600
	for _, m := range markers {
		for _, at := range occurrences(text, m.Start) {
			if at > 0 && (lex.IsAlnum(text[at-1]) || text[at-1] == '/') {
				continue
			}
			if n := m.Length(lex.Head(text[at:], maxMarked)); n != 0 {
				found = append(found, markedLine{at, at + max(n, 0)})
			}
		}
	}
	return found
}

// dropBlankCuts drops the cuts that would leave a piece of nothing but space.
func dropBlankCuts(text string, cuts []int) []int {
	start := 0
	return slices.DeleteFunc(cuts, func(cut int) bool {
		blank := lex.SkipSpace(text[start:cut]) == "" || lex.Span(text[cut:], lex.IsSpace) == len(text)-cut
		if !blank {
			start = cut
		}
		return blank
	})
}
