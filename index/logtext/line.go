package logtext

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// Line is one line as the program wrote it. Several may come from one line of
// the user's text, when line breaks were escaped or lost on the way.
type Line struct {
	Prefix
	// Text has no prefix and no space at either end.
	Text string
	// Number and LastNumber differ when the line was wrapped or split. They are the user's, so they
	// need not rise from one line to the next.
	Number, LastNumber int
	Indent             int
	// Gap is set when a blank line came before.
	Gap bool
	// Trouble is set when Text holds a word that failures use.
	Trouble bool

	pairs pairFilter
}

// MayContain is a quick test that passes every literal in the line's text, and few others.
func (l *Line) MayContain(literal string) bool { return !l.pairs.rulesOut(literal) }

// Contains reports whether the line's text contains a literal.
func (l *Line) Contains(literal string) bool {
	return l.MayContain(literal) && strings.Contains(l.Text, literal)
}

// Excerpt renders lines as text. It leaves out the middle of a long run, since the useful parts of a
// trace are at its ends.
func Excerpt(lines []Line) string {
	const ends, maxLine = 40, 600
	var b strings.Builder
	for i, l := range lines {
		if i >= ends && i < len(lines)-ends {
			if i == ends {
				b.WriteString("…\n")
			}
			continue
		}
		b.WriteString("        "[:min(l.Indent, 8)])
		b.WriteString(lex.Clip(l.Text, maxLine))
		b.WriteByte('\n')
	}
	return b.String()
}

// Lines returns lines first to last of a text, counting from 1, without the last line break.
func Lines(text string, first, last int) string {
	for n := 1; n < first && text != ""; n++ {
		_, text, _ = strings.Cut(text, "\n")
	}
	rest := text
	for n := first; n <= last && rest != ""; n++ {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return strings.TrimSuffix(text[:len(text)-len(rest)], "\n")
}
