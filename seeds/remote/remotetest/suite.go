package remotetest

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

// Secret is the part of a token that no error may show.
const Secret = "opensesame"

// Suite tests one kind of client.
type Suite struct {
	// Fake speaks the tracker's API, and wants a token with Secret.
	Fake func(*Tracker) http.Handler
	// Client returns a client of the fake's project, with a short pause.
	Client func(t *testing.T, site *url.URL) remote.Client
	// Private is set if the tracker has private bugs.
	Private bool
}

// Run runs the suite.
func (s Suite) Run(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"lists": s.lists, "edits while paging": s.edits, "threads": s.threads, "ids": s.ids,
		"links away": s.linksAway, "refusals": s.refusals, "comments": s.comments,
		"nothing else is missing": s.notMissing, "thread in doubt": s.unreadableThread, "one bad bug": s.oneBadBug,
	} {
		t.Run(name, test)
	}
}

// Site parses an address.
func Site(t *testing.T, address string) *url.URL {
	t.Helper()
	site, err := url.Parse(address)
	must(t, err)
	return site
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s Suite) start(t *testing.T, seconds ...int) (*Tracker, remote.Client) {
	tr := serve(t, s.Fake, seconds...)
	return tr, s.Client(t, Site(t, tr.URL))
}

// IsPassedOver reports whether an error of Client.Changes only says that a listed bug is not found.
func IsPassedOver(err error) bool {
	failure, ok := errors.AsType[*remote.BugError](err)
	return ok && errors.Is(failure, store.ErrNotFound)
}

// changes also checks the order.
func changes(t *testing.T, c remote.Client, since time.Time) (bugs []remote.Bug, failure error) {
	t.Helper()
	for bug, err := range c.Changes(t.Context(), since) {
		if _, ofOneBug := errors.AsType[*remote.BugError](failure); failure != nil && !ofOneBug {
			t.Error("it goes on after an error")
		}
		if IsPassedOver(err) {
			continue
		}
		if err != nil {
			failure = err
			continue
		}
		if bug.Updated.Before(since) {
			t.Errorf("bug %s of %v comes after %v", bug.ID, bug.Updated, since)
		}
		bugs, since = append(bugs, bug), bug.Updated
	}
	return bugs, failure
}

func (s Suite) lists(t *testing.T) {
	for name, c := range map[string]struct {
		seconds, hidden []int
		since           time.Time
		want            string
	}{
		"none":                  {},
		"all":                   {seconds: []int{70, 60, 50, 40, 30, 20, 10}, want: "7654321"},
		"since is included":     {seconds: []int{10, 19, 20, 30}, since: second(20), want: "34"},
		"ties beyond a page":    {seconds: []int{10, 20, 20, 20, 20, 20, 20, 20, 30}, want: "123456789"},
		"empty and short pages": {seconds: []int{10, 20, 30, 40, 50, 60, 70, 80, 90}, hidden: []int{1, 2, 3, 5, 6, 7}, want: "489"},
	} {
		tr, client := s.start(t, c.seconds...)
		for _, id := range c.hidden {
			tr.bugs[id-1].hidden = true
		}
		bugs, err := changes(t, client, c.since)
		var got strings.Builder
		for _, bug := range bugs {
			got.WriteString(bug.ID)
		}
		if err != nil || got.String() != c.want {
			t.Errorf("%s: got %q, %v, want %q", name, &got, err, c.want)
		}
	}
}

// edits changes a bug before each request of a sync in turn.
func (s Suite) edits(t *testing.T) {
	seconds := []int{10, 20, 30, 30, 30, 30, 30, 40, 50}
	for _, id := range []int{1, 3, 5, 9} {
		for _, deleted := range []bool{false, true} {
			for at := 1; s.editAt(t, seconds, at, id, deleted); {
				at++
			}
		}
	}
}

