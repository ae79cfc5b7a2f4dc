package bugzilla

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/seeds/remote"
)

// The ways in which sites take an API key.
const (
	inQuery  = "query"
	inHeader = "header"
	asBearer = "bearer"
)

// mozillaVersion matches the dates that Mozilla's site has for versions, and the releases made from its code.
var mozillaVersion = regexp.MustCompile(`^(\d{8}|5\.9\.|[6-9]\.)`)

// chooseScheme asks for the site's version without the key. Sending the key in every
// way at once would put it in the access logs of the sites that take it in a header.
func (c *client) chooseScheme(ctx context.Context) error {
	c.choosing.Lock()
	defer c.choosing.Unlock()
	if c.config.Token == "" || c.scheme.Load() != nil {
		return nil
	}
	site, err := ask[struct{ Version string }](ctx, c, "/rest/version", nil)
	if err != nil {
		return fmt.Errorf("asking for the version, which is not needed if the user is %s, %s or %s: %w", inQuery, inHeader, asBearer, err)
	}
	switch {
	case site.Version == "":
		return c.unexpectedReply()
	case strings.Contains(site.Version, "rh"):
		c.scheme.Store(new(asBearer))
	case mozillaVersion.MatchString(site.Version):
		c.scheme.Store(new(inHeader))
	default:
		c.scheme.Store(new(inQuery))
	}
	return nil
}

var errKeyIgnored = errors.New("the site took the request for a visitor's: give the way in which it takes a key as the user: " +
	inQuery + ", " + inHeader + " or " + asBearer)

// checkKey makes a request that needs a sign-in, since a site silently ignores a key that is sent the wrong way.
func (c *client) checkKey(ctx context.Context) error {
	me, err := get[struct{ ID int }](ctx, c, "/rest/whoami", nil)
	signedIn := me.ID > 0
	if remote.IsRefusal(err, http.StatusNotFound) {
		// Bugzilla 5.0 has no whoami. It refuses visitors a search for users, and allows it to every account.
		var found struct{ Users []struct{} }
		found, err = get[struct{ Users []struct{} }](ctx, c, "/rest/user", url.Values{"match": {"seenit-key-check"}, "include_fields": {"id"}})
		signedIn = found.Users != nil
	}
	if err == nil && !signedIn {
		return errKeyIgnored
	}
	return err
}

func (c *client) authorise(r *http.Request) {
	scheme, key := c.scheme.Load(), c.config.Token
	if scheme == nil || key == "" {
		return
	}
	switch *scheme {
	case asBearer:
		r.Header.Set("Authorization", "Bearer "+key)
	case inHeader:
		r.Header.Set("X-Bugzilla-Api-Key", key)
	case inQuery:
		query := r.URL.Query()
		query.Set("Bugzilla_api_key", key)
		r.URL.RawQuery = query.Encode()
	}
}
