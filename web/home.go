package web

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/seeds/starter"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/web/respond"
)

func (h *matchHandlers) homePage(c echo.Context) error { return h.renderHome(c, http.StatusOK, "") }

func (h *matchHandlers) renderHome(c echo.Context, status int, refusal string) (err error) {
	ctx := c.Request().Context()
	page := views.HomePage{DataDir: h.dataDir, Shared: h.store.Shared(), Refusal: refusal}
	page.Trackers, err = h.store.Trackers(ctx)
	if err != nil {
		return err
	}
	page.Pending, err = awaitIndex(ctx, h.follower)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(page.Trackers, func(t store.Tracker) bool { return t.Name == store.StarterTracker }) {
		page.Examples = lists.Map(starter.Examples(), func(e starter.Example) views.ExampleLog { return views.ExampleLog(e) })
	}
	// Unlike "no-store", this lets the browser refill the box on going back.
	c.Response().Header().Set(echo.HeaderCacheControl, "no-cache")
	return respond.Page(c, status, views.Home(page))
}
