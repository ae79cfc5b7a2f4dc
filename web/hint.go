package web

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

// hintRequest marks a log's failure as its cause or as noise, or the log as that of a green run.
// A signature that Seenit knows needs no log.
type hintRequest struct {
	picked
	Kind      store.HintKind `json:"kind"`
	Signature string         `json:"signature"`
}

func (s *Server) hint(c echo.Context, r *hintRequest) (*teach.Done, error) {
	q, err := r.question()
	if err != nil {
		return nil, err
	}
	return s.teacher.Hint(c.Request().Context(), teach.HintRequest{Kind: r.Kind, Log: q, Signature: r.Signature, Author: visitor(c).Name})
}

func (s *Server) hintAPI(c echo.Context) error {
	var r hintRequest
	if err := readJSON(c, &r, maxJSONWithLog, true); err != nil {
		return err
	}
	done, err := s.hint(c, &r)
	return sendDone(c, done, err)
}

func (s *Server) hintPage(c echo.Context) error {
	p, fields, err := s.readCarried(c)
	if err != nil {
		return err
	}
	r := hintRequest{picked: picked{Text: p.text}, Kind: store.HintKind(fields.Get("kind")), Signature: fields.Get("signature")}
	if r.Signature == "" {
		var firstErr, lastErr error
		r.FirstLine, firstErr = number(fields, "first_line")
		r.LastLine, lastErr = number(fields, "last_line")
		if err = cmp.Or(firstErr, lastErr); err == nil && r.FirstLine == 0 {
			err = fmt.Errorf("%w lines: give the number of the first", store.ErrInvalid)
		}
	}
	var done *teach.Done
	if err == nil {
		done, err = s.hint(c, &r)
	}
	return s.answerAfter(c, p, done, err)
}

// greenRunPage asks for the log of a green run and, once that is sent, shows the answer without its errors.
func (s *Server) greenRunPage(c echo.Context) error {
	if mediaType(c) != echo.MIMEMultipartForm {
		p, _, err := s.readCarried(c)
		if err != nil {
			return err
		}
		return render(c, http.StatusOK, views.GreenRun(p.Carry, ""))
	}
	text, fields, unread := readForm(c)
	if unread != nil && len(fields) == 0 {
		return unread
	}
	p, err := s.unpack(c, fields)
	if err != nil {
		return err
	}
	var done *teach.Done
	if err = unread; err == nil {
		done, err = s.hint(c, &hintRequest{picked: picked{Text: text}, Kind: store.GreenRun})
	}
	if status, refusal, ok := refused(err); ok {
		return render(c, status, views.GreenRun(p.Carry, refusal))
	}
	return s.answerAfter(c, p, done, err)
}

func (s *Server) noisePage(c echo.Context) error {
	if _, err := s.hint(c, &hintRequest{Kind: store.Noise, Signature: c.Param("id")}); err != nil {
		return err
	}
	return redirect(c, views.SignaturePath(c.Param("id")))
}
