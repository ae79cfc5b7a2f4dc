package web

import (
	"bytes"
	"encoding/json"
	"math"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/views"
)

// reportAPI and reportPage write to memory first, so that a slow client does not keep a large report's turn.
func (s *Server) reportAPI(c echo.Context) error {
	ctx := c.Request().Context()
	large, err := s.Store.IsLarge(ctx, reportKey(c))
	if err != nil {
		return err
	}
	if large {
		if err := largeDownloads.Acquire(ctx, 1); err != nil {
			return err
		}
		defer largeDownloads.Release(1)
	}
	var body bytes.Buffer
	err = s.reports.With(ctx, reportKey(c), func(r *browse.Report) error { return json.NewEncoder(&body).Encode(r) })
	if err != nil {
		return err
	}
	if large {
		return sendSteadily(c, echo.MIMEApplicationJSON, body.Bytes())
	}
	return c.JSONBlob(http.StatusOK, body.Bytes())
}

func (s *Server) reportPage(c echo.Context) error {
	const maxDuplicates = 100
	ctx := c.Request().Context()
	relatives, err := s.reports.Relatives(ctx, reportKey(c), maxDuplicates)
	if err != nil {
		return err
	}
	var page bytes.Buffer
	err = s.reports.With(ctx, reportKey(c), func(r *browse.Report) error { return views.Report(r, relatives).Render(ctx, &page) })
	if err != nil {
		return err
	}
	return c.HTMLBlob(http.StatusOK, page.Bytes())
}

func (s *Server) relativesAPI(c echo.Context) error {
	relatives, err := s.reports.Relatives(c.Request().Context(), reportKey(c), math.MaxInt)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, relatives)
}
