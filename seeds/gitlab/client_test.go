package gitlab

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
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
	const issues = "/api/v4/projects/acme%2Ftools%2Fwidget/issues"
	render := func(b *rt.Bug) rt.Object {
		project := "Acme/tools/widget"
		if b.Foreign {
			project = "acme/other"
		}
		return rt.Object{
			"iid": b.ID, "title": "Crash", "web_url": fmt.Sprintf("%s/%s/-/issues/%d", tr.URL, project, b.ID), "confidential": b.Private,
			"user_notes_count": b.Comments, "created_at": "2024-01-01T00:00:00.250Z", "updated_at": b.Updated,
		}
	}
	mux := http.NewServeMux()
	mux.Handle("GET "+issues, rt.Require(http.StatusBadRequest, func(r *http.Request) bool {
		return r.FormValue("per_page") == "1" || r.FormValue("order_by") == "updated_at" && r.FormValue("sort") == "asc"
	}, func(w http.ResponseWriter, r *http.Request) {
		items, next := tr.List(r, "updated_after", render)
		rt.Reply(w, items, next)
	}))
	mux.Handle("GET "+issues+"/{id}", tr.WithBug(func(w http.ResponseWriter, _ *http.Request, b *rt.Bug) { rt.Reply(w, render(b), "") }))
	mux.Handle("GET "+issues+"/{id}/notes", tr.WithBug(func(w http.ResponseWriter, r *http.Request, b *rt.Bug) {
		items, next := tr.Thread(r, b, func(n int, text string) rt.Object { return rt.Object{"id": n, "body": text} },
			rt.Object{"body": "changed the description", "system": true})
		rt.Reply(w, items, next)
	}))
	mux.Handle("POST "+issues+"/{id}/notes", tr.WithBug(tr.PostBody))
	return rt.Require(http.StatusUnauthorized, func(r *http.Request) bool { return r.Header.Get("Private-Token") == rt.Secret }, mux.ServeHTTP)
}

func connect(t *testing.T, site *url.URL) remote.Client {
	c, err := NewClient(remote.Config{URL: site, Project: "acme/tools/widget", Token: rt.Secret})
	if err != nil {
		t.Fatal(err)
	}
	c.(*client).API.Pause = time.Millisecond
	return c
}

func TestClient(t *testing.T) { rt.Suite{Fake: fake, Client: connect, Private: true}.Run(t) }

func TestShiftingThread(t *testing.T) { rt.Suite{Fake: fake, Client: connect}.ShiftingThread(t) }

func TestInvalidConfig(t *testing.T) {
	t.Parallel()
	for _, config := range []remote.Config{{}, {Project: "278964"}, {Project: "a/../b"}, {Project: "a/b/-/issues"}, {Project: "a/b", Token: "x\ny"}} {
		if _, err := NewClient(config); !errors.Is(err, store.ErrInvalid) {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}

func TestInternalNoteIsPrivateOnSiteInFolder(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/notes") {
			rt.Reply(w, []rt.Object{{"body": "inside", "internal": true}, {"body": "outside"}}, "")
		} else if strings.HasPrefix(r.URL.Path, "/git/api/v4/") {
			rt.Reply(w, rt.Object{"iid": 1, "title": "Crash", "user_notes_count": 2, "web_url": "http://" + r.Host + "/git/acme/tools/widget/-/work_items/1"}, "")
		}
	}))
	defer server.Close()
	bug, err := connect(t, rt.Site(t, server.URL+"/git")).Fetch(t.Context(), "1")
	if err != nil {
		t.Fatal(err)
	}
	if r := bug.Records[0]; r.DropPrivate() != 1 || len(r.Report.Comments) != 1 || r.Report.Comments[0].Body != "outside" {
		t.Errorf("got %+v", r)
	}
}

func TestWebhook(t *testing.T) {
	t.Parallel()
	const (
		project = `"project":{"path_with_namespace":"Acme/tools/widget"}}`
		opened  = `{"object_kind":"issue","object_attributes":{"iid":7},` + project
	)
	secret := "whsec_" + base64.StdEncoding.EncodeToString([]byte("key"))
	token := http.Header{"X-Gitlab-Token": {secret}}
	signed := func(key, timestamp string) http.Header {
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte("m1.1700000000." + opened))
		return http.Header{
			"Webhook-Id": {"m1"}, "Webhook-Timestamp": {timestamp},
			"Webhook-Signature": {"v1,older v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
		}
	}
	hooked := connect(t, rt.Site(t, "https://git.example.org")).(remote.Hooked)
	for name, c := range map[string]struct {
		header             http.Header
		body, secret, want string
		err                error
	}{
		"issue":           {token, opened, secret, "7", nil},
		"note":            {token, `{"object_kind":"note","issue":{"iid":8},` + project, secret, "8", nil},
		"other note":      {token, `{"object_kind":"note","merge_request":{"iid":8},` + project, secret, "", nil},
		"merge request":   {token, strings.Replace(opened, "issue", "merge_request", 1), secret, "", nil},
		"another project": {token, strings.Replace(opened, "widget", "other", 1), secret, "", nil},
		"broken":          {token, "{", secret, "", store.ErrInvalid},
		"wrong token":     {token, opened, "another", "", remote.ErrForged},
		"no secret":       {nil, opened, "", "", remote.ErrForged},
		"signed":          {signed("key", "1700000000"), opened, secret, "7", nil},
		"wrong key":       {signed("guess", "1700000000"), opened, secret, "", remote.ErrForged},
		"empty key":       {signed("", "1700000000"), opened, "whsec_", "", remote.ErrForged},
		"altered time":    {signed("key", "1700000001"), opened, secret, "", remote.ErrForged},
		"altered body":    {signed("key", "1700000000"), opened + " ", secret, "", remote.ErrForged},
	} {
		for _, delivery := range []string{"first", "replayed"} {
			if id, err := hooked.Webhook(c.header, []byte(c.body), c.secret); id != c.want || !errors.Is(err, c.err) {
				t.Errorf("%s, %s: got %q, %v", name, delivery, id, err)
			}
		}
	}
}
