package github

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/seenit-kb/seenit/seeds/remote"
)

// The queries are apart, since an older Enterprise Server refuses the whole of one that has duplicateOf.
const (
	closerFields = `timelineItems(itemTypes: [CLOSED_EVENT], last: 1) { nodes { ... on ClosedEvent {
		closer { ... on PullRequest { url state } ... on Commit { url } } } } }`
	originalFields = `duplicateOf { url }`
)

// addClosing adds to a closed issue how it was closed, in one request as a rule. Only GraphQL names
// the pull request or the original, and it takes a token. The notice says why GraphQL did not tell.
func (c *client) addClosing(ctx context.Context, is remote.Members) (notice string, err error) {
	id, reason := is.Text("number"), is.Text("state_reason")
	fields, subject := closerFields, "pull request that closed"
	if reason == "duplicate" {
		fields, subject = originalFields, "original of"
	} else if !isCompleted(reason) {
		return "", nil
	}
	if c.hasToken {
		found, err := c.queryIssue(ctx, id, fields)
		if !remote.IsRefusal(err, http.StatusOK, http.StatusForbidden, http.StatusNotFound) {
			maps.Copy(is, found)
			return "", err
		}
		notice = fmt.Sprintf("the %s issue %s cannot be read: %v", subject, id, err)
	}
	if reason == "duplicate" {
		return notice, nil
	}
	timeline, err := c.ListBelow(ctx, id, "timeline")
	is.SetList("timeline", timeline)
	return notice, err
}

// queryIssue returns fields of an issue. GraphQL's errors, a rate limit among them, come with status 200.
func (c *client) queryIssue(ctx context.Context, id, fields string) (remote.Members, error) {
	var request struct {
		Query     string `json:"query"`
		Variables struct {
			Owner  string `json:"owner"`
			Name   string `json:"name"`
			Number int    `json:"number"`
		} `json:"variables"`
	}
	request.Query = `query($owner: String!, $name: String!, $number: Int!) {
		repository(owner: $owner, name: $name) { issue(number: $number) { ` + fields + ` } } }`
	request.Variables.Owner, request.Variables.Name, _ = strings.Cut(c.Project, "/")
	request.Variables.Number, _ = strconv.Atoi(id) // It has been checked.
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	reply, err := c.API.Query(ctx, c.graphQL(), body)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Data struct {
			Repository struct{ Issue remote.Members }
		}
		Errors []struct{ Type, Message string }
	}
	err = json.Unmarshal(reply.Body, &answer)
	var says []string
	for _, e := range answer.Errors {
		says = append(says, e.Type+" "+e.Message)
	}
	if err != nil || says != nil || answer.Data.Repository.Issue == nil {
		return nil, c.API.RefusalIn(reply, strings.Join(says, "; "))
	}
	return answer.Data.Repository.Issue, nil
}

// graphQL returns the endpoint, which an enterprise's own server has beside /api/v3.
func (c *client) graphQL() string { return strings.TrimSuffix(c.API.URL("", nil), "/v3") + "/graphql" }
