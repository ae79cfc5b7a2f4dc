// Package auth decides who sent a request and what they may do, and has the handlers for sign-in, tokens and people.
package auth

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/web/respond"
)

const sessionCookie = "seenit_session"

// Visitor returns who sent a request, once a [Gate] has identified them.
func Visitor(c echo.Context) *views.Visitor { return &respond.Site(c).Visitor }

// IsAdmin reports whether a request's sender is an admin.
func IsAdmin(c echo.Context) bool { return Visitor(c).Role == store.Admin }

// Policy says who may use the server without an account, and how often anyone may.
type Policy struct {
	// Token is what commands on this machine send, to be treated as the local user.
	Token string
	// Personal is set when only this machine is meant to reach the server. It
	// then needs no sign-in for as long as there is no account.
	Personal bool
	// AnonymousReading lets people match and browse without signing in.
	AnonymousReading bool
	// RateLimit is the requests a minute that one account or address may make, or 0 for any number.
	RateLimit int
}

// Gate checks each request's role and rate.
type Gate struct {
	policy Policy
	store  *store.Store
	// requests is nil without a rate limit.
	requests *throttle
}

// NewGate returns a Gate for the accounts in a store.
func NewGate(s *store.Store, policy Policy) *Gate {
	g := &Gate{policy: policy, store: s}
	if limit := policy.RateLimit; limit > 0 {
		g.requests = newThrottle(fmt.Sprintf("you are over the limit of %d requests a minute", limit), time.Minute/time.Duration(limit), limit)
	}
	return g
}

// Require lets a request through if its sender has at least the role, and is within the rate limit.
func (g *Gate) Require(role store.Role) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) (err error) {
			v := Visitor(c)
			*v, err = g.identify(c)
			if limited := g.limitRate(c); limited != nil {
				return limited
			}
			switch {
			case err != nil:
				return err
			case v.Role.Includes(role):
				return next(c)
			case v.Name != "":
				return echo.NewHTTPError(http.StatusForbidden, fmt.Sprintf("this takes the role %s, and yours is %s", role, v.Role))
			}
			return askToSignIn(c)
		}
	}
}

// identify finds out who sent a request. A token that is sent must be valid, whereas a stale cookie counts as none.
func (g *Gate) identify(c echo.Context) (views.Visitor, error) {
	r, local := c.Request(), views.Visitor{Role: store.Admin, Local: true}
	if scheme, token, _ := strings.Cut(r.Header.Get(echo.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
		if g.policy.Token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(g.policy.Token)) == 1 {
			return local, nil
		}
		v, err := g.visitorWith(c, store.APIToken, token)
		if errors.Is(err, store.ErrNotFound) {
			err = echo.NewHTTPError(http.StatusUnauthorized, "the token is not valid: it may have expired or been revoked")
		}
		return v, err
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		if v, err := g.visitorWith(c, store.Session, cookie.Value); !errors.Is(err, store.ErrNotFound) {
			return v, err
		}
	}
	if g.policy.Personal && !proxied(r) {
		if hasAccounts, _, err := g.store.HasAccounts(r.Context()); err != nil {
			return views.Visitor{}, err
		} else if !hasAccounts {
			return local, nil
		}
	}
	if g.policy.AnonymousReading {
		return views.Visitor{Role: store.Guest}, nil
	}
	return views.Visitor{}, nil
}

func (g *Gate) visitorWith(c echo.Context, kind store.CredentialKind, secret string) (views.Visitor, error) {
	credential, err := g.store.Credential(c.Request().Context(), kind, secret)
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
// header, as nginx does unless it is told to, may still be recognised by its use of HTTP/1.0.
func proxied(r *http.Request) bool {
	for name := range r.Header {
		if strings.HasPrefix(name, "X-Forwarded-") || slices.Contains(proxyHeaders, name) {
			return true
		}
	}
	return !r.ProtoAtLeast(1, 1)
}

var proxyHeaders = []string{"Forwarded", "Via", "X-Real-Ip", "X-Client-Ip", "True-Client-Ip", "Cf-Connecting-Ip", "X-Original-Uri", "X-Envoy-External-Address"}

func askToSignIn(c echo.Context) error {
	r := c.Request()
	if respond.WantsPage(r) && r.Method == http.MethodGet {
		return respond.Redirect(c, "/signin?"+url.Values{"next": {r.URL.RequestURI()}}.Encode())
	}
	if respond.WantsPage(r) {
		return echo.NewHTTPError(http.StatusUnauthorized, "you are not signed in: sign in in another tab, and then reload this one to send it again")
	}
	return echo.NewHTTPError(http.StatusUnauthorized, "sign in, or send an API token in the Authorization header")
}

type meReply struct {
	// Name is empty for a guest and for the local user.
	Name string     `json:"name"`
	Role store.Role `json:"role"`
}

// MeAPI returns the sender's name and role.
func MeAPI(c echo.Context) error {
	return c.JSON(http.StatusOK, meReply{Visitor(c).Name, Visitor(c).Role})
}
