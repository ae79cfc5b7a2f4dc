package jira

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

// restPath is version 2, which Cloud and Data Center share, and whose texts are wiki markup.
const restPath = "/rest/api/2"

var (
	// projectKey allows nothing that has a meaning in a path or in a JQL string.
	projectKey = regexp.MustCompile(`^[A-Z][A-Z0-9_]{0,254}$`)
	issueKey   = regexp.MustCompile(`^[A-Z][A-Z0-9_]*-[1-9]\d{0,17}$`)
)

type client struct {
	config remote.Config
	api    *remote.API

	connecting       sync.Mutex
	connected, cloud bool
	authorization    atomic.Pointer[string]
}

// NewClient returns the client of one project, which is also a remote.Hooked. On Cloud the
// token is an API token and the user its e-mail address. On Data Center it is a personal access token.
func NewClient(config remote.Config) (remote.Client, error) {
	config.Project = strings.ToUpper(strings.TrimSpace(config.Project))
	switch {
	case !projectKey.MatchString(config.Project):
		return nil, fmt.Errorf("%w project: it must be a Jira project's key, such as APP for the issue APP-12", store.ErrInvalid)
	case remote.HasStrayCharacter(config.Token), config.User != "" && config.Token == "":
		return nil, fmt.Errorf("%w token: it must be an API token (Cloud) or a personal access token (Data Center), without spaces", store.ErrInvalid)
	case config.User != "" && (!strings.Contains(config.User, "@") || strings.ContainsAny(config.User, ": ")):
		return nil, errUser
	}
	c := &client{config: config}
	c.api = remote.NewAPI(config.URL, c.authorise, c.basic(), config.Token)
	return c, nil
}

func (c *client) Tracker() string { return record.TrackerOf(c.page(c.config.Project + "-1")) }

func (c *client) page(key string) string { return c.api.URL("/browse/"+key, nil) }

func (c *client) owns(key string) bool {
	return issueKey.MatchString(key) && projectOf(key) == c.config.Project
}

func (c *client) Test(ctx context.Context) error {
	if err := c.connect(ctx); err != nil {
		return err
	}
	if c.config.Token != "" { // Elsewhere Jira may take a wrong token for a visitor.
		if _, err := get[struct{}](ctx, c, "/myself", nil); err != nil {
			return fmt.Errorf("checking the token: %w", err)
		}
	}
	project, err := get[struct{ Key string }](ctx, c, "/project/"+c.config.Project, nil)
	if err == nil && project.Key != c.config.Project {
		return fmt.Errorf("%w project: the key of %s is now %.40q", store.ErrInvalid, c.config.Project, project.Key)
	}
	return err
}

type newComment struct {
	Body       string     `json:"body"`
	Properties []property `json:"properties,omitempty"`
}

// Comment posts an internal comment on a service desk, where any other is sent to the customer.
func (c *client) Comment(ctx context.Context, id, text string) error {
	found, err := c.find(ctx, id, "project")
	if err != nil {
		return err
	}
	post := newComment{Body: text}
	if found.Fields.Project.mayHaveCustomers() {
		post.Properties = []property{{Key: visibilityProperty, Value: json.RawMessage(`{"internal":true}`)}}
	}
	_, err = remote.PostJSON(ctx, c.api, c.api.URL(restPath+"/issue/"+found.Key+"/comment", nil), post)
	return err
}

// get also fails on an error that comes with status 200.
func get[T any](ctx context.Context, c *client, path string, query url.Values) (value T, err error) {
	body, _, err := remote.GetJSON[json.RawMessage](ctx, c.api, c.api.URL(restPath+path, query))
	if err != nil {
		return value, err
	}
	var fault struct{ ErrorMessages []string }
	if json.Unmarshal(body, &fault) == nil && len(fault.ErrorMessages) > 0 {
		return value, c.api.Refusal(http.StatusOK, strings.Join(fault.ErrorMessages, " "))
	}
	if json.Unmarshal(body, &value) != nil {
		return value, c.unexpectedReply()
	}
	return value, nil
}

func (c *client) unexpectedReply() error {
	return fmt.Errorf("%s did not answer as Jira does: check its URL and kind", c.config.URL.Host)
}
