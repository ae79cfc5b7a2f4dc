package remotetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/store"
)

// Project is a GitLab project whose issues a test writes, for the tests of what uses a client.
type Project struct {
	URL string

	mu       sync.Mutex
	issues   map[int]*Issue
	refusals map[string]refusal
	requests []string
	posts    []string
}

// Issue is an issue of a Project. One without dates is filed just after now, and updated now.
type Issue struct {
	ID                   int
	Title, Body          string
	Notes, InternalNotes []string
	Closed, Confidential bool
	Created, Updated     time.Time
}

type refusal struct {
	status     int
	retryAfter string
}

// NewProject serves shop/till, to whoever has the Secret, until the test ends.
func NewProject(t *testing.T, issues ...Issue) *Project {
	const base = "/api/v4/projects/shop%2Ftill/issues"
	p, mux := &Project{issues: map[int]*Issue{}, refusals: map[string]refusal{}}, http.NewServeMux()
	p.Put(issues...)
	mux.HandleFunc("GET "+base, p.list)
	mux.Handle("GET "+base+"/{id}", p.withIssue(func(w http.ResponseWriter, _ *http.Request, is *Issue) { Reply(w, p.render(is), "") }))
	mux.Handle("GET "+base+"/{id}/notes", p.withIssue(listNotes))
	mux.Handle("GET "+base+"/{id}/resource_state_events", p.withIssue(listStateEvents))
	mux.Handle("POST "+base+"/{id}/notes", p.withIssue(p.addNote))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		request, token := r.Method+" issues"+strings.TrimPrefix(r.URL.EscapedPath(), base), r.Header.Get("Private-Token")
		if r.FormValue("per_page") != "1" {
			p.requests = append(p.requests, request)
		}
		refused := p.refusals[request]
		if token != Secret {
			refused.status = http.StatusUnauthorized
		}
		if refused.status == 0 {
			mux.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Retry-After", refused.retryAfter)
		http.Error(w, "not for "+token, refused.status) // a careless tracker quotes the token
	}))
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// Source returns the project as a source named till, whose reports are filed under that name too.
func (p *Project) Source() *store.Source {
	return &store.Source{Name: "till", Token: Secret, SourceSettings: store.SourceSettings{
		Kind: "gitlab", URL: p.URL, Project: "shop/till", Tracker: "till", SourceOptions: store.DefaultSourceOptions(),
	}}
}

// Put files or replaces issues.
func (p *Project) Put(issues ...Issue) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, is := range issues {
		if is.Updated.IsZero() {
			is.Updated = time.Now()
		}
		if is.Created.IsZero() {
			is.Created = is.Updated.Add(time.Second) // some times are kept in whole seconds
		}
		p.issues[is.ID] = &is
	}
}

// Refuse answers a request such as "GET issues/2/notes" with a status from now on, or with 0, serves it again.
func (p *Project) Refuse(request string, status int, retryAfter string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refusals[request] = refusal{status, retryAfter}
}

// Requests returns those since it was last called, but for the ones with which a client tests its connection.
func (p *Project) Requests() (requests []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests, p.requests = p.requests, nil
	return requests
}

// Posts returns the comments that were posted, each after its issue's id and a space.
func (p *Project) Posts() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.posts)
}

func (p *Project) render(is *Issue) Object {
	state := "opened"
	if is.Closed {
		state = "closed"
	}
	return Object{
		"iid": is.ID, "title": is.Title, "description": is.Body, "state": state, "confidential": is.Confidential,
		"web_url": fmt.Sprint(p.URL, "/shop/till/-/issues/", is.ID), "created_at": is.Created, "updated_at": is.Updated,
	}
}

func (p *Project) list(w http.ResponseWriter, r *http.Request) {
	after, _ := time.Parse(time.RFC3339, r.FormValue("updated_after"))
	var changed []*Issue
	for _, is := range p.issues {
		if !is.Updated.Before(after) {
			changed = append(changed, is)
		}
	}
	slices.SortFunc(changed, func(a, b *Issue) int { return a.Updated.Compare(b.Updated) })
	items := []Object{}
	for _, is := range changed {
		items = append(items, p.render(is))
	}
	Reply(w, items, "")
}

func (p *Project) withIssue(handle func(http.ResponseWriter, *http.Request, *Issue)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if id, _ := strconv.Atoi(r.PathValue("id")); p.issues[id] != nil {
			handle(w, r, p.issues[id])
		} else {
			http.NotFound(w, r)
		}
	}
}

func listNotes(w http.ResponseWriter, _ *http.Request, is *Issue) {
	notes := []Object{}
	for i, text := range slices.Concat(is.Notes, is.InternalNotes) {
		notes = append(notes, Object{"body": text, "internal": i >= len(is.Notes), "author": Object{"username": "maintainer"}})
	}
	Reply(w, notes, "")
}

// listStateEvents says that a person closed a closed issue.
func listStateEvents(w http.ResponseWriter, _ *http.Request, is *Issue) {
	events := []Object{}
	if is.Closed {
		events = append(events, Object{"state": "closed", "created_at": is.Updated, "source_commit": nil, "source_merge_request_id": nil})
	}
	Reply(w, events, "")
}

func (p *Project) addNote(w http.ResponseWriter, r *http.Request, is *Issue) {
	var note struct{ Body string }
	if err := json.NewDecoder(r.Body).Decode(&note); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	is.Notes, is.Updated = append(is.Notes, note.Body), time.Now()
	p.posts = append(p.posts, fmt.Sprint(is.ID, " ", note.Body))
	w.WriteHeader(http.StatusCreated)
}
