package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

// duplicateMark is the comment by which GitHub lets an issue be marked as a duplicate.
var duplicateMark = regexp.MustCompile(`(?i)^\s*duplicate of (?:([\w-]+/[\w.-]+)?#(\d+)\b|(https?://\S+\d))`)

// closing has the fields that say how an issue was closed. An export has at most some of them.
type closing struct {
	// DuplicateOf and TimelineItems are GraphQL's, and LinkedPulls is also gh's.
	DuplicateOf   reference       `json:"duplicateOf"`
	TimelineItems json.RawMessage `json:"timelineItems"`
	LinkedPulls   json.RawMessage `json:"closedByPullRequestsReferences"`
	// Timeline is the REST API's, which names a closing commit but no pull request.
	Timeline json.RawMessage `json:"timeline"`
}

// reference is an issue, a pull request or a commit in GraphQL.
type reference struct {
	URL   string `json:"url"`
	State string `json:"state"`
}

// isChange tells a merged pull request or a commit from a project board, which can close an issue too.
func (r reference) isChange() bool {
	return (pageOf(r.URL).isPull || strings.Contains(r.URL, "/commit/")) && (r.State == "" || r.State == "MERGED")
}

// timelineItem is an event in GraphQL. Closer is "null" if a person closed the issue, and absent from other events.
type timelineItem struct {
	Closer      json.RawMessage `json:"closer"`
	DuplicateOf reference       `json:"duplicateOf"`
}

type timelineEvent struct {
	Event     string `json:"event"`
	CommitID  string `json:"commit_id"`
	CommitURL string `json:"commit_url"`
}

func isCompleted(reason string) bool { return reason == "" || strings.EqualFold(reason, "completed") }

// setOutcome sets a closed issue's fix, or else its original.
func (c *closing) setOutcome(rec *record.Record) {
	r := &rec.Report
	if !strings.EqualFold(r.Status, "closed") {
		return
	}
	var last timelineItem
	for _, item := range list[timelineItem](rec, "timelineItems", c.TimelineItems) {
		if item.Closer != nil || item.DuplicateOf.URL != "" {
			last = item
		}
	}
	if original := pageOf(c.DuplicateOf.URL, last.DuplicateOf.URL); original.number != "" {
		r.Resolution, r.DuplicateOf = cmp.Or(r.Resolution, "duplicate"), original.nameFor(r)
		return
	}
	if isCompleted(r.Resolution) {
		r.FixedBy = c.fixes(rec, last.Closer)
	}
	if r.FixedBy == nil {
		r.DuplicateOf = markedOriginal(r)
	}
}

// fixes returns the changes that closed the issue the last time, by the most exact field that there is.
func (c *closing) fixes(rec *record.Record, closer json.RawMessage) []string {
	if closer != nil {
		var by reference
		if json.Unmarshal(closer, &by) == nil && by.isChange() {
			return []string{by.URL}
		}
		return nil
	}
	for _, e := range slices.Backward(list[timelineEvent](rec, "timeline", c.Timeline)) {
		if e.Event == "closed" {
			return e.commit(pageOf(rec.Report.URL))
		}
	}
	return mergedPulls(rec, list[reference](rec, "closedByPullRequestsReferences", c.LinkedPulls))
}

// commit returns the page of the event's commit, which may be in another repository than the issue.
func (e *timelineEvent) commit(issue page) []string {
	repository, _, named := strings.Cut(webForm(e.CommitURL), "/commits/")
	if !named {
		repository = issue.site + "/" + issue.repository
	}
	if e.CommitID == "" || repository == "/" {
		return nil
	}
	return []string{repository + "/commit/" + e.CommitID}
}

// mergedPulls picks from the pull requests that are linked to close an issue. Open
// ones are among them, and gh gives no state, so of several none is known to be the fix.
func mergedPulls(rec *record.Record, linked []reference) []string {
	var urls []string
	for _, pull := range linked {
		switch {
		case pull.State == "" && len(linked) > 1:
			rec.Notify(fmt.Sprintf("the export does not say which of %d pull requests closed issue %s: a source can tell", len(linked), rec.Report.ID))
		case pull.isChange():
			urls = append(urls, pull.URL)
		}
	}
	return urls
}

// markedOriginal returns the issue that a comment last marked this one a duplicate of.
func markedOriginal(r *store.Report) string {
	own := pageOf(r.URL)
	for _, c := range slices.Backward(r.Comments) {
		mark := duplicateMark.FindStringSubmatch(c.Body)
		if mark == nil {
			continue
		}
		repository, name := mark[1], mark[2]
		switch {
		case name == "":
			name = pageOf(mark[3]).nameFor(r)
		case repository != "" && own.site == "":
			name = ""
		case repository != "":
			name = page{site: own.site, repository: repository, number: name}.nameFor(r)
		}
		if name != r.ID {
			return name
		}
	}
	return ""
}

// nameFor returns an original as its duplicate names it: by number in the same repository, and else by URL.
func (p page) nameFor(duplicate *store.Report) string {
	original := p.report()
	if original.Tracker == duplicate.Tracker {
		return original.ID
	}
	return original.URL
}
