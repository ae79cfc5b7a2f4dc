package jira

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

var errUser = fmt.Errorf("%w user: it must be the e-mail address of the token's account on Jira Cloud, and empty on Data Center", store.ErrInvalid)

// connect finds out, once, whether the site is Cloud. It first asks without the token,
// since a sign-in of the wrong kind counts towards locking an account.
func (c *client) connect(ctx context.Context) error {
	c.connecting.Lock()
	defer c.connecting.Unlock()
	if c.connected {
		return nil
	}
	type serverInfo struct{ DeploymentType, Version string }
	info, err := get[serverInfo](ctx, c, "/serverInfo", nil)
	if c.config.Token != "" && remote.IsRefusal(err, http.StatusUnauthorized, http.StatusForbidden) {
		c.signIn(c.config.User != "")
		info, err = get[serverInfo](ctx, c, "/serverInfo", nil)
	}
	cloud := info.DeploymentType == "Cloud"
	switch {
	case err != nil:
		return err
	case info == serverInfo{}:
		return c.unexpectedReply()
	case cloud && c.config.Token != "" && c.config.User == "":
		return errUser
	}
	c.signIn(cloud)
	c.connected, c.cloud = true, cloud
	return nil
}

func (c *client) signIn(cloud bool) {
	if cloud {
		c.authorization.Store(new("Basic " + c.basic()))
	} else {
		c.authorization.Store(new("Bearer " + c.config.Token))
	}
}

func (c *client) basic() string {
	if c.config.Token == "" {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(c.config.User + ":" + c.config.Token))
}

func (c *client) authorise(r *http.Request) {
	if value := c.authorization.Load(); value != nil && c.config.Token != "" {
		r.Header.Set("Authorization", *value)
	}
}
