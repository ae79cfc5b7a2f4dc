package jira

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

var errLoneComment = errors.New(`a Jira comment does not name its issue's key: export the issues with their "comment" field instead`)

// comment is a comment of the REST API.
type comment struct {
	ID     record.ID `json:"id"`
	Author struct {
		DisplayName string `json:"displayName"`
		Name        string `json:"name"`
	} `json:"author"`
	Body       json.RawMessage `json:"body"`
	Created    dates.Time      `json:"created"`
	Visibility json.RawMessage `json:"visibility"`
	// A service desk marks its internal notes with JSDPublic in the cloud, and with a property on a server.
	JSDPublic  json.RawMessage `json:"jsdPublic"`
	Properties []property      `json:"properties"`
}

type property struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

func (c *comment) addTo(rec *record.Record, private bool) {
	rec.AddComment(store.Comment{
		Author:  cmp.Or(c.Author.DisplayName, c.Author.Name),
		Created: rec.Date(c.Created),
		Body:    text(rec, "comment.body", c.Body),
	}, private)
}

// isPrivate reports whether the comment is restricted or internal. The string "true" counts as true, as in the service desk.
func (c *comment) isPrivate() bool {
	isInternal := func(p property) bool { return p.Key == visibilityProperty && bytes.Contains(p.Value, []byte("true")) }
	return slices.ContainsFunc(c.Properties, isInternal) || isSet(c.Visibility) || bytes.Contains(c.JSDPublic, []byte("false"))
}

func isComment(o *record.Object) bool {
	return o.Has("self", "body") && o.HasAny("author", "updateAuthor")
}

// rejectComment keeps a listing of comments from being taken for reports.
func rejectComment(*record.Object) record.Record {
	return record.Record{Source: source, Err: errLoneComment}
}
