package gitlab

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

var projectPath = regexp.MustCompile(`^\.?\w[\w.-]*(?:/\.?\w[\w.-]*)+$`)

type client struct {
	api              *remote.API
	project, tracker string
	hasToken         bool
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
	return &client{
		project:  config.Project,
		hasToken: config.Token != "",
		tracker:  record.TrackerOf(config.URL.String() + "/" + config.Project + "/-/issues/1"),
		api: remote.NewAPI(config.URL.JoinPath("api/v4"), func(r *http.Request) {
			if config.Token != "" {
				r.Header.Set("Private-Token", config.Token)
			}
		}, config.Token),
	}, nil
}

func (c *client) url(path string, query url.Values) string {
	return c.api.URL("/projects/"+url.PathEscape(c.project)+"/issues"+path, query)
}

func (c *client) Tracker() string { return c.tracker }

// Test asks for notes too, since a site may show issues without a token and yet not those.
func (c *client) Test(ctx context.Context) error {
	one := url.Values{"per_page": {"1"}}
	entries, _, err := c.page(ctx, c.url("", one))
	if len(entries) > 0 {
		_, err = c.api.Get(ctx, c.url("/"+entries[0].ID+"/notes", one))
	}
	return err
}

func (c *client) Changes(ctx context.Context, since time.Time) iter.Seq2[remote.Bug, error] {
	return remote.Listing{From: c.listFrom, Page: c.page, Load: c.load}.Changes(ctx, since)
}

func (c *client) listFrom(after time.Time) string {
	query := url.Values{"scope": {"all"}, "order_by": {"updated_at"}, "sort": {"asc"}, "per_page": {"100"}}
	if !after.IsZero() {
		query.Set("updated_after", after.Format(time.RFC3339))
	}
	return c.url("", query)
}

func (c *client) page(ctx context.Context, address string) ([]remote.Listed, string, error) {
	list := remote.IssueList{Vendor: "GitLab", Container: "project", Number: "iid", Address: "web_url", Owns: c.owns}
	return list.Page(ctx, c.api, address)
}

func (c *client) owns(is remote.Members) bool {
	return record.TrackerOf(is.Text("web_url")) == c.tracker
}

func (c *client) load(ctx context.Context, is remote.Members) (remote.Bug, error) {
	id := is.Text("iid")
	notice, err := c.addParts(ctx, is)
	if err != nil {
		return remote.Bug{}, remote.PartFailed(err, func() error { _, err := c.issue(ctx, id); return err })
	}
	rec := readIssue(is.Object())
	rec.Notify(notice)
	return remote.Bug{ID: id, Updated: is.Time("updated_at"), Records: []record.Record{rec}}, nil
}

// addParts adds an issue's notes and, if it is closed, how it was closed.
func (c *client) addParts(ctx context.Context, is remote.Members) (notice string, err error) {
	closed := is.Text("state") == "closed"
	// The count leaves out GitLab's own notes, which say where a closed issue went.
	if is.Text("user_notes_count") != "0" || closed && c.hasToken {
		query := url.Values{"order_by": {"created_at"}, "sort": {"asc"}, "per_page": {"100"}}
		thread, err := remote.Thread[note](ctx, c.api, c.url("/"+is.Text("iid")+"/notes", query))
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

func (c *client) issue(ctx context.Context, id string) (remote.Members, error) {
	if err := remote.CheckNumber(id); err != nil {
		return nil, err
	}
	is, _, err := remote.GetJSON[remote.Members](ctx, c.api, c.url("/"+id, nil))
	if err == nil && (is.Text("iid") != id || !c.owns(is)) {
		err = fmt.Errorf("issue %s of %s %w", id, c.project, store.ErrNotFound)
	}
	return is, remote.ConfirmMissing(ctx, c, err)
}

func (c *client) Fetch(ctx context.Context, id string) (remote.Bug, error) {
	is, err := c.issue(ctx, id)
	if err != nil {
		return remote.Bug{}, err
	}
	return c.load(ctx, is)
}

func (c *client) Comment(ctx context.Context, id, text string) error {
	if _, err := c.issue(ctx, id); err != nil {
		return err
	}
	_, err := remote.PostJSON(ctx, c.api, c.url("/"+id+"/notes", nil), map[string]string{"body": text})
	return err
}
