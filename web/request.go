package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/plaintext"
	"github.com/seenit-kb/seenit/views"
)

const (
	// maxSmallBody bounds every body that holds no log and no export.
	maxSmallBody = 1 << 20
	// Escapes make a log longer in JSON.
	maxJSONWithLog = plaintext.MaxSize * 3 / 2
	maxNesting     = 32
)

// limitBody refuses a body over the limit: at once if its length was announced.
func limitBody(c echo.Context, limit int64) error {
	r := c.Request()
	if r.ContentLength > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	r.Body = http.MaxBytesReader(c.Response().Writer, newSteadyBody(c), limit)
	return nil
}

// readJSON decodes a body of up to limit bytes, gzipped or not, over the values that into has.
// With strict it refuses a field that into lacks, so that a misspelt one is not dropped.
func readJSON[T any](c echo.Context, into *T, limit int64, strict bool) error {
	if err := limitBody(c, limit); err != nil {
		return err
	}
	text, err := plaintext.ReadWithin(c.Request().Body, c.Request().ContentLength, limit, reserve(c))
	if errors.Is(err, plaintext.ErrTooLarge) {
		return &http.MaxBytesError{Limit: limit}
	} else if err != nil {
		return unreadable(err)
	}
	body := []byte(text)
	if nestedDeeper(body, maxNesting) {
		return echo.NewHTTPError(http.StatusRequestEntityTooLarge, fmt.Sprintf("the JSON is nested deeper than the limit of %d levels", maxNesting))
	}
	if strict && json.Valid(body) {
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(into)
	} else {
		err = json.Unmarshal(body, into)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		// The field's path names embedded Go types, which mean nothing to the sender.
		name := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		return fmt.Errorf("%w JSON: %q cannot be a JSON %s", store.ErrInvalid, name, wrong.Value)
	} else if ok {
		return fmt.Errorf(`%w JSON: send an object such as {"text": "…"}`, store.ErrInvalid)
	} else if err != nil {
		return fmt.Errorf("%w JSON: %w", store.ErrInvalid, err)
	}
	return nil
}

// nestedDeeper reports whether JSON nests deeper than limit before its first syntax error.
func nestedDeeper(body []byte, limit int) bool {
	// The decoder reads a bytes.Buffer in place.
	tokens := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for tokens.StackDepth() <= limit {
		if _, err := tokens.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// readFields returns the query string's fields and a small form's together.
func readFields(c echo.Context) (url.Values, error) { return readFieldsUpTo(c, maxSmallBody) }

func readFieldsUpTo(c echo.Context, limit int64) (url.Values, error) {
	if err := limitBody(c, limit); err != nil {
		return nil, err
	}
	if err := c.Request().ParseForm(); err != nil {
		return nil, fmt.Errorf("%w form: %w", store.ErrInvalid, err)
	}
	return c.Request().Form, nil
}

// number reads a field that holds a whole number or nothing.
func number(fields url.Values, name string) (int, error) {
	value := strings.TrimSpace(fields.Get(name))
	n, err := strconv.Atoi(cmp.Or(value, "0"))
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%w %s %.40q: it must be a whole number", store.ErrInvalid, name, value)
	}
	return n, nil
}

// flag reads a field that holds true, false or nothing.
func flag(fields url.Values, name string, otherwise bool) (bool, error) {
	if fields.Get(name) == "" {
		return otherwise, nil
	}
	set, err := strconv.ParseBool(fields.Get(name))
	if err != nil {
		return false, fmt.Errorf("%w %s %.40q: it must be true or false", store.ErrInvalid, name, fields.Get(name))
	}
	return set, nil
}

// readPaging reads which stretch of a list is wanted.
func readPaging(c echo.Context, usual int) (p views.Paging, err error) {
	const maxLimit, maxPage = 100, 100_000
	page, pageErr := number(c.QueryParams(), "page")
	limit, limitErr := number(c.QueryParams(), "limit")
	if err = cmp.Or(pageErr, limitErr); err == nil && (limit > maxLimit || page > maxPage) {
		err = fmt.Errorf("%w paging: limit goes up to %d, and page to %d", store.ErrInvalid, maxLimit, maxPage)
	}
	return views.Paging{Page: max(page, 1), Limit: cmp.Or(limit, usual), Query: c.QueryParams()}, err
}

func reportKey(c echo.Context) store.Key {
	return store.Key{Tracker: pathParam(c, "tracker"), ID: pathParam(c, "id")}
}

// pathParam returns a path segment unescaped. Echo routes on the raw path when
// there is one, and only then leaves its parameters escaped.
func pathParam(c echo.Context, name string) string {
	value := c.Param(name)
	if unescaped, err := url.PathUnescape(value); err == nil && c.Request().URL.RawPath != "" {
		return unescaped
	}
	return value
}

// unreadable lays a failure to read the request at the client's door.
func unreadable(err error) error {
	if _, busy := errors.AsType[*busyError](err); err == nil || busy || errors.Is(err, plaintext.ErrBinary) {
		return err
	}
	return fmt.Errorf("%w request: %w", store.ErrInvalid, err)
}

// unhurried lifts the server's timeouts, for a request that may rightly take hours.
func unhurried(c echo.Context) {
	control := http.NewResponseController(c.Response().Writer)
	// A connection that has no deadlines refuses.
	_, _ = control.SetReadDeadline(time.Time{}), control.SetWriteDeadline(time.Time{})
}
