package web

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/search"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

func (s *Server) search(c echo.Context) (page views.SearchPage, err error) {
	const perPage = 20
	ctx := c.Request().Context()
	if page.Paging, err = readPaging(c, perPage); err != nil {
		return page, err
	}
	query := search.Query{
		Text: c.QueryParam("q"), Tracker: c.QueryParam("tracker"), Project: c.QueryParam("project"), Component: c.QueryParam("component"),
		Outcome: c.QueryParam("outcome"), Version: c.QueryParam("version"), Year: c.QueryParam("year"), Offset: page.Offset(), Limit: page.Limit,
	}
	var errs [2]error
	query.From, errs[0] = date(c, "from")
	query.To, errs[1] = date(c, "to")
	if err := cmp.Or(errs[:]...); err != nil {
		return page, err
	}
	if page.Pending, err = s.awaitIndex(ctx); err != nil {
		return page, err
	}
	page.Results, err = s.searcher.Search(ctx, query)
	return page, err
}

func date(c echo.Context, name string) (time.Time, error) {
	value := c.QueryParam(name)
	if value == "" {
		return time.Time{}, nil
	}
	day, err := time.Parse(time.DateOnly, value)
	if err != nil {
		return day, fmt.Errorf("%w %s %s: it must be a date such as 2024-03-01", store.ErrInvalid, name, strconv.Quote(value))
	}
	return day, nil
}

func (s *Server) searchPage(c echo.Context) error {
	page, err := s.search(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.Search(&page))
}

func (s *Server) searchAPI(c echo.Context) error {
	page, err := s.search(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page.Results)
}
