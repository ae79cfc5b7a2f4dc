package github

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/remote"
	rt "github.com/seenit-kb/seenit/seeds/remote/remotetest"
)

// ending gives a record's resolution, original and fixes, and whether it has a notice.
func ending(r record.Record) string {
	words := append([]string{r.Report.Resolution, r.Report.DuplicateOf}, r.Report.FixedBy...)
	if r.Notice != "" {
		words = append(words, "notice")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// closedIssue is issue 1 on an Enterprise Server. SITE in a reply stands for its address.
type closedIssue struct {
	state, reason, graphQL, timeline string
	anonymous                        bool
}

func (is closedIssue) fetch(t *testing.T) (got, requests string, err error) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests += " " + path.Base(r.URL.Path)
		query, _ := io.ReadAll(r.Body)
		var reply string
		switch r.Method + " " + r.URL.Path {
		case "GET /api/v3/repos/acme/widget/issues/1":
			reply = fmt.Sprintf(`{"number":1,"title":"Crash","html_url":"SITE/acme/widget/issues/1","comments":0,"state":%q,"state_reason":%q}`,
				cmp.Or(is.state, "closed"), is.reason)
		case "GET /api/v3/repos/acme/widget/issues/1/timeline":
			reply = cmp.Or(is.timeline, "[]")
		case "POST /api/graphql":
			if r.Header.Get("Authorization") == "" || !strings.Contains(string(query), `{"owner":"acme","name":"widget","number":1}`) ||
				strings.Contains(string(query), "duplicateOf") != (is.reason == "duplicate") {
				t.Errorf("got the query %s", query)
			}
			w.Header().Set("X-Ratelimit-Remaining", "0")
			w.Header().Set("X-Ratelimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
			reply = is.graphQL
		}
		fmt.Fprint(w, strings.ReplaceAll(reply, "SITE", "http://"+r.Host))
	}))
	defer server.Close()
	config := remote.Config{URL: rt.Site(t, server.URL), Project: "acme/widget", Token: rt.Secret}
	if is.anonymous {
		config.Token = ""
	}
	c, err := NewClient(config)
	if err != nil {
		t.Fatal(err)
	}
	bug, err := c.Fetch(t.Context(), "1")
	if err != nil {
		return "", requests, err
	}
	return strings.ReplaceAll(ending(bug.Records[0]), server.URL, ""), strings.TrimSpace(strings.TrimPrefix(requests, " 1")), nil
}

func TestFetchTellsHowAnIssueWasClosed(t *testing.T) {
	t.Parallel()
	data := func(fields string) string { return `{"data":{"repository":{"issue":{` + fields + `}}}}` }
	closer := func(by string) string { return data(`"timelineItems":{"nodes":[{"closer":` + by + `}]}`) }
	const (
		byCommit = `{"event":"closed","commit_id":"0a1b2c3","commit_url":"SITE/api/v3/repos/acme/lib/commits/0a1b2c3"}`
		mention  = `{"event":"referenced","commit_id":"9f8e7d6"},{"event":"cross-referenced","source":{"issue":{"html_url":"SITE/acme/widget/pull/9"}}}`
		refused  = `{"errors":[{"type":"FORBIDDEN","message":"Resource not accessible by personal access token"}]}`
	)
	for name, c := range map[string]struct {
		issue          closedIssue
		want, requests string
	}{
		"pull request":       {closedIssue{reason: "completed", graphQL: closer(`{"url":"SITE/acme/widget/pull/5","state":"MERGED"}`)}, "completed /acme/widget/pull/5", "graphql"},
		"commit":             {closedIssue{graphQL: closer(`{"url":"SITE/acme/widget/commit/0a1b2c3"}`)}, "/acme/widget/commit/0a1b2c3", "graphql"},
		"person":             {closedIssue{reason: "completed", graphQL: closer(`null`)}, "completed", "graphql"},
		"project board":      {closedIssue{graphQL: closer(`{}`)}, "", "graphql"},
		"duplicate":          {closedIssue{reason: "duplicate", graphQL: data(`"duplicateOf":{"url":"SITE/Acme/Widget/issues/7"}`)}, "duplicate 7", "graphql"},
		"original elsewhere": {closedIssue{reason: "duplicate", graphQL: data(`"duplicateOf":{"url":"SITE/acme/lib/issues/7"}`)}, "duplicate /acme/lib/issues/7", "graphql"},
		"older server":       {closedIssue{reason: "duplicate", graphQL: `{"errors":[{"message":"Field 'duplicateOf' doesn't exist on type 'Issue'"}]}`}, "duplicate notice", "graphql"},
		"token lacks rights": {closedIssue{graphQL: refused, timeline: "[" + byCommit + "]"}, "/acme/lib/commit/0a1b2c3 notice", "graphql timeline"},
		"no token":           {closedIssue{anonymous: true, timeline: "[" + byCommit + "," + mention + "]"}, "/acme/lib/commit/0a1b2c3", "timeline"},
		"closed again":       {closedIssue{anonymous: true, timeline: "[" + byCommit + `,{"event":"reopened"},{"event":"closed","commit_id":null},` + mention + "]"}, "", "timeline"},
		"not planned":        {closedIssue{reason: "not_planned"}, "not_planned", ""},
		"open":               {closedIssue{state: "open"}, "", ""},
	} {
		if got, requests, err := c.issue.fetch(t); got != c.want || requests != c.requests || err != nil {
			t.Errorf("%s: got %q after %q, %v, want %q after %q", name, got, requests, err, c.want, c.requests)
		}
	}
}

