package web

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

func (s *Server) trackerPage(c echo.Context) error {
	page := views.TrackerPage{NewName: c.QueryParam("name"), TypedSite: c.QueryParam("site")}
	// What a form did is in the query string as numbers, so that a link cannot put words on the page.
	for _, count := range []struct {
		name string
		into *int
	}{{"addressed", &page.Addressed}, {"renamed", &page.Renamed.Reports}, {"merged", &page.Renamed.Merged}} {
		*count.into, _ = number(c.QueryParams(), count.name) // one that is no number is left out
	}
	page.SiteSaved = c.QueryParams().Has("addressed")
	return s.renderTracker(c, page, nil)
}

func (s *Server) renderTracker(c echo.Context, page views.TrackerPage, failure error) (err error) {
	if page.TrackerDetail, err = s.Store.Tracker(c.Request().Context(), pathParam(c, "tracker")); err != nil {
		return err
	}
	if page.TypedSite == "" {
		page.TypedSite = string(page.Site)
	}
	return renderForm(c, failure, &page.Refusal, views.Tracker(&page))
}

func (s *Server) setSite(c echo.Context, text string) (changed int, err error) {
	site, err := store.ParseSite(text)
	if err != nil {
		return 0, err
	}
	unhurried(c)
	return s.Store.SetSite(c.Request().Context(), pathParam(c, "tracker"), site)
}

func (s *Server) rename(c echo.Context, name string) (store.Renamed, error) {
	unhurried(c)
	return s.Store.RenameTracker(c.Request().Context(), pathParam(c, "tracker"), name)
}

func (s *Server) setSitePage(c echo.Context) error {
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	changed, err := s.setSite(c, fields.Get("site"))
	if err != nil {
		return s.renderTracker(c, views.TrackerPage{TypedSite: fields.Get("site")}, err)
	}
	return redirect(c, views.TrackerPath(pathParam(c, "tracker"))+"?addressed="+strconv.Itoa(changed))
}

func (s *Server) renameTrackerPage(c echo.Context) error {
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	done, err := s.rename(c, fields.Get("name"))
	if err != nil {
		return s.renderTracker(c, views.TrackerPage{NewName: fields.Get("name")}, err)
	}
	counts := url.Values{"renamed": {strconv.Itoa(done.Reports)}, "merged": {strconv.Itoa(done.Merged)}}
	return redirect(c, views.TrackerPath(done.Name)+"?"+counts.Encode())
}

func (s *Server) trackerAPI(c echo.Context) error {
	t, err := s.Store.Tracker(c.Request().Context(), pathParam(c, "tracker"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, t)
}

func (s *Server) setSiteAPI(c echo.Context) error {
	var r struct {
		Site string `json:"site"`
	}
	if err := readJSON(c, &r, maxSmallBody, true); err != nil {
		return err
	}
	if _, err := s.setSite(c, r.Site); err != nil {
		return err
	}
	return s.trackerAPI(c)
}

func (s *Server) renameTrackerAPI(c echo.Context) error {
	var r struct {
		Name string `json:"name"`
	}
	if err := readJSON(c, &r, maxSmallBody, true); err != nil {
		return err
	}
	done, err := s.rename(c, r.Name)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, done)
}
