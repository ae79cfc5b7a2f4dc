package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

var projectPath = regexp.MustCompile(`^\.?\w[\w.-]*(?:/\.?\w[\w.-]*)+$`)

type client struct {
	remote.Issues
	hasToken bool
}

// NewClient returns the client of a project, GROUP/NAME with any subgroups between.
// It is a remote.Hooked. The token needs no user.
func NewClient(config remote.Config) (remote.Client, error) {
	if !projectPath.MatchString(config.Project) {
		return nil, fmt.Errorf("%w project %.100q: give its path, as GROUP/NAME or GROUP/SUBGROUP/NAME", store.ErrInvalid, config.Project)
	}
	if remote.HasStrayCharacter(config.Token) {
		return nil, fmt.Errorf("%w token: give an access token alone, such as glpat-…, without spaces", store.ErrInvalid)
	}
	authorise := func(r *http.Request) {
		if config.Token != "" {
			r.Header.Set("Private-Token", config.Token)
		}
	}
	c := &client{hasToken: config.Token != ""}
	c.Issues = remote.Issues{
		Client: c, API: remote.NewAPI(config.URL.JoinPath("api/v4"), authorise, config.Token), Vendor: "GitLab", Container: "project",
		Project: config.Project, TrackerName: record.TrackerOf(config.URL.String() + "/" + config.Project + "/-/issues/1"),
		Path: "/projects/" + url.PathEscape(config.Project) + "/issues", Comments: "/notes",
		Order: url.Values{"scope": {"all"}, "order_by": {"updated_at"}, "sort": {"asc"}, "per_page": {"100"}}, Since: "updated_after",
		Number: "iid", Address: "web_url", TrackerOf: record.TrackerOf, AddParts: c.addParts, Read: readIssue,
	}
	return c, nil
}

// Test asks for notes too, since a site may show issues without a token and yet not those.
func (c *client) Test(ctx context.Context) error {
	one := url.Values{"per_page": {"1"}}
	entries, _, err := c.Page(ctx, c.URL("", one))
	if len(entries) > 0 {
		_, err = c.API.Get(ctx, c.URL("/"+entries[0].ID+"/notes", one))
	}
	return err
}

// addParts adds an issue's notes and, if it is closed, how it was closed.
func (c *client) addParts(ctx context.Context, is remote.Members) (notice string, err error) {
	closed := is.Text("state") == "closed"
	// The count leaves out GitLab's own notes, which say where a closed issue went.
	if is.Text("user_notes_count") != "0" || closed && c.hasToken {
		query := url.Values{"order_by": {"created_at"}, "sort": {"asc"}, "per_page": {"100"}}
		thread, err := remote.Thread[note](ctx, c.API, c.URL("/"+is.Text("iid")+"/notes", query))
		if err != nil {
			return "", err
		}
		is.SetList("notes", thread)
	}
	if !closed || is.Text("moved_to_id") != "" {
		return "", nil
	}
	return c.addClosing(ctx, is)
}
