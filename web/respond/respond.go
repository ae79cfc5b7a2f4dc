// Package respond writes responses: pages, forms, JSON, redirects and errors.
package respond

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/views"
)

// Site returns where a request is being served, and for whom.
func Site(c echo.Context) *views.Site { return views.SiteOf(c.Request().Context()) }

// Page renders an HTML page.
func Page(c echo.Context, status int, page templ.Component) error {
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMETextHTMLCharsetUTF8)
	c.Response().WriteHeader(status)
	return page.Render(c.Request().Context(), c.Response())
}

// Form renders a page with a form. If failure is a [Refusal], it first writes the reason to
// refusal, which is a field of the page. Any other failure is returned.
func Form(c echo.Context, failure error, refusal *string, page templ.Component) error {
	status, why, ok := Refusal(failure)
	if failure != nil && !ok {
		return failure
	}
	*refusal = why
	setRetryAfter(c, failure)
	return Page(c, cmp.Or(status, http.StatusOK), page)
}

// Redirect leads to one of Seenit's own paths.
func Redirect(c echo.Context, path string) error {
	return c.Redirect(http.StatusSeeOther, Site(c).Path(path))
}

// RedirectBack leads to a path that the request gave, or to fallback if that path could leave the site.
func RedirectBack(c echo.Context, path, fallback string) error {
	leavesSite := strings.HasPrefix(path, "//") || strings.ContainsFunc(path, func(r rune) bool { return r == '\\' || r <= ' ' })
	if !strings.HasPrefix(path, "/") || leavesSite {
		path = fallback
	}
	return Redirect(c, path)
}

// Done returns err if that is set. Otherwise it answers the API's DELETE with no content, and a form with a redirect to next.
func Done(c echo.Context, next string, err error) error {
	switch {
	case err != nil:
		return err
	case c.Request().Method == http.MethodDelete:
		return c.NoContent(http.StatusNoContent)
	}
	return Redirect(c, next)
}
