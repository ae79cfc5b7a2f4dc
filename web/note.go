package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

type noteRequest struct {
	store.Note
	Base string `json:"base"`
}

func (s *Server) saveNoteAPI(c echo.Context) error {
	var r noteRequest
	if err := readJSON(c, &r, maxSmallBody, true); err != nil {
		return err
	}
	done, err := s.teach(c, store.Teaching{Report: reportKey(c), Lesson: store.Lesson{Note: &r.Note}, Base: r.Base})
	return sendDone(c, done, err)
}

func (s *Server) removeNoteAPI(c echo.Context) error {
	done, err := s.teach(c, store.Teaching{Report: reportKey(c), Lesson: store.Lesson{Note: &store.Note{}}, Remove: true, Base: c.QueryParam("base")})
	return sendDone(c, done, err)
}

func noteIn(fields url.Values) store.Note {
	list := func(name string) []string {
		return strings.FieldsFunc(strings.TrimSpace(fields.Get(name)), func(r rune) bool { return r == ',' })
	}
	return store.Note{
		Cause: fields.Get("cause"), Workaround: fields.Get("workaround"), Fix: fields.Get("fix"),
		Affected: list("affected"), FixedIn: list("fixed_in"), Flake: fields.Has("flake"), Verbatim: fields.Get("secrets") == "keep",
	}
}

// undecidedSecrets returns what redaction would hide in a form's note, or nil if that is nothing or its writer has seen just that and chosen.
func (s *Server) undecidedSecrets(c echo.Context, note *store.Note, fields url.Values) (*views.Secrets, error) {
	redactor, err := s.Store.Redactor(c.Request().Context())
	if err != nil {
		return nil, err
	}
	lines := note.Hidden(redactor)
	shown := strings.ReplaceAll(fields.Get("shown"), "\r\n", "\n")
	if len(lines) == 0 || (fields.Has("secrets") && shown == strings.Join(lines, "\n")) {
		return nil, nil
	}
	return &views.Secrets{Lines: lines, Required: !note.MayBeVerbatim(redactor)}, nil
}

// editing returns the report in a request's path, and the latest edit of one of its lessons, which may be nil.
func (s *Server) editing(c echo.Context, key store.Key, on store.Lesson) (views.Editing, error) {
	r, err := s.Store.Report(c.Request().Context(), key)
	if err != nil {
		return views.Editing{}, err
	}
	history, err := s.Store.History(c.Request().Context(), key)
	e := views.Editing{Report: r, Latest: history.Latest(on)}
	if e.Latest != nil {
		e.Base = e.Latest.ID
	}
	return e, err
}

// refuse notes why a form was not saved, and returns its status. After a conflict the
// page shows the other person's version, so saving again may replace that.
func refuse(e *views.Editing, sentBase string, err error) (status int, ok bool) {
	if status, e.Refusal, ok = refused(err); !errors.Is(err, store.ErrConflict) {
		e.Base = sentBase
	}
	e.Conflict = errors.Is(err, store.ErrConflict)
	return status, ok
}

func (s *Server) notePage(c echo.Context) error {
	e, err := s.editing(c, reportKey(c), store.Lesson{Note: &store.Note{}})
	if err != nil {
		return err
	}
	var note store.Note
	if e.InForce() {
		note = *e.Latest.Note
	}
	return render(c, http.StatusOK, views.NoteForm(&e, &note, nil))
}

func (s *Server) saveNotePage(c echo.Context) error {
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	note := noteIn(fields)
	t := store.Teaching{Report: reportKey(c), Lesson: store.Lesson{Note: &note}, Remove: fields.Has("remove"), Base: fields.Get("base")}
	secrets, err := s.undecidedSecrets(c, &note, fields)
	if err != nil {
		return err
	}
	var failure error
	if secrets == nil || t.Remove {
		if _, failure = s.teach(c, t); failure == nil {
			return redirect(c, views.ReportPath(t.Report))
		}
	}
	e, err := s.editing(c, t.Report, t.Lesson)
	if err != nil {
		return err
	}
	status, ok := refuse(&e, t.Base, failure)
	if failure != nil && !ok {
		return failure
	}
	return render(c, cmp.Or(status, http.StatusOK), views.NoteForm(&e, &note, secrets))
}
