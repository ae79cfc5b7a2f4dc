package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

// lookUp finds the reports that a link's url, or its id and tracker, name, and the sources that may have the bug.
func (s *Server) lookUp(c echo.Context) (page views.LookupPage, err error) {
	ctx, address := c.Request().Context(), c.QueryParam("url")
	page.Key, page.Found = store.Key{Tracker: c.QueryParam("tracker"), ID: strings.TrimPrefix(strings.TrimSpace(c.QueryParam("id")), "#")}, []answer.Reference{}
	if address != "" {
		stub, err := record.Stub(address)
		if err != nil {
			return page, err
		}
		page.Key, page.URL = stub.Key, stub.URL
	} else if page.ID == "" {
		return page, fmt.Errorf("%w link: it needs a bug's url or id", store.ErrInvalid)
	}
	// A bug may be filed under a name of the team's choosing, and then only its address tells its tracker.
	wanted := func(tracker, address string) bool {
		return page.Tracker == "" || page.Tracker == tracker || page.Tracker == record.TrackerOf(address)
	}
	sources, err := s.Store.Sources(ctx)
	if err != nil {
		return page, err
	}
	var synced []string
	for _, src := range sources {
		if client, err := seeds.Connect(src); err == nil && (wanted(src.Tracker, "") || page.Tracker == client.Tracker()) {
			page.Sources, synced = append(page.Sources, src.Name), append(synced, src.Tracker)
		}
	}
	if _, err := s.awaitIndex(ctx); err != nil {
		return page, err
	}
	briefs, err := s.Store.WithID(ctx, page.ID)
	for _, b := range briefs {
		found := answer.Reference{Key: b.Key, Title: b.Title, URL: b.URL}
		if wanted(b.Tracker, b.URL) || slices.Contains(synced, b.Tracker) {
			page.Found = append(page.Found, found)
		} else if b.URL == "" { // its export named no site
			page.Possible = append(page.Possible, found)
		}
	}
	return page, err
}

func (s *Server) lookupPage(c echo.Context) error {
	page, err := s.lookUp(c)
	switch {
	case err != nil:
		return err
	case len(page.Found) == 1:
		return redirect(c, views.ReportPath(page.Found[0].Key))
	case len(page.Found)+len(page.Possible) == 0:
		return render(c, http.StatusNotFound, views.Lookup(&page))
	}
	return render(c, http.StatusOK, views.Lookup(&page))
}

type lookupReply struct {
	Reports  []answer.Reference `json:"reports"`
	Possible []answer.Reference `json:"possible"`
}

func (s *Server) lookupAPI(c echo.Context) error {
	page, err := s.lookUp(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, lookupReply{page.Found, append([]answer.Reference{}, page.Possible...)})
}

// fetchPage pulls a bug ahead of its source's next sync. A reader may, since that would bring it anyway.
func (s *Server) fetchPage(c echo.Context) error {
	ctx := c.Request().Context()
	page, err := s.lookUp(c)
	if err != nil {
		return err
	}
	src, err := s.Store.Source(ctx, c.QueryParam("source"))
	if err != nil {
		return err
	}
	key, err := seeds.Fetch(ctx, s.Store, src, page.ID)
	if err == nil {
		err = s.Store.CheckExists(ctx, key)
	}
	if errors.Is(err, store.ErrNotFound) { // a private bug reads the same
		err = echo.NewHTTPError(http.StatusNotFound, fmt.Sprintf("the source %s has no bug %s that Seenit may read", src.Name, page.ID))
	}
	if err != nil {
		return renderForm(c, err, &page.Refusal, views.Lookup(&page))
	}
	return redirect(c, views.ReportPath(key))
}

// matchLinkPage answers the text of a link. Following a link is no sign of a failure, so it leaves no sighting.
func (s *Server) matchLinkPage(c echo.Context) error {
	text := c.QueryParam("text")
	if strings.TrimSpace(text) == "" {
		return redirect(c, "/")
	}
	page, err := s.answerView(c, index.Question{Text: strings.ToValidUTF8(text, "\ufffd")})
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, page)
}

func linksPage(c echo.Context) error { return render(c, http.StatusOK, views.Links()) }
