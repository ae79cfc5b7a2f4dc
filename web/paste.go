package web

import (
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/plaintext"
	"github.com/seenit-kb/seenit/views"
)

const defaultPasteDays = 30

// savedPaste is a paste as the API gives it.
type savedPaste struct {
	*store.Paste
	URL    string         `json:"url"`
	Answer *answer.Answer `json:"answer,omitempty"`
}

func (s *Server) savePaste(c echo.Context, text string, days int) (*store.Paste, error) {
	const maxDays = 3650
	if days < 0 || days > maxDays {
		return nil, fmt.Errorf("%w days %d: it must be from 1 to %d, or 0 to keep the paste until it is deleted", store.ErrInvalid, days, maxDays)
	}
	return s.Store.SavePaste(c.Request().Context(), visitor(c).Name, text, time.Duration(days)*24*time.Hour)
}

func (s *Server) sharePage(c echo.Context) error {
	carried, fields, err := s.readCarried(c)
	if err != nil {
		return err
	}
	days, err := number(fields, "days")
	if err != nil {
		return err
	}
	saved, err := s.savePaste(c, carried.text, days)
	if err != nil {
		return err
	}
	return redirect(c, views.PastePath(saved.ID))
}

func (s *Server) savePasteAPI(c echo.Context) (err error) {
	r := struct {
		Text string `json:"text"`
		Days int    `json:"days"`
	}{Days: defaultPasteDays}
	if c.QueryParam("days") != "" {
		r.Days, err = number(c.QueryParams(), "days")
	}
	if err == nil && mediaType(c) == echo.MIMEApplicationJSON {
		err = readJSON(c, &r, maxJSONWithLog, true)
	} else if err == nil {
		r.Text, err = readBody(c)
	}
	if err == nil && len(r.Text) > plaintext.MaxSize {
		err = plaintext.ErrTooLarge
	}
	if err != nil {
		return err
	}
	saved, err := s.savePaste(c, r.Text, r.Days)
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderLocation, site(c).Path(apiPrefix+views.PastePath(saved.ID)))
	return c.JSON(http.StatusCreated, savedPaste{Paste: saved, URL: site(c).URL(views.PastePath(saved.ID))})
}

func (s *Server) loadPaste(c echo.Context, id string) (*store.Paste, error) {
	size, err := s.Store.PasteSize(c.Request().Context(), id)
	if err == nil {
		err = reserve(c)(size)
	}
	if err != nil {
		return nil, err
	}
	return s.Store.Paste(c.Request().Context(), id)
}

func (s *Server) pastePage(c echo.Context) error {
	saved, err := s.loadPaste(c, c.Param("id"))
	if err != nil {
		return err
	}
	c.Response().Header().Set("X-Robots-Tag", "noindex")
	return s.renderAnswer(c, &carried{text: saved.Text, saved: saved}, views.AnswerPage{})
}

func (s *Server) pasteAPI(c echo.Context) error {
	saved, err := s.loadPaste(c, c.Param("id"))
	if err != nil {
		return err
	}
	answer, err := s.match(c.Request().Context(), index.Question{Text: saved.Text}, false)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, savedPaste{saved, site(c).URL(views.PastePath(saved.ID)), answer})
}

// checkOwnsPaste returns an error unless the sender may delete the paste in the path.
func (s *Server) checkOwnsPaste(c echo.Context) error {
	owner, err := s.Store.PasteOwner(c.Request().Context(), c.Param("id"))
	if err == nil && !visitor(c).MayDelete(owner) {
		return echo.NewHTTPError(http.StatusForbidden, "only the person who saved this paste, or an admin, may delete it")
	}
	return err
}

func (s *Server) confirmDeletePaste(c echo.Context) error {
	if err := s.checkOwnsPaste(c); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.ConfirmDeletePaste(c.Param("id")))
}

func (s *Server) deletePaste(c echo.Context) error {
	if err := s.checkOwnsPaste(c); err != nil {
		return err
	}
	return afterDelete(c, "/", s.Store.DeletePaste(c.Request().Context(), c.Param("id")))
}
