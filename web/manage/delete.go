package manage

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/views/words"
	"github.com/seenit-kb/seenit/web/body"
	"github.com/seenit-kb/seenit/web/respond"
)

// Deletions has the handlers that delete reports and trackers, and allow them back.
type Deletions struct{ Store *store.Store }

// ConfirmPage says what deleting a report or, on a path without an id, a tracker would do.
func (h *Deletions) ConfirmPage(c echo.Context) (err error) {
	ctx := c.Request().Context()
	page := views.DeletePage{Key: body.ReportKey(c)}
	if page.ID != "" {
		page.Detail, err = h.Store.Title(ctx, page.Key)
		if err != nil {
			return err
		}
	} else {
		t, err := h.Store.Tracker(ctx, page.Tracker)
		if err != nil {
			return err
		}
		page.Detail, page.Sources = "It has "+words.Count(t.Reports, "report")+".", t.Sources
	}
	page.Edits, err = h.Store.CountEdits(ctx, page.Key)
	if err != nil {
		return err
	}
	return respond.Page(c, http.StatusOK, views.ConfirmDelete(&page))
}

// DeleteReport deletes a report, for the form and the API.
func (h *Deletions) DeleteReport(c echo.Context, fields url.Values) error {
	return h.deleteWith(c, fields, func() error { return h.Store.DeleteReport(c.Request().Context(), body.ReportKey(c)) })
}

// DeleteTracker deletes a tracker and its reports, for the form and the API.
func (h *Deletions) DeleteTracker(c echo.Context, fields url.Values) error {
	return h.deleteWith(c, fields, func() error {
		_, err := h.Store.DeleteTracker(c.Request().Context(), body.PathParam(c, "tracker"))
		return err
	})
}

// deleteWith deletes what the path names and then, if the request asks for that, its history.
func (h *Deletions) deleteWith(c echo.Context, fields url.Values, deleteIt func() error) error {
	withHistory, err := body.Flag(fields, "history", false)
	if err != nil {
		return err
	}
	ctx, key := c.Request().Context(), body.ReportKey(c)
	if !withHistory {
		return respond.Deleted(c, "/deleted", deleteIt())
	}
	written, err := h.Store.CountEdits(ctx, key)
	if err != nil {
		return err
	}
	err = deleteIt()
	if err == nil || (errors.Is(err, store.ErrNotFound) && written.Changes > 0) { // only its history may be left
		err = h.Store.Forget(ctx, key)
	}
	return respond.Deleted(c, "/deleted", err)
}

// List returns a page of what was deleted.
func (h *Deletions) List(c echo.Context) (page views.DeletedPage, err error) {
	const perPage = 50
	page.Removals, page.Paging, err = body.ListPage(c, perPage, h.Store.Removals)
	return page, err
}

// ListPage shows what was deleted.
func (h *Deletions) ListPage(c echo.Context) error {
	page, err := h.List(c)
	if err != nil {
		return err
	}
	page.Allowed = page.Query.Has("allowed")
	page.Query.Del("allowed")
	return respond.Page(c, http.StatusOK, views.Deleted(&page))
}

// ChangePage allows a report or a tracker back, or deletes the history that is kept for it.
func (h *Deletions) ChangePage(c echo.Context, fields url.Values) error {
	key := body.KeyIn(fields)
	if fields.Has("forget") {
		return respond.Deleted(c, "/deleted", h.Store.Forget(c.Request().Context(), key))
	}
	return respond.Deleted(c, "/deleted?allowed=true", h.Store.Undelete(c.Request().Context(), key))
}

// UndeleteAPI allows a report or a tracker to be imported again.
func (h *Deletions) UndeleteAPI(c echo.Context) error {
	if err := h.Store.Undelete(c.Request().Context(), body.ReportKey(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
