package manage

import (
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/web/body"
	"github.com/seenit-kb/seenit/web/respond"
)

// Trackers has the handlers that show a tracker, set its site and rename it.
type Trackers struct{ Store *store.Store }

// Page shows a tracker and its forms.
func (h *Trackers) Page(c echo.Context) error {
	page := views.TrackerPage{NewName: c.QueryParam("name"), TypedSite: c.QueryParam("site")}
	// The query string gives a form's result only as counts, so that a link cannot put words on the page.
	// One that is not a number is left out.
	page.Addressed, _ = body.Number(c.QueryParams(), "addressed")
	page.Renamed.Reports, _ = body.Number(c.QueryParams(), "renamed")
	page.Renamed.Merged, _ = body.Number(c.QueryParams(), "merged")
	page.SiteSaved = c.QueryParams().Has("addressed")
	return h.renderTracker(c, page, nil)
}

func (h *Trackers) renderTracker(c echo.Context, page views.TrackerPage, failure error) (err error) {
	page.TrackerDetail, err = h.Named(c)
	if err != nil {
		return err
	}
	if page.TypedSite == "" {
		page.TypedSite = string(page.Site)
	}
	return respond.Form(c, failure, &page.Refusal, views.Tracker(&page))
}

func (h *Trackers) setSite(c echo.Context, text string) (changed int, err error) {
	site, err := store.ParseSite(text)
	if err != nil {
		return 0, err
	}
	body.LiftTimeouts(c)
	return h.Store.SetSite(c.Request().Context(), body.PathParam(c, "tracker"), site)
}

// SetSitePage sets a tracker's site from the form.
func (h *Trackers) SetSitePage(c echo.Context, fields url.Values) error {
	changed, err := h.setSite(c, fields.Get("site"))
	if err != nil {
		return h.renderTracker(c, views.TrackerPage{TypedSite: fields.Get("site")}, err)
	}
	return respond.Redirect(c, views.TrackerPath(body.PathParam(c, "tracker"))+"?addressed="+strconv.Itoa(changed))
}

// RenamePage renames a tracker from the form.
func (h *Trackers) RenamePage(c echo.Context, fields url.Values) error {
	done, err := h.Rename(c, &TrackerName{fields.Get("name")})
	if err != nil {
		return h.renderTracker(c, views.TrackerPage{NewName: fields.Get("name")}, err)
	}
	counts := url.Values{"renamed": {strconv.Itoa(done.Reports)}, "merged": {strconv.Itoa(done.Merged)}}
	return respond.Redirect(c, views.TrackerPath(done.Name)+"?"+counts.Encode())
}

// Named returns the tracker that the path names.
func (h *Trackers) Named(c echo.Context) (*store.TrackerDetail, error) {
	return h.Store.Tracker(c.Request().Context(), body.PathParam(c, "tracker"))
}

// TrackerSite is the request to set a tracker's site.
type TrackerSite struct {
	Site string `json:"site"`
}

// SetSite sets a tracker's site, and returns the tracker.
func (h *Trackers) SetSite(c echo.Context, r *TrackerSite) (*store.TrackerDetail, error) {
	if _, err := h.setSite(c, r.Site); err != nil {
		return nil, err
	}
	return h.Named(c)
}

// TrackerName is the request to rename a tracker.
type TrackerName struct {
	Name string `json:"name"`
}

// Rename renames a tracker, and returns how many reports were moved and merged.
func (h *Trackers) Rename(c echo.Context, r *TrackerName) (store.Renamed, error) {
	body.LiftTimeouts(c)
	return h.Store.RenameTracker(c.Request().Context(), body.PathParam(c, "tracker"), r.Name)
}
