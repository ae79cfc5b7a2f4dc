package manage

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/views/words"
	"github.com/seenit-kb/seenit/web/body"
	"github.com/seenit-kb/seenit/web/respond"
)

// Deletions has the handlers that delete reports and trackers, and allow them back.
type Deletions struct{ store *store.Store }

// NewDeletions returns the handlers for a store's reports and trackers.
func NewDeletions(s *store.Store) *Deletions { return &Deletions{s} }

// ConfirmPage says what deleting a report or, on a path without an id, a tracker would do.
func (h *Deletions) ConfirmPage(c echo.Context) (err error) {
	ctx := c.Request().Context()
	page := views.DeletePage{Key: body.ReportKey(c)}
	if page.ID != "" {
		page.Detail, err = h.store.Title(ctx, page.Key)
		if err != nil {
			return err
		}
	} else {
		t, err := h.store.Tracker(ctx, page.Tracker)
		if err != nil {
			return err
		}
		page.Detail, page.Sources = "It has "+words.Count(t.Reports, "report")+".", t.Sources
	}
	page.Edits, err = h.store.CountEdits(ctx, page.Key)
	if err != nil {
		return err
	}
	return respond.Page(c, http.StatusOK, views.ConfirmDelete(&page))
}

// DeleteReport deletes a report, for the form and the API.
func (h *Deletions) DeleteReport(c echo.Context) error {
	return h.deleteWith(c, func() error { return h.store.DeleteReport(c.Request().Context(), body.ReportKey(c)) })
}

// DeleteTracker deletes a tracker and its reports, for the form and the API.
func (h *Deletions) DeleteTracker(c echo.Context) error {
	return h.deleteWith(c, func() error {
		_, err := h.store.DeleteTracker(c.Request().Context(), body.PathParam(c, "tracker"))
		return err
	})
}

// deleteWith deletes what the path names and then, if the request asks for that, its history.
func (h *Deletions) deleteWith(c echo.Context, deleteIt func() error) error {
	fields, err := body.Fields(c)
	if err != nil {
		return err
	}
	withHistory, err := body.Flag(fields, "history", false)
	if err != nil {
		return err
	}
	ctx, key := c.Request().Context(), body.ReportKey(c)
	if !withHistory {
		return respond.Deleted(c, "/deleted", deleteIt())
	}
	written, err := h.store.CountEdits(ctx, key)
	if err != nil {
		return err
	}
	err = deleteIt()
	if err == nil || (errors.Is(err, store.ErrNotFound) && written.Changes > 0) { // only its history may be left
		err = h.store.Forget(ctx, key)
	}
	return respond.Deleted(c, "/deleted", err)
}

func (h *Deletions) removals(c echo.Context) (page views.DeletedPage, err error) {
	const perPage = 50
	page.Paging, err = body.Paging(c, perPage)
	if err != nil {
		return page, err
	}
	page.Removals, err = h.store.Removals(c.Request().Context(), page.Offset(), page.Limit+1)
	page.Removals, page.More = respond.CutPage(page.Removals, page.Limit)
	return page, err
}

// ListPage shows what was deleted.
func (h *Deletions) ListPage(c echo.Context) error {
	page, err := h.removals(c)
	if err != nil {
		return err
	}
	page.Allowed = page.Query.Has("allowed")
	page.Query.Del("allowed")
	return respond.Page(c, http.StatusOK, views.Deleted(&page))
}

type deletedReply struct {
	Deleted []store.Removal `json:"deleted"`
	More    bool            `json:"more"`
}

// ListAPI returns what was deleted.
func (h *Deletions) ListAPI(c echo.Context) error {
	page, err := h.removals(c)
	return respond.JSON(c, deletedReply{page.Removals, page.More}, err)
}

// ChangePage allows a report or a tracker back, or deletes the history that is kept for it.
func (h *Deletions) ChangePage(c echo.Context) error {
	fields, err := body.Fields(c)
	if err != nil {
		return err
	}
	key := body.KeyIn(fields)
	if fields.Has("forget") {
		return respond.Deleted(c, "/deleted", h.store.Forget(c.Request().Context(), key))
	}
	return respond.Deleted(c, "/deleted?allowed=true", h.store.Undelete(c.Request().Context(), key))
}

// UndeleteAPI allows a report or a tracker to be imported again.
func (h *Deletions) UndeleteAPI(c echo.Context) error {
	if err := h.store.Undelete(c.Request().Context(), body.ReportKey(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
