package bugzilla

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
)

const (
	testKey     = "key0123456789"
	testProduct = "Tools, R&D"
	otherBug    = 99
)

type object = map[string]any

// site is a Bugzilla below /bugs that caps pages at two bugs.
type site struct {
	sync.Mutex
	version, scheme string
	updated         map[int]time.Time
	posted          []string
	// before sees each request first, and reports whether it has answered.
	before func(http.ResponseWriter, *http.Request) bool
}

func newSite(t *testing.T, bugs int) (*site, *client) {
	t.Helper()
	s := &site{version: "5.2", scheme: inQuery, updated: map[int]time.Time{otherBug: day(9)}}
	for id := range bugs {
		s.updated[id+1] = day(2)
	}
	server := httptest.NewServer(http.StripPrefix("/bugs/rest", s))
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL + "/bugs")
	made, err := NewClient(remote.Config{URL: address, Project: testProduct, Token: testKey})
	if err != nil {
		t.Fatal(err)
	}
	c := made.(*client)
	c.api.Pause = time.Microsecond
	return s, c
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
	query, path := r.URL.Query(), r.URL.Path
	key := map[string]string{
		inQuery: query.Get("Bugzilla_api_key"), inHeader: r.Header.Get("X-Bugzilla-Api-Key"),
		asBearer: strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "),
	}[s.scheme]
	id, part, _ := strings.Cut(strings.TrimPrefix(path, "/bug/"), "/")
	number, _ := strconv.Atoi(id)
	switch {
	case path == "/version":
		return 200, object{"version": s.version}
	case path == "/whoami" && strings.HasPrefix(s.version, "5.0"):
		return 404, object{"error": true, "code": 32614}
	case key != "" && key != testKey:
		return 400, object{"error": true, "code": 306, "message": "The API key you specified is invalid."}
	case path == "/whoami" && key == "":
		return 401, object{"error": true, "code": 410}
	case path == "/whoami":
		return 200, object{"id": 7, "name": "bot@example.com"}
	case path == "/user" && key == "" && strings.Contains(s.version, "rh"):
		return 400, object{"error": true, "code": 32000}
	case path == "/user" && key == "":
		return 401, object{"error": true, "code": 505}
	case path == "/user" && query.Has("ids"): // Visibility groups hide other accounts.
		return 401, object{"error": true, "code": 304}
	case path == "/user":
		return 200, object{"users": []object{}}
	case path == "/bug" && key == "": // Every bug is in a group.
		return 200, object{"bugs": []object{}}
	case path == "/product":
		return 200, object{"products": []object{{"name": testProduct}}}
	case path == "/bug":
		return 200, object{"bugs": s.search(query)}
	case path == "/bug/attachment/7":
		return 200, object{"attachments": object{"7": object{"file_name": "run.log", "data": []byte("panic: boom")}}}
	case s.updated[number].IsZero():
		return 401, object{"error": true, "code": 102}
	case r.Method == http.MethodPost:
		body, _ := io.ReadAll(r.Body)
		s.posted = append(s.posted, id+string(body))
		return 201, object{"id": 1}
	case part == "attachment":
		return 200, object{"bugs": object{id: []object{{"id": 7, "content_type": "text/plain"}, {"id": 8, "content_type": "image/png"}}}}
	}
	return 200, object{"bugs": object{id: object{"comments": []object{
		{"count": 0, "text": "It crashes."}, {"count": 1, "text": "Again."}, {"count": 2, "text": "Secret.", "is_private": true},
	}}}}
}

func (s *site) search(query url.Values) []object {
	ids := slices.Sorted(maps.Keys(s.updated))
	if query.Get("order") == "changeddate DESC" {
		slices.SortFunc(ids, func(a, b int) int { return s.updated[b].Compare(s.updated[a]) })
	}
	from, _ := time.Parse(time.RFC3339, query.Get("last_change_time"))
	after, _ := strconv.Atoi(query.Get("v2"))
	bugs := []object{}
	for _, id := range ids {
		product := testProduct
		if id == otherBug {
			product = "Other"
		}
		if id > after && !s.updated[id].Before(from) && (query.Get("v1") == product || query.Get("id") == strconv.Itoa(id)) {
			bugs = append(bugs, object{
				"id": id, "product": product, "summary": "Crash", "groups": []string{"security"},
				"creation_time": day(1), "last_change_time": s.updated[id],
			})
		}
	}
	return bugs[:min(len(bugs), 2)]
}
