package client

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/batch"
	"github.com/seenit-kb/seenit/store/storetest"
)

const testToken = "not-a-real-token-at-all"

var twoLogs = []batch.RepeatedLog{{Text: "one", Count: 1}, {Text: "two", Count: 1}}

func remoteFor(t *testing.T, handler http.HandlerFunc) *Remote {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	remote, err := NewRemote(server.URL+"/kb/", testToken+"\n")
	storetest.Must(t, err)
	return remote
}

func TestRemoteAsksAgainAfter429(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	remote := remoteFor(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path != "/kb/api/v1/match" || r.URL.Query().Has("wait") || string(body) != "log" || r.Header.Get("Authorization") != "Bearer "+testToken {
			t.Errorf("got %s with %q", r.URL, body)
		}
		if calls.Add(1) < 3 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		_, _ = io.WriteString(w, `{"verdict": "new", "pending": 2}`)
	})
	reply := remote.Match(t.Context(), index.Question{}, []batch.RepeatedLog{{Text: "log", Count: 1}})[0]
	if reply.Answer == nil || reply.Answer.Pending != 2 || calls.Load() != 3 {
		t.Errorf("got %+v after %d calls", reply, calls.Load())
	}
}

func TestNoClientTakesAnEmpty200ForAnAnswer(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "\n", "null", "{}", `{"answer": {}}`, "<html>"} {
		remote := remoteFor(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
		server, dataDir := &Local{URL: remote.Site, Token: testToken}, t.TempDir()
		for _, logs := range [][]batch.RepeatedLog{twoLogs[:1], twoLogs} {
			remote.down = nil
			for _, reply := range append(remote.Match(t.Context(), index.Question{}, logs), server.Match(t.Context(), index.Question{}, logs)...) {
				if reply.Answer != nil || !strings.Contains(reply.Error, "as Seenit does") {
					t.Errorf("%q: got %+v", body, reply)
				}
			}
		}
		if checkup, err := server.Check(t.Context()); err == nil {
			t.Errorf("%q: got the checkup %+v", body, checkup)
		}
		_, err := server.Announce(dataDir)
		storetest.Must(t, err)
		if Find(t.Context(), dataDir) != nil {
			t.Errorf("%q was taken for a server", body)
		}
	}
}

func TestRemoteKeepsTheAnswersBeforeABreak(t *testing.T) {
	t.Parallel()
	remote := remoteFor(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"answer": {"verdict": "new"}}`+"\n"+`{"answer": {"verd`)
	})
	if got := remote.Match(t.Context(), index.Question{}, twoLogs); got[0].Answer == nil || !strings.Contains(got[1].Error, "only 1 of 2") {
		t.Errorf("got %+v", got)
	}
}

func TestRemoteRefusals(t *testing.T) {
	t.Parallel()
	elsewhere := remoteFor(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	for _, c := range []struct {
		status                    int
		header, value, body, says string
		calls                     int32
	}{
		{307, "Location", elsewhere.Site, "", "not followed", 1},
		{401, "Server", "", `{"detail": "Bad token ` + testToken + `."}`, "SEENIT_TOKEN", 1},
		{429, "Retry-After", "86400", "", "429", 1},
		{200, "Server", "", "{}", "as Seenit does", 1},
		{400, "Server", "", `{"detail": "It is empty."}`, "It is empty.", 2},
	} {
		var calls atomic.Int32
		remote := remoteFor(t, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.Header().Set(c.header, c.value)
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		for range 2 {
			reply := remote.Match(t.Context(), index.Question{}, twoLogs)[1]
			if !strings.Contains(reply.Error, c.says) || strings.Contains(reply.Error, testToken) {
				t.Errorf("%d: got %+v", c.status, reply)
			}
		}
		if calls.Load() != c.calls {
			t.Errorf("%d: two questions made %d calls, want %d", c.status, calls.Load(), c.calls)
		}
	}
}
