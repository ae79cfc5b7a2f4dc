package bugzilla

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

var bugNumber = regexp.MustCompile(`^[1-9]\d{0,9}$`)

func (c *client) Fetch(ctx context.Context, id string) (remote.Bug, error) {
	b, err := c.find(ctx, id)
	if err != nil {
		return remote.Bug{}, err
	}
	b.Comments, err = c.thread(ctx, id)
	if err == nil {
		b.Attachments, err = c.attachments(ctx, id)
	}
	if err != nil {
		return remote.Bug{}, remote.PartFailed(err, func() error { _, err := c.find(ctx, id); return err })
	}
	b.nameAuthors()
	r := b.record()
	r.LeaveOut(b.fault)
	r.Report.Tracker, r.Report.URL = c.Tracker(), c.api.URL("/show_bug.cgi", url.Values{"id": {id}})
	return remote.Bug{ID: id, Updated: r.Report.Updated, Records: []record.Record{r}}, nil
}

// find fetches a bug through the search, which omits a hidden bug where a direct request gives 401.
func (c *client) find(ctx context.Context, id string) (*bug, error) {
	missing := fmt.Errorf("bug %.40q: %w in the product %s", id, store.ErrNotFound, c.config.Project)
	if !bugNumber.MatchString(id) {
		return nil, missing
	}
	found, err := get[struct{ Bugs []json.RawMessage }](ctx, c, "/rest/bug", url.Values{"id": {id}})
	switch {
	case err != nil:
		return nil, remote.NotMissing("the search for the bug failed", err)
	case found.Bugs == nil:
		return nil, c.unexpectedReply()
	case len(found.Bugs) == 0:
		return nil, remote.ConfirmMissing(ctx, c, missing)
	}
	b, fault, err := record.DecodeLeniently[bug, essentials](&record.Object{Data: found.Bugs[0]})
	switch {
	case err != nil:
		return nil, fmt.Errorf("bug %s: %w", id, err)
	case string(b.ID) != id || b.Product == "":
		return nil, c.unexpectedReply()
	case !c.isProduct(b.Product):
		return nil, remote.ConfirmMissing(ctx, c, missing)
	}
	b.fault = fault
	return &b, nil
}

func (c *client) thread(ctx context.Context, id string) ([]comment, error) {
	reply, err := get[struct {
		Bugs map[string]struct{ Comments []comment }
	}](ctx, c, "/rest/bug/"+id+"/comment", nil)
	thread, ok := reply.Bugs[id]
	if err == nil && (!ok || thread.Comments == nil) {
		return nil, c.unexpectedReply()
	}
	return thread.Comments, err
}

// attachments downloads only those that may be logs.
func (c *client) attachments(ctx context.Context, id string) ([]attachment, error) {
	const maxSize = 8 << 20
	listing, err := get[struct {
		Bugs map[string][]struct {
			ID, Size int
			Type     string      `json:"content_type"`
			Patch    record.Flag `json:"is_patch"`
		}
	}](ctx, c, "/rest/bug/"+id+"/attachment", url.Values{"exclude_fields": {"data"}})
	if err != nil {
		return nil, err
	}
	var all []attachment
	for _, a := range listing.Bugs[id] {
		if bool(a.Patch) || a.Size > maxSize || !mayBeLog(a.Type) {
			continue
		}
		number := strconv.Itoa(a.ID)
		reply, err := get[struct{ Attachments map[string]attachment }](ctx, c, "/rest/bug/attachment/"+number, nil)
		if err != nil {
			return nil, err
		}
		all = append(all, reply.Attachments[number])
	}
	return all, nil
}

func mayBeLog(contentType string) bool {
	return strings.HasPrefix(contentType, "text/") || strings.HasSuffix(contentType, "gzip") || contentType == "application/octet-stream"
}
