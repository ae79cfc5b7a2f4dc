package extract

import (
	"context"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// Within returns the failures on lines first to last of a text, numbered as in the whole text. The
// caller knows that there is a failure, so if no dialect finds one, the line with the most words is
// taken as its message. The result is empty only if the lines have no words.
func Within(ctx context.Context, text string, first, last int) ([]signature.Failure, error) {
	first = max(first, 1)
	s := logtext.Section{Text: logtext.Lines(text, first, last), Number: first}
	var found tally
	var fallback *entry
	scanSection(s, func(w *window) bool {
		for _, e := range w.entries {
			found.add(e)
		}
		if len(found.entries) == 0 && fallback == nil {
			fallback = wordiest(w.Lines)
		}
		return ctx.Err() == nil
	})
	if len(found.entries) == 0 && fallback != nil {
		found.add(fallback)
	}
	return found.distinct(nil).Failures, ctx.Err()
}

// wordiest makes one failure of all the lines. Its message is the line with the most words.
func wordiest(lines []logtext.Line) *entry {
	at, most := 0, 0
	for i := range lines {
		if words := len(signature.Words(lines[i].Text)); words > most {
			at, most = i, words
		}
	}
	if most == 0 {
		return nil
	}
	e := newEntry(dialect.FromLines(lines, at, dialect.ErrorLine))
	e.sign(new(signature.Signer))
	return e
}
