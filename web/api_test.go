package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

const (
	voucherPath = "/reports/shop/41"
	// drawerLog is a failure that no fixture report has.
	drawerLog = "panic: drawer spring snapped under the till"
	// secret is in a form that redaction removes after "password=".
	secret = "s3cr3tHunter22"
)

// voucherReports have one failure, with ids from 41 and a day between them. Those with odd ids are in the project "till".
func voucherReports(t *testing.T, count int) (reports []store.Report) {
	t.Helper()
	for i := range count {
		r := voucherReport(t)
		r.ID, r.Project, r.Created = fmt.Sprint(41+i), []string{"till", "cart"}[i%2], time.Date(2024, 3, 1+i, 12, 0, 0, 0, time.UTC)
		r.URL = "https://example.com/bugs/" + r.ID
		reports = append(reports, r)
	}
	return reports
}

// api sends JSON to a path of the API.
func api(t *testing.T, h http.Handler, method, path, body string) *httptest.ResponseRecorder {
	t.Helper()
	return send(t, h, method, apiPrefix+path, body, "Content-Type", "application/json")
}

// call decodes the reply to a request that must succeed.
func call[T any](t *testing.T, h http.Handler, method, path, body string) (reply T) {
	t.Helper()
	w := api(t, h, method, path, body)
	if w.Code >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: got %d %s", method, path, w.Code, w.Body)
	}
	storetest.Must(t, json.Unmarshal(w.Body.Bytes(), &reply))
	return reply
}

// withLog makes a JSON object of a log and more fields, each given as `"name": value`.
func withLog(log string, fields ...string) string {
	text, _ := json.Marshal(log) // a string always encodes
	return "{" + strings.Join(append(fields, `"text": `+string(text)), ", ") + "}"
}

func postForm(t *testing.T, h http.Handler, path string, fields url.Values) *httptest.ResponseRecorder {
	t.Helper()
	return send(t, h, post, path, fields.Encode(), "Content-Type", "application/x-www-form-urlencoded", "Accept", "text/html")
}

func answerTo(t *testing.T, h http.Handler, log string) answer.Answer {
	t.Helper()
	return call[answer.Answer](t, h, post, "/match?wait=true", withLog(log))
}

// wantKnown checks which report a log is known as and why, and returns that match.
func wantKnown(t *testing.T, h http.Handler, log string, key store.Key, basis answer.Basis) answer.Match {
	t.Helper()
	a := answerTo(t, h, log)
	if a.Verdict != rank.Known || a.Matches[0].Key != key || a.Matches[0].Basis != basis {
		t.Fatalf("got %s with %+v, want known as %s by %s", a.Verdict, a.Matches, key, basis)
	}
	return a.Matches[0]
}

func wantVerdict(t *testing.T, h http.Handler, log string, want rank.Verdict) {
	t.Helper()
	if a := answerTo(t, h, log); a.Verdict != want {
		t.Errorf("got %s with %+v, want %s", a.Verdict, a.Matches, want)
	}
}

func TestBadRequestsSayWhyAndChangeNothing(t *testing.T) {
	t.Parallel()
	h := newHandler(t, voucherReport(t))
	for _, c := range []struct {
		method, path, body string
		status             int
		says               string
	}{
		{post, "/corrections", withLog(drawerLog), 400, "give a title"},
		{post, "/corrections", withLog("", `"title": "Drawer"`), 400, "empty"},
		{post, "/corrections", withLog(drawerLog, `"titel": "Drawer"`), 400, "titel"},
		{post, "/corrections", withLog(drawerLog, `"tracker": "shop", "id": "9"`), 404, "shop/9"},
		{post, "/corrections", withLog(drawerLog, `"url": "javascript:alert(1)"`), 400, "http"},
		{post, "/corrections", withLog(drawerLog, `"url": "https://example.com/bugs/7", "note": {"fix": "Oil"}`), 400, "only with a new"},
		{post, "/corrections", withLog(drawerLog, `"title": "Drawer", "note": {}`), 400, "note"},
		{post, "/hints", withLog(drawerLog, `"kind": "loud"`), 400, "cause, noise or green_run"},
		{post, "/hints", withLog("all 3 checks passed", `"kind": "green_run"`), 400, "nothing to drop"},
		{post, "/hints", withLog(drawerLog, `"kind": "cause", "first_line": 9`), 400, "line"},
		{post, "/hints", `{"kind": "noise", "signature": "0000"}`, 404, "0000"},
		{put, voucherPath + "/note", `{}`, 400, "note"},
		{put, "/reports/shop/9/note", `{"fix": "Oil"}`, 404, "shop/9"},
		{remove, voucherPath + "/note", "", 404, "note"},
		{post, voucherPath + "/rules", `{}`, 400, "rule"},
		{post, voucherPath + "/rules", `{"none": [{"text": "drawer"}]}`, 400, "rule"},
		{post, voucherPath + "/rules", `{"all": [{"text": "drawer(", "regexp": true}]}`, 400, "drawer("},
		{post, voucherPath + "/rules", `{"all": [{"text": "drawer"}], "hits": ["till"]}`, 400, "sample"},
		{post, voucherPath + "/rules", `{"all": [{"text": "drawer"}], "misses": ["a drawer"]}`, 400, "sample"},
		{post, voucherPath + "/rules/preview", `{"all": [{"text": "drawer"}], "hits": ["till"]}`, 400, "sample"},
		{post, "/reports/shop/9/rules/preview", `{"all": [{"text": "drawer"}]}`, 404, "shop/9"},
		{remove, voucherPath + "/rules/none", "", 404, "rule"},
		{post, voucherPath + "/links", `{}`, 400, "original"},
		{post, voucherPath + "/links", `{"original": {"tracker": "shop", "id": "41"}}`, 400, "its own duplicate"},
		{post, voucherPath + "/links", `{"original": {"tracker": "shop", "id": "9"}}`, 404, "shop/9"},
		{post, voucherPath + "/history/none/undo", "", 404, "none"},
		{get, "/reports/shop/9/history", "", 404, "shop/9"},
		{post, "/pastes", `{}`, 400, "empty"},
		{post, "/pastes", withLog(drawerLog, `"days": -1`), 400, "days"},
		{post, "/pastes", withLog(drawerLog, `"first_line": 1`), 400, "first_line"},
		{get, "/search?from=May", "", 400, "2024-03-01"},
		{get, "/search?limit=101", "", 400, "up to 100"},
		{get, "/signatures?list=best", "", 400, "best"},
		{get, "/signatures/0000", "", 404, "0000"},
		{post, "/match?format=pdf", withLog(drawerLog), 400, "markdown"},
		{post, "/match?draft=true", withLog(drawerLog), 400, "format"},
		{post, "/match?format=markdown&draft=true", withLog("all 3 checks passed"), 400, "no failure"},
	} {
		if w := api(t, h, c.method, c.path, c.body); w.Code != c.status || !strings.Contains(w.Body.String(), c.says) {
			t.Errorf("%s %s %s: got %d %.300s, want %d with %q", c.method, c.path, c.body, w.Code, w.Body, c.status, c.says)
		}
	}
	wantPage(t, api(t, h, get, "/search", ""), 200, `"total":1,`)
	wantPage(t, api(t, h, get, voucherPath+"/history", ""), 200, `"history":[]`)
}
