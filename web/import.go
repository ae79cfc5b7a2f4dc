package web

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

// listedImports is how many past imports are listed.
const listedImports = 30

func (s *Server) importsPage(c echo.Context) error { return s.renderImports(c, http.StatusOK, "") }

func (s *Server) renderImports(c echo.Context, status int, refusal string) (err error) {
	ctx := c.Request().Context()
	page := views.ImportsPage{Refusal: refusal}
	if page.Imports, err = s.Store.Imports(ctx, listedImports); err != nil {
		return err
	}
	if page.Trackers, err = s.Store.Trackers(ctx); err != nil {
		return err
	}
	return render(c, status, views.Imports(page))
}

func (s *Server) startImportPage(c echo.Context) error {
	id, _, err := s.startImport(c)
	if err == nil {
		return redirect(c, views.ImportPath(id))
	}
	if status, refusal, ok := refused(err); ok && status != http.StatusTooManyRequests {
		return s.renderImports(c, status, refusal)
	}
	return err
}

func (s *Server) importPage(c echo.Context) error {
	ctx := c.Request().Context()
	// In this order: with nothing pending and the import ended, its figures are final.
	im, err := s.namedImport(c)
	if err != nil {
		return err
	}
	pending, err := s.Index.Follower.Pending(ctx)
	if err != nil {
		return err
	}
	if im.State == store.Running || pending > 0 {
		c.Response().Header().Set("Refresh", "1")
	} else if im, err = s.namedImport(c); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.Import(im, pending))
}

func (s *Server) startImportAPI(c echo.Context) error {
	ctx := c.Request().Context()
	id, done, err := s.startImport(c)
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderLocation, site(c).Path(apiPrefix+views.ImportPath(id)))
	status := http.StatusAccepted
	if wait, _ := strconv.ParseBool(c.QueryParam("wait")); wait {
		if err := s.awaitImport(ctx, done); err != nil {
			return err
		}
		status = http.StatusOK
	}
	im, err := s.Store.Import(ctx, id)
	if err != nil {
		return err
	}
	return c.JSON(status, im)
}

// awaitImport returns once an import's reports can be matched, or with the reason why they cannot.
func (s *Server) awaitImport(ctx context.Context, done <-chan error) (err error) {
	select {
	case err = <-done:
	case <-ctx.Done():
		return ctx.Err()
	}
	if err == nil {
		err = s.Index.Follower.Await(ctx)
	}
	if errors.Is(err, store.ErrFull) {
		return echo.NewHTTPError(http.StatusInsufficientStorage, "the server's disk is full, and the import is not whole: make room, and send it again to finish it")
	}
	return err
}

func (s *Server) importsAPI(c echo.Context) error {
	imports, err := s.Store.Imports(c.Request().Context(), listedImports)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, struct {
		Imports []*store.Import `json:"imports"`
	}{imports})
}

func (s *Server) importAPI(c echo.Context) error {
	im, err := s.namedImport(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, im)
}

func (s *Server) namedImport(c echo.Context) (*store.Import, error) {
	id, err := strconv.ParseInt(c.Param("id"), 10, 64)
	if err != nil {
		return nil, echo.ErrNotFound
	}
	return s.Store.Import(c.Request().Context(), id)
}
