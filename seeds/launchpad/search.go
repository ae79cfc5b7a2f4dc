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

func (c *client) Changes(ctx context.Context, since time.Time) iter.Seq2[remote.Bug, error] {
	return remote.Listing{From: c.searchFrom, Page: c.page, Load: c.load}.Changes(ctx, since)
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
func (c *client) page(ctx context.Context, address string) ([]remote.Listed, string, error) {
	ids, next, err := c.search(ctx, address)
	if err != nil || len(ids) == 0 {
		return nil, next, err
	}
	for range remote.MaxListAttempts {
		entries, err := c.entries(ctx, ids)
		if err != nil {
			return nil, "", err
		}
		idsNow, nextNow, err := c.search(ctx, address)
		if err != nil || slices.Equal(ids, idsNow[:min(len(ids), len(idsNow))]) {
			return entries, next, err
		}
		ids, next = idsNow, nextNow
	}
	return nil, "", remote.ErrUnstableList
}

// entries fetches a page's bugs, newest first. An edit that it misses, and that keeps
// the order, is then later than every time that it returns.
func (c *client) entries(ctx context.Context, ids []string) ([]remote.Listed, error) {
	var entries []remote.Listed
	for _, id := range slices.Backward(slices.Compact(slices.Clone(ids))) {
		b, err := c.bug(ctx, id)
		switch {
		case err == nil:
			entries = append(entries, remote.Listed{ID: id, Updated: b.Time("date_last_updated"), Bug: b})
		case errors.Is(err, store.ErrNotFound):
		case !remote.LimitedUntil(err).IsZero() || c.Test(ctx) != nil: // The fault is not this bug's.
			return nil, err
		default:
			entries = append(entries, remote.Listed{ID: id, Err: err})
		}
	}
	slices.Reverse(entries)
	return entries, nil
}
