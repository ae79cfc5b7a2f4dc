package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/labstack/echo/v4"
	"golang.org/x/oauth2"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

// OIDC is the OpenID Connect provider that people may sign in with, if Issuer is set.
type OIDC struct {
	Issuer, ClientID, ClientSecret string
	// Role is given to whoever has no account yet. With store.Nobody, they are refused.
	Role store.Role
	// Domains, if there are any, keep that to people with a verified address in one of them.
	Domains []string
}

// provider is discovered at the first sign-in, so that Seenit starts while it is away.
type provider struct {
	OIDC
	client     *http.Client
	discovered atomic.Pointer[oidc.Provider]
}

const (
	// attemptCookie holds what ties a provider's reply to the browser that asked for it.
	attemptCookie = "seenit_oidc"
	callbackPath  = "/signin/oidc/callback"
)

func (s *Server) oauth(c echo.Context) (context.Context, *oidc.Provider, *oauth2.Config, error) {
	p := s.provider
	if p == nil {
		return nil, nil, nil, echo.ErrNotFound
	}
	ctx, found := oidc.ClientContext(c.Request().Context(), p.client), p.discovered.Load()
	if found == nil {
		var err error
		if found, err = oidc.NewProvider(ctx, p.Issuer); err != nil {
			return nil, nil, nil, s.providerFailed(c, err)
		}
		p.discovered.Store(found)
	}
	return ctx, found, &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: found.Endpoint(),
		RedirectURL: site(c).URL(callbackPath), Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}, nil
}

func (s *Server) providerFailed(c echo.Context, err error) error {
	cause := err.Error()
	if secret := s.provider.ClientSecret; secret != "" {
		cause = strings.ReplaceAll(cause, secret, "…") // a provider may quote it back
	}
	s.Log.WarnContext(c.Request().Context(), "single sign-on failed", "error", cause)
	return echo.NewHTTPError(http.StatusBadGateway, "the sign-in provider could not be reached, or its reply was not valid; the server's log has the cause")
}

func (s *Server) leaveForProvider(c echo.Context) error {
	_, _, config, err := s.oauth(c)
	if err != nil {
		return err
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	attempt := url.Values{"state": {state}, "nonce": {nonce}, "verifier": {verifier}}
	const maxNext = 2000 // a browser drops a cookie of over 4 KB
	if next := c.QueryParam("next"); len(url.QueryEscape(next)) <= maxNext {
		attempt.Set("next", next)
	}
	setCookie(c, attemptCookie, attempt.Encode(), 15*time.Minute)
	return c.Redirect(http.StatusSeeOther, config.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)))
}

func (s *Server) returnFromProvider(c echo.Context) error {
	var attempt url.Values
	if cookie, err := c.Cookie(attemptCookie); err == nil {
		attempt, _ = url.ParseQuery(cookie.Value) // one that is damaged has no state
	}
	setCookie(c, attemptCookie, "", -time.Second)
	who, err := s.personFrom(c, attempt)
	var name string
	if err == nil {
		name, err = s.accountFor(c, who)
	}
	if err != nil {
		return s.renderSignIn(c, views.SignInPage{Next: attempt.Get("next")}, err)
	}
	return s.startSession(c, name, attempt.Get("next"))
}

// person is someone whom the provider has signed in.
type person struct {
	store.Identity
	// unread is why UserInfo, which may have had their address, could not be read.
	unread error
}

// accountFor lets those with an account in while UserInfo is away. It makes
// no account then, which would keep a name without the address for good.
func (s *Server) accountFor(c echo.Context, who person) (string, error) {
	role := s.provider.roleFor(who.Identity)
	if who.unread != nil {
		role = store.Nobody
	}
	name, err := s.Store.AccountFor(c.Request().Context(), who.Identity, role)
	switch {
	case !errors.Is(err, store.ErrNotFound):
		return name, err
	case who.unread != nil:
		return "", s.providerFailed(c, who.unread)
	}
	return "", echo.NewHTTPError(http.StatusForbidden, fmt.Sprintf("you have no account here: ask an admin, for whom you are %s", who.Name))
}

