package launchpad

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	rt "github.com/seenit-kb/seenit/seeds/remote/remotetest"
	"github.com/seenit-kb/seenit/store"
)

func fake(tr *rt.Tracker) http.Handler {
	const api = "/api/devel"
	task := func(b *rt.Bug, target string) rt.Object {
		return rt.Object{"bug_link": fmt.Sprint(tr.URL, api, "/bugs/", b.ID), "target_link": tr.URL + api + target, "status": "New"}
	}
	reply := func(w http.ResponseWriter, entries []rt.Object, next string) {
		rt.Reply(w, rt.Object{"entries": entries, "next_collection_link": next}, "")
	}
	mux := http.NewServeMux()
	mux.Handle("GET "+api+"/distro/+source/widget", rt.Require(http.StatusBadRequest, func(r *http.Request) bool {
		return r.FormValue("ws.op") == "searchTasks" && r.FormValue("order_by") == "date_last_updated" &&
			r.FormValue("omit_duplicates") == "false" && slices.Contains(r.Form["status"], "Fix Released")
	}, func(w http.ResponseWriter, r *http.Request) {
		entries, next := tr.List(r, "modified_since", func(b *rt.Bug) rt.Object { return task(b, "/distro/+source/widget") })
		reply(w, entries, next)
	}))
	mux.Handle("GET "+api+"/bugs/{id}", tr.WithBug(func(w http.ResponseWriter, _ *http.Request, b *rt.Bug) {
		rt.Reply(w, rt.Object{
			"id": b.ID, "title": "Crash", "private": b.Private, "message_count": b.Comments + 1,
			"date_created": "2024-01-01T00:00:00.250000+00:00", "date_last_updated": b.Updated,
		}, "")
	}))
	mux.Handle("GET "+api+"/bugs/{id}/bug_tasks", tr.WithBug(func(w http.ResponseWriter, _ *http.Request, b *rt.Bug) {
		tasks := []rt.Object{task(b, "/widget"), task(b, "/distro/+source/other")}
		if !b.Foreign {
			tasks = append(tasks, task(b, "/distro/+source/widget"))
		}
		reply(w, tasks, "")
	}))
	mux.Handle("GET "+api+"/bugs/{id}/messages", tr.WithBug(func(w http.ResponseWriter, r *http.Request, b *rt.Bug) {
		message := func(n int, text string) rt.Object {
			return rt.Object{"self_link": fmt.Sprint(tr.URL, api, "/widget/+bug/", b.ID, "/comments/", n), "content": text, "visible": true}
		}
		entries, next := tr.Thread(r, b, message, message(0, "description"))
		reply(w, entries, next)
	}))
	mux.Handle("POST "+api+"/bugs/{id}", rt.Require(http.StatusBadRequest, func(r *http.Request) bool { return r.PostFormValue("ws.op") == "newMessage" },
		tr.WithBug(func(w http.ResponseWriter, r *http.Request, b *rt.Bug) { tr.Post(w, b, r.PostFormValue("content")) })))
	return rt.Require(http.StatusUnauthorized, func(r *http.Request) bool {
		return strings.Contains(r.Header.Get("Authorization"),
			`oauth_consumer_key="my%20key", oauth_token="access", oauth_signature_method="PLAINTEXT", oauth_signature="%26`+rt.Secret+`"`)
	}, mux.ServeHTTP)
}

func connect(t *testing.T, site *url.URL) remote.Client {
	c, err := NewClient(remote.Config{URL: site, Project: "distro/+source/widget", User: "my key", Token: "access:" + rt.Secret})
	if err != nil {
		t.Fatal(err)
	}
	c.(*client).api.Pause = time.Millisecond
	return c
}

func TestClient(t *testing.T) { rt.Suite{Fake: fake, Client: connect, Private: true}.Run(t) }

func TestAPIHasItsOwnHost(t *testing.T) {
	t.Parallel()
	for _, site := range []string{"https://launchpad.net", "http://bugs.launchpad.net"} {
		if got := apiOf(rt.Site(t, site)).String(); got != "https://api.launchpad.net/devel" {
			t.Errorf("%s: got %s", site, got)
		}
	}
}

func TestInvalidConfig(t *testing.T) {
	t.Parallel()
	for _, config := range []remote.Config{
		{}, {Project: ".."}, {Project: "a/b"}, {Project: "a?b"}, {Project: "a", Token: "access:" + rt.Secret}, {Project: "a", User: "key", Token: rt.Secret},
	} {
		if _, err := NewClient(config); !errors.Is(err, store.ErrInvalid) || strings.Contains(err.Error(), rt.Secret) {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}

// serveBug serves bug 1 in any version of the API, with a hidden comment. A status refuses the bug, but not the project.
func serveBug(t *testing.T, status int) remote.Client {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/{version}/distro/+source/widget", func(w http.ResponseWriter, _ *http.Request) {
		rt.Reply(w, rt.Object{"entries": []rt.Object{}}, "")
	})
	mux.HandleFunc("/api/{version}/bugs/1", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		rt.Reply(w, rt.Object{"id": 1, "title": "Crash", "message_count": 3, "date_last_updated": day(1)}, "")
	})
	mux.HandleFunc("/api/{version}/bugs/1/bug_tasks", func(w http.ResponseWriter, _ *http.Request) {
		rt.Reply(w, rt.Object{"entries": []rt.Object{{"bug_link": "/bugs/1", "target_link": "/distro/+source/widget", "status": "New"}}}, "")
	})
	mux.HandleFunc("/api/{version}/bugs/1/messages", func(w http.ResponseWriter, r *http.Request) {
		var entries []rt.Object
		for n, text := range []string{"description", "hidden", "shown"} {
			entries = append(entries, rt.Object{"self_link": fmt.Sprint("/widget/+bug/1/comments/", n), "content": text})
			if r.PathValue("version") == "devel" {
				entries[n]["visible"] = text != "hidden"
			}
		}
		rt.Reply(w, rt.Object{"entries": entries}, "")
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return connect(t, rt.Site(t, server.URL))
}

func TestHiddenCommentIsPrivate(t *testing.T) {
	t.Parallel()
	bug, err := serveBug(t, http.StatusOK).Fetch(t.Context(), "1")
	if err != nil {
		t.Fatal(err)
	}
	if r := bug.Records[0]; r.DropPrivate() != 1 || len(r.Report.Comments) != 1 || r.Report.Comments[0].Body != "shown" {
		t.Errorf("got %+v", r)
	}
}

func TestPrivateBugIsMissing(t *testing.T) {
	t.Parallel()
	for status, missing := range map[int]bool{401: true, 403: true, 404: true, 410: true, 429: false, 503: false} {
		if _, err := serveBug(t, status).Fetch(t.Context(), "1"); err == nil || errors.Is(err, store.ErrNotFound) != missing {
			t.Errorf("%d: got %v", status, err)
		}
	}
}
