package web

import (
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
	"github.com/seenit-kb/seenit/views"
)

// importAs imports the voucher report, and returns how that went.
func importAs(t *testing.T, s *Server, who []string) (im store.Import) {
	t.Helper()
	line, err := json.Marshal(voucherReport(t))
	storetest.Must(t, err)
	w := send(t, s, post, apiPrefix+"/imports?wait=true", string(line), who...)
	storetest.Must(t, json.Unmarshal(w.Body.Bytes(), &im))
	return im
}

func TestWhatAnAdminDeletedStaysOutUntilAnAdminSaysOtherwise(t *testing.T) {
	t.Parallel()
	for _, path := range []string{voucherPath, "/trackers/shop"} {
		s := newServer(t, Config{}, voucherReport(t))
		asEditor, asAdmin := signedIn(t, s, editor), signedIn(t, s, admin)
		storetest.Teach(t, s.Store, voucherReport(t).Key, store.Annotation{Note: &store.Note{Fix: "Renew it"}})
		wantPage(t, send(t, s, get, path+"/delete", "", asAdmin...), 200, "1 note and a history of 1 change")
		wantPage(t, send(t, s, remove, apiPrefix+path, "", asAdmin...), 204)

		if im := importAs(t, s, asEditor); im.Added != 0 || im.Skipped != 1 || im.SkipReasons[0].Name != store.SkipDeleted {
			t.Errorf("%s: an editor's import gave %+v", path, im)
		}
		wantPage(t, send(t, s, get, "/deleted", "", asAdmin...), 200, "1 change kept", "Allow it back")
		wantPage(t, send(t, s, post, apiPrefix+path+"/undelete", "", asAdmin...), 204)
		wantPage(t, send(t, s, post, apiPrefix+path+"/undelete", "", asAdmin...), 404)
		if im := importAs(t, s, asEditor); im.Added != 1 || im.Undeleted != 0 {
			t.Errorf("%s: once allowed back, an import gave %+v", path, im)
		}
		wantPage(t, send(t, s, get, apiPrefix+voucherPath, "", asAdmin...), 200, "Renew it")

		wantPage(t, send(t, s, remove, apiPrefix+path+"?history=true", "", asAdmin...), 204)
		if im := importAs(t, s, asAdmin); im.Added != 1 || im.Undeleted != 1 {
			t.Errorf("%s: an admin's import gave %+v", path, im)
		}
		if w := send(t, s, get, apiPrefix+voucherPath, "", asAdmin...); w.Code != 200 || strings.Contains(w.Body.String(), "Renew it") {
			t.Errorf("%s: the note that was to go is back: %s", path, w.Body)
		}
		wantPage(t, send(t, s, get, "/deleted", "", asAdmin...), 200, "Nothing is deleted")
	}
}

func TestDeletedReportsAnnotationsStopAnswering(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: personal}, voucherReport(t))
	done := call[teach.Done](t, s, post, "/corrections", withLog(drawerLog, `"tracker": "shop", "id": "41"`))
	wantPage(t, api(t, s, remove, voucherPath, ""), 204)
	wantVerdict(t, s, drawerLog, rank.New)
	importAs(t, s, nil)
	wantKnown(t, s, drawerLog, done.Report, answer.ByCorrection)
}

func TestLinkToADeletedBugMakesNoStub(t *testing.T) {
	t.Parallel()
	const link = `"url": "https://github.com/shop/till/issues/7"`
	h := newHandler(t)
	done := call[teach.Done](t, h, post, "/corrections", withLog(drawerLog, link))
	wantPage(t, api(t, h, remove, views.ReportPath(done.Report), ""), 204)
	wantPage(t, api(t, h, post, "/corrections", withLog(drawerLog, link)), 409, "an admin deleted")
}

func TestOnlyItsMakerOrAnAdminDeletesAPaste(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{})
	maker, other, asAdmin := signedIn(t, s, reader), signedIn(t, s, editor), signedIn(t, s, admin)
	for _, who := range [][]string{maker, asAdmin} {
		var saved savedPaste
		storetest.Must(t, json.Unmarshal(send(t, s, post, apiPrefix+"/pastes", drawerLog, maker...).Body.Bytes(), &saved))
		path := views.PastePath(saved.ID)
		wantPage(t, send(t, s, remove, apiPrefix+path, "", other...), 403)
		wantPage(t, send(t, s, post, path+"/delete", "", other...), 403)
		if page := send(t, s, get, path, "", other...); page.Code != 200 || strings.Contains(page.Body.String(), "Delete it") {
			t.Errorf("another person gets %d, or is offered to delete it", page.Code)
		}
		wantPage(t, send(t, s, get, path+"/delete", "", who...), 200, "Delete this paste?")
		wantPage(t, send(t, s, remove, apiPrefix+path, "", who...), 204)
	}

	saved, err := s.Store.SavePaste(t.Context(), store.Paste{Owner: "reader", Text: drawerLog}, 0)
	storetest.Must(t, err)
	storetest.Must(t, s.Store.RemoveAccount(t.Context(), "reader"))
	wantPage(t, send(t, s, remove, apiPrefix+views.PastePath(saved.ID), "", signedIn(t, s, reader)...), 403)
}

func TestOnlyAnAdminRecordsADeletedKnownIssueAgain(t *testing.T) {
	t.Parallel()
	for _, whole := range []bool{false, true} {
		s := newServer(t, Config{})
		asEditor, asAdmin := signedIn(t, s, editor), signedIn(t, s, admin)
		record := func(title string, who []string) *httptest.ResponseRecorder {
			return send(t, s, post, apiPrefix+"/corrections", withLog(drawerLog, `"title": "`+title+`"`), who...)
		}
		var done teach.Done
		storetest.Must(t, json.Unmarshal(record("Weak spring", asEditor).Body.Bytes(), &done))
		path := apiPrefix + views.ReportPath(done.Report)
		if whole {
			path = apiPrefix + "/trackers/local"
		}
		wantPage(t, send(t, s, remove, path, "", asAdmin...), 204)
		wantPage(t, record("Rusty rail", asEditor), 200)
		wantPage(t, record("Weak spring", asEditor), 409, "an admin deleted")
		wantPage(t, record("Weak spring", asAdmin), 200)

		wantPage(t, send(t, s, remove, path, "", asAdmin...), 204)
		wantPage(t, send(t, s, post, path+"/undelete", "", asAdmin...), 204)
		wantPage(t, record("Weak spring", asEditor), 200)
	}
}

func TestHistoryCanBeDeletedAfterItsReport(t *testing.T) {
	t.Parallel()
	other := store.Report{Key: store.Key{Tracker: "shop", ID: "2"}, Title: "Till hums"}
	s := newServer(t, Config{Policy: personal}, voucherReport(t), other)
	call[teach.Done](t, s, put, voucherPath+"/note", `{"fix": "Renew it"}`)
	wantPage(t, api(t, s, remove, voucherPath, ""), 204)
	wantPage(t, send(t, s, get, "/trackers/shop/delete", ""), 200, "a history of 1 change")
	wantPage(t, api(t, s, remove, voucherPath+"?history=true", ""), 204)
	wantPage(t, api(t, s, get, "/deleted", ""), 200, `"reason":"deleted"`, `"kept_changes":0`)
	wantPage(t, api(t, s, remove, voucherPath+"?history=true", ""), 404)
}
