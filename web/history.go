package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

// teach makes a change on behalf of the request's sender.
func (s *Server) teach(c echo.Context, t store.Teaching) (*teach.Done, error) {
	t.Author = visitor(c).Name
	return s.teacher.Edit(c.Request().Context(), t)
}

func (s *Server) undo(c echo.Context, key store.Key, id string) (*teach.Done, error) {
	return s.teacher.Undo(c.Request().Context(), key, id, visitor(c).Name)
}

func sendDone(c echo.Context, done *teach.Done, err error) error {
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, done)
}

type historyReply struct {
	History store.History `json:"history"`
}

func (s *Server) historyAPI(c echo.Context) error {
	if err := s.Store.CheckExists(c.Request().Context(), reportKey(c)); err != nil {
		return err
	}
	history, err := s.Store.History(c.Request().Context(), reportKey(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, historyReply{history})
}

func (s *Server) undoAPI(c echo.Context) error {
	done, err := s.undo(c, reportKey(c), pathParam(c, "edit"))
	return sendDone(c, done, err)
}

func (s *Server) undoPage(c echo.Context) error {
	if _, err := s.undo(c, reportKey(c), pathParam(c, "edit")); err != nil {
		return err
	}
	return redirect(c, ownPath(c.QueryParam("back"), views.ReportPath(reportKey(c))+"#history"))
}

func (s *Server) undoFromAnswerPage(c echo.Context) error {
	p, fields, err := s.readCarried(c)
	if err != nil {
		return err
	}
	done, err := s.undo(c, keyIn(fields), fields.Get("edit"))
	return s.answerAfter(c, p, done, err)
}
