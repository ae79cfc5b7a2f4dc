package web

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/views/words"
)

// confirmDelete says what deleting a report or, on a path without an id, a tracker would do.
func (s *Server) confirmDelete(c echo.Context) (err error) {
	ctx := c.Request().Context()
	page := views.DeletePage{Key: reportKey(c)}
	if page.ID != "" {
		r, err := s.Store.Report(ctx, page.Key)
		if err != nil {
			return err
		}
		page.Detail = r.Title
	} else {
		t, err := s.Store.Tracker(ctx, page.Tracker)
		if err != nil {
			return err
		}
		page.Detail, page.Sources = "It has "+words.Count(t.Reports, "report")+".", t.Sources
	}
	if page.Written, err = s.Store.Written(ctx, page.Key); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.ConfirmDelete(&page))
}

func (s *Server) deleteReport(c echo.Context) error {
	return s.deleteWith(c, func() error { return s.Store.DeleteReport(c.Request().Context(), reportKey(c)) })
}

func (s *Server) deleteTracker(c echo.Context) error {
	return s.deleteWith(c, func() error {
		_, err := s.Store.DeleteTracker(c.Request().Context(), pathParam(c, "tracker"))
		return err
	})
}

// deleteWith deletes what the path names and then, if the request asks for that, its history.
func (s *Server) deleteWith(c echo.Context, deleteIt func() error) error {
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	withHistory, err := flag(fields, "history", false)
	if err != nil {
		return err
	}
	ctx, key := c.Request().Context(), reportKey(c)
	if !withHistory {
		return afterDelete(c, "/deleted", deleteIt())
	}
	written, err := s.Store.Written(ctx, key)
	if err != nil {
		return err
	}
	err = deleteIt()
	if err == nil || (errors.Is(err, store.ErrNotFound) && written.Changes > 0) { // only its history may be left
		err = s.Store.Forget(ctx, key)
	}
	return afterDelete(c, "/deleted", err)
}

// afterDelete answers the API's DELETE with no content, and a page's form with the next page.
func afterDelete(c echo.Context, next string, err error) error {
	switch {
	case err != nil:
		return err
	case c.Request().Method == http.MethodDelete:
		return c.NoContent(http.StatusNoContent)
	}
	return redirect(c, next)
}

func (s *Server) removals(c echo.Context) (page views.DeletedPage, err error) {
	const perPage = 50
	if page.Paging, err = readPaging(c, perPage); err != nil {
		return page, err
	}
	page.Removals, err = s.Store.Removals(c.Request().Context(), page.Offset(), page.Limit+1)
	page.Removals, page.More = firstOf(page.Removals, page.Limit)
	return page, err
}

func (s *Server) deletedPage(c echo.Context) error {
	page, err := s.removals(c)
	if err != nil {
		return err
	}
	page.Allowed = page.Query.Has("allowed")
	page.Query.Del("allowed")
	return render(c, http.StatusOK, views.Deleted(&page))
}

type deletedReply struct {
	Deleted []store.Removal `json:"deleted"`
	More    bool            `json:"more"`
}

func (s *Server) deletedAPI(c echo.Context) error {
	page, err := s.removals(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, deletedReply{page.Removals, page.More})
}

// changeDeletedPage allows a report or a tracker back, or deletes the history that is kept for it.
func (s *Server) changeDeletedPage(c echo.Context) error {
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	key := keyIn(fields)
	if fields.Has("forget") {
		return afterDelete(c, "/deleted", s.Store.Forget(c.Request().Context(), key))
	}
	return afterDelete(c, "/deleted?allowed=true", s.Store.Undelete(c.Request().Context(), key))
}

func (s *Server) undeleteAPI(c echo.Context) error {
	if err := s.Store.Undelete(c.Request().Context(), reportKey(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
