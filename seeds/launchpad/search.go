package launchpad

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

// statuses are all that a search takes. Without them it finds only open tasks.
var statuses = []string{
	"New", "Incomplete", "Incomplete (with response)", "Incomplete (without response)", "Opinion", "Invalid", "Won't Fix",
	"Expired", "Confirmed", "Triaged", "In Progress", "Deferred", "Fix Committed", "Fix Released", "Does Not Exist",
}

func (c *client) Test(ctx context.Context) error {
	_, _, err := c.search(ctx, c.searchFrom(time.Time{}))
	return err
}

// Changes also yields an error for each bug that could not be read for its place in the list.
// It does so before any later bug, so that a sync has noted it before it moves on.
func (c *client) Changes(ctx context.Context, since time.Time) iter.Seq2[remote.Bug, error] {
	return func(yield func(remote.Bug, error) bool) {
		l := &lister{client: c, failed: map[string]bool{}}
		yieldUnread := func() bool {
			for _, failure := range l.unread {
				failure.Updated = since
				if !yield(remote.Bug{}, failure) {
					return false
				}
			}
			l.unread = nil
			return true
		}
		for bug, err := range (remote.Listing[remote.Members]{From: c.searchFrom, Page: l.page, Load: c.load}).Changes(ctx, since) {
			if !yieldUnread() || !yield(bug, err) {
				return
			}
		}
		yieldUnread()
	}
}

// lister makes the pages of one run of Changes.
type lister struct {
	*client
	// failed has the ids of the bugs that could not be read, and unread the errors that are yet to be yielded.
	failed map[string]bool
	unread []*remote.BugError
}

func (c *client) searchFrom(after time.Time) string {
	query := url.Values{
		"ws.op": {"searchTasks"}, "ws.size": {"50"}, "order_by": {"date_last_updated"}, "omit_duplicates": {"false"}, "status": statuses,
	}
	if !after.IsZero() {
		query.Set("modified_since", after.Format("2006-01-02T15:04:05-07:00"))
	}
	return c.api.URL(c.path, query)
}

// search returns the bugs of a page of tasks.
func (c *client) search(ctx context.Context, address string) (ids []string, next string, err error) {
	tasks, next, err := c.collection(ctx, address)
	for _, task := range tasks {
		id := bugID(link(task.Text("bug_link")))
		if remote.CheckNumber(id) != nil {
			return nil, "", errReply
		}
		if !c.owns(task) {
			return nil, "", fmt.Errorf("the project is a group or an alias, with bugs of %.200q: give a project's own name", task.Text("target_link"))
		}
		ids = append(ids, id)
	}
	return ids, next, err
}

// page must fetch each bug, since a task does not say when that was updated. A bug that is
// edited meanwhile has a time beyond its place, and a sync that went on from that time would
// miss those between. So the times count only if the page then still has the same order.
func (l *lister) page(ctx context.Context, address string) ([]remote.Listed[remote.Members], string, error) {
	ids, next, err := l.search(ctx, address)
	if err != nil || len(ids) == 0 {
		return nil, next, err
	}
	for range remote.MaxListAttempts {
		entries, err := l.entries(ctx, ids)
		if err != nil {
			return nil, "", err
		}
		idsNow, nextNow, err := l.search(ctx, address)
		if err != nil || slices.Equal(ids, idsNow[:min(len(ids), len(idsNow))]) {
			return entries, next, err
		}
		ids, next = idsNow, nextNow
	}
	return nil, "", remote.ErrUnstableList
}

// entries fetches a page's bugs, newest first. An edit that it misses, and that keeps
// the order, is then later than every time that it returns.
func (l *lister) entries(ctx context.Context, ids []string) ([]remote.Listed[remote.Members], error) {
	var entries []remote.Listed[remote.Members]
	for _, id := range slices.Backward(slices.Compact(slices.Clone(ids))) {
		if l.failed[id] {
			continue
		}
		b, err := l.bug(ctx, id)
		switch {
		case err == nil:
			entries = append(entries, remote.Listed[remote.Members]{ID: id, Updated: b.Time("date_last_updated"), Bug: b})
		case errors.Is(err, store.ErrNotFound):
		case !remote.LimitedUntil(err).IsZero() || l.Test(ctx) != nil: // The fault is not this bug's.
			return nil, err
		default:
			l.failed[id], l.unread = true, append(l.unread, &remote.BugError{Stamp: remote.Stamp{ID: id}, Err: err})
		}
	}
	slices.Reverse(entries)
	return entries, nil
}
