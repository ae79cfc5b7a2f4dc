package logtext

import (
	"iter"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// unwrapped yields the lines of a text, rejoined if it was hard-wrapped.
func (c *Cleaner) unwrapped(from Section) iter.Seq[sourceLine] {
	const maxJoined = 20
	text, width := from.Text, c.wrapWidth(from.Text)
	return func(yield func(sourceLine) bool) {
		var pending sourceLine
		var previous string
		number := from.Number - 1
		for s := range strings.SplitSeq(text, "\n") {
			s = strings.TrimSuffix(s, "\r")
			number++
			if width > 0 && number-pending.number < maxJoined && c.continues(previous, s, width) {
				pending.text, pending.lastNumber = strings.TrimRight(pending.text, " ")+" "+lex.SkipSpace(stripQuote(s)), number
			} else {
				if pending.number > 0 && !yield(pending) {
					return
				}
				pending = sourceLine{s, number, number}
			}
			previous = s
		}
		yield(pending)
	}
}

// wrapWidth returns the width at which a text was hard-wrapped, or 0 if it was not. A text counts as
// wrapped only if some line is clearly broken.
func (c *Cleaner) wrapWidth(text string) int {
	const minWidth, maxWidth, maxText = 50, 120, 256 << 10
	if len(text) > maxText {
		return 0
	}
	width := 0
	for s := range strings.Lines(text) {
		// A line of one word may be any length: there was nowhere to break it.
		s = strings.TrimRight(s, " \r\n")
		if len(s) > width && strings.Contains(lex.SkipSpace(stripQuote(s)), " ") {
			width = len(s)
			if width > maxWidth && !strings.HasSuffix(s, ")") {
				return 0
			}
		}
	}
	width = min(max(width, minWidth), maxWidth)
	previous := ""
	for s := range strings.Lines(text) {
		s = strings.TrimRight(s, "\r\n")
		if (c.clearlyWrapped(previous, s) || (isMailWidth(width) && c.endsMidSentence(previous, s))) && c.continues(previous, s, width) {
			return width
		}
		previous = s
	}
	return 0
}

// clearlyWrapped reports whether a line ends in the middle of a frame, of JSON,
// or of a sentence in an error.
func (c *Cleaner) clearlyWrapped(previous, next string) bool {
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
		(lex.IsLower(next[0]) || next[0] == '"' || next[0] == '\'') && !strings.HasPrefix(next, "at ") && !lex.HasAnyPrefix(next, "npm ", "make: ", "exit ")
}

func isMailWidth(width int) bool { return 66 <= width && width <= 80 }

// endsMidSentence reports whether an error line stops in mid-sentence. Logs also do that by chance, so
// the caller asks only at the widths that mail is wrapped to.
func (c *Cleaner) endsMidSentence(previous, next string) bool {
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