// editAt reports whether the sync came as far as that request.
func (s Suite) editAt(t *testing.T, seconds []int, at, id int, deleted bool) (reached bool) {
	t.Run(fmt.Sprintf("bug %d deleted %t at request %d", id, deleted, at), func(t *testing.T) {
		tr, client := s.start(t, seconds...)
		tr.bugs[id-1].Comments = 1
		tr.before = func(http.ResponseWriter, *http.Request) bool {
			if tr.requests == at && deleted {
				tr.remove(id)
			} else if tr.requests == at {
				tr.touch(tr.bugs[id-1])
			}
			return false
		}
		bugs, err := changes(t, client, time.Time{})
		must(t, err)
		reached, tr.before = tr.requests >= at, nil
		later, err := changes(t, client, bugs[len(bugs)-1].Updated)
		must(t, err)
		bugs = append(bugs, later...)
		for _, b := range tr.bugs {
			if !slices.ContainsFunc(bugs, func(got remote.Bug) bool { return got.ID == strconv.Itoa(b.ID) && got.Updated.Equal(b.Updated) }) {
				t.Errorf("bug %d of %v is missed", b.ID, b.Updated)
			}
		}
	})
	return reached
}

func (s Suite) threads(t *testing.T) {
	tr, client := s.start(t, 10, 20)
	tr.bugs[1].Comments, tr.bugs[1].Private = 4, s.Private
	must(t, client.Test(t.Context()))
	tr.threads = 0
	for i, want := range []string{"", "comment 1,comment 2,comment 3,comment 4"} {
		bug, err := client.Fetch(t.Context(), strconv.Itoa(i+1))
		must(t, err)
		for _, r := range bug.Records {
			if r.Err != nil || r.Notice != "" || r.Private != tr.bugs[i].Private || r.Report.Key != (store.Key{Tracker: client.Tracker(), ID: bug.ID}) {
				t.Errorf("bug %s has the record %+v", bug.ID, r)
			}
		}
		r := bug.Records[0].Report
		var texts []string
		for _, c := range r.Comments {
			texts = append(texts, c.Body)
		}
		if strings.Join(texts, ",") != want || r.URL == "" || r.Created.IsZero() || (tr.threads > 0) != (want != "") {
			t.Errorf("got %+v with %q, after %d requests for comments", r, texts, tr.threads)
		}
	}
}

func (s Suite) ids(t *testing.T) {
	tr, client := s.start(t, 10, 20)
	tr.bugs[1].Foreign = true
	for _, id := range []string{"", "..", "1/../2", "1?a", "1#a", "%31", "01", "-1", "1\n", "2", "3"} {
		_, err := client.Fetch(t.Context(), id)
		if posted := client.Comment(t.Context(), id, "text"); !errors.Is(err, store.ErrNotFound) || !errors.Is(posted, store.ErrNotFound) {
			t.Errorf("%q: got %v and %v", id, err, posted)
		}
		if len(tr.posts) > 0 || tr.requests > 0 && id != "2" && id != "3" {
			t.Errorf("%q: %d requests posted %q", id, tr.requests, tr.posts)
		}
	}
}

func (s Suite) linksAway(t *testing.T) {
	other := serve(t, s.Fake)
	tr, client := s.start(t, 10, 10, 10, 10)
	tr.links, tr.bugs[0].Comments = other.URL, 4
	_, listed := changes(t, client, time.Time{})
	if _, err := client.Fetch(t.Context(), "1"); err == nil || listed == nil || other.requests > 0 {
		t.Errorf("got %v and %v, and the other server %d requests", listed, err, other.requests)
	}
}

func (s Suite) refusals(t *testing.T) {
	for _, c := range []struct {
		status, times int
		retryAfter    string
		passes        bool
	}{
		{401, 99, "", false}, {403, 99, "", false}, {404, 99, "", false}, {500, 99, "", false},
		{403, 99, "3600", false}, {429, 99, "3600", false}, {429, 2, "0", true}, {502, 2, "", true},
	} {
		tr, client := s.start(t, 10)
		tr.before = func(w http.ResponseWriter, _ *http.Request) bool {
			if tr.requests <= c.times {
				w.Header().Set("Retry-After", c.retryAfter)
				http.Error(w, "not for "+Secret, c.status)
			}
			return tr.requests <= c.times
		}
		bugs, err := changes(t, client, time.Time{})
		for _, err := range []error{err, client.Test(t.Context())} {
			refusal, ok := errors.AsType[*remote.StatusError](err)
			if c.passes && (err != nil || len(bugs) != 1) || !c.passes && (!ok || refusal.Status != c.status ||
				refusal.Until.IsZero() != (c.retryAfter == "") || strings.Contains(err.Error(), Secret)) {
				t.Errorf("%+v: got %d bugs and %v", c, len(bugs), err)
			}
		}
	}
}

