package bugzilla

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/seeds/remote/remotetest"
	"github.com/seenit-kb/seenit/store"
)

// changes returns the ids in their order, and the time from which to resume.
func changes(t *testing.T, c *client, since time.Time) (ids string, last time.Time, err error) {
	t.Helper()
	for b, err := range c.Changes(t.Context(), since) {
		if remotetest.IsPassedOver(err) {
			continue
		}
		if err != nil {
			return ids, since, err
		}
		if b.Updated.Before(since) {
			t.Errorf("bug %s goes back from %v to %v", b.ID, since, b.Updated)
		}
		ids, since = ids+b.ID, b.Updated
	}
	return ids, since, nil
}

func TestChangesWithTiesAndCappedPages(t *testing.T) {
	t.Parallel()
	s, c := newSite(t, 7)
	s.updated[1], s.updated[7] = day(3), day(1)
	for since, want := range map[time.Time]string{{}: "7234561", day(2): "234561", day(4): ""} {
		if got, _, err := changes(t, c, since); got != want || err != nil {
			t.Errorf("since %v: got %q, %v, want %q", since, got, err, want)
		}
	}
	clear(s.updated)
	if got, _, err := changes(t, c, time.Time{}); got != "" || err != nil {
		t.Errorf("an empty product gave %q, %v", got, err)
	}
}

func TestChangesWhileBugsAreEdited(t *testing.T) {
	t.Parallel()
	s, c := newSite(t, 7)
	s.updated[1] = day(1)
	s.before = func(_ http.ResponseWriter, r *http.Request) bool {
		switch {
		case r.URL.Query().Get("v2") == "3": // Bug 1 is behind the listing, and bug 4 ahead of it.
			s.updated[1], s.updated[2], s.updated[4] = day(3), day(4), day(5)
			delete(s.updated, 3)
		case r.URL.Path == "/bug/6/comment":
			delete(s.updated, 6)
		}
		return false
	}
	got, last, err := changes(t, c, day(2))
	if got != "2457" || err != nil {
		t.Fatalf("got %q, %v", got, err)
	}
	if got, _, err = changes(t, c, last); got != "57124" || err != nil {
		t.Errorf("resuming gave %q, %v", got, err)
	}
}

func TestFailuresEndChanges(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/version", "/bug", "/bug/1/comment", "/bug/attachment/7"} {
		for _, status := range []int{200, 401, 403, 404, 429, 500} {
			s, c := newSite(t, 2)
			s.before = func(w http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == path {
					w.WriteHeader(status)
					fmt.Fprintf(w, `{"error":true,"code":306,"message":"refused %s"}`, testKey)
				}
				return r.URL.Path == path
			}
			got, _, err := changes(t, c, time.Time{})
			if got != "" || err == nil || strings.Contains(err.Error(), testKey) || !strings.Contains(err.Error(), "refused") {
				t.Errorf("%d at %s: got %q, %v", status, path, got, err)
			}
			if refusal, ok := errors.AsType[*remote.StatusError](err); status == 429 && (!ok || refusal.Until.IsZero()) {
				t.Errorf("%s: %v is no rate limit", path, err)
			}
		}
	}
}

func TestOddListingsAreErrors(t *testing.T) {
	t.Parallel()
	for _, body := range []string{`{}`, `<html>`, `{"bugs":[{"id":1,"last_change_time":"2024-03-01T12:00:00Z"}]}`} {
		s, c := newSite(t, 1)
		s.before = func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Query().Has("order") {
				fmt.Fprint(w, body)
			}
			return r.URL.Query().Has("order")
		}
		if _, _, err := changes(t, c, time.Time{}); err == nil {
			t.Errorf("%s passed for a listing", body)
		}
	}
}

func TestKeyGoesAsTheSiteTakesIt(t *testing.T) {
	t.Parallel()
	for version, scheme := range map[string]string{"5.0.6": inQuery, "5.0.4.rh103": asBearer, "20250101.1": inHeader} {
		s, c := newSite(t, 0)
		s.version, s.scheme = version, scheme
		s.before = func(_ http.ResponseWriter, r *http.Request) bool {
			if scheme != inQuery && strings.Contains(r.URL.RawQuery, testKey) {
				t.Errorf("%s got the key in a URL", version)
			}
			return false
		}
		if err := c.Test(t.Context()); err != nil {
			t.Errorf("%s: %v", version, err)
		}
	}
	s, c := newSite(t, 0)
	s.scheme = inHeader
	if c.Test(t.Context()) == nil {
		t.Error("an ignored key passed")
	}
	c.config.User = "Header"
	if named, err := NewClient(c.config); err != nil || named.Test(t.Context()) != nil {
		t.Errorf("naming the scheme did not help: %v", err)
	}
}

