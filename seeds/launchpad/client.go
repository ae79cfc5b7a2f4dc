package launchpad

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

var (
	targetPath = regexp.MustCompile(`^([a-z0-9][a-z0-9+.-]*)(?:/\+source/([a-z0-9][a-z0-9+.-]*))?$`)
	errReply   = errors.New("the reply is not as Launchpad writes it: check the tracker's URL, kind and project")
)

type client struct {
	api    *remote.API
	path   string
	target target
}

// NewClient returns the client of a project, a distribution or DISTRIBUTION/+source/PACKAGE.
// The token is an OAuth access token and its secret, as TOKEN:SECRET, and the user is their consumer key.
func NewClient(config remote.Config) (remote.Client, error) {
	parts := targetPath.FindStringSubmatch(strings.ToLower(config.Project))
	if parts == nil {
		return nil, fmt.Errorf("%w project %.100q: give its name as in its URL, such as nova, or DISTRIBUTION/+source/PACKAGE", store.ErrInvalid, config.Project)
	}
	oauth, err := readCredentials(config.User, config.Token)
	if err != nil {
		return nil, err
	}
	return &client{
		api:  remote.NewAPI(apiOf(config.URL), oauth.sign, oauth.secret, oauth.token),
		path: "/" + parts[0], target: target{project: parts[1], sourcePackage: parts[2]},
	}, nil
}

// apiOf returns the version devel, since no other says which comments are hidden.
func apiOf(site *url.URL) *url.URL {
	switch strings.ToLower(site.Host) {
	case "launchpad.net", "www.launchpad.net", "bugs.launchpad.net", "api.launchpad.net":
		return &url.URL{Scheme: "https", Host: "api.launchpad.net", Path: "/devel"}
	default:
		return site.JoinPath("api/devel")
	}
}

func (c *client) Tracker() string { return tracker }

// collection reads one page of any collection.
func (c *client) collection(ctx context.Context, address string) ([]remote.Members, string, error) {
	page, _, err := remote.GetJSON[struct {
		Entries []remote.Members `json:"entries"`
		Next    string           `json:"next_collection_link"`
	}](ctx, c.api, address)
	if err == nil && page.Entries == nil {
		err = errReply
	}
	return page.Entries, page.Next, err
}

// parts returns the whole of one of a bug's collections.
func (c *client) parts(ctx context.Context, id, name string) ([]remote.Members, error) {
	return remote.Pager[remote.Members](c.collection).All(ctx, c.api.URL("/bugs/"+id+"/"+name, nil))
}

// owns reports whether a task is about the project or one of its series.
func (c *client) owns(task remote.Members) bool {
	t := link(task.Text("target_link")).target()
	return t.project == c.target.project && (c.target.sourcePackage == "" || t.sourcePackage == c.target.sourcePackage)
}

// tasks returns those of a bug in the project, or a store.ErrNotFound if it has none.
func (c *client) tasks(ctx context.Context, id string) ([]remote.Members, error) {
	tasks, err := c.parts(ctx, id, "bug_tasks")
	if err != nil {
		return nil, c.partFailed(ctx, id, err)
	}
	tasks = slices.DeleteFunc(tasks, func(task remote.Members) bool { return !c.owns(task) })
	if len(tasks) == 0 {
		return nil, remote.ConfirmMissing(ctx, c, fmt.Errorf("bug %s of %s %w", id, c.path[1:], store.ErrNotFound))
	}
	return tasks, nil
}

// bug fetches one bug. A 401 or 403 means that it is private, if the token works for the project.
func (c *client) bug(ctx context.Context, id string) (remote.Members, error) {
	if err := remote.CheckNumber(id); err != nil {
		return nil, err
	}
	b, _, err := remote.GetJSON[remote.Members](ctx, c.api, c.api.URL("/bugs/"+id, nil))
	if err == nil && (b.Text("id") != id || b.Time("date_last_updated").IsZero()) {
		err = errReply
	}
	return b, remote.ConfirmMissing(ctx, c, err, http.StatusUnauthorized, http.StatusForbidden)
}

func (c *client) partFailed(ctx context.Context, id string, err error) error {
	return remote.PartFailed(err, func() error { _, err := c.bug(ctx, id); return err })
}

func (c *client) load(ctx context.Context, b remote.Members) (remote.Bug, error) {
	id := b.Text("id")
	tasks, err := c.tasks(ctx, id)
	if err != nil {
		return remote.Bug{}, err
	}
	whole := readBug(b.Object())
	if b.Text("message_count") != "1" { // The count includes the description.
		if err := c.addThread(ctx, id, &whole); err != nil {
			return remote.Bug{}, c.partFailed(ctx, id, err)
		}
	}
	records := []record.Record{whole}
	for _, task := range tasks {
		if r := record.Reader(readTask)(task.Object()); r.Skip == "" {
			r.Private = whole.Private || whole.Err != nil
			records = append(records, r)
		}
	}
	return remote.Bug{ID: id, Updated: b.Time("date_last_updated"), Records: records}, nil
}

// addThread keeps the comments in the bug's record. As fragments, an edit could not be told from another comment of the same second.
func (c *client) addThread(ctx context.Context, id string, r *record.Record) error {
	messages, err := c.parts(ctx, id, "messages")
	if err != nil {
		return err
	}
	for i, entry := range messages {
		m, err := record.Decode[message](entry.Object())
		if err != nil {
			return fmt.Errorf("comment %d: %w", i, err)
		}
		if !m.isDescription() {
			m.addTo(r)
		}
	}
	return nil
}

func (c *client) Fetch(ctx context.Context, id string) (remote.Bug, error) {
	b, err := c.bug(ctx, id)
	if err != nil {
		return remote.Bug{}, err
	}
	return c.load(ctx, b)
}

func (c *client) Comment(ctx context.Context, id, text string) error {
	if err := remote.CheckNumber(id); err != nil {
		return err
	}
	if _, err := c.tasks(ctx, id); err != nil {
		return err
	}
	form := url.Values{"ws.op": {"newMessage"}, "content": {text}}
	_, err := c.api.Post(ctx, c.api.URL("/bugs/"+id, nil), "application/x-www-form-urlencoded", []byte(form.Encode()))
	return err
}
