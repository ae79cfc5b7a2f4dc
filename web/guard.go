package web

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/web/auth"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func secureHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		h := c.Response().Header()
		h.Set(echo.HeaderContentSecurityPolicy, contentSecurityPolicy)
		h.Set(echo.HeaderXContentTypeOptions, "nosniff")
		h.Set(echo.HeaderReferrerPolicy, "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		// An answer holds the paste, which must not end up in a cache on disk.
		h.Set(echo.HeaderCacheControl, "no-store")
		return next(c)
	}
}

// IsLoopback reports whether a host name or IP address, without a port, is this machine's own.
func IsLoopback(host string) bool {
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return ip.IsLoopback()
	}
	return strings.EqualFold(host, "localhost")
}

// loopbackHost refuses other names for this server. A site that points its own
// name at 127.0.0.1 could otherwise read the reports through a visitor's browser.
func loopbackHost(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		host := c.Request().Host
		if name, _, err := net.SplitHostPort(host); err == nil {
			host = name
		}
		if !IsLoopback(host) {
			return echo.NewHTTPError(http.StatusForbidden, fmt.Sprintf("the host %q is refused: this server answers only as localhost, unless it is given --base-url", host))
		}
		return next(c)
	}
}

// sameOrigin refuses writes that a browser sends on behalf of another site.
func (s *Server) sameOrigin() echo.MiddlewareFunc {
	protection := http.NewCrossOriginProtection()
	if s.BaseURL != nil { // a proxy may send a Host of its own
		_ = protection.AddTrustedOrigin(s.origin()) // cannot fail for a scheme and a host
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if protection.Check(c.Request()) != nil {
				return echo.NewHTTPError(http.StatusForbidden, "requests from another site are refused")
			}
			return next(c)
		}
	}
}

// withStack turns a panic into an error that has its stack.
func withStack(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}

// withBudget lets a request reserve memory for what it reads, until it is answered.
func (s *Server) withBudget(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		release := s.budget.Open(c, auth.Sender(c))
		defer release()
		return next(c)
	}
}
