package jira

import (
	"crypto/hmac"
	"crypto/sha256"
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

// changes returns the issues' numbers in their order, and the time from which to resume.
func changes(t *testing.T, c *client, since time.Time) (numbers string, last time.Time, err error) {
	t.Helper()
	for b, err := range c.Changes(t.Context(), since) {
		if remotetest.IsPassedOver(err) {
			continue
		}
		if err != nil {
			return numbers, since, err
		}
		if b.Updated.Before(since) {
			t.Errorf("%s goes back from %v to %v", b.ID, since, b.Updated)
		}
		numbers, since = numbers+strings.TrimPrefix(b.ID, "APP-"), b.Updated
	}
	return numbers, since, nil
}

func TestChangesWithTiesAndCappedPages(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *site, c *client) {
		s.updated[1], s.updated[8] = day(3), day(1)
		for s.pageSize = 1; s.pageSize < 4; s.pageSize++ {
			for since, want := range map[time.Time]string{{}: "82345671", day(2): "2345671", day(4): ""} {
				if got, _, err := changes(t, c, since); got != want || err != nil {
					t.Errorf("pages of %d since %v: got %q, %v, want %q", s.pageSize, since, got, err, want)
				}
			}
		}
	})
}

func TestChangesWhileIssuesAreEdited(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *site, c *client) {
		s.updated[1] = day(1)
		s.before = func(_ http.ResponseWriter, r *http.Request) bool {
			if query := r.URL.Query(); query.Has("jql") && (query.Has("nextPageToken") || strings.Contains(query.Get("jql"), "key >")) {
				s.updated[1], s.updated[6] = day(3), day(4)
				for _, n := range []int{2, 3, 4} {
					delete(s.updated, n)
				}
			}
			return false
		}
		got, last, err := changes(t, c, day(2))
		if !strings.HasSuffix(got, "5678") || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
		if got, _, err = changes(t, c, last); got != "57816" || err != nil {
			t.Errorf("resuming gave %q, %v", got, err)
		}
	})
}

func TestEmptyPagesDoNotEndChanges(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *site, c *client) {
		searches, always := 0, false
		s.before = func(w http.ResponseWriter, r *http.Request) bool {
			if !r.URL.Query().Has("jql") {
				return false
			}
			searches++
			if searches%2 == 0 && !always {
				return false
			}
			fmt.Fprintf(w, `{"issues":[],"total":8,"nextPageToken":"0%s"}`, strings.TrimLeft(r.URL.Query().Get("nextPageToken"), "0"))
			return true
		}
		if got, _, err := changes(t, c, time.Time{}); got != "12345678" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
		always = true
		if _, _, err := changes(t, c, time.Time{}); !errors.Is(err, errStalled) {
			t.Errorf("nothing but empty pages: %v", err)
		}
	})
}

func TestFailuresEndChanges(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *site, c *client) {
		for _, path := range []string{"/serverInfo", "/myself", "/search", "/issue/APP-1", "/issue/APP-1/comment"} {
			statuses := []int{200, 429, 502, 401, 403}
			if path == "/issue/APP-1" && !s.cloud {
				statuses = statuses[:3] // The others mean a restricted issue.
			}
			for _, status := range statuses {
				s.before = func(w http.ResponseWriter, r *http.Request) bool {
					if strings.HasPrefix(r.URL.Path, path) {
						w.WriteHeader(status)
						fmt.Fprintf(w, `{"errorMessages":["refused %s"]}`, testToken)
					}
					return strings.HasPrefix(r.URL.Path, path)
				}
				got, _, err := changes(t, c, time.Time{})
				if got != "" || err == nil || strings.Contains(err.Error(), testToken) || !strings.Contains(err.Error(), "refused") {
					t.Errorf("%d at %s: got %q, %v", status, path, got, err)
				}
				if refusal, ok := errors.AsType[*remote.StatusError](err); status == 429 && (!ok || refusal.Until.IsZero()) {
					t.Errorf("%s: %v is no rate limit", path, err)
				}
			}
		}
	})
}

func TestFetch(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, _ *site, c *client) {
		b, err := c.Fetch(t.Context(), "app-1")
		if err != nil {
			t.Fatal(err)
		}
		r := b.Records[0]
		exported := slices.Collect(XML.Read(strings.NewReader(`<rss><item><key>APP-1</key><link>` + c.config.URL.String() + `/browse/APP-1</link></item></rss>`)))[0].Report
		if r.Report.Key != exported.Key || r.Report.URL != exported.URL || c.Tracker() != exported.Tracker {
			t.Errorf("got %+v, but an export gives %+v", r.Report, exported)
		}
		if !r.Private || r.DropPrivate() != 2 || len(r.Report.Comments) != 3 || r.Notice != "" || !r.Report.Created.Equal(day(1)) {
			t.Errorf("got %+v", r)
		}
	})
}