func TestBadKeyFailsAndHidesNoBug(t *testing.T) {
	t.Parallel()
	for version, scheme := range map[string]string{"5.0.6": inQuery, "5.2": inQuery, "5.0.4.rh103": asBearer, "20250101.1": inHeader} {
		for _, fault := range []string{"wrong", "ignored"} {
			s, c := newSite(t, 1)
			s.version, s.scheme = version, scheme
			if fault == "wrong" {
				c.config.Token = "another"
			} else {
				s.scheme = "some other way"
			}
			tested := c.Test(t.Context())
			_, fetched := c.Fetch(t.Context(), "1")
			if tested == nil || !strings.Contains(tested.Error(), "API key") || fetched == nil || errors.Is(fetched, store.ErrNotFound) {
				t.Errorf("%s, %s key: got %v and %v", version, fault, tested, fetched)
			}
		}
	}
}

func TestReplyThatNamesNobodyProvesNoKey(t *testing.T) {
	t.Parallel()
	s, c := newSite(t, 0)
	s.before = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/whoami" {
			fmt.Fprint(w, `{"id":0,"name":""}`)
		}
		return r.URL.Path == "/whoami"
	}
	if err := c.Test(t.Context()); !errors.Is(err, errKeyIgnored) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAHiddenBugIsMissing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		spoil   func(*site, http.ResponseWriter, *http.Request) bool
		missing bool
	}{
		"hidden before its comments are read": {func(s *site, _ http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/bug/1/comment" {
				delete(s.updated, 1)
			}
			return false
		}, true},
		"site is away": {func(_ *site, w http.ResponseWriter, r *http.Request) bool {
			http.NotFound(w, r)
			return true
		}, false},
		"product is hidden": {func(_ *site, w http.ResponseWriter, _ *http.Request) bool {
			fmt.Fprint(w, `{"version":"5.2","id":7,"bugs":[],"products":[]}`)
			return true
		}, false},
	} {
		s, client := newSite(t, 1)
		s.before = func(w http.ResponseWriter, r *http.Request) bool { return c.spoil(s, w, r) }
		if _, err := client.Fetch(t.Context(), "1"); err == nil || errors.Is(err, store.ErrNotFound) != c.missing {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestFetch(t *testing.T) {
	t.Parallel()
	_, c := newSite(t, 1)
	b, err := c.Fetch(t.Context(), "1")
	if err != nil {
		t.Fatal(err)
	}
	r := b.Records[0]
	exported := slices.Collect(XML.Read(strings.NewReader(`<bugzilla urlbase="` + c.config.URL.String() + `/"><bug><bug_id>1</bug_id></bug></bugzilla>`)))[0].Report
	if r.Report.Key != exported.Key || r.Report.URL != exported.URL || c.Tracker() != exported.Tracker {
		t.Errorf("got %+v, but an export gives %+v", r.Report, exported)
	}
	if !r.Private || r.DropPrivate() != 1 || r.Report.Body != "It crashes." || len(r.Report.Comments) != 1 ||
		len(r.Report.Attachments) != 1 || !r.Report.Created.Equal(day(1)) || !b.Updated.Equal(day(2)) {
		t.Errorf("got %+v", r)
	}
}

func TestOnlyBugsOfTheProduct(t *testing.T) {
	t.Parallel()
	s, c := newSite(t, 2)
	for _, id := range []string{"99", "3", "", "1,2", "1/../2", "1?x", "01", "1\n"} {
		if _, err := c.Fetch(t.Context(), id); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("Fetch(%q): %v", id, err)
		}
		if err := c.Comment(t.Context(), id, "No"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("Comment(%q): %v", id, err)
		}
	}
	if err := c.Comment(t.Context(), "1", "Seen"); err != nil || !slices.Equal(s.posted, []string{`1{"comment":"Seen"}`}) {
		t.Errorf("posted %q, %v", s.posted, err)
	}
	c.config.Project = "Missing"
	if err := c.Test(t.Context()); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("a missing product: %v", err)
	}
}

func TestACommentRefusedWithStatus200(t *testing.T) {
	t.Parallel()
	s, c := newSite(t, 1)
	s.before = func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPost {
			_, _ = w.Write([]byte(`{"error": true, "code": 410, "message": "` + testKey + ` may not comment."}`))
		}
		return r.Method == http.MethodPost
	}
	err := c.Comment(t.Context(), "1", "Seen")
	if refusal, ok := errors.AsType[*remote.StatusError](err); !ok || refusal.Says != "error 410: … may not comment." {
		t.Errorf("got %v", err)
	}
}

func TestInvalidConfig(t *testing.T) {
	t.Parallel()
	for _, config := range []remote.Config{{}, {Project: "A", User: "me@example.com"}, {Project: "A", Token: "a b"}} {
		config.URL = &url.URL{Scheme: "https", Host: "bugs.example.com"}
		if _, err := NewClient(config); !errors.Is(err, store.ErrInvalid) {
			t.Errorf("%+v: %v", config, err)
		}
	}
}
