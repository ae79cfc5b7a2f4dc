package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/follow"
	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/plaintext"
	"github.com/seenit-kb/seenit/store/redact"
	"github.com/seenit-kb/seenit/views"
)

// Problem is an error as RFC 9457 has it.
type Problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

// problemOf is the one place where errors become statuses.
func problemOf(err error) Problem {
	status, detail := http.StatusInternalServerError, err.Error()
	if known, ok := errors.AsType[*echo.HTTPError](err); ok {
		status, detail = known.Code, fmt.Sprint(known.Message)
	}
	tooLarge, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	_, isTrackers := errors.AsType[seeds.TrackerError](err)
	_, isBusy := errors.AsType[*busyError](err)
	switch {
	case errors.Is(err, store.ErrFull):
		status, detail = http.StatusInsufficientStorage, "the server's disk is full, so this was not done"
	case errors.Is(err, engine.ErrAway):
		status, detail = http.StatusServiceUnavailable, "the search engine is away. Pastes are still matched, by rules and signatures"
	case errors.Is(err, store.ErrBusy), errors.Is(err, follow.ErrStopped):
		status = http.StatusServiceUnavailable
	case isTrackers:
		status = http.StatusBadGateway
	case isBusy:
		status = http.StatusTooManyRequests
	case errors.Is(err, store.ErrWrongPassword):
		status = http.StatusUnauthorized
	case errors.Is(err, os.ErrDeadlineExceeded) && errors.Is(err, store.ErrInvalid):
		status, detail = http.StatusRequestTimeout, "the request took too long to arrive"
	case errors.Is(err, echo.ErrNotFound):
		detail = "there is nothing at this address"
	case errors.Is(err, echo.ErrMethodNotAllowed):
		detail = "this address does not take that method: see the Allow header"
	case isTooLarge && tooLarge.Limit < plaintext.MaxSize:
		status, detail = http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over the limit of %d KB", tooLarge.Limit>>10)
	case isTooLarge, errors.Is(err, plaintext.ErrTooLarge):
		status, detail = http.StatusRequestEntityTooLarge, plaintext.ErrTooLarge.Error()
	case errors.Is(err, plaintext.ErrBinary):
		status = http.StatusUnsupportedMediaType
	case errors.Is(err, store.ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, store.ErrConflict):
		status = http.StatusConflict
	case errors.Is(err, store.ErrInvalid) && status == http.StatusInternalServerError:
		status = http.StatusBadRequest
	}
	return Problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: sentence(redact.Text(detail))}
}

// refused says why a request was refused, if that is what the error is. A form shows it beside what was typed.
// After a timeout the request has ended, so no form can be filled.
func refused(err error) (status int, why string, ok bool) {
	if err == nil {
		return 0, "", false
	}
	p := problemOf(err)
	return p.Status, p.Detail, p.Status != http.StatusInternalServerError && p.Status != http.StatusRequestTimeout
}

func sentence(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(s[size:], ".") + "."
}

// statusGone is nginx's status for a request whose sender left.
const statusGone = 499

// handleError answers even when the request's context has ended: a read deadline ends it too, and
// a handler that writes nothing sends 200.
func (s *Server) handleError(err error, c echo.Context) {
	p := problemOf(err)
	if p.Status == http.StatusInternalServerError && c.Request().Context().Err() != nil {
		p = Problem{Type: p.Type, Title: "Client Closed Request", Status: statusGone, Detail: "The request was given up before it was answered."}
	}
	ctx := context.WithoutCancel(c.Request().Context())
	c.SetRequest(c.Request().WithContext(ctx))
	if p.Status >= http.StatusInternalServerError && p.Status != http.StatusServiceUnavailable {
		redactor, _ := s.Store.Redactor(ctx) // without it, the built-in rules still apply
		s.Log.ErrorContext(ctx, "request failed", "route", c.Path(), "error", redactor.Text(p.Detail))
	}
	if errors.Is(err, engine.ErrAway) && !s.Index.Follower.Degraded() { // else the cause is logged already
		s.Log.WarnContext(ctx, "request failed", "route", c.Path(), "error", err)
	}
	if p.Status == http.StatusInternalServerError {
		p.Detail = "The server failed. Its log has the cause."
	}
	if c.Response().Committed {
		return
	}
	setRetryAfter(c, err)
	if err := sendProblem(c, p); err != nil {
		s.Log.DebugContext(ctx, "could not send an error", "error", err)
	}
}

func setRetryAfter(c echo.Context, err error) {
	if busy, ok := errors.AsType[*busyError](err); ok {
		c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(busy.seconds()))
	}
}

func sendProblem(c echo.Context, p Problem) (err error) {
	r, header := c.Request(), c.Response().Header()
	var body bytes.Buffer
	contentType := "application/problem+json"
	if wantsPage(r) {
		contentType, err = echo.MIMETextHTMLCharsetUTF8, views.Problem(p.Title, p.Detail).Render(r.Context(), &body)
	} else {
		err = json.NewEncoder(&body).Encode(p)
	}
	if err != nil {
		c.Response().WriteHeader(p.Status)
		return err
	}
	if p.Status == http.StatusUnauthorized {
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	header.Set(echo.HeaderCacheControl, "no-store")
	header.Set(echo.HeaderContentType, contentType)
	header.Set(echo.HeaderContentLength, strconv.Itoa(body.Len()))
	control := http.NewResponseController(c.Response().Writer)
	// Many clients read no reply until they have sent all, and would see only a broken connection.
	draining := (r.ContentLength < 0 || r.ContentLength > 64<<10) && control.EnableFullDuplex() == nil
	if draining {
		header.Set(echo.HeaderConnection, "close")
	}
	if err = c.Blob(p.Status, contentType, body.Bytes()); err == nil && draining && control.Flush() == nil {
		_ = control.SetReadDeadline(time.Now().Add(10 * time.Second))
		_, _ = io.CopyN(io.Discard, r.Body, 2*plaintext.MaxSize)
	}
	return err
}

func wantsPage(r *http.Request) bool {
	return !strings.HasPrefix(r.URL.Path, "/api/") && strings.Contains(r.Header.Get(echo.HeaderAccept), echo.MIMETextHTML)
}

func panicked(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}
