package web

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store/storetest"
)

func TestRateLimitIsForEachSenderButTheLocalUser(t *testing.T) {
	s := newServer(t, Config{Personal: true, AnonymousReading: true, RateLimit: 1, Proxies: []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}})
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

func TestLargePastesWaitTheirTurnAndSmallOnesDoNot(t *testing.T) {
	s := newServer(t, Config{Personal: true})
	large := strings.Repeat("INFO all is well\n", 8*largePaste/17)
	saved, err := s.Store.SavePaste(t.Context(), "", large, 0)
	storetest.Must(t, err)
	s.budget.taken = largeBudget - largePaste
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
	if s.budget.taken != largeBudget-largePaste {
		t.Errorf("%d bytes were not given back", s.budget.taken-largeBudget+largePaste)
	}
	s.budget.taken = 0
	wantPage(t, send(t, s, post, "/api/v1/match", gzipped(t, large)), 200)
}

func TestOneSenderCannotTakeTheWholeBudget(t *testing.T) {
	s := newServer(t, Config{})
	greedy, other := signedIn(t, s, reader), signedIn(t, s, editor)
	s.budget.senders["account reader"] = senderBudget
	wantPage(t, send(t, s, post, "/api/v1/match", voucherLog(t), greedy...), 429)
	wantPage(t, send(t, s, post, "/api/v1/match", voucherLog(t), other...), 200)
}
