package body

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

// Number reads a field that holds a whole number or nothing.
func Number(fields url.Values, name string) (int, error) {
	value := strings.TrimSpace(fields.Get(name))
	n, err := strconv.Atoi(cmp.Or(value, "0"))
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%w %s %.40q: it must be a whole number", store.ErrInvalid, name, value)
	}
	return n, nil
}

// Flag reads a field that holds true, false or nothing.
func Flag(fields url.Values, name string, otherwise bool) (bool, error) {
	if fields.Get(name) == "" {
		return otherwise, nil
	}
	set, err := strconv.ParseBool(fields.Get(name))
	if err != nil {
		return false, fmt.Errorf("%w %s %.40q: it must be true or false", store.ErrInvalid, name, fields.Get(name))
	}
	return set, nil
}

// Paging reads which page of a list the query string asks for.
func Paging(c echo.Context, defaultLimit int) (p views.Paging, err error) {
	const maxLimit, maxPage = 100, 100_000
	page, pageErr := Number(c.QueryParams(), "page")
	limit, limitErr := Number(c.QueryParams(), "limit")
	err = cmp.Or(pageErr, limitErr)
	if err == nil && (limit > maxLimit || page > maxPage) {
		err = fmt.Errorf("%w paging: limit goes up to %d, and page to %d", store.ErrInvalid, maxLimit, maxPage)
	}
	return views.Paging{Page: max(page, 1), Limit: cmp.Or(limit, defaultLimit), Query: c.QueryParams()}, err
}

// ListPage calls read for the page of a list that the query string asks for, and finds out whether another follows.
func ListPage[T any](c echo.Context, defaultLimit int, read func(ctx context.Context, offset, limit int) ([]T, error)) ([]T, views.Paging, error) {
	paging, err := Paging(c, defaultLimit)
	if err != nil {
		return nil, paging, err
	}
	list, err := read(c.Request().Context(), paging.Offset(), paging.Limit+1)
	paging.More = len(list) > paging.Limit
	return list[:min(len(list), paging.Limit)], paging, err
}

// ReportKey returns the report that the path names. On a tracker's path, the ID is empty.
func ReportKey(c echo.Context) store.Key {
	return store.Key{Tracker: PathParam(c, "tracker"), ID: PathParam(c, "id")}
}

// PathParam returns a path segment unescaped. Echo routes on the raw path when
// there is one, and only then leaves its parameters escaped.
func PathParam(c echo.Context, name string) string {
	value := c.Param(name)
	if unescaped, err := url.PathUnescape(value); err == nil && c.Request().URL.RawPath != "" {
		return unescaped
	}
	return value
}

// KeyIn returns the report that the fields tracker and id name.
func KeyIn(fields url.Values) store.Key {
	return store.Key{Tracker: fields.Get("tracker"), ID: fields.Get("id")}
}