// notMissing refuses every request, as a bad token, a lost project, a rate limit or an outage does.
func (s Suite) notMissing(t *testing.T) {
	for _, status := range []int{401, 403, 404, 410, 429, 502} {
		tr, client := s.start(t, 10)
		tr.before = func(w http.ResponseWriter, _ *http.Request) bool {
			w.WriteHeader(status)
			return true
		}
		_, err := client.Fetch(t.Context(), "1")
		refusal, ok := errors.AsType[*remote.StatusError](err)
		if !ok || errors.Is(err, store.ErrNotFound) || refusal.Until.IsZero() == (status == 429) {
			t.Errorf("%d: got %v", status, err)
		}
	}
}

// unreadableThread spoils the requests for comments, while the bug itself can be read.
func (s Suite) unreadableThread(t *testing.T) {
	const odd = `[{"body":1,"content":1}]`
	for _, c := range []struct {
		status int
		body   string
	}{{401, ""}, {403, ""}, {404, ""}, {410, ""}, {200, "null"}, {200, odd}, {200, `{"entries":` + odd + `}`}} {
		tr, client := s.start(t, 10)
		tr.bugs[0].Comments = 1
		tr.before = func(w http.ResponseWriter, r *http.Request) bool {
			isThread := slices.Contains([]string{"comments", "notes", "messages"}, path.Base(r.URL.Path))
			if isThread {
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}
			return isThread
		}
		_, fetched := client.Fetch(t.Context(), "1")
		bugs, listed := changes(t, client, time.Time{})
		if fetched == nil || errors.Is(fetched, store.ErrNotFound) || listed == nil || len(bugs) > 0 {
			t.Errorf("%+v: got %v, and %d bugs and %v", c, fetched, len(bugs), listed)
		}
	}
}

// oneBadBug fails every request about one bug, in each place of the list in turn.
func (s Suite) oneBadBug(t *testing.T) {
	const ids = "12345"
	for bad := range strings.SplitSeq(ids, "") {
		tr, client := s.start(t, 10, 20, 30, 40, 50)
		for _, b := range tr.bugs {
			b.Comments = 1
		}
		tr.before = func(w http.ResponseWriter, r *http.Request) bool {
			isBad := strings.Contains(r.URL.Path+"/", "/"+bad+"/")
			if isBad {
				w.WriteHeader(http.StatusInternalServerError)
			}
			return isBad
		}
		bugs, err := changes(t, client, time.Time{})
		var got strings.Builder
		for _, bug := range bugs {
			got.WriteString(bug.ID)
		}
		failure, ok := errors.AsType[*remote.BugError](err)
		if !ok || failure.ID != bad || got.String() != strings.Replace(ids, bad, "", 1) {
			t.Errorf("bug %s: got %q and %v", bad, &got, err)
		}
	}
}

// ShiftingThread deletes a comment between two pages of a thread, for trackers on which that can happen.
func (s Suite) ShiftingThread(t *testing.T) {
	tr, client := s.start(t, 10)
	tr.bugs[0].Comments = 5
	tr.before = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Query().Has("offset") {
			tr.bugs[0].deleted = 1
		}
		return false
	}
	bug, err := client.Fetch(t.Context(), "1")
	must(t, err)
	var texts []string
	for _, c := range bug.Records[0].Report.Comments {
		texts = append(texts, c.Body)
	}
	if got := strings.Join(texts, ","); got != "comment 2,comment 3,comment 4,comment 5" {
		t.Errorf("got %q", got)
	}
}

func (s Suite) comments(t *testing.T) {
	tr, client := s.start(t, 10)
	const text = "a&b=\"c\"\n+ü"
	must(t, client.Comment(t.Context(), "1", text))
	failed := 0
	tr.before = func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPost {
			failed++
			w.WriteHeader(http.StatusBadGateway)
		}
		return r.Method == http.MethodPost
	}
	if err := client.Comment(t.Context(), "1", text); err == nil || failed != 1 || !slices.Equal(tr.posts, []string{"1 " + text}) {
		t.Errorf("got %v after %d tries, and posted %q", err, failed, tr.posts)
	}
}
