package web

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/seeds/starter"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

func (s *Server) homePage(c echo.Context) error { return s.renderHome(c, http.StatusOK, "") }

func (s *Server) renderHome(c echo.Context, status int, refusal string) (err error) {
	ctx := c.Request().Context()
	page := views.HomePage{DataDir: s.DataDir, Shared: s.Store.Shared(), Refusal: refusal}
	if page.Trackers, err = s.Store.Trackers(ctx); err != nil {
		return err
	}
	if page.Pending, err = s.awaitIndex(ctx); err != nil {
		return err
	}
	if slices.ContainsFunc(page.Trackers, func(t store.Tracker) bool { return t.Name == store.StarterTracker }) {
		for _, example := range starter.Examples() {
			page.Examples = append(page.Examples, views.ExampleLog(example))
		}
	}
	// Unlike "no-store", this lets the browser refill the box on going back.
	c.Response().Header().Set(echo.HeaderCacheControl, "no-cache")
	return render(c, status, views.Home(page))
}

func (s *Server) seedPage(c echo.Context) error {
	if _, err := seeds.Seed(c.Request().Context(), s.Store, isAdmin(c)); err != nil {
		return err
	}
	return redirect(c, "/")
}

func (s *Server) seedAPI(c echo.Context) error {
	seeded, err := seeds.Seed(c.Request().Context(), s.Store, isAdmin(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, seeded)
}
