package web

import (
	"bytes"
	"encoding/json"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/seenit-kb/seenit/index/batch"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store/storetest"
	"github.com/seenit-kb/seenit/web/body"
)

// filesForm is the home page's form, with files given as name and content in turn.
func filesForm(t *testing.T, paste string, files ...string) (body, contentType string) {
	t.Helper()
	var b bytes.Buffer
	form := multipart.NewWriter(&b)
	storetest.Must(t, form.WriteField("text", paste))
	for file := range slices.Chunk(files, 2) {
		part, err := form.CreateFormFile("file", file[0])
		storetest.Must(t, err)
		_, err = part.Write([]byte(file[1]))
		storetest.Must(t, err)
	}
	storetest.Must(t, form.Close())
	return b.String(), form.FormDataContentType()
}

func sendFiles(t *testing.T, h http.Handler, path, paste string, files ...string) *httptest.ResponseRecorder {
	t.Helper()
	body, contentType := filesForm(t, paste, files...)
	return send(t, h, post, path, body, "Content-Type", contentType, "Accept", "text/html")
}

func TestBatchAPIGroupsLogs(t *testing.T) {
	t.Parallel()
	const path = apiPrefix + "/match/batch"
	h, log := newHandler(t, voucherReport(t)), voucherLog(t)
	w := sendFiles(t, h, path, "", "shot.png", "\x89PNG", "new.log", drawerLog, "a.log", log, "b.gz", gzipped(t, log), "empty.log", "", "green.log", "all 3 checks passed",
		"unit.xml", `<testsuite name="shop"><testcase name="pays"><failure><![CDATA[`+log+`]]></failure></testcase><testcase`)
	var b batch.Result
	storetest.Must(t, json.Unmarshal(w.Body.Bytes(), &b))
	want := []batch.LogName{{File: "a.log"}, {File: "b.gz"}, {File: "unit.xml", Suite: "shop", Test: "pays"}}
	if b.Logs != 6 || len(b.Groups) != 2 || !slices.Equal(b.Groups[0].Logs, want) || b.Groups[0].Match.Outcome.Fixes[0] != commitURL ||
		b.Groups[1].Verdict != rank.New || len(b.NoFailure) != 1 || len(b.Errors) != 1 ||
		!slices.Equal(b.Skipped, []batch.SkippedFile{{File: "shot.png", Reason: batch.Binary}, {File: "empty.log", Reason: batch.Empty}}) {
		t.Errorf("got %s", w.Body)
	}

	wantPage(t, sendFiles(t, h, path, "", "shot.png", "\x89PNG"), 200, "PNG image", `"skipped":[]`)
	wantPage(t, sendFiles(t, h, path, "", "shot.png", "\x89PNG", "empty.log", ""), 200, "PNG image", "The file is empty.", `"skipped":[]`)
	wantPage(t, send(t, h, post, path, log), 400, "multipart")
	form, contentType := filesForm(t, "", "a.log", log, "b.log", log)
	wantPage(t, send(t, h, post, path, form[:len(form)-100], "Content-Type", contentType), 400)
	wantPage(t, sendFiles(t, h, path, "", slices.Repeat([]string{"empty.log", ""}, body.MaxBatchLogs+1)...), 413, "at most")
}

func TestBatchAPIAnswersEachLogOfJSON(t *testing.T) {
	t.Parallel()
	h := newHandler(t, voucherReport(t))
	ask := func(logs ...batch.RepeatedLog) *httptest.ResponseRecorder {
		body, err := json.Marshal(batch.Request{Logs: logs})
		storetest.Must(t, err)
		return send(t, h, post, apiPrefix+"/match/batch", string(body), "Content-Type", "application/json")
	}
	w := ask(batch.RepeatedLog{Text: voucherLog(t), Count: 3}, batch.RepeatedLog{}, batch.RepeatedLog{Text: voucherLog(t)})
	var replies []batch.Reply
	for line := range bytes.Lines(w.Body.Bytes()) {
		replies = append(replies, batch.Reply{})
		storetest.Must(t, json.Unmarshal(line, &replies[len(replies)-1]))
	}
	if len(replies) != 3 || replies[0].Answer.Verdict != rank.Known || len(replies[0].Answer.Matches[0].Evidence) == 0 ||
		!strings.Contains(replies[1].Error, "empty") || replies[2].Answer.Failures[0].Seen.Count != 3 {
		t.Errorf("got %s", w.Body)
	}

	wantPage(t, ask(), 400, "logs")
	wantPage(t, ask(batch.RepeatedLog{Text: drawerLog, Count: -1}), 400, "count")
	wantPage(t, ask(batch.RepeatedLog{Text: drawerLog}, batch.RepeatedLog{Text: drawerLog, Count: batch.MaxLogsAtOnce}), 413, "at most")
	wantPage(t, ask(make([]batch.RepeatedLog, batch.MaxTextsAtOnce+1)...), 413, "at most")
}

