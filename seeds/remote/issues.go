package remote

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"time"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

// Issues is what the clients of GitHub and GitLab share, since their APIs have one shape. Its fields say how they differ.
type Issues struct {
	// Client embeds this, and adds Test.
	Client               Client
	API                  *API
	Project, TrackerName string
	// Vendor and Container, which is its word for a project, are for errors.
	Vendor, Container string
	// Path is that of the project's issues, and Comments that of an issue's comments below the issue.
	Path, Comments string
	// Order asks for all issues by rising update time, and Since names the parameter that bounds that time.
	Order url.Values
	Since string
	// Number and Address name the members that hold an issue's number and its page.
	Number, Address string
	TrackerOf       func(page string) string
	// IsPull, if set, tells the pull requests that are listed among the issues. They count as not found.
	IsPull func(page string) bool
	// AddParts adds an issue's comments and how it was closed, for Read.
	AddParts func(ctx context.Context, issue Members) (notice string, err error)
	Read     func(*record.Object) record.Record
}

// URL returns the address of a path below the project's issues.
func (l *Issues) URL(path string, query url.Values) string { return l.API.URL(l.Path+path, query) }

// Tracker implements Client.Tracker.
func (l *Issues) Tracker() string { return l.TrackerName }

// Changes implements Client.Changes.
func (l *Issues) Changes(ctx context.Context, since time.Time) iter.Seq2[Bug, error] {
	return Listing{From: l.listFrom, Page: l.Page, Load: l.load}.Changes(ctx, since)
}

func (l *Issues) listFrom(after time.Time) string {
	query := maps.Clone(l.Order)
	if !after.IsZero() {
		query.Set(l.Since, after.Format(time.RFC3339))
	}
	return l.URL("", query)
}

// Page reads one page, and returns the next one's address. It keeps pull requests, whose update times end segments.
func (l *Issues) Page(ctx context.Context, address string) ([]Listed, string, error) {
	issues, next, err := LinkedPages(l.API)(ctx, address)
	var entries []Listed
	for _, is := range issues {
		entry := Listed{ID: is.Text(l.Number), Updated: is.Time("updated_at"), Bug: is}
		if CheckNumber(entry.ID) != nil || entry.Updated.IsZero() {
			return nil, "", fmt.Errorf("the list of issues is not as %s writes it: check the tracker's URL and kind", l.Vendor)
		}
		if !l.owns(is) {
			return nil, "", fmt.Errorf("the %s has moved, and its issues are at addresses such as %.200q: give that URL and project", l.Container, is.Text(l.Address))
		}
		entries = append(entries, entry)
	}
	return entries, next, err
}

// Fetch implements Client.Fetch.
func (l *Issues) Fetch(ctx context.Context, id string) (Bug, error) {
	is, err := l.find(ctx, id)
	if err != nil {
		return Bug{}, err
	}
	return l.load(ctx, is)
}

// Comment implements Client.Comment.
func (l *Issues) Comment(ctx context.Context, id, text string) error {
	if _, err := l.find(ctx, id); err != nil {
		return err
	}
	_, err := PostJSON(ctx, l.API, l.URL("/"+id+l.Comments, nil), map[string]string{"body": text})
	return err
}

// ListBelow returns every page of one of an issue's lists, such as its timeline.
func (l *Issues) ListBelow(ctx context.Context, id, name string) ([]Members, error) {
	return LinkedPages(l.API).All(ctx, l.URL("/"+id+"/"+name, url.Values{"per_page": {"100"}}))
}

// find fetches one issue. One that was transferred to another project is not found.
func (l *Issues) find(ctx context.Context, id string) (Members, error) {
	if err := CheckNumber(id); err != nil {
		return nil, err
	}
	is, _, err := GetJSON[Members](ctx, l.API, l.URL("/"+id, nil))
	if err == nil && (is.Text(l.Number) != id || !l.owns(is) || l.isPull(is)) {
		err = l.missing(id)
	}
	return is, ConfirmMissing(ctx, l.Client, err)
}

func (l *Issues) load(ctx context.Context, is Members) (Bug, error) {
	id := is.Text(l.Number)
	if l.isPull(is) {
		return Bug{}, l.missing(id)
	}
	notice, err := l.AddParts(ctx, is)
	if err != nil {
		return Bug{}, PartFailed(err, func() error { _, err := l.find(ctx, id); return err })
	}
	rec := l.Read(is.Object())
	rec.Notify(notice)
	return Bug{ID: id, Updated: is.Time("updated_at"), Records: []record.Record{rec}}, nil
}

func (l *Issues) owns(is Members) bool { return l.TrackerOf(is.Text(l.Address)) == l.TrackerName }

func (l *Issues) isPull(is Members) bool { return l.IsPull != nil && l.IsPull(is.Text(l.Address)) }

func (l *Issues) missing(id string) error {
	return fmt.Errorf("issue %s of %s %w", id, l.Project, store.ErrNotFound)
}
