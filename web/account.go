package web

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

// inPerson keeps a route to someone who signed in, so that a token cannot make another that outlives it.
func inPerson(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if v := visitor(c); v.Session == "" && !v.Local {
			return echo.NewHTTPError(http.StatusForbidden, "a token cannot manage accounts: sign in")
		}
		return next(c)
	}
}

func (s *Server) accountPage(c echo.Context) error {
	return s.renderAccount(c, views.AccountPage{Changed: c.QueryParam("changed") != ""}, nil)
}

func (s *Server) renderAccount(c echo.Context, page views.AccountPage, failure error) (err error) {
	ctx, v := c.Request().Context(), visitor(c)
	if v.Local {
		return redirect(c, "/people")
	}
	if page.Account, err = s.Store.Account(ctx, v.Name); err != nil {
		return err
	}
	if page.Tokens, err = s.Store.Tokens(ctx, v.Name); err != nil {
		return err
	}
	return renderForm(c, failure, &page.Refusal, views.Account(&page))
}

func (s *Server) changePassword(c echo.Context) error {
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	name := visitor(c).Name
	if err = s.checkPassword(c, name, fields.Get("current")); err == nil {
		err = s.Store.SetPassword(c.Request().Context(), name, fields.Get("password"))
	}
	if err != nil {
		return s.renderAccount(c, views.AccountPage{}, err)
	}
	return s.startSession(c, name, "/account?changed=true")
}

func (s *Server) addToken(c echo.Context) error {
	const maxDays = 3650
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	var page views.AccountPage
	days, err := number(fields, "days")
	if err == nil && days > maxDays {
		err = fmt.Errorf("%w days %d: the most is %d", store.ErrInvalid, days, maxDays)
	}
	if err == nil {
		token := store.Credential{Kind: store.APIToken, Account: visitor(c).Name, Label: fields.Get("label"), Role: cmp.Or(store.Role(fields.Get("role")), store.Reader)}
		page.NewToken, err = s.Store.Issue(c.Request().Context(), token, time.Duration(days)*24*time.Hour)
	}
	return s.renderAccount(c, page, err)
}

// revokeToken lets an admin revoke anyone's.
func (s *Server) revokeToken(c echo.Context) error {
	owner := visitor(c).Name
	if isAdmin(c) {
		owner = ""
	}
	return afterDelete(c, ownPath(c.QueryParam("back"), "/account"), s.Store.Revoke(c.Request().Context(), c.Param("id"), owner))
}