func TestHomeFormGroupsOnlySeveralFiles(t *testing.T) {
	t.Parallel()
	h, log := newHandler(t, voucherReport(t)), voucherLog(t)
	wantPage(t, sendFiles(t, h, "/match", "panic: drawer spring snapped", "a.log", log), 200, "Only 1 of the 2 failures is known")
	wantPage(t, sendFiles(t, h, "/match", log, "shot.png", "\x89PNG", "<b>.log", log), 200,
		"1 distinct failure", "2 logs: 2 known. Skipped 1 file with no text.", "The paste", "&lt;b&gt;.log", "Fixed by commit 1a2b3c4", "shot.png</code> is binary.")
}

func TestHomeFormSplitsALoneTestReport(t *testing.T) {
	t.Parallel()
	h := newHandler(t, voucherReport(t))
	red := `<testsuite name="shop"><testcase name="pays"><failure><![CDATA[` + voucherLog(t) + `]]></failure></testcase>` +
		`<testcase name="opens"><failure>Timed out after 9s.</failure></testcase></testsuite>`
	green := `<testsuite><testcase name="retries"><system-out>ERROR drawer jammed</system-out></testcase></testsuite>`
	wantPage(t, sendFiles(t, h, "/match", "", "unit.xml", red), 200, "2 logs: 1 known, 1 new.", "shop opens")
	wantPage(t, sendFiles(t, h, "/match", green), 200, "No test failed.")
	wantPage(t, sendFiles(t, h, "/match", strings.TrimSuffix(red, "</testsuite>")), 200, "Your log")
}

func TestBatchClaimsRoomForOneFileAtATime(t *testing.T) {
	t.Parallel()
	skipIfShort(t, "sends 3 MB several times")
	s := newServer(t, Config{Policy: personal})
	release := fillBudget(t, s, "", 4<<20)
	large := gzipped(t, strings.Repeat(" ", 3<<20))
	wantPage(t, sendFiles(t, s, "/match", "", "a.gz", large, "b.gz", large, "c.gz", large), 200, "3 logs")
	release()
	fillBudget(t, s, "", 0)
	wantPage(t, sendFiles(t, s, "/match", "", "a.log", drawerLog, "b.gz", large), 429)
}

func TestBrowserGroupsFilesOnAnAccessiblePage(t *testing.T) {
	t.Parallel()
	axe, tab, site := readAxe(t), openBrowser(t), serve(t, newHandler(t, voucherReport(t)))
	var paths []string
	for i, content := range append(slices.Repeat([]string{voucherLog(t)}, 9), drawerLog, "all 3 checks passed", "\x89PNG") {
		paths = append(paths, filepath.Join(t.TempDir(), string(rune('a'+i))+".log"))
		storetest.Must(t, os.WriteFile(paths[i], []byte(content), 0o600))
	}
	storetest.Must(t, chromedp.Do(tab,
		chromedp.Navigate(site), chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), paths), follows("Find the issue"),
		shows(t, "h1", "2 distinct failures"), audit(t, axe),
	))
}

func TestOnlyABatchNeedsTheClosingBoundary(t *testing.T) {
	t.Parallel()
	h := newHandler(t)
	form, contentType := filesForm(t, "", "a.log", drawerLog)
	for path, status := range map[string]int{"/match": 200, "/imports?wait=true": 200, "/match/batch": 400} {
		w := httptest.NewRecorder() // send would refuse the request itself, as malformed
		r := httptest.NewRequestWithContext(t.Context(), post, "http://127.0.0.1"+apiPrefix+path, strings.NewReader(strings.TrimSuffix(form, "--\r\n")))
		r.Header.Set("Content-Type", contentType)
		h.ServeHTTP(w, r)
		wantPage(t, w, status)
	}
}
