package jira

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

// fieldNames are the members of fields.
const fieldNames = "project,summary,description,status,resolution,security,components,versions,fixVersions,labels,created,updated,comment,issuelinks"

func (c *client) Fetch(ctx context.Context, id string) (remote.Bug, error) {
	found, err := c.find(ctx, id, fieldNames)
	if err != nil {
		return remote.Bug{}, err
	}
	if thread := &found.Fields.Comment; c.needsListing(found) {
		thread.Comments, err = c.thread(ctx, found.Key)
		if err != nil {
			return remote.Bug{}, remote.PartFailed(err, func() error { _, err := c.find(ctx, id, "summary"); return err })
		}
		thread.Total, thread.listed = len(thread.Comments), true
	}
	rec := record.Record{Source: source}
	rec.Report.Key, rec.Report.URL = store.Key{Tracker: c.Tracker(), ID: found.Key}, c.page(found.Key)
	found.Fields.fill(&rec)
	rec.LeaveOut(found.fault)
	return remote.Bug{ID: found.Key, Updated: rec.Report.Updated, Records: []record.Record{rec}}, nil
}

// needsListing reports whether the comments that came with an issue may be incomplete, or lack
// the property that marks an internal one. Only the listing of comments has that.
func (c *client) needsListing(found *issue) bool {
	thread := found.Fields.Comment
	return found.fault != nil || thread.Comments == nil || len(thread.Comments) < thread.Total ||
		len(thread.Comments) > 0 && (!c.cloud || found.Fields.Project.mayHaveCustomers())
}

// find checks the key of the reply too, since an old key leads to an issue that has moved.
func (c *client) find(ctx context.Context, id, fields string) (*issue, error) {
	missing := fmt.Errorf("issue %.40q: %w in the project %s", id, store.ErrNotFound, c.config.Project)
	key := strings.ToUpper(id)
	if !c.owns(key) {
		return nil, missing
	}
	if err := c.connect(ctx); err != nil {
		return nil, remote.NotMissing("the site cannot be read", err)
	}
	body, err := get[json.RawMessage](ctx, c, "/issue/"+key, url.Values{"fields": {fields}})
	if err != nil && c.cloud {
		return nil, remote.ConfirmMissing(ctx, c, err)
	}
	if err != nil { // Data Center refuses a restricted issue: a visitor with 401, and an account with 403.
		return nil, remote.ConfirmMissing(ctx, c, err, http.StatusUnauthorized, http.StatusForbidden)
	}
	is, fault := record.Decode[issue](&record.Object{Data: body})
	switch {
	case is.Fields == nil || is.Key == "":
		return nil, cmp.Or(fault, c.unexpectedReply())
	case !c.owns(is.Key):
		return nil, remote.ConfirmMissing(ctx, c, missing)
	}
	is.fault = fault
	return &is, nil
}

func (c *client) thread(ctx context.Context, key string) ([]comment, error) {
	return byOffset(func(startAt int) ([]comment, int, error) {
		page, err := get[struct {
			Comments []comment
			Total    int
		}](ctx, c, "/issue/"+key+"/comment", url.Values{
			"startAt": {strconv.Itoa(startAt)}, "maxResults": {"100"}, "orderBy": {"created"}, "expand": {"properties"},
		})
		if err == nil && page.Comments == nil {
			err = c.unexpectedReply()
		}
		return page.Comments, page.Total, err
	}, func(c comment) string { return string(c.ID) })
}
