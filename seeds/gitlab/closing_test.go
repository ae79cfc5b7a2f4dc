package gitlab

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/seeds/remote"
	rt "github.com/seenit-kb/seenit/seeds/remote/remotetest"
)

// closedIssue is issue 1, closed on day 5, on a site below /git. SITE in a reply stands for that address.
type closedIssue struct {
	// fields replace the issue's own. The others are the items of its lists.
	fields, notes, events, closedBy, related string
	anonymous                                bool
}

// fetch returns the report's resolution, original, successor, fixes and releases, whether it has a notice, and the lists that were asked for.
func (is closedIssue) fetch(t *testing.T) (got, requests string) {
	t.Helper()
	lists := map[string]string{"notes": is.notes, "resource_state_events": is.events, "closed_by": is.closedBy, "related_merge_requests": is.related}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := path.Base(r.URL.Path)
		reply := `{"iid":1,"project_id":4,"title":"Crash","state":"closed","closed_at":` + on(5) + `,"milestone":{"title":"1.2"},"user_notes_count":0,
			"web_url":"SITE/acme/tools/widget/-/issues/1","_links":{"self":"SITE/api/v4/projects/4/issues/1"},` + cmp.Or(is.fields, `"moved_to_id":null`) + "}"
		if name != "1" {
			requests, reply = requests+" "+name, "["+lists[name]+"]"
		}
		if is.anonymous && (name == "resource_state_events" || name == "notes") {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, strings.ReplaceAll(reply, "SITE", "http://"+r.Host+"/git"))
	}))
	defer server.Close()
	config := remote.Config{URL: rt.Site(t, server.URL+"/git"), Project: "acme/tools/widget", Token: rt.Secret}
	if is.anonymous {
		config.Token = ""
	}
	c, err := NewClient(config)
	if err != nil {
		t.Fatal(err)
	}
	bug, err := c.Fetch(t.Context(), "1")
	if err != nil {
		t.Fatalf("got %+v, %v", bug, err)
	}
	r := bug.Records[0].Report
	got = strings.Join(slices.Concat([]string{r.Resolution, r.DuplicateOf, r.MovedTo}, r.FixedBy, r.FixedIn), " ")
	if bug.Records[0].Notice != "" {
		got += " notice"
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(got, server.URL+"/git", "")), " "), strings.TrimSpace(requests)
}

func on(day int) string { return fmt.Sprintf(`"2024-03-%02dT12:00:00Z"`, day) }

func TestFetchTellsHowAnIssueWasClosed(t *testing.T) {
	t.Parallel()
	event := func(day int, state, commit, request string) string {
		return fmt.Sprintf(`{"state":%q,"created_at":%s,"source_commit":%s,"source_merge_request_id":%s}`, state, on(day), cmp.Or(commit, "null"), cmp.Or(request, "null"))
	}
	request := func(project string, iid int, state string, day int) string {
		return fmt.Sprintf(`{"id":90%d,"iid":%[1]d,"state":%q,"merged_at":%s,"web_url":"SITE/%s/-/merge_requests/%[1]d"}`, iid, state, on(day), project)
	}
	system := func(day int, text string) string {
		return fmt.Sprintf(`{"system":true,"created_at":%s,"body":%q}`, on(day), text)
	}
	const (
		own, events = "acme/tools/widget", "notes resource_state_events"
		fixed       = "/" + own + "/-/merge_requests/3 1.2"
		wasMoved    = `"moved_to_id":77`
		linked      = `"_links":{"self":"SITE/api/v4/projects/4/issues/1","closed_as_duplicate_of":"SITE/api/v4/projects/5/issues/7"}`
	)
	byHand, byRequest := event(5, "closed", "", ""), event(5, "closed", "", "903")
	requests := request(own, 2, "merged", 1) + "," + request(own, 3, "merged", 5) + "," + request(own, 4, "opened", 5)
	for name, c := range map[string]struct {
		issue          closedIssue
		want, requests string
	}{
		"merge request":        {closedIssue{events: byRequest, closedBy: requests}, fixed, events + " closed_by"},
		"hidden merge request": {closedIssue{events: byRequest}, "1.2 notice", events + " closed_by related_merge_requests"},
		"from another project": {
			closedIssue{events: byRequest, related: request("acme/lib", 2, "merged", 5) + "," + request("acme/lib", 3, "merged", 5)},
			"/acme/lib/-/merge_requests/3 1.2", events + " closed_by related_merge_requests",
		},
		"commit": {closedIssue{events: event(5, "closed", `"0a1b2c3d"`, "")}, "/" + own + "/-/commit/0a1b2c3d 1.2", events},
		"person": {closedIssue{events: byHand, closedBy: requests, notes: system(4, "mentioned in merge request !3")}, "1.2", events},
		"closed again by a person": {
			closedIssue{events: byHand + "," + event(2, "reopened", "", "") + "," + event(1, "closed", `"0a1b2c3d"`, "")}, "1.2", events,
		},
		"fixed after being a duplicate": {
			closedIssue{fields: linked, notes: system(1, "marked this issue as a duplicate of lib#7"), events: event(2, "reopened", "", "") + "," + byRequest, closedBy: requests},
			fixed, events + " closed_by",
		},
		"events without sources": {closedIssue{events: `{"state":"closed","created_at":` + on(5) + "}", closedBy: requests}, fixed, events + " closed_by"},
		"closed before events":   {closedIssue{notes: system(5, "closed via merge request !3")}, fixed, events + " closed_by"},
		"no token":               {closedIssue{anonymous: true, closedBy: requests}, fixed, "closed_by"},
		"merged long before":     {closedIssue{anonymous: true, closedBy: request(own, 2, "merged", 1)}, "1.2", "closed_by"},
		"original elsewhere": {
			closedIssue{fields: linked, notes: system(5, "marked this issue as a duplicate of lib#7"), events: byHand}, "duplicate /acme/tools/lib/-/issues/7", events,
		},
		"moved":                {closedIssue{fields: wasMoved, notes: system(5, "moved to shop/cart#7")}, "moved /shop/cart/-/issues/7", "notes"},
		"moved within a group": {closedIssue{fields: wasMoved, notes: system(5, "moved to cart#7")}, "moved /acme/tools/cart/-/issues/7", "notes"},
		"moved out of sight":   {closedIssue{fields: wasMoved}, "moved", "notes"},
		"moved here":           {closedIssue{notes: system(1, "moved to cart#7") + "," + system(2, "moved from cart#7"), events: byHand}, "1.2", events},
		"promoted":             {closedIssue{notes: system(5, "promoted to epic &2"), events: byHand}, "moved", events},
		"open":                 {closedIssue{fields: `"state":"opened"`}, "", ""},
	} {
		if got, requests := c.issue.fetch(t); got != c.want || requests != c.requests {
			t.Errorf("%s: got %q after %q, want %q after %q", name, got, requests, c.want, c.requests)
		}
	}
}
