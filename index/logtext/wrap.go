package logtext

import (
	"iter"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// sourceLine is a line of the user's text, or several that were one before a
// mail client or editor wrapped it.
type sourceLine struct {
	text               string
	number, lastNumber int
}

// unwrapped yields the lines of a text, rejoined if it was hard-wrapped.
func (c *Cleaner) unwrapped(from Section) iter.Seq[sourceLine] {
	const maxJoined = 20
	text, width := from.Text, c.wrapWidth(from.Text)
	return func(yield func(sourceLine) bool) {
		var held sourceLine
		var previous string
		number := from.Number - 1
		for s := range strings.SplitSeq(text, "\n") {
			s = strings.TrimSuffix(s, "\r")
			if number++; width > 0 && number-held.number < maxJoined && c.continues(previous, s, width) {
				held.text, held.lastNumber = strings.TrimRight(held.text, " ")+" "+lex.SkipSpace(stripQuote(s)), number
			} else {
				if held.number > 0 && !yield(held) {
					return
				}
				held = sourceLine{s, number, number}
			}
			previous = s
		}
		yield(held)
	}
}

// wrapWidth returns the width at which a text was wrapped, or 0 if it was not.
// Any text has a longest line, so it takes a line that was plainly broken.
func (c *Cleaner) wrapWidth(text string) int {
	const minWidth, maxWidth, maxText = 50, 120, 256 << 10
	if len(text) > maxText {
		return 0
	}
	width := 0
	for s := range strings.Lines(text) {
		// A line of one word may be any length: there was nowhere to break it.
		if s = strings.TrimRight(s, " \r\n"); len(s) > width && strings.Contains(lex.SkipSpace(stripQuote(s)), " ") {
			if width = len(s); width > maxWidth && !strings.HasSuffix(s, ")") {
				return 0
			}
		}
	}
	width = min(max(width, minWidth), maxWidth)
	previous := ""
	for s := range strings.Lines(text) {
		s = strings.TrimRight(s, "\r\n")
		if (c.plainlyBroken(previous, s) || (isMailWidth(width) && c.brokenError(previous, s))) && c.continues(previous, s, width) {
			return width
		}
		previous = s
	}
	return 0
}

// plainlyBroken reports whether a line ends in the middle of a frame, of JSON,
// or of a sentence in an error.
func (c *Cleaner) plainlyBroken(previous, next string) bool {
	const minSentence = 60
	previous, next = strings.TrimSpace(stripQuote(previous)), lex.SkipSpace(stripQuote(next))
	if previous == "" || next == "" {
		return false
	}
	p, text := c.StripPrefix(previous)
	text = lex.SkipSpace(text)
	for i := range c.hints {
		if check := c.hints[i].Wrapped; check != nil {
			if wrapped, ok := check(text, next); ok {
				return wrapped
			}
		}
	}
	_, message, _ := lex.ExceptionAtStart(text)
	return (message != "" || p.Level > LevelRoutine) && (len(previous) >= minSentence || strings.HasSuffix(message, ":")) &&
		!strings.HasSuffix(text, ".") &&
		(lex.IsLower(next[0]) || next[0] == '"' || next[0] == '\'') && !strings.HasPrefix(next, "at ")
}

func isMailWidth(width int) bool { return 66 <= width && width <= 80 }

// brokenError reports whether a line that tells of trouble stops in mid-sentence.
// Logs do that by chance too, so it counts only at the widths that mail is wrapped to.
func (c *Cleaner) brokenError(previous, next string) bool {
	previous = strings.TrimSpace(stripQuote(previous))
	opening, _ := lex.FirstField(previous)
	word, _ := lex.FirstField(stripQuote(next))
	return lex.All(strings.TrimSuffix(lex.AfterLast(previous, " "), ","), lex.IsLower) && lex.All(strings.TrimRight(word, ".,:"), lex.IsLower) &&
		word != opening && !lex.HasAnyPrefix(word, "exit", "make", "npm", "error", "fatal", "note", "warning") && c.SoundsLikeTrouble(previous)
}

// continues reports whether next is the rest of previous: its first word would
// not have fitted, and it does not look like the start of a line.
func (c *Cleaner) continues(previous, next string, width int) bool {
	text := stripQuote(next)
	word, _ := lex.FirstField(text)
	previous = strings.TrimRight(previous, " ")
	if word == "" || stripQuote(previous) == "" || len(previous)+1+len(word) <= width {
		return false
	}
	if p, rest := c.StripPrefix(text); p.Stamped || (rest != text && text[0] != '[' && text[0] != '(') {
		return false
	}
	for i := range c.hints {
		if h := &c.hints[i]; (h.EndsLine != nil && h.EndsLine(stripQuote(previous))) || (h.StartsLine != nil && h.StartsLine(text)) {
			return false
		}
	}
	_, _, isException := lex.ExceptionAtStart(text)
	return !isException || lex.HasAnySuffix(previous, ":", `"`)
}
