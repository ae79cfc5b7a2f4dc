package jira

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store/lists"
)

type listed struct {
	Key    string
	Fields struct{ Updated dates.Time }
}

type searchPage struct {
	Issues        []listed
	Total         int
	NextPageToken string
}

func (c *client) Changes(ctx context.Context, since time.Time) iter.Seq2[remote.Bug, error] {
	return remote.Window{Newest: c.newest, List: c.list, Fetch: c.Fetch}.Changes(ctx, since)
}

// newest returns the project's latest update time. It tests the connection first, because with
// a wrong token or project Cloud's search returns nothing and no error.
func (c *client) newest(ctx context.Context) (time.Time, error) {
	if err := c.Test(ctx); err != nil {
		return time.Time{}, err
	}
	issues, err := c.first(ctx, "ORDER BY updated DESC")
	if len(issues) == 0 {
		return time.Time{}, err
	}
	return issues[0].Fields.Updated.Time, nil
}

func (c *client) list(ctx context.Context, from time.Time) ([]remote.Stamp, error) {
	var filter string
	if !from.IsZero() {
		// JQL reads a bare number as milliseconds since 1970, and a date in the user's time zone.
		filter = fmt.Sprintf("AND updated >= %d ", from.UnixMilli())
	}
	var issues []listed
	var err error
	if c.cloud {
		issues, err = c.searchByToken(ctx, c.query(filter+"ORDER BY key ASC", false), false)
	} else {
		issues, err = c.searchByKey(ctx, filter)
	}
	return lists.Map(issues, func(is listed) remote.Stamp { return remote.Stamp{ID: is.Key, Updated: is.Fields.Updated.Time} }), err
}

// query asks for the project's issues that the rest of a JQL query selects, or only the first.
func (c *client) query(clauses string, onlyFirst bool) url.Values {
	query := url.Values{"jql": {`project = "` + c.config.Project + `" ` + clauses}, "fields": {"updated"}, "maxResults": {"1000"}}
	if onlyFirst {
		query.Set("maxResults", "1")
	}
	return query
}

// first returns the first issue that a query selects, if there is one.
func (c *client) first(ctx context.Context, clauses string) ([]listed, error) {
	query := c.query(clauses, true)
	if c.cloud {
		return c.searchByToken(ctx, query, true)
	}
	for range maxStalls {
		page, err := c.searchPage(ctx, "/search", query)
		if err != nil || len(page.Issues) > 0 || page.Total == 0 {
			return page.Issues, err
		}
	}
	return nil, errStalled
}

// searchByKey starts each page after the last key of the one before, since Data Center
// refuses an offset beyond 10,000.
func (c *client) searchByKey(ctx context.Context, filter string) ([]listed, error) {
	var all []listed
	var failure error
	for most, stalls := 0, 0; stalls < maxStalls; stalls++ {
		clauses, last := filter, ""
		if len(all) > 0 {
			last = all[len(all)-1].Key
			clauses += `AND key > "` + last + `" `
		}
		page, err := c.searchPage(ctx, "/search", c.query(clauses+"ORDER BY key ASC", false))
		failure = err
		switch {
		case last != "" && (remote.IsRefusal(err, http.StatusBadRequest) || err == nil && page.Total == 0):
			// JQL refuses the key of an issue that is now deleted or hidden, and finds
			// nothing after that of one which has moved. The key before it will do.
			all = all[:len(all)-1]
			continue
		case err != nil:
			return nil, err
		case slices.ContainsFunc(page.Issues, func(is listed) bool { return !c.owns(is.Key) || numberOf(is.Key) <= numberOf(last) }):
			return nil, c.unexpectedReply()
		}
		all = append(all, page.Issues...)
		if len(page.Issues) >= page.Total {
			return all, nil
		}
		if len(all) > most {
			most, stalls = len(all), 0
		}
	}
	return nil, cmp.Or(failure, errStalled)
}

// numberOf returns the number in an issue's key, or 0.
func numberOf(key string) int64 {
	n, _ := strconv.ParseInt(key[strings.LastIndexByte(key, '-')+1:], 10, 64)
	return n
}

// searchByToken goes on past an empty page: only the lack of a token marks the last.
func (c *client) searchByToken(ctx context.Context, query url.Values, onlyFirst bool) ([]listed, error) {
	var all []listed
	for used := make(map[string]bool); ; {
		page, err := c.searchPage(ctx, "/search/jql", query)
		all = append(all, page.Issues...)
		switch {
		case err != nil:
			return nil, err
		case page.NextPageToken == "" || onlyFirst && len(all) > 0:
			return all, nil
		case used[page.NextPageToken]:
			return nil, errStalled
		}
		used[page.NextPageToken] = true
		query.Set("nextPageToken", page.NextPageToken)
	}
}

func (c *client) searchPage(ctx context.Context, path string, query url.Values) (searchPage, error) {
	page, err := get[searchPage](ctx, c, path, query)
	incomplete := func(is listed) bool { return is.Key == "" || is.Fields.Updated.IsZero() }
	if err == nil && (page.Issues == nil || slices.ContainsFunc(page.Issues, incomplete)) {
		err = c.unexpectedReply()
	}
	return page, err
}
