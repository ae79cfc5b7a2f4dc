package web

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sort"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
	"github.com/seenit-kb/seenit/web/auth"
	"github.com/seenit-kb/seenit/web/body"
)

func TestRateLimitIsForEachSenderButTheLocalUser(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: auth.Policy{Personal: true, AnonymousReading: true, RateLimit: 1}, Proxies: []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}})
	for i, step := range []struct {
		path, from string
		want       int
	}{
		{"/", "", 200}, {"/", "", 200},
		{"/", "198.51.100.1", 200}, {"/", "198.51.100.1", 429}, {"/", "203.0.113.9, 198.51.100.1", 429}, {"/healthz", "198.51.100.1", 200},
		{"/", "2001:db8::1", 200}, {"/", "2001:db8::2", 429},
	} {
		var headers []string
		if step.from != "" {
			headers = []string{"X-Forwarded-For", step.from}
		}
		if w := send(t, s, get, step.path, "", headers...); w.Code != step.want || (w.Code == 429) != (w.Header().Get("Retry-After") != "") {
			t.Errorf("request %d: got %d with %v, want %d", i, w.Code, w.Header(), step.want)
		}
	}
}

// largestClaim returns the most bytes that one more request of a sender could reserve.
func largestClaim(s *Server, sender string) int {
	return sort.Search(1<<30, func(bytes int) bool {
		c := s.echo.NewContext(nil, nil)
		defer s.budget.Open(c, sender)()
		return body.Reserve(c, int64(bytes+1)) != nil
	})
}

// fillBudget reserves all that a sender may but for some bytes, until release is called.
func fillBudget(t *testing.T, s *Server, sender string, but int) (release func()) {
	t.Helper()
	c := s.echo.NewContext(nil, nil)
	release = s.budget.Open(c, sender)
	storetest.Must(t, body.Reserve(c, int64(largestClaim(s, sender)-but)))
	return release
}

func TestLargePastesWaitTheirTurnAndSmallOnesDoNot(t *testing.T) {
	t.Parallel()
	skipIfShort(t, "sends 8 MB several times")
	s := newServer(t, Config{Policy: personal})
	large, whole := strings.Repeat("INFO all is well\n", 8<<20/17), largestClaim(s, "")
	saved, err := s.Store.SavePaste(t.Context(), store.Paste{Text: large}, 0)
	storetest.Must(t, err)
	release := fillBudget(t, s, "", 1<<20)
	for name, w := range map[string]*httptest.ResponseRecorder{
		"plain":   send(t, s, post, "/api/v1/match", large),
		"gzipped": send(t, s, post, "/api/v1/match", gzipped(t, large)),
		"JSON":    send(t, s, post, "/api/v1/match", gzipped(t, withLog(large)), "Content-Type", "application/json"),
		"form":    submit(t, s, "file", gzipped(t, large)),
		"saved":   send(t, s, get, "/pastes/"+saved.ID, ""),
	} {
		if w.Code != http.StatusTooManyRequests || w.Header().Get("Retry-After") == "" {
			t.Errorf("%s: got %d with %v", name, w.Code, w.Header())
		}
	}
	wantPage(t, send(t, s, post, "/api/v1/match", voucherLog(t)), 200)
	release()
	if left := largestClaim(s, ""); left != whole {
		t.Errorf("%d bytes were not given back", whole-left)
	}
	wantPage(t, send(t, s, post, "/api/v1/match", gzipped(t, large)), 200)
}

func TestOneSenderCannotTakeTheWholeBudget(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{})
	greedy, other := signedIn(t, s, reader), signedIn(t, s, editor)
	fillBudget(t, s, "account reader", 0)
	wantPage(t, send(t, s, post, "/api/v1/match", voucherLog(t), greedy...), 429)
	wantPage(t, send(t, s, post, "/api/v1/match", voucherLog(t), other...), 200)
}
