package web

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

func (s *Server) reportBadge(c echo.Context) error {
	return s.badge(c, func(ctx context.Context) (browse.BadgeSummary, error) { return s.reports.Badge(ctx, reportKey(c)) })
}

func (s *Server) signatureBadge(c echo.Context) error {
	return s.badge(c, func(ctx context.Context) (browse.BadgeSummary, error) {
		return s.signatures.Badge(ctx, c.Param("id"))
	})
}

// badge is the same for every address, and looks nothing up, where its viewer may not read. So
// it is within another site's page, unless anyone may: that page could tell much from its width.
func (s *Server) badge(c echo.Context, find func(context.Context) (browse.BadgeSummary, error)) error {
	header, embedder := c.Response().Header(), c.Request().Header.Get("Sec-Fetch-Site")
	mayRead := visitor(c).Role.Includes(store.Guest) && embedder != "cross-site" && embedder != "same-site"
	if s.AnonymousReading || !mayRead {
		header.Set("Cross-Origin-Resource-Policy", "cross-origin")
	}
	badge := views.LockedBadge()
	if s.AnonymousReading || mayRead {
		standing, err := find(c.Request().Context())
		if badge = views.BadgeOf(standing); errors.Is(err, store.ErrNotFound) {
			badge = views.MissingBadge() // a 404 would show as a broken image
		} else if err != nil {
			return err
		}
	}
	header.Set(echo.HeaderContentType, "image/svg+xml")
	c.Response().WriteHeader(http.StatusOK)
	return badge.Render(c.Request().Context(), c.Response())
}