func TestOnlyIssuesOfTheProject(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *site, c *client) {
		for _, id := range []string{movedIssue, "APP-9", "OPS-1", "APP-X-1", "1", "", "APP-1/../APP-2", "APP-1?x", "APP-1\n"} {
			if _, err := c.Fetch(t.Context(), id); !errors.Is(err, store.ErrNotFound) {
				t.Errorf("Fetch(%q): %v", id, err)
			}
			if err := c.Comment(t.Context(), id, "No"); !errors.Is(err, store.ErrNotFound) {
				t.Errorf("Comment(%q): %v", id, err)
			}
		}
		if err := c.Comment(t.Context(), "APP-1", "*Seen*"); err != nil || !slices.Equal(s.posted, []string{`APP-1{"body":"*Seen*"}`}) {
			t.Errorf("posted %q, %v", s.posted, err)
		}
	})
}

func TestListGoesBeyondTheResultWindow(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *site, c *client) {
		const issues = resultWindow + 50
		s.pageSize = 1000
		for n := range issues {
			s.updated[n+1] = day(2)
		}
		if err := c.Test(t.Context()); err != nil {
			t.Fatal(err)
		}
		all, err := c.list(t.Context(), time.Time{})
		if err != nil || len(all) != issues || all[issues-1].ID != fmt.Sprint("APP-", issues) {
			t.Errorf("got %d issues and %v", len(all), err)
		}
	})
}

func TestListGoesOnAfterItsLastIssueHasMoved(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *site, c *client) {
		s.before = func(_ http.ResponseWriter, r *http.Request) bool {
			if query := r.URL.Query(); query.Has("nextPageToken") || strings.Contains(query.Get("jql"), "key >") {
				s.moved = []int{3}
				delete(s.updated, 3)
			}
			return false
		}
		if got, _, err := changes(t, c, time.Time{}); got != "1245678" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestCommentIsInternalUnlessThereAreNoCustomers(t *testing.T) {
	t.Parallel()
	const plain, internal = `APP-1{"body":"Seen"}`, `APP-1{"body":"Seen","properties":[{"key":"sd.public.comment","value":{"internal":true}}]}`
	onBoth(t, func(t *testing.T, s *site, c *client) {
		for kind, want := range map[string]string{serviceDesk: internal, "": internal, "customer_service": internal, "software": plain, "business": plain} {
			s.projectType, s.posted = kind, nil
			if err := c.Comment(t.Context(), "APP-1", "Seen"); err != nil || !slices.Equal(s.posted, []string{want}) {
				t.Errorf("%q: posted %q, %v", kind, s.posted, err)
			}
		}
	})
}

func TestInternalCommentIsPrivate(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *site, c *client) {
		s.projectType = serviceDesk
		b, err := c.Fetch(t.Context(), "APP-1")
		if err != nil {
			t.Fatal(err)
		}
		if r := b.Records[0]; r.DropPrivate() != 2 || len(r.Report.Comments) != 3 || r.Report.Comments[2].Body != "Five" || r.Notice != "" {
			t.Errorf("got %+v", r)
		}
	})
}

func TestOnlyARestrictedIssueIsMissing(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *site, c *client) {
		s.restricted = []int{1}
		if _, err := c.Fetch(t.Context(), "APP-1"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("a restricted issue: %v", err)
		}
		c.config.Token = "revoked"
		c.signIn(s.cloud)
		if _, err := c.Fetch(t.Context(), "APP-2"); err == nil || errors.Is(err, store.ErrNotFound) {
			t.Errorf("a revoked token: %v", err)
		}
	})
}

func TestCloudWantsAUser(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *site, c *client) {
		c.config.User = ""
		if err := c.Test(t.Context()); errors.Is(err, store.ErrInvalid) != s.cloud {
			t.Errorf("got %v", err)
		}
	})
}

func TestInvalidConfig(t *testing.T) {
	t.Parallel()
	for _, config := range []remote.Config{
		{}, {Project: `A" OR project = "B`}, {Project: "A", Token: "a b"}, {Project: "A", User: testUser}, {Project: "A", User: "bot", Token: "a"},
	} {
		config.URL = &url.URL{Scheme: "https", Host: "jira.example.com"}
		if _, err := NewClient(config); !errors.Is(err, store.ErrInvalid) {
			t.Errorf("%+v: %v", config, err)
		}
	}
}

func TestWebhook(t *testing.T) {
	t.Parallel()
	const ours = `{"webhookEvent":"comment_created","issue":{"key":"APP-1"}}`
	var hooked remote.Hooked = &client{config: remote.Config{Project: "APP"}}
	for _, c := range []struct {
		name, body, signer, want string
		err                      error
	}{
		{"signed", ours, "secret", "APP-1", nil},
		{"replayed", ours, "secret", "APP-1", nil},
		{"forged", ours, "guess", "", remote.ErrForged},
		{"unsigned", ours, "", "", remote.ErrForged},
		{"another project", `{"issue":{"key":"APPS-1"}}`, "secret", "", nil},
		{"a path", `{"issue":{"key":"APP-1/.."}}`, "secret", "", nil},
		{"no issue", `{"webhookEvent":"sprint_started"}`, "secret", "", nil},
		{"no body", "", "secret", "", store.ErrInvalid},
	} {
		header := make(http.Header)
		if c.signer != "" {
			mac := hmac.New(sha256.New, []byte(c.signer))
			mac.Write([]byte(c.body))
			header.Set("X-Hub-Signature", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
		}
		if got, err := hooked.Webhook(header, []byte(c.body), "secret"); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}
