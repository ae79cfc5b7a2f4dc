package auth

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/web/body"
	"github.com/seenit-kb/seenit/web/respond"
)

// People has the handlers with which an admin manages accounts.
type People struct{ Store *store.Store }

// How long one-time links last.
const (
	firstAdminLifetime = time.Hour
	invitationLifetime = 3 * 24 * time.Hour
)

// FirstAdminPath returns the path of a new link that makes the first admin, or "" if there is one.
func FirstAdminPath(ctx context.Context, s *store.Store) (string, error) {
	if _, admin, err := s.HasAccounts(ctx); admin || err != nil {
		return "", err
	}
	secret, err := s.Issue(ctx, store.Credential{Kind: store.PasswordLink}, firstAdminLifetime)
	return welcomePath(secret), err
}

func welcomePath(secret string) string { return "/welcome/" + secret }

// Page lists all accounts and tokens.
func (h *People) Page(c echo.Context) error { return h.renderPeople(c, views.PeoplePage{}, nil) }

func (h *People) renderPeople(c echo.Context, page views.PeoplePage, failure error) (err error) {
	page.Accounts, err = h.Store.Accounts(c.Request().Context())
	if err != nil {
		return err
	}
	page.Tokens, err = h.Store.Tokens(c.Request().Context(), "")
	if err != nil {
		return err
	}
	return respond.Form(c, failure, &page.Refusal, views.People(&page))
}

// Add makes an account and a link that sets its password. While there is no admin, it leads to the form that makes one.
func (h *People) Add(c echo.Context, fields url.Values) error {
	ctx := c.Request().Context()
	if path, err := FirstAdminPath(ctx, h.Store); err != nil {
		return err
	} else if path != "" {
		return respond.Redirect(c, path)
	}
	if err := h.Store.AddAccount(ctx, fields.Get("name"), store.Role(fields.Get("role")), ""); err != nil {
		return h.renderPeople(c, views.PeoplePage{}, err)
	}
	return h.invite(c, fields.Get("name"))
}

func (h *People) invite(c echo.Context, name string) error {
	if _, err := h.Store.Account(c.Request().Context(), name); err != nil {
		return err
	}
	secret, err := h.Store.Issue(c.Request().Context(), store.Credential{Kind: store.PasswordLink, Account: name}, invitationLifetime)
	if err != nil {
		return err
	}
	return h.renderPeople(c, views.PeoplePage{Invited: store.AccountName(name), Link: respond.Site(c).URL(welcomePath(secret))}, nil)
}

// Change invites a person again, removes them or sets their role.
func (h *People) Change(c echo.Context, fields url.Values) (err error) {
	ctx, name := c.Request().Context(), body.PathParam(c, "name")
	switch {
	case fields.Has("invite"):
		return h.invite(c, name)
	case fields.Has("remove") && store.AccountName(name) == Visitor(c).Name:
		err = fmt.Errorf("%w: you cannot remove yourself; another admin can", store.ErrConflict)
	case fields.Has("remove"):
		err = h.Store.RemoveAccount(ctx, name)
	default:
		err = h.Store.SetRole(ctx, name, store.Role(fields.Get("role")))
	}
	if err != nil {
		return h.renderPeople(c, views.PeoplePage{}, err)
	}
	return respond.Redirect(c, "/people")
}
