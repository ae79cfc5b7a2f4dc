package web

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

func (s *Server) duplicates(c echo.Context) (page views.DuplicatesPage, err error) {
	const perPage = 10
	if page.Paging, err = readPaging(c, perPage); err != nil {
		return page, err
	}
	if page.Pending, err = s.awaitIndex(c.Request().Context()); err != nil {
		return page, err
	}
	page.Pairs, err = s.pairs.Likely(c.Request().Context(), page.Offset(), page.Limit+1)
	page.Pairs, page.More = firstOf(page.Pairs, page.Limit)
	return page, err
}

// duplicatesPage also shows the change that the query string names, so that it can be undone.
func (s *Server) duplicatesPage(c echo.Context) error {
	page, err := s.duplicates(c)
	if err != nil {
		return err
	}
	key := keyIn(c.QueryParams())
	history, err := s.Store.History(c.Request().Context(), key)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(history, func(e store.Edit) bool { return e.ID == c.QueryParam("edit") }); i >= 0 {
		page.Done = &teach.Done{Report: key, Edit: &history[i]}
	}
	page.Query = url.Values{}
	return render(c, http.StatusOK, views.Duplicates(&page))
}

type duplicatesReply struct {
	Pairs []browse.LikelyPair `json:"pairs"`
	More  bool                `json:"more"`
}

func (s *Server) duplicatesAPI(c echo.Context) error {
	page, err := s.duplicates(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, duplicatesReply{page.Pairs, page.More})
}

func (s *Server) settlePairPage(c echo.Context) error {
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	link := &store.Link{Original: store.Key{Tracker: fields.Get("original_tracker"), ID: fields.Get("original_id")}, Duplicate: fields.Has("duplicate")}
	done, err := s.teach(c, store.Teaching{Report: keyIn(fields), Lesson: store.Lesson{Link: link}})
	if err != nil {
		return err
	}
	next := url.Values{"page": {fields.Get("page")}, "tracker": {done.Report.Tracker}, "id": {done.Report.ID}, "edit": {done.Edit.ID}}
	return redirect(c, "/duplicates?"+next.Encode()+"#pair-"+url.PathEscape(fields.Get("at")))
}

type linkRequest struct {
	store.Link
	Base string `json:"base"`
}

func (s *Server) linkAPI(c echo.Context) error {
	r := linkRequest{Link: store.Link{Duplicate: true}}
	if err := readJSON(c, &r, maxSmallBody, true); err != nil {
		return err
	}
	if r.Original.ID == "" {
		return fmt.Errorf("%w link: name the original by tracker and id", store.ErrInvalid)
	}
	done, err := s.teach(c, store.Teaching{Report: reportKey(c), Lesson: store.Lesson{Link: &r.Link}, Base: r.Base})
	return sendDone(c, done, err)
}
