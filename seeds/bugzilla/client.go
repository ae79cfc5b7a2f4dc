package bugzilla

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

type client struct {
	config remote.Config
	api    *remote.API

	choosing sync.Mutex
	// scheme is nil until it is known how the site takes a key.
	scheme atomic.Pointer[string]
}

// NewClient returns the client of one product on Bugzilla 5.0 or later. The token is an API key.
// The user is empty, or says how the site takes the key: "query", "header" or "bearer".
func NewClient(config remote.Config) (remote.Client, error) {
	config.Project = strings.TrimSpace(config.Project)
	scheme := strings.ToLower(config.User)
	switch {
	case config.Project == "" || strings.ContainsFunc(config.Project, unicode.IsControl):
		return nil, fmt.Errorf("%w project: it must be the name of a Bugzilla product, such as Firefox", store.ErrInvalid)
	case !slices.Contains([]string{"", inQuery, inHeader, asBearer}, scheme):
		return nil, fmt.Errorf("%w user: leave it empty, or say how the site takes an API key: %s, %s or %s",
			store.ErrInvalid, inQuery, inHeader, asBearer)
	case remote.HasStrayCharacter(config.Token):
		return nil, fmt.Errorf("%w token: it must be a key from Preferences > API Keys, without spaces", store.ErrInvalid)
	}
	c := &client{config: config}
	if scheme != "" {
		c.scheme.Store(&scheme)
	}
	c.api = remote.NewAPI(config.URL, c.authorise, config.Token)
	return c, nil
}

func (c *client) Tracker() string { return record.TrackerOf(c.config.URL.String()) }

func (c *client) Test(ctx context.Context) error {
	if c.config.Token != "" {
		if err := c.checkKey(ctx); err != nil {
			return fmt.Errorf("checking the API key: %w", err)
		}
	}
	found, err := get[struct{ Products values }](ctx, c, "/rest/product", url.Values{"names": {c.config.Project}, "include_fields": {"name"}})
	if err == nil && !slices.ContainsFunc(found.Products, c.isProduct) {
		return fmt.Errorf("product %q: %w at %s, or hidden from this token", c.config.Project, store.ErrNotFound, c.config.URL.Host)
	}
	return err
}

func (c *client) isProduct(name string) bool { return strings.EqualFold(name, c.config.Project) }

func (c *client) Comment(ctx context.Context, id, text string) error {
	if _, err := c.find(ctx, id); err != nil {
		return err
	}
	reply, err := remote.PostJSON(ctx, c.api, c.api.URL("/rest/bug/"+id+"/comment", nil), map[string]string{"comment": text})
	if err != nil {
		return err
	}
	return c.fault(reply.Body)
}

// get asks with the key, if there is one.
func get[T any](ctx context.Context, c *client, path string, query url.Values) (value T, err error) {
	if err := c.chooseScheme(ctx); err != nil {
		return value, err
	}
	return ask[T](ctx, c, path, query)
}

func ask[T any](ctx context.Context, c *client, path string, query url.Values) (value T, err error) {
	body, _, err := remote.GetJSON[json.RawMessage](ctx, c.api, c.api.URL(path, query))
	if err == nil {
		err = c.fault(body)
	}
	if err == nil && json.Unmarshal(body, &value) != nil {
		err = c.unexpectedReply()
	}
	return value, err
}

// fault returns the error in a reply that came with status 200, if it is one.
func (c *client) fault(body []byte) error {
	var reply struct {
		Error   record.Flag
		Code    record.ID
		Message string
	}
	if json.Unmarshal(body, &reply) == nil && reply.Error {
		return c.api.Refusal(http.StatusOK, "error "+string(reply.Code)+": "+reply.Message)
	}
	return nil
}

func (c *client) unexpectedReply() error {
	return fmt.Errorf("%s did not answer as Bugzilla 5.0 or later does: check its URL and kind", c.config.URL.Host)
}
