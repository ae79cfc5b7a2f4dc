package jira

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
)

const (
	testToken  = "token0123456789"
	testUser   = "bot@example.com"
	movedIssue = "APP-99"
	// resultWindow is how far Data Center pages by offset.
	resultWindow = 10_000
)

type object = map[string]any

var testJQL = regexp.MustCompile(`^project = "APP" (?:AND updated >= (\d+) )?(?:AND key > "APP-(\d+)" )?ORDER BY (key ASC|updated DESC)$`)

func day(n int) time.Time { return time.Date(2024, time.March, n, 12, 0, 30, 0, time.UTC) }

func stamp(at time.Time) string {
	return at.In(time.FixedZone("", -8*60*60)).Format("2006-01-02T15:04:05.000-0700")
}

// site is a Jira below /jira that caps its pages.
type site struct {
	sync.Mutex
	cloud    bool
	pageSize int
	// projectType is left out of replies if it is empty.
	projectType string
	// moved are the numbers of issues that are now in another project, and restricted of those that the token may not see.
	moved, restricted []int
	updated           map[int]time.Time
	posted            []string
	// before sees each request first, and reports whether it has answered.
	before func(http.ResponseWriter, *http.Request) bool
}

func onBoth(t *testing.T, test func(*testing.T, *site, *client)) {
	t.Helper()
	for name, user := range map[string]string{"Cloud": testUser, "DataCenter": ""} {
		t.Run(name, func(t *testing.T) {
			s := &site{cloud: user != "", pageSize: 3, projectType: "software", updated: make(map[int]time.Time)}
			for n := range 8 {
				s.updated[n+1] = day(2)
			}
			server := httptest.NewServer(http.StripPrefix("/jira"+restPath, s))
			t.Cleanup(server.Close)
			address, _ := url.Parse(server.URL + "/jira")
			made, err := NewClient(remote.Config{URL: address, Project: "app", User: user, Token: testToken})
			if err != nil {
				t.Fatal(err)
			}
			c := made.(*client)
			c.api.Pause = time.Microsecond
			test(t, s, c)
		})
	}
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	if s.before == nil || !s.before(w, r) {
		status, reply := s.answer(r)
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func (s *site) answer(r *http.Request) (int, object) {
	user, password, _ := r.BasicAuth()
	signedIn, kind, search := r.Header.Get("Authorization") == "Bearer "+testToken, "Server", "/search"
	if s.cloud {
		signedIn, kind, search = user == testUser && password == testToken, "Cloud", "/search/jql"
	}
	path := r.URL.Path
	key, part, _ := strings.Cut(strings.TrimPrefix(path, "/issue/"), "/")
	n, _ := strconv.Atoi(strings.TrimPrefix(key, "APP-"))
	startAt, _ := strconv.Atoi(r.URL.Query().Get("startAt"))
	comments := []object{
		{"id": "1", "body": "One"}, {"id": "2", "body": "Two"}, {"id": "3", "body": "Role", "visibility": object{"type": "role"}},
		{"id": "4", "body": "Note"}, {"id": "5", "body": "Five"},
	}
	if r.URL.Query().Get("expand") == "properties" {
		comments[3]["properties"] = []object{{"key": "sd.public.comment", "value": object{"internal": true}}}
	}
	embedded, project := comments[:1], object{"key": "APP"}
	if s.projectType == serviceDesk {
		embedded = comments
	}
	if s.projectType != "" {
		project["projectTypeKey"] = s.projectType
	}
	switch {
	case path == "/serverInfo" && (s.cloud || signedIn):
		return 200, object{"deploymentType": kind}
	case !signedIn && s.cloud && path != "/myself": // Cloud takes a wrong token for a visitor.
		return 404, nil
	case !signedIn:
		return 401, nil
	case path == "/myself", path == "/project/APP":
		return 200, object{"key": "APP"}
	case path == search:
		return s.search(r.URL.Query(), startAt)
	case key == movedIssue:
		return 200, object{"key": "OPS-1", "fields": object{"summary": "Moved"}}
	case slices.Contains(s.restricted, n) && !s.cloud:
		return 403, object{"errorMessages": []string{"You do not have the permission to see the specified issue."}}
	case s.updated[n].IsZero(), slices.Contains(s.restricted, n):
		return 404, nil
	case r.Method == http.MethodPost:
		body, _ := io.ReadAll(r.Body)
		s.posted = append(s.posted, key+string(body))
		return 201, nil
	case part == "comment":
		return 200, object{"total": len(comments), "comments": s.cut(comments, startAt)}
	}
	return 200, object{"key": key, "fields": object{
		"summary": "Crash", "security": object{"name": "Staff"}, "created": stamp(day(1)), "updated": stamp(s.updated[n]),
		"comment": object{"total": len(comments), "comments": embedded}, "project": project,
	}}
}

func (s *site) cut(all []object, start int) []object {
	return all[min(start, len(all)):min(start+s.pageSize, len(all))]
}

func (s *site) search(query url.Values, startAt int) (int, object) {
	jql := testJQL.FindStringSubmatch(query.Get("jql"))
	if jql == nil || query.Get("fields") != "updated" {
		return 400, nil
	}
	from, _ := strconv.ParseInt(jql[1], 10, 64)
	after, _ := strconv.Atoi(cmp.Or(jql[2], query.Get("nextPageToken")))
	switch {
	case !s.cloud && startAt+s.pageSize > resultWindow:
		return 500, object{"message": "Search limit exceeded."}
	case jql[2] != "" && slices.Contains(s.moved, after):
		return 200, object{"issues": []object{}, "total": 0}
	case jql[2] != "" && s.updated[after].IsZero():
		return 400, object{"errorMessages": []string{"An issue with key 'APP-" + jql[2] + "' does not exist for field 'key'."}}
	}
	numbers := slices.Sorted(maps.Keys(s.updated))
	numbers = slices.DeleteFunc(numbers, func(n int) bool { return n <= after || s.updated[n].UnixMilli() < from })
	if jql[3] == "updated DESC" {
		slices.SortFunc(numbers, func(a, b int) int { return cmp.Or(s.updated[b].Compare(s.updated[a]), a-b) })
	}
	issues := []object{}
	for _, n := range numbers {
		issues = append(issues, object{"key": fmt.Sprint("APP-", n), "fields": object{"updated": stamp(s.updated[n])}})
	}
	page := object{"issues": s.cut(issues, startAt)}
	if !s.cloud {
		page["total"] = len(issues)
	} else if len(issues) > s.pageSize {
		page["nextPageToken"] = strconv.Itoa(numbers[s.pageSize-1])
	}
	return 200, page
}
