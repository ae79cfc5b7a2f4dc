// Package remotetest holds clients to their contract, against a tracker on loopback.
package remotetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

const pageSize = 3

// Bug is a bug of a Tracker. A foreign one belongs to another project.
type Bug struct {
	ID, Comments     int
	Updated          time.Time
	Private, Foreign bool

	// hidden takes up a place on a page, but is not shown.
	hidden bool
	// deleted is the number of a comment that is no longer there.
	deleted int
}

// Object is a JSON object of a reply.
type Object = map[string]any

// Tracker is what the fakes of all trackers share. It serves one request at a time.
type Tracker struct {
	URL string

	mu   sync.Mutex
	bugs []*Bug
	// before sees each request first, and reports whether it has answered.
	before func(http.ResponseWriter, *http.Request) bool
	// links is the site that next links name.
	links                   string
	requests, threads, edit int
	posts                   []string
}

func second(n int) time.Time { return time.Date(2024, time.March, 1, 0, 0, n, 0, time.UTC) }

// serve starts a tracker with a bug for each of the seconds, numbered from 1.
func serve(t *testing.T, fake func(*Tracker) http.Handler, seconds ...int) *Tracker {
	tr := &Tracker{}
	for i, s := range seconds {
		tr.bugs = append(tr.bugs, &Bug{ID: i + 1, Updated: second(s)})
	}
	handler := fake(tr)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tr.mu.Lock()
		defer tr.mu.Unlock()
		tr.requests++
		if tr.before == nil || !tr.before(w, r) {
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	tr.URL, tr.links = server.URL, server.URL
	return tr
}

func (tr *Tracker) touch(b *Bug) {
	tr.edit++
	b.Updated = second(1000 + 10*tr.edit)
}

func (tr *Tracker) remove(id int) {
	tr.bugs = slices.DeleteFunc(tr.bugs, func(b *Bug) bool { return b.ID == id })
}

func page[T any](tr *Tracker, r *http.Request, all []T) (items []T, next string) {
	query := r.URL.Query()
	start, _ := strconv.Atoi(query.Get("offset"))
	if start+pageSize < len(all) {
		query.Set("offset", strconv.Itoa(start+pageSize))
		next = tr.links + r.URL.EscapedPath() + "?" + query.Encode()
	}
	return all[min(start, len(all)):min(start+pageSize, len(all))], next
}

// List returns a page of the bugs that were updated strictly after the time in a parameter.
func (tr *Tracker) List(r *http.Request, parameter string, render func(*Bug) Object) (items []Object, next string) {
	after, _ := time.Parse(time.RFC3339, r.URL.Query().Get(parameter))
	bugs := slices.DeleteFunc(slices.Clone(tr.bugs), func(b *Bug) bool { return b.Foreign || !b.Updated.After(after) })
	slices.SortStableFunc(bugs, func(a, b *Bug) int { return cmp.Or(a.Updated.Compare(b.Updated), a.ID-b.ID) })
	bugs, next = page(tr, r, bugs)
	items = []Object{}
	for _, b := range bugs {
		if !b.hidden {
			items = append(items, render(b))
		}
	}
	return items, next
}

// Thread returns a page of a bug's comments, which are numbered from 1.
func (tr *Tracker) Thread(r *http.Request, b *Bug, render func(n int, text string) Object, first ...Object) (items []Object, next string) {
	tr.threads++
	items = append([]Object{}, first...)
	for n := 1; n <= b.Comments; n++ {
		if n != b.deleted {
			items = append(items, render(n, fmt.Sprint("comment ", n)))
		}
	}
	return page(tr, r, items)
}

// WithBug serves a route for the bug in its {id}, or answers 404.
func (tr *Tracker) WithBug(handle func(http.ResponseWriter, *http.Request, *Bug)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if i := slices.IndexFunc(tr.bugs, func(b *Bug) bool { return strconv.Itoa(b.ID) == r.PathValue("id") }); i >= 0 {
			handle(w, r, tr.bugs[i])
		} else {
			http.NotFound(w, r)
		}
	}
}

// Post takes a comment.
func (tr *Tracker) Post(w http.ResponseWriter, b *Bug, text string) {
	tr.posts = append(tr.posts, fmt.Sprint(b.ID, " ", text))
	w.WriteHeader(http.StatusCreated)
}

// PostBody takes a comment from the "body" of a JSON request.
func (tr *Tracker) PostBody(w http.ResponseWriter, r *http.Request, b *Bug) {
	var comment struct{ Body string }
	if err := json.NewDecoder(r.Body).Decode(&comment); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	tr.Post(w, b, comment.Body)
}

// Reply writes JSON, with any next page in the Link header.
func Reply[T Object | []Object](w http.ResponseWriter, value T, next string) {
	if next != "" {
		w.Header().Set("Link", `<`+next+`&first>; rel="first", <`+next+`>; rel="next"`)
	}
	if err := json.NewEncoder(w).Encode(value); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// Require answers with a status unless a request meets a condition.
func Require(status int, met func(*http.Request) bool, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !met(r) {
			w.WriteHeader(status)
			return
		}
		next(w, r)
	}
}
