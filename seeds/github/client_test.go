package github

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	rt "github.com/seenit-kb/seenit/seeds/remote/remotetest"
	"github.com/seenit-kb/seenit/store"
)

func fake(tr *rt.Tracker) http.Handler {
	const issues = "/api/v3/repos/acme/widget/issues"
	render := func(b *rt.Bug) rt.Object {
		repository := "Acme/Widget"
		if b.Foreign {
			repository = "acme/other"
		}
		return rt.Object{
			"number": b.ID, "title": "Crash", "html_url": fmt.Sprintf("%s/%s/issues/%d", tr.URL, repository, b.ID),
			"comments": b.Comments, "created_at": "2024-01-01T00:00:00Z", "updated_at": b.Updated,
		}
	}
	mux := http.NewServeMux()
	mux.Handle("GET "+issues, rt.Require(http.StatusBadRequest, func(r *http.Request) bool {
		return r.FormValue("state") == "all" && (r.FormValue("per_page") == "1" || r.FormValue("sort") == "updated" && r.FormValue("direction") == "asc")
	}, func(w http.ResponseWriter, r *http.Request) {
		items, next := tr.List(r, "since", render)
		rt.Reply(w, items, next)
	}))
	mux.Handle("GET "+issues+"/{id}", tr.WithBug(func(w http.ResponseWriter, _ *http.Request, b *rt.Bug) { rt.Reply(w, render(b), "") }))
	mux.Handle("GET "+issues+"/{id}/comments", tr.WithBug(func(w http.ResponseWriter, r *http.Request, b *rt.Bug) {
		items, next := tr.Thread(r, b, func(n int, text string) rt.Object { return rt.Object{"id": n, "body": text} })
		rt.Reply(w, items, next)
	}))
	mux.Handle("POST "+issues+"/{id}/comments", tr.WithBug(tr.PostBody))
	return rt.Require(http.StatusUnauthorized, func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer "+rt.Secret }, mux.ServeHTTP)
}

func connect(t *testing.T, site *url.URL) remote.Client {
	c, err := NewClient(remote.Config{URL: site, Project: "acme/widget", Token: rt.Secret})
	if err != nil {
		t.Fatal(err)
	}
	c.(*client).API.Pause = time.Millisecond
	return c
}

func TestClient(t *testing.T) { rt.Suite{Fake: fake, Client: connect}.Run(t) }

func TestAddresses(t *testing.T) {
	t.Parallel()
	for site, want := range map[string]string{
		"https://github.com":      "github.com~acme~widget https://api.github.com",
		"http://www.GitHub.com":   "github.com~acme~widget https://api.github.com",
		"https://acme.ghe.com":    "acme.ghe.com~acme~widget https://api.acme.ghe.com",
		"https://git.example.org": "git.example.org~acme~widget https://git.example.org/api/v3",
	} {
		c := connect(t, rt.Site(t, site)).(*client)
		if got := c.Tracker() + " " + c.API.URL("", nil); got != want {
			t.Errorf("%s: got %s, want %s", site, got, want)
		}
	}
}

func TestShiftingThread(t *testing.T) { rt.Suite{Fake: fake, Client: connect}.ShiftingThread(t) }

func TestInvalidConfig(t *testing.T) {
	t.Parallel()
	for _, config := range []remote.Config{{}, {Project: "acme"}, {Project: "acme/.."}, {Project: "a/b/c"}, {Project: "a/b?c"}, {Project: "a/b", Token: "Bearer x"}} {
		if _, err := NewClient(config); !errors.Is(err, store.ErrInvalid) {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}

// serveOne answers with one entry, alone or as a list, whose page is at a path.
func serveOne(t *testing.T, path string) remote.Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		entry := rt.Object{"number": 1, "title": "Fix", "html_url": "http://" + r.Host + path, "updated_at": "2024-01-01T00:00:00Z"}
		if strings.HasSuffix(r.URL.Path, "/issues") {
			rt.Reply(w, []rt.Object{entry}, "")
		} else {
			rt.Reply(w, entry, "")
		}
	}))
	t.Cleanup(server.Close)
	return connect(t, rt.Site(t, server.URL))
}

