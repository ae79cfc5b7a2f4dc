package web

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/plaintext"
	"github.com/seenit-kb/seenit/views"
)

// carried is the paste that an answer page sends back with each of its buttons.
// The server keeps no paste, so the page carries it, or the id of a saved one.
type carried struct {
	views.Carry
	text  string
	saved *store.Paste
	// extracted is set once the failures are extracted, so that a request does that only once.
	extracted *index.Paste
}

func (s *Server) extract(c echo.Context, p *carried) (err error) {
	if p.extracted == nil {
		p.extracted, err = s.Index.Matcher.Read(c.Request().Context(), index.Question{Text: p.text})
	}
	return err
}

// exampleIn returns the example of a carried paste's failure.
func (s *Server) exampleIn(c echo.Context, p *carried, signature string) (store.Example, error) {
	if err := s.extract(c, p); err != nil {
		return store.Example{}, err
	}
	return p.extracted.Example(signature)
}

func (s *Server) readCarried(c echo.Context) (*carried, url.Values, error) {
	fields, err := readFields(c)
	if err != nil {
		return nil, nil, err
	}
	p, err := s.unpack(c, fields)
	return p, fields, err
}

func (s *Server) unpack(c echo.Context, fields url.Values) (p *carried, err error) {
	p = &carried{Carry: views.Carry{Log: fields.Get("log"), Paste: fields.Get("paste"), Cut: fields.Has("cut")}}
	if p.Paste == "" {
		p.text, err = plaintext.ReadWithin(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(p.Log)), 0, plaintext.MaxSize, reserve(c))
		return p, unreadable(err)
	}
	if p.saved, err = s.loadPaste(c, p.Paste); err != nil {
		return nil, err
	}
	p.text = p.saved.Text
	return p, nil
}

// pack makes what a page carries of an answer's paste: all of it if that is
// light, and otherwise its end and the surroundings of its failures.
func pack(a *answer.Answer) views.Carry {
	const maxTried, maxPacked = 2 << 20, 120 << 10
	if len(a.Text) <= maxTried {
		if packed := compress(a.Text); len(packed) <= maxPacked {
			return views.Carry{Log: packed}
		}
	}
	for reach := 60; ; reach /= 2 {
		if packed := compress(around(a, reach)); len(packed) <= maxPacked || reach == 0 {
			return views.Carry{Log: packed, Cut: true}
		}
	}
}

// around blanks the lines of a paste that are out of reach of its end and of the
// ends of its failures, so that the rest keep their numbers.
func around(a *answer.Answer, reach int) string {
	const maxLine = 32 << 10
	kept := map[int]bool{}
	keep := func(lines ...int) {
		for _, line := range lines {
			for n := line - reach; n <= line+reach; n++ {
				kept[n] = true
			}
		}
	}
	keep(strings.Count(a.Text, "\n") + 1)
	for i := range a.Failures[:min(len(a.Failures), reach+1)] {
		keep(a.Failures[i].FirstLine, a.Failures[i].Line, a.Failures[i].LastLine)
	}
	var b strings.Builder
	n := 0
	for line := range strings.SplitSeq(a.Text, "\n") {
		if n++; kept[n] {
			b.WriteString(line[:min(len(line), maxLine)])
		}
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

// renderAnswer matches a carried paste afresh. It was sighted when it was first pasted.
func (s *Server) renderAnswer(c echo.Context, p *carried, page views.AnswerPage) (err error) {
	if err := s.Index.Follower.AwaitBriefly(c.Request().Context()); err != nil {
		return err
	}
	if err := s.extract(c, p); err != nil {
		return err
	}
	page.Answer, err = s.Index.Matcher.MatchRead(c.Request().Context(), p.extracted)
	if err != nil {
		return err
	}
	s.metrics.answers.WithLabelValues(string(page.Answer.Verdict)).Inc()
	if page.Carry, page.Saved = p.Carry, p.saved; p.saved != nil {
		page.Carry = views.Carry{Paste: p.saved.ID}
	}
	status := http.StatusOK
	if page.Refusal != "" {
		status = http.StatusBadRequest
	}
	return render(c, status, views.Answer(&page))
}

// answerAgain goes back from a form. The browser sends what was typed there too, which may be a whole log.
func (s *Server) answerAgain(c echo.Context) error {
	fields, err := readFieldsUpTo(c, plaintext.MaxSize)
	if err != nil {
		return err
	}
	p, err := s.unpack(c, fields)
	if err != nil {
		return err
	}
	return s.renderAnswer(c, p, views.AnswerPage{})
}

// answerAfter shows the answer once something was taught from it, or why that was refused.
func (s *Server) answerAfter(c echo.Context, p *carried, done *teach.Done, err error) error {
	if _, refusal, ok := refused(err); ok {
		return s.renderAnswer(c, p, views.AnswerPage{Refusal: refusal})
	} else if err != nil {
		return err
	}
	return s.renderAnswer(c, p, views.AnswerPage{Done: done})
}
