package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"io"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/web/body"
)

// formPaste is the paste that an answer page sends back with each of its buttons.
// The server keeps no paste, so the page holds its text, or the id of a saved one.
type formPaste struct {
	views.FormPaste
	text  string
	saved *store.Paste
	// extracted is set once the failures are extracted, so that a request does that only once.
	extracted *index.Paste
}

func (a *answerer) extract(c echo.Context, p *formPaste) (err error) {
	if p.extracted == nil {
		p.extracted, err = a.matcher.Read(c.Request().Context(), index.Question{Text: p.text, FirstLine: p.PickedFirst, LastLine: p.PickedLast})
	}
	return err
}

// dropPick makes the paste answer as it would if no lines had been picked.
func (p *formPaste) dropPick() {
	if p.PickedFirst > 0 {
		p.PickedFirst, p.PickedLast, p.extracted = 0, 0, nil
	}
}

// exampleIn returns the example of a form paste's failure.
func (a *answerer) exampleIn(c echo.Context, p *formPaste, signature string) (store.Example, error) {
	if err := a.extract(c, p); err != nil {
		return store.Example{}, err
	}
	return p.extracted.Example(signature)
}

func (a *answerer) decodePaste(c echo.Context, fields url.Values) (p *formPaste, err error) {
	p = &formPaste{FormPaste: views.FormPaste{Log: fields.Get("log"), Paste: fields.Get("paste"), Cut: fields.Has("cut")}}
	var firstErr, lastErr error
	p.PickedFirst, firstErr = body.Number(fields, "picked_first")
	p.PickedLast, lastErr = body.Number(fields, "picked_last")
	if err := cmp.Or(firstErr, lastErr); err != nil {
		return nil, err
	}
	if p.Paste == "" {
		p.text, err = body.TextFrom(c, base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(p.Log)), 0)
		return p, err
	}
	p.saved, err = a.loadPaste(c, p.Paste)
	if err != nil {
		return nil, err
	}
	p.text, p.Cut = p.saved.Text, p.saved.Abridged
	return p, nil
}

// encodePaste compresses an answer's paste for the page's forms: all of it if that is
// small enough, and otherwise its end and the surroundings of its failures.
func encodePaste(a *answer.Answer) views.FormPaste {
	const maxTried, maxEncoded = 2 << 20, 120 << 10
	if len(a.Text) <= maxTried {
		if encoded := compress(a.Text); len(encoded) <= maxEncoded {
			return views.FormPaste{Log: encoded}
		}
	}
	for margin := 60; ; margin /= 2 {
		if encoded := compress(abridge(a, margin)); len(encoded) <= maxEncoded || margin == 0 {
			return views.FormPaste{Log: encoded, Cut: true}
		}
	}
}

// abridge keeps the lines within margin of the paste's end and of each failure's first, main and
// last line, and the landmarks. It blanks the others, so that the line numbers stay the same.
func abridge(a *answer.Answer, margin int) string {
	const maxLine, maxLandmark = 32 << 10, 600
	kept := map[int]int{} // how many bytes of each line
	for _, line := range a.Landmarks[max(len(a.Landmarks)-40*(margin+1), 0):] {
		kept[line] = maxLandmark
	}
	keep := func(lines ...int) {
		for _, line := range lines {
			for n := line - margin; n <= line+margin; n++ {
				kept[n] = maxLine
			}
		}
	}
	keep(strings.Count(a.Text, "\n") + 1)
	for i := range a.Failures[:min(len(a.Failures), margin+1)] {
		keep(a.Failures[i].FirstLine, a.Failures[i].Line, a.Failures[i].LastLine)
	}
	for i := range a.Survived[:min(len(a.Survived), margin)] {
		keep(a.Survived[i].FirstLine, a.Survived[i].Line, a.Survived[i].LastLine)
	}
	var b strings.Builder
	n := 0
	for line := range strings.SplitSeq(a.Text, "\n") {
		n++
		b.WriteString(line[:min(len(line), kept[n])])
		b.WriteByte('\n')
	}
	return strings.ToValidUTF8(b.String(), "")
}

func compress(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	// Writing to memory cannot fail.
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return base64.RawURLEncoding.EncodeToString(b.Bytes())
}

func (a *answerer) loadPaste(c echo.Context, id string) (*store.Paste, error) {
	size, err := a.store.PasteSize(c.Request().Context(), id)
	if err == nil {
		err = body.Reserve(c, size)
	}
	if err != nil {
		return nil, err
	}
	return a.store.Paste(c.Request().Context(), id)
}
