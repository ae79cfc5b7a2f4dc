package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

var repositoryName = regexp.MustCompile(`^[\w-]+/[\w.-]*[\w-][\w.-]*$`)

type client struct {
	remote.Issues
	hasToken bool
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
	authorise := func(r *http.Request) {
		if config.Token != "" {
			r.Header.Set("Authorization", "Bearer "+config.Token)
		}
	}
	c := &client{hasToken: config.Token != ""}
	c.Issues = remote.Issues{
		Client: c, API: remote.NewAPI(api, authorise, config.Token), Vendor: "GitHub", Container: "repository",
		Project: config.Project, TrackerName: record.TrackerOf(site.String() + "/" + config.Project + "/issues/1"),
		Path: "/repos/" + config.Project + "/issues", Comments: "/comments",
		Order: url.Values{"state": {"all"}, "sort": {"updated"}, "direction": {"asc"}, "per_page": {"100"}}, Since: "since",
		Number: "number", Address: "html_url", AddParts: c.addParts, Read: readIssue,
		TrackerOf: func(address string) string { return pageOf(address).report().Tracker },
		IsPull:    func(address string) bool { return pageOf(address).isPull },
	}
	return c, nil
}

// addresses returns the site as its issues name it, and its API.
func addresses(given *url.URL) (site, api *url.URL) {
	host := strings.TrimPrefix(strings.ToLower(given.Host), "www.")
	if host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		return &url.URL{Scheme: "https", Host: host}, &url.URL{Scheme: "https", Host: "api." + host}
	}
	return given, given.JoinPath("api/v3")
}

// Test lists issues, since a token may see a repository and yet not those.
func (c *client) Test(ctx context.Context) error {
	_, _, err := c.Page(ctx, c.URL("", url.Values{"state": {"all"}, "per_page": {"1"}}))
	return err
}

// addParts adds an issue's comments and, if it is closed, how it was closed.
func (c *client) addParts(ctx context.Context, is remote.Members) (notice string, err error) {
	if is.Text("comments") != "0" {
		thread, err := remote.Thread[comment](ctx, c.API, c.URL("/"+is.Text("number")+"/comments", url.Values{"per_page": {"100"}}))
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