func TestPullRequestIsNoBug(t *testing.T) {
	t.Parallel()
	c := serveOne(t, "/acme/widget/pull/1")
	for bug, err := range c.Changes(t.Context(), time.Time{}) {
		if !rt.IsPassedOver(err) {
			t.Errorf("got %v, %v", bug, err)
		}
	}
	if err := c.Comment(t.Context(), "1", "text"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestRenamedRepositoryIsReported(t *testing.T) {
	t.Parallel()
	if err := serveOne(t, "/acme/gadget/issues/1").Test(t.Context()); err == nil || !strings.Contains(err.Error(), "acme/gadget") {
		t.Errorf("got %v", err)
	}
}

func TestWebhook(t *testing.T) {
	t.Parallel()
	const opened = `{"issue":{"number":7},"repository":{"full_name":"Acme/Widget"}}`
	hooked := connect(t, rt.Site(t, "https://git.example.org")).(remote.Hooked)
	for name, c := range map[string]struct {
		event, body, key, want string
		err                    error
	}{
		"JSON":            {"issues", opened, "key", "7", nil},
		"form":            {"issue_comment", "payload=" + url.QueryEscape(opened), "key", "7", nil},
		"ping":            {"ping", `{"zen":"Hello"}`, "key", "", nil},
		"pull request":    {"issue_comment", strings.Replace(opened, "7", `7,"pull_request":{}`, 1), "key", "", nil},
		"another project": {"issues", strings.Replace(opened, "Widget", "other", 1), "key", "", nil},
		"broken":          {"issues", "{", "key", "", store.ErrInvalid},
		"forged":          {"issues", opened, "guess", "", remote.ErrForged},
		"forged ping":     {"ping", "{}", "", "", remote.ErrForged},
	} {
		mac := hmac.New(sha256.New, []byte(c.key))
		mac.Write([]byte(c.body))
		header := http.Header{"X-Github-Event": {c.event}, "X-Hub-Signature-256": {fmt.Sprintf("sha256=%x", mac.Sum(nil))}}
		for _, delivery := range []string{"first", "replayed"} {
			if id, err := hooked.Webhook(header, []byte(c.body), "key"); id != c.want || !errors.Is(err, c.err) {
				t.Errorf("%s, %s: got %q, %v", name, delivery, id, err)
			}
		}
	}
}

func TestOnlyADeletedOrTransferredIssueIsMissing(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch strings.TrimPrefix(r.URL.Path, "/api/v3") {
		case "/repos/acme/widget/issues":
			rt.Reply(w, []rt.Object{}, "")
		case "/repos/acme/widget/issues/1":
			http.Error(w, `{"message":"This issue was deleted"}`, http.StatusGone)
		case "/repos/acme/widget/issues/2":
			http.Redirect(w, r, "/api/v3/repositories/9/issues/2", http.StatusMovedPermanently)
		case "/repositories/9/issues/2":
			rt.Reply(w, rt.Object{"number": 2, "title": "Crash", "html_url": "http://" + r.Host + "/acme/other/issues/2"}, "")
		default:
			http.Error(w, `{"message":"You have exceeded a secondary rate limit."}`, http.StatusForbidden)
		}
	}))
	defer server.Close()
	for id, missing := range map[string]bool{"1": true, "2": true, "3": false} {
		_, err := connect(t, rt.Site(t, server.URL)).Fetch(t.Context(), id)
		if errors.Is(err, store.ErrNotFound) != missing || remote.LimitedUntil(err).IsZero() != missing {
			t.Errorf("%s: got %v", id, err)
		}
	}
	if _, err := serveOne(t, "/acme/gadget/issues/1").Fetch(t.Context(), "1"); err == nil || errors.Is(err, store.ErrNotFound) {
		t.Errorf("a renamed repository: got %v", err)
	}
}
