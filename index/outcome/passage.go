package outcome

import (
	"strings"

	"github.com/seenit-kb/seenit/store"
)

// maxQuote is the greatest length of a quote, in characters.
const maxQuote = 400

// passage is a part of one of a report's texts.
type passage struct {
	part   store.Part
	offset int
	text   string
}

func (p passage) found() bool { return p.text != "" }

// after reports whether p comes later in the thread than q.
func (p passage) after(q passage) bool {
	return p.part > q.part || p.part == q.part && p.offset > q.offset
}

func (p passage) slice(from, to int) passage {
	return passage{part: p.part, offset: p.offset + from, text: p.text[from:to]}
}

func (p passage) from(offset int) passage { return p.slice(offset, len(p.text)) }

// cutLine splits p after its first line.
func (p passage) cutLine() (line, rest passage) {
	end := strings.IndexByte(p.text, '\n') + 1
	if end == 0 {
		end = len(p.text)
	}
	return p.slice(0, end), p.from(end)
}

// firstLine returns the first line of p that is not blank.
func (p passage) firstLine() passage {
	line, _ := p.from(len(p.text) - len(strings.TrimLeft(p.text, " \t\r\n"))).cutLine()
	return line
}

// quote returns p on one line, cut short with an ellipsis if it is too long.
func (p passage) quote(r *store.Report) store.Quote {
	if !p.found() {
		return store.Quote{}
	}
	q := store.Quote{Part: p.part, Text: clip(strings.Join(strings.Fields(p.text), " "))}
	if p.part > 0 {
		q.Author = r.Comments[p.part-1].Author
	}
	return q
}

func clip(text string) string {
	count := 0
	for i := range text {
		count++
		if count < maxQuote {
			continue
		}
		if space := strings.LastIndexByte(text[:i], ' '); space > i/2 {
			i = space
		}
		return text[:i] + "…"
	}
	return text
}
