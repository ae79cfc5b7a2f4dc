package web

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/web/auth"
	"github.com/seenit-kb/seenit/web/body"
)

// badgeHandlers draw the badges of reports and signatures.
type badgeHandlers struct {
	browser          *browse.Browser
	anonymousReading bool
}

func (h *badgeHandlers) report(c echo.Context) error {
	return h.badge(c, func(ctx context.Context) (browse.BadgeSummary, error) {
		return h.browser.ReportBadge(ctx, body.ReportKey(c))
	})
}

func (h *badgeHandlers) signature(c echo.Context) error {
	return h.badge(c, func(ctx context.Context) (browse.BadgeSummary, error) {
		return h.browser.SignatureBadge(ctx, c.Param("id"))
	})
}

// badge draws a locked badge, and looks nothing up, if the viewer may not read. Without anonymous reading it
// does the same inside another site's page, which could otherwise learn about a report from the badge's width.
func (h *badgeHandlers) badge(c echo.Context, find func(context.Context) (browse.BadgeSummary, error)) error {
	header, embedder := c.Response().Header(), c.Request().Header.Get("Sec-Fetch-Site")
	mayRead := auth.Visitor(c).Role.Includes(store.Guest) && embedder != "cross-site" && embedder != "same-site"
	if h.anonymousReading || !mayRead {
		header.Set("Cross-Origin-Resource-Policy", "cross-origin")
	}
	badge := views.LockedBadge()
	if h.anonymousReading || mayRead {
		summary, err := find(c.Request().Context())
		badge = views.BadgeOf(summary)
		if errors.Is(err, store.ErrNotFound) {
			badge = views.MissingBadge() // a 404 would show as a broken image
		} else if err != nil {
			return err
		}
	}
	header.Set(echo.HeaderContentType, "image/svg+xml")
	c.Response().WriteHeader(http.StatusOK)
	return badge.Render(c.Request().Context(), c.Response())
}
