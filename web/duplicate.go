package web

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/index/follow"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/web/body"
	"github.com/seenit-kb/seenit/web/respond"
)

// duplicateHandlers list likely duplicates, and link or separate two reports.
type duplicateHandlers struct {
	store    *store.Store
	follower *follow.Follower
	browser  *browse.Browser
	teacher  *teach.Teacher
}

func (h *duplicateHandlers) duplicates(c echo.Context) (page views.DuplicatesPage, err error) {
	const perPage = 10
	page.Pending, err = awaitIndex(c.Request().Context(), h.follower)
	if err != nil {
		return page, err
	}
	page.Pairs, page.Paging, err = body.ListPage(c, perPage, h.browser.LikelyPairs)
	return page, err
}

// listPage also shows the change that the query string names, so that it can be undone.
func (h *duplicateHandlers) listPage(c echo.Context) error {
	page, err := h.duplicates(c)
	if err != nil {
		return err
	}
	key := body.KeyIn(c.QueryParams())
	history, err := h.store.History(c.Request().Context(), key)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(history, func(e store.Edit) bool { return e.ID == c.QueryParam("edit") }); i >= 0 {
		page.Done = &teach.Done{Report: key, Edit: &history[i]}
	}
	page.Query = url.Values{}
	return respond.Page(c, http.StatusOK, views.Duplicates(&page))
}

func (h *duplicateHandlers) decidePage(c echo.Context, fields url.Values) error {
	link := &store.Link{Original: store.Key{Tracker: fields.Get("original_tracker"), ID: fields.Get("original_id")}, Duplicate: fields.Has("duplicate")}
	done, err := edit(c, h.teacher, store.EditRequest{Report: body.KeyIn(fields), Annotation: store.Annotation{Link: link}})
	if err != nil {
		return err
	}
	next := url.Values{"page": {fields.Get("page")}, "tracker": {done.Report.Tracker}, "id": {done.Report.ID}, "edit": {done.Edit.ID}}
	return respond.Redirect(c, "/duplicates?"+next.Encode()+"#pair-"+url.PathEscape(fields.Get("at")))
}

type linkRequest struct {
	store.Link
	Base string `json:"base"`
}

func (h *duplicateHandlers) linkAPI(c echo.Context) (*teach.Done, error) {
	r := linkRequest{Link: store.Link{Duplicate: true}}
	if err := body.JSON(c, &r); err != nil {
		return nil, err
	}
	if r.Original.ID == "" {
		return nil, fmt.Errorf("%w link: name the original by tracker and id", store.ErrInvalid)
	}
	return edit(c, h.teacher, store.EditRequest{Report: body.ReportKey(c), Annotation: store.Annotation{Link: &r.Link}, Base: r.Base})

}