func TestGraphQLRateLimitLastsAsItsHeadersSay(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{`"type":"RATE_LIMITED","message":"Slow down"`, `"type":"RATE_LIMIT","message":"API rate limit already exceeded for user ID 1."`} {
		_, _, err := closedIssue{graphQL: `{"errors":[{` + fault + `}]}`}.fetch(t)
		if time.Until(remote.LimitedUntil(err)) < 30*time.Minute {
			t.Errorf("%s: got %v", fault, err)
		}
	}
}

func exported(fields string) record.Record {
	const site = "https://example.com"
	return readIssue(&record.Object{Data: []byte(strings.ReplaceAll(`{"number":2,"title":"a","url":"SITE/a/b/issues/2",`+fields+`}`, "SITE", site))})
}

func TestExportTellsHowAnIssueWasClosed(t *testing.T) {
	t.Parallel()
	const closed, linked = `"state":"CLOSED",`, `"closedByPullRequestsReferences":`
	const five, six = `{"url":"SITE/a/b/pull/5"`, `{"url":"SITE/a/b/pull/6"`
	for fields, want := range map[string]string{
		closed + linked + "[" + five + "}]":                                                           "/a/b/pull/5",
		closed + linked + "[" + five + "}," + six + "}]":                                              "notice",
		closed + linked + `{"nodes":[` + five + `,"state":"OPEN"},` + six + `,"state":"MERGED"}]}`:    "/a/b/pull/6",
		closed + `"stateReason":"NOT_PLANNED",` + linked + "[" + five + "}]":                          "NOT_PLANNED",
		closed + linked + "[" + five + `}],"timelineItems":{"nodes":[{"closer":null}]}`:               "",
		closed + `"timelineItems":{"nodes":[{"closer":` + five + `}},{},{"closer":` + six + `}},{}]}`: "/a/b/pull/6",
		`"state":"OPEN",` + linked + "[" + five + "}]":                                                "",
		closed + `"timelineItems":{"nodes":[{"duplicateOf":{"url":"SITE/a/b/issues/1"}}]}`:            "duplicate 1",
		closed + `"comments":[{"body":"Duplicate of c/d#1"}]`:                                         "/c/d/issues/1",
		closed + `"comments":[{"body":"Duplicate of A/B#1"}]`:                                         "1",
		closed + `"comments":[{"body":"Duplicate of SITE/c/d/issues/2"}]`:                             "/c/d/issues/2",
		closed + `"comments":[{"body":"Duplicate of #1"}],` + linked + "[" + five + "}]":              "/a/b/pull/5",
	} {
		if got := strings.ReplaceAll(ending(exported(fields)), "https://example.com", ""); got != want {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}

func TestCutThreadIsNoticed(t *testing.T) {
	t.Parallel()
	thread := func(n int) string { return "[" + strings.Repeat(`{"body":"a"},`, n-1) + `{"body":"a"}]` }
	for name, c := range map[string]struct {
		fields string
		cut    bool
	}{
		"short":            {`"comments":` + thread(99), false},
		"gh issue list":    {`"comments":` + thread(100), true},
		"with a bad date":  {`"createdAt":"soon","comments":` + thread(100), true},
		"gh issue view":    {`"comments":` + thread(101), false},
		"REST":             {`"html_url":"SITE/a/b/issues/2","comments":` + thread(100), false},
		"REST's count":     {`"html_url":"SITE/a/b/issues/2","comments":100`, false},
		"GraphQL, whole":   {`"comments":{"totalCount":100,"nodes":` + thread(100) + "}", false},
		"GraphQL, counted": {`"comments":{"totalCount":3,"nodes":` + thread(2) + "}", true},
		"GraphQL, paged":   {`"comments":{"pageInfo":{"hasNextPage":true},"nodes":` + thread(2) + "}", true},
	} {
		if notice := exported(c.fields).Notice; strings.Contains(notice, "gh api --paginate repos/a/b/issues/2/comments") != c.cut {
			t.Errorf("%s: got %q", name, notice)
		}
	}
}
