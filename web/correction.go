package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

// correction says of a log's failure that it is a report's issue, or is not. The
// report is named by its key, or by its URL, or else is a new one with a title.
type correction struct {
	picked
	Signature string `json:"signature"`
	Same      bool   `json:"same"`
	store.Key
	URL   string `json:"url"`
	Title string `json:"title"`
	// Note is for a new report.
	Note *store.Note `json:"note"`
}

func (s *Server) correct(c echo.Context, paste *index.Paste, r *correction) (*teach.Done, error) {
	lesson, err := teach.Correction(paste, r.Signature, r.Same)
	if err != nil {
		return nil, err
	}
	isNew := r.Key == store.Key{} && r.URL == ""
	switch {
	case r.Note != nil && !isNew:
		return nil, fmt.Errorf("%w note: it goes only with a new known issue; set another report's at its own address", store.ErrInvalid)
	case isNew:
		return s.record(c, r, lesson.Example)
	case r.Key == store.Key{}:
		if r.Key, err = s.reportAt(c, r.URL, r.Title); err != nil {
			return nil, err
		}
	}
	return s.teach(c, store.Teaching{Report: r.Key, Lesson: store.Lesson{Correction: lesson}})
}

// reportAt returns the report with an address, and makes a stub for it if it is not imported.
func (s *Server) reportAt(c echo.Context, address, title string) (store.Key, error) {
	if key, ok := s.ownReportAt(c, address); ok {
		return key, nil
	}
	stub, err := record.Stub(address)
	if err != nil {
		return store.Key{}, err
	}
	if key, err := s.Store.KeyAt(c.Request().Context(), stub.ID, stub.URL); err == nil { // it may be under a name of the team's choosing
		return key, nil
	}
	stub.Title = cmp.Or(strings.TrimSpace(title), stub.Title)
	return s.Store.PutOne(c.Request().Context(), stub)
}

// ownReportAt returns the report whose page in Seenit has an address, under whichever name of this host.
func (s *Server) ownReportAt(c echo.Context, address string) (store.Key, bool) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return store.Key{}, false
	}
	key, ok := views.ParseReportPath(strings.TrimPrefix(u.EscapedPath(), site(c).Prefix))
	if ok && u.Host != "" && u.Scheme+"://"+u.Host != site(c).Origin {
		err = s.Store.CheckExists(c.Request().Context(), key)
	}
	return key, ok && err == nil
}

func (s *Server) record(c echo.Context, r *correction, example store.Example) (*teach.Done, error) {
	if strings.TrimSpace(r.Title) == "" || !r.Same {
		return nil, fmt.Errorf("%w correction: name a report by tracker and id or by url, or give a title to record a new known issue", store.ErrInvalid)
	}
	recording := store.Recording{Title: r.Title, Author: visitor(c).Name, Example: example, Note: r.Note, Undelete: isAdmin(c)}
	return s.teacher.Record(c.Request().Context(), recording)
}

func (s *Server) correctAPI(c echo.Context) error {
	r := correction{Same: true}
	if err := readJSON(c, &r, maxJSONWithLog, true); err != nil {
		return err
	}
	q, err := r.question()
	if err != nil {
		return err
	}
	paste, err := s.Index.Matcher.Read(c.Request().Context(), q)
	if err != nil {
		return err
	}
	done, err := s.correct(c, paste, &r)
	return sendDone(c, done, err)
}

func keyIn(fields url.Values) store.Key {
	return store.Key{Tracker: fields.Get("tracker"), ID: fields.Get("id")}
}

func (s *Server) correctPage(c echo.Context) error {
	p, fields, err := s.readCarried(c)
	if err != nil {
		return err
	}
	if err := s.extract(c, p); err != nil {
		return s.answerAfter(c, p, nil, err)
	}
	done, err := s.correct(c, p.extracted, &correction{Signature: fields.Get("signature"), Same: fields.Has("same"), Key: keyIn(fields)})
	return s.answerAfter(c, p, done, err)
}

func (s *Server) linkPage(c echo.Context) error   { return s.correctByForm(c, views.LinkForm) }
func (s *Server) recordPage(c echo.Context) error { return s.correctByForm(c, views.RecordForm) }

// correctByForm shows a form that asks which report a failure is and, once that is sent, the corrected answer.
func (s *Server) correctByForm(c echo.Context, form views.CorrectionForm) error {
	p, fields, err := s.readCarried(c)
	if err != nil {
		return err
	}
	page := views.CorrectionPage{Carry: p.Carry, URL: fields.Get("url"), Title: fields.Get("title"), Note: noteIn(fields)}
	if page.Example, err = s.exampleIn(c, p, fields.Get("signature")); err != nil {
		return s.answerAfter(c, p, nil, err)
	}
	if !fields.Has("save") {
		return render(c, http.StatusOK, form(&page))
	}
	if page.Secrets, err = s.undecidedSecrets(c, &page.Note, fields); err != nil {
		return err
	}
	if page.Secrets != nil {
		return render(c, http.StatusOK, form(&page))
	}
	r := correction{Signature: page.Example.Signature, Same: true, URL: page.URL, Title: page.Title}
	if !page.Note.IsEmpty() {
		r.Note = &page.Note
	}
	done, err := s.correct(c, p.extracted, &r)
	if status, refusal, ok := refused(err); ok {
		page.Refusal = refusal
		return render(c, status, form(&page))
	}
	return s.answerAfter(c, p, done, err)
}
