package web

import (
	"net"
	"net/netip"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

// withSite tells the handlers and their pages where they are served. If the base URL has a path,
// requests may come with that prefix or without it, since some proxies strip it.
func (s *Server) withSite(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		site := &views.Site{Origin: "http://" + r.Host, Provider: s.OIDC.Issuer != ""}
		if s.BaseURL != nil {
			site.Origin, site.Prefix = s.origin(), strings.TrimRight(s.BaseURL.Path, "/")
		} else if r.TLS != nil {
			site.Origin = "https://" + r.Host
		}
		if rest, ok := strings.CutPrefix(r.URL.Path, site.Prefix); ok && (rest == "" || rest[0] == '/') {
			r.URL.Path, r.URL.RawPath = "/"+strings.TrimPrefix(rest, "/"), strings.TrimPrefix(r.URL.RawPath, site.Prefix)
		}
		c.SetRequest(r.WithContext(views.WithSite(r.Context(), site)))
		return next(c)
	}
}

func (c *Config) origin() string { return c.BaseURL.Scheme + "://" + c.BaseURL.Host }

// publicLink returns the address of a report's page for people elsewhere, or "" if that is not known.
func (c *Config) publicLink(key store.Key) string {
	if c.BaseURL == nil {
		return ""
	}
	return c.BaseURL.String() + views.ReportPath(key)
}

// clientAddress finds a request's address. It trusts X-Forwarded-For from this machine and from the proxies.
func clientAddress(proxies []netip.Prefix) echo.IPExtractor {
	trust := []echo.TrustOption{echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, p := range proxies {
		trust = append(trust, echo.TrustIPRange(&net.IPNet{IP: p.Masked().Addr().AsSlice(), Mask: net.CIDRMask(p.Bits(), p.Addr().BitLen())}))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}
