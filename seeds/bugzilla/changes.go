package bugzilla

import (
	"context"
	"iter"
	"net/url"
	"strconv"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
)

type listed struct {
	ID      int       `json:"id"`
	Updated time.Time `json:"last_change_time"`
}

func (c *client) Changes(ctx context.Context, since time.Time) iter.Seq2[remote.Bug, error] {
	return remote.Window{Newest: c.newest, List: c.list, Fetch: c.Fetch}.Changes(ctx, since)
}

// newest returns the product's latest update time. It tests the connection first, because with
// an ignored key or a hidden product a search returns fewer bugs and no error.
func (c *client) newest(ctx context.Context) (time.Time, error) {
	if err := c.Test(ctx); err != nil {
		return time.Time{}, err
	}
	page, err := c.search(ctx, url.Values{"order": {"changeddate DESC"}, "limit": {"1"}})
	if len(page) == 0 {
		return time.Time{}, err
	}
	return page[0].Updated, nil
}

// list pages by id. Only an empty page is the last, since a site may cap the limit.
func (c *client) list(ctx context.Context, from time.Time) ([]remote.Stamp, error) {
	var all []remote.Stamp
	for last := 0; ; {
		query := url.Values{"order": {"bug_id"}, "limit": {"1000"}, "f2": {"bug_id"}, "o2": {"greaterthan"}, "v2": {strconv.Itoa(last)}}
		if !from.IsZero() {
			query.Set("last_change_time", from.UTC().Format(time.RFC3339))
		}
		page, err := c.search(ctx, query)
		if len(page) == 0 {
			return all, err
		}
		for _, b := range page {
			if b.ID <= last {
				return nil, c.unexpectedReply()
			}
			last = b.ID
			all = append(all, remote.Stamp{ID: strconv.Itoa(b.ID), Updated: b.Updated})
		}
	}
}

// search names the product in a custom condition, since the parameter "product" is split at commas.
func (c *client) search(ctx context.Context, query url.Values) ([]listed, error) {
	query.Set("f1", "product")
	query.Set("o1", "equals")
	query.Set("v1", c.config.Project)
	query.Set("include_fields", "id,last_change_time")
	page, err := get[struct{ Bugs []listed }](ctx, c, "/rest/bug", query)
	if err != nil {
		return nil, err
	}
	if page.Bugs == nil || len(page.Bugs) > 0 && page.Bugs[0].Updated.IsZero() {
		return nil, c.unexpectedReply()
	}
	return page.Bugs, nil
}
