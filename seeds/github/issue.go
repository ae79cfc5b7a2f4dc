package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store/lists"
)

var errNoText = errors.New("the issue has neither title nor body: ask for them, as in gh issue list --json number,url,title,body")

func isRESTIssue(o *record.Object) bool {
	return o.Has("number", "title") && !o.Has("open_issues") && o.HasAny("html_url", "repository_url", "comments_url")
}

// isCLIIssue recognises an issue from gh. Any field may be missing, so it first rules out
// Seenit's own reports, other trackers' and logs.
func isCLIIssue(o *record.Object) bool {
	switch {
	case o.HasAny("tracker", "status", "resolution", "project", "component", "duplicate_of", "versions", "fixed_in",
		"created", "updated", "attachments", "private", "description", "summary", "iid", "level", "msg", "message"):
		return false
	case o.Has("number"):
		return o.HasAny("title", "body", "url", "state", "comments", "labels")
	case o.Has("title") && o.HasAny("createdAt", "updatedAt", "closedAt", "stateReason"):
		return true
	case o.Has("url") && !o.Has("id") && o.HasAny("title", "body", "comments"):
		is, _ := record.Decode[struct{ URL string }](o)
		return pageOf(is.URL).number != ""
	default:
		return false
	}
}

// issue has the fields of the REST API, in snake case, and those of gh, in camel case.
type issue struct {
	closing
	Number          record.ID       `json:"number"`
	URL             string          `json:"url"`
	HTMLURL         string          `json:"html_url"`
	Title           string          `json:"title"`
	Body            string          `json:"body"`
	State           string          `json:"state"`
	Labels          json.RawMessage `json:"labels"`
	Comments        json.RawMessage `json:"comments"`
	PullRequest     *struct{}       `json:"pull_request"`
	RESTStateReason string          `json:"state_reason"`
	RESTCreated     dates.Time      `json:"created_at"`
	RESTUpdated     dates.Time      `json:"updated_at"`
	CLIStateReason  string          `json:"stateReason"`
	CLICreated      dates.Time      `json:"createdAt"`
	CLIUpdated      dates.Time      `json:"updatedAt"`
}

func readIssue(o *record.Object) record.Record {
	is, err := record.Decode[issue](o)
	at := pageOf(is.HTMLURL, is.URL)
	rec := record.Record{Source: source, Report: at.report()}
	r := &rec.Report
	r.ID = cmp.Or(r.ID, string(is.Number))
	if at.isPull || is.PullRequest != nil || is.State == "MERGED" || o.HasAny("headRefName", "baseRefName", "isDraft", "mergedAt") {
		rec.Skip = "pull request"
		return rec
	}
	rec.LeaveOut(err)
	r.Title, r.Body = is.Title, is.Body
	r.Status, r.Resolution = strings.TrimSpace(is.State), cmp.Or(is.RESTStateReason, is.CLIStateReason)
	r.Created, r.Updated = date(&rec, is.RESTCreated, is.CLICreated), date(&rec, is.RESTUpdated, is.CLIUpdated)
	r.Labels = lists.Texts(list[label](&rec, "labels", is.Labels), func(l label) string { return string(l) })
	thread := list[comment](&rec, "comments", is.Comments)
	for _, c := range thread {
		c.addTo(&rec)
	}
	is.setOutcome(&rec)
	is.noticeCut(&rec, len(thread))
	rec.Fragment = r.Title == "" && r.Body == ""
	switch {
	case err != nil && (rec.Fragment || r.ID == ""):
		rec.Err, rec.Notice = err, ""
	case rec.Fragment && (r.ID == "" || !o.HasAny("comments", "state", "labels")):
		rec.Err = errNoText
	}
	return rec
}

// noticeCut gives notice of a thread that the export holds only the start of.
func (is *issue) noticeCut(rec *record.Record, held int) {
	const listLimit = 100
	var connection struct {
		TotalCount int
		PageInfo   struct{ HasNextPage bool }
	}
	var cut string
	switch {
	case json.Unmarshal(is.Comments, &connection) == nil && (connection.TotalCount > held || connection.PageInfo.HasNextPage):
		cut = fmt.Sprintf("the export holds only %d of the comments of issue %s", held, rec.Report.ID)
	case held == listLimit && is.HTMLURL == "" && connection.TotalCount == 0:
		cut = fmt.Sprintf("issue %s may have more than these %d comments, at which gh issue list cuts a thread", rec.Report.ID, held)
	default:
		return
	}
	cut += fmt.Sprintf(": import the output of gh api --paginate repos/%s/issues/%s/comments too", cmp.Or(rec.Report.Project, "OWNER/NAME"), rec.Report.ID)
	rec.Notice = strings.TrimPrefix(rec.Notice+"; "+cut, "; ")
}

// list reads a list, which GraphQL puts under "nodes". REST gives only a count in place of the comments.
func list[T any](rec *record.Record, field string, value json.RawMessage) []T {
	var connection struct{ Nodes []T }
	var err error
	switch {
	case len(value) == 0:
	case value[0] == '[':
		err = json.Unmarshal(value, &connection.Nodes)
	case value[0] == '{':
		err = json.Unmarshal(value, &connection)
	}
	if err != nil {
		rec.LeaveOut(fmt.Errorf("a part of the field %q is not as GitHub writes it", field))
	}
	return connection.Nodes
}

// label is an object with a name, or the name alone.
type label string

// UnmarshalJSON implements json.Unmarshaler.
func (l *label) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(l))
	}
	return json.Unmarshal(data, &struct{ Name *string }{(*string)(l)})
}
