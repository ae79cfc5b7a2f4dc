package github

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

var repositoryName = regexp.MustCompile(`^[\w-]+/[\w.-]*[\w-][\w.-]*$`)

type client struct {
	api                 *remote.API
	repository, tracker string
	hasToken            bool
}

// NewClient returns the client of a repository, OWNER/NAME, on github.com or GitHub
// Enterprise. It is a remote.Hooked. The token needs no user.
func NewClient(config remote.Config) (remote.Client, error) {
	if !repositoryName.MatchString(config.Project) {
		return nil, fmt.Errorf("%w project %.100q: give the repository as OWNER/NAME", store.ErrInvalid, config.Project)
	}
	if remote.HasStrayCharacter(config.Token) {
		return nil, fmt.Errorf("%w token: give an access token alone, such as github_pat_…, without spaces", store.ErrInvalid)
	}
	site, api := addresses(config.URL)
	return &client{
		repository: config.Project,
		hasToken:   config.Token != "",
		tracker:    record.TrackerOf(site.String() + "/" + config.Project + "/issues/1"),
		api: remote.NewAPI(api, func(r *http.Request) {
			if config.Token != "" {
				r.Header.Set("Authorization", "Bearer "+config.Token)
			}
		}, config.Token),
	}, nil
}

// addresses returns the site as its issues name it, and its API.
func addresses(given *url.URL) (site, api *url.URL) {
	host := strings.TrimPrefix(strings.ToLower(given.Host), "www.")
	if host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		return &url.URL{Scheme: "https", Host: host}, &url.URL{Scheme: "https", Host: "api." + host}
	}
	return given, given.JoinPath("api/v3")
}

func (c *client) url(path string, query url.Values) string {
	return c.api.URL("/repos/"+c.repository+path, query)
}

func (c *client) Tracker() string { return c.tracker }

// Test lists issues, since a token may see a repository and yet not those.
func (c *client) Test(ctx context.Context) error {
	_, _, err := c.page(ctx, c.url("/issues", url.Values{"state": {"all"}, "per_page": {"1"}}))
	return err
}

func (c *client) Changes(ctx context.Context, since time.Time) iter.Seq2[remote.Bug, error] {
	return remote.Listing{From: c.listFrom, Page: c.page, Load: c.load}.Changes(ctx, since)
}

func (c *client) listFrom(after time.Time) string {
	query := url.Values{"state": {"all"}, "sort": {"updated"}, "direction": {"asc"}, "per_page": {"100"}}
	if !after.IsZero() {
		query.Set("since", after.Format(time.RFC3339))
	}
	return c.url("/issues", query)
}

// page reads a page of issues. It keeps pull requests, whose update times advance the cursor.
func (c *client) page(ctx context.Context, address string) ([]remote.Listed, string, error) {
	list := remote.IssueList{Vendor: "GitHub", Container: "repository", Number: "number", Address: "html_url", Owns: c.owns}
	return list.Page(ctx, c.api, address)
}

func (c *client) owns(is remote.Members) bool {
	return pageOf(is.Text("html_url")).report().Tracker == c.tracker
}

func isPull(is remote.Members) bool { return pageOf(is.Text("html_url")).isPull }

func (c *client) load(ctx context.Context, is remote.Members) (remote.Bug, error) {
	id := is.Text("number")
	if isPull(is) {
		return remote.Bug{}, c.missing(id)
	}
	notice, err := c.addParts(ctx, is)
	if err != nil {
		return remote.Bug{}, remote.PartFailed(err, func() error { _, err := c.issue(ctx, id); return err })
	}
	rec := readIssue(is.Object())
	rec.Notify(notice)
	return remote.Bug{ID: id, Updated: is.Time("updated_at"), Records: []record.Record{rec}}, nil
}

// addParts adds an issue's comments and, if it is closed, how it was closed.
func (c *client) addParts(ctx context.Context, is remote.Members) (notice string, err error) {
	if is.Text("comments") != "0" {
		thread, err := remote.Thread[comment](ctx, c.api, c.url("/issues/"+is.Text("number")+"/comments", url.Values{"per_page": {"100"}}))
		if err != nil {
			return "", err
		}
		is.SetList("comments", thread)
	}
	if is.Text("state") != "closed" {
		return "", nil
	}
	return c.addClosing(ctx, is)
}

func (c *client) missing(id string) error {
	return fmt.Errorf("issue %s of %s %w", id, c.repository, store.ErrNotFound)
}

// issue fetches one issue. A pull request, or an issue that was transferred to another repository, is not found.
func (c *client) issue(ctx context.Context, id string) (remote.Members, error) {
	if err := remote.CheckNumber(id); err != nil {
		return nil, err
	}
	is, _, err := remote.GetJSON[remote.Members](ctx, c.api, c.url("/issues/"+id, nil))
	if err == nil && (is.Text("number") != id || !c.owns(is) || isPull(is)) {
		err = c.missing(id)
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
	_, err := remote.PostJSON(ctx, c.api, c.url("/issues/"+id+"/comments", nil), map[string]string{"body": text})
	return err
}