func (s *Server) personFrom(c echo.Context, attempt url.Values) (who person, err error) {
	ctx, found, config, err := s.oauth(c)
	switch {
	case err != nil:
		return who, err
	case attempt.Get("state") == "" || attempt.Get("state") != c.QueryParam("state"):
		return who, fmt.Errorf("%w sign-in: it took too long, or was not started in this browser", store.ErrInvalid)
	case c.QueryParam("error") != "":
		return who, echo.NewHTTPError(http.StatusForbidden, fmt.Sprintf("the provider refused the sign-in: %.40q", c.QueryParam("error")))
	}
	grant, err := config.Exchange(ctx, c.QueryParam("code"), oauth2.VerifierOption(attempt.Get("verifier")))
	if err != nil {
		return who, s.providerFailed(c, err)
	}
	raw, _ := grant.Extra("id_token").(string)
	token, err := found.Verifier(&oidc.Config{ClientID: config.ClientID}).Verify(ctx, raw)
	if err == nil && (token.Nonce != attempt.Get("nonce") || token.Subject == "") {
		err = errors.New("the ID token has the wrong nonce, or no subject")
	}
	var claims profileClaims
	if err == nil {
		err = token.Claims(&claims)
	}
	if err != nil {
		return who, s.providerFailed(c, err)
	}
	// A provider may keep the claims of the scopes for UserInfo alone (OpenID Connect Core, 5.4).
	if !claims.hasVerifiedAddress() && found.UserInfoEndpoint() != "" {
		info, err := userInfo(ctx, found, grant)
		if err == nil && info.Subject != token.Subject {
			return who, s.providerFailed(c, errors.New("UserInfo is about another subject than the ID token"))
		}
		claims.complete(info)
		who.unread = err
	}
	who.Identity = claims.identity(token.Issuer)
	return who, nil
}

// profileClaims are what an ID token or UserInfo says of a person.
type profileClaims struct {
	Subject  string      `json:"sub"`
	Email    string      `json:"email"`
	Verified record.Flag `json:"email_verified"`
	Username string      `json:"preferred_username"`
}

func userInfo(ctx context.Context, found *oidc.Provider, grant *oauth2.Token) (profileClaims, error) {
	var claims profileClaims
	info, err := found.UserInfo(ctx, oauth2.StaticTokenSource(grant))
	if err == nil {
		err = info.Claims(&claims)
	}
	if err != nil { // a provider may quote the token back
		return profileClaims{}, errors.New("reading UserInfo: " + strings.ReplaceAll(err.Error(), grant.AccessToken, "…"))
	}
	return claims, nil
}

func (p *profileClaims) hasVerifiedAddress() bool {
	return bool(p.Verified) && strings.Contains(p.Email, "@")
}

// complete adds what UserInfo knows better. An address and the word that it is verified come only together.
func (p *profileClaims) complete(info profileClaims) {
	if p.Email == "" || info.hasVerifiedAddress() {
		p.Email, p.Verified = info.Email, info.Verified
	}
	p.Username = cmp.Or(p.Username, info.Username)
}

func (p *profileClaims) identity(issuer string) store.Identity {
	id := store.Identity{Subject: issuer + " " + p.Subject, Name: cmp.Or(p.Email, p.Username, p.Subject), Verified: p.hasVerifiedAddress()}
	// An address that nobody checked must not pass for its owner's.
	if !id.Verified {
		id.Name = strings.ReplaceAll(id.Name, "@", "+at+")
	}
	return id
}

func (p *provider) roleFor(id store.Identity) store.Role {
	inDomain := func(domain string) bool {
		return id.Verified && strings.EqualFold(id.Name[strings.LastIndex(id.Name, "@")+1:], domain)
	}
	if len(p.Domains) > 0 && !slices.ContainsFunc(p.Domains, inDomain) {
		return store.Nobody
	}
	return p.Role
}
