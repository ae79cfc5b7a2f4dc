package web

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

const sessionCookie = "seenit_session"

func visitor(c echo.Context) *views.Visitor { return &site(c).Visitor }

func isAdmin(c echo.Context) bool { return visitor(c).Role == store.Admin }

// identify finds out who sent a request. A token that is sent must be valid, whereas a stale cookie counts as none.
func (s *Server) identify(c echo.Context) (views.Visitor, error) {
	r, local := c.Request(), views.Visitor{Role: store.Admin, Local: true}
	if scheme, token, _ := strings.Cut(r.Header.Get(echo.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
		if s.Token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(s.Token)) == 1 {
			return local, nil
		}
		v, err := s.holder(c, store.APIToken, token)
		if errors.Is(err, store.ErrNotFound) {
			err = echo.NewHTTPError(http.StatusUnauthorized, "the token is not valid: it may have expired or been revoked")
		}
		return v, err
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		if v, err := s.holder(c, store.Session, cookie.Value); !errors.Is(err, store.ErrNotFound) {
			return v, err
		}
	}
	if s.Personal && !proxied(r) {
		if some, _, err := s.Store.HasAccounts(r.Context()); err != nil {
			return views.Visitor{}, err
		} else if !some {
			return local, nil
		}
	}
	if s.AnonymousReading {
		return views.Visitor{Role: store.Guest}, nil
	}
	return views.Visitor{}, nil
}

func (s *Server) holder(c echo.Context, kind store.CredentialKind, secret string) (views.Visitor, error) {
	credential, err := s.Store.Credential(c.Request().Context(), kind, secret)
	if err != nil {
		return views.Visitor{}, err
	}
	v := views.Visitor{Name: credential.Account, Role: credential.Role}
	if kind == store.Session {
		v.Session = credential.ID
	}
	return v, nil
}

// proxied reports whether a request shows any sign of a proxy. One that adds no
// header, as nginx does unless it is told to, may still give itself away by speaking HTTP/1.0.
func proxied(r *http.Request) bool {
	for name := range r.Header {
		if strings.HasPrefix(name, "X-Forwarded-") || slices.Contains(proxyHeaders, name) {
			return true
		}
	}
	return !r.ProtoAtLeast(1, 1)
}

var proxyHeaders = []string{"Forwarded", "Via", "X-Real-Ip", "X-Client-Ip", "True-Client-Ip", "Cf-Connecting-Ip", "X-Original-Uri", "X-Envoy-External-Address"}

// admit lets a request through to a route if its sender has the role, and is within the rate limit.
func (s *Server) admit(needs store.Role) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) (err error) {
			v := visitor(c)
			*v, err = s.identify(c)
			if limited := s.limitRate(c); limited != nil {
				return limited
			}
			switch {
			case err != nil:
				return err
			case v.Role.Includes(needs):
				defer s.budget.lend(c)()
				return next(c)
			case v.Name != "":
				return echo.NewHTTPError(http.StatusForbidden, fmt.Sprintf("this takes the role %s, and yours is %s", needs, v.Role))
			}
			return askToSignIn(c)
		}
	}
}

func askToSignIn(c echo.Context) error {
	r := c.Request()
	if wantsPage(r) && r.Method == http.MethodGet {
		return redirect(c, "/signin?"+url.Values{"next": {r.URL.RequestURI()}}.Encode())
	}
	if wantsPage(r) {
		return echo.NewHTTPError(http.StatusUnauthorized, "you are not signed in: sign in in another tab, and then reload this one to send it again")
	}
	return echo.NewHTTPError(http.StatusUnauthorized, "sign in, or send an API token in the Authorization header")
}

type meReply struct {
	// Name is empty for a guest and for the local user.
	Name string     `json:"name"`
	Role store.Role `json:"role"`
}

func meAPI(c echo.Context) error {
	return c.JSON(http.StatusOK, meReply{visitor(c).Name, visitor(c).Role})
}
