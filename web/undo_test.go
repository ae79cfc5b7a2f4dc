package web

import (
	"net/http"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/follow"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/search"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
	"github.com/seenit-kb/seenit/views"
)

func TestSayingThisIsItAgainTakesTheLeadBack(t *testing.T) {
	t.Parallel()
	other := store.Report{Key: store.Key{Tracker: "shop", ID: "42"}, Title: "The till is slow"}
	h, first := newHandler(t, voucherReport(t), other), voucherReport(t).Key
	for _, step := range []struct {
		fields string
		want   store.Key
	}{{`"tracker": "shop", "id": "41"`, first}, {`"tracker": "shop", "id": "42"`, other.Key}, {`"url": "https://example.com/bugs/41"`, first}} {
		call[teach.Done](t, h, post, "/corrections", withLog(drawerLog, step.fields))
		wantKnown(t, h, drawerLog, step.want, answer.ByCorrection)
	}
}

// wantOnlyTheVoucher fails unless the one imported report is all that is searched and offered for a log.
func wantOnlyTheVoucher(t *testing.T, s *Server, log string) {
	t.Helper()
	for _, m := range answerTo(t, s, log).Matches {
		if m.Key != voucherReport(t).Key {
			t.Errorf("the answer offers %s", m.Key)
		}
	}
	if found := call[search.Results](t, s, get, "/search", ""); found.Total != 1 {
		t.Errorf("a search for all finds %+v", found.Results)
	}
	if trackers, err := s.Store.Trackers(t.Context()); err != nil || len(trackers) != 1 {
		t.Errorf("the trackers are %v, %v", trackers, err)
	}
	if checkup := call[follow.Checkup](t, s, post, "/check", ""); len(checkup.Faults) > 0 {
		t.Errorf("the check finds %v", checkup.Faults)
	}
}

func TestUndoneCorrectionLeavesNoReportBehind(t *testing.T) {
	t.Parallel()
	for name, fields := range map[string]string{
		"a stub":      `"url": "https://github.com/shop/till/issues/7", "title": "The drawer is stuck"`,
		"a recording": `"title": "The drawer is stuck", "note": {"workaround": "Oil it"}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newServer(t, Config{Policy: personal}, voucherReport(t))
			done := call[teach.Done](t, s, post, "/corrections", withLog(drawerLog, fields))
			wantKnown(t, s, drawerLog, done.Report, answer.ByCorrection)
			undone := call[teach.Done](t, s, post, undoPath(done), "")
			wantOnlyTheVoucher(t, s, drawerLog+" again")
			wantVerdict(t, s, drawerLog, rank.New)

			call[teach.Done](t, s, post, undoPath(undone), "")
			wantKnown(t, s, drawerLog, done.Report, answer.ByCorrection)
		})
	}
}

func TestUndoneRecordingCanBeMadeAgain(t *testing.T) {
	t.Parallel()
	h := newHandler(t)
	for _, note := range []string{"Oil it", "Kick it", ""} {
		fields := `"title": "Weak spring"`
		if note != "" {
			fields += `, "note": {"workaround": "` + note + `"}`
		}
		done := call[teach.Done](t, h, post, "/corrections", withLog(drawerLog, fields))
		if m := wantKnown(t, h, drawerLog, done.Report, answer.ByCorrection); !done.Recorded || m.Note.Text() != note {
			t.Errorf("recording with %q gave %+v, and the note %+v", note, done, m.Note)
		}
		call[teach.Done](t, h, post, undoPath(done), "")
	}
}

func TestUndoneCorrectionKeepsAKnownIssueThatWasImported(t *testing.T) {
	t.Parallel()
	written := store.Report{Key: store.Key{Tracker: store.LocalTracker, ID: "spring"}, Title: "Weak spring", Body: "Seen at night:\n" + drawerLog}
	h := newHandler(t, written)
	call[teach.Done](t, h, post, undoPath(call[teach.Done](t, h, post, "/corrections", withLog(drawerLog, `"tracker": "local", "id": "spring"`))), "")
	if a := answerTo(t, h, drawerLog); len(a.Matches) == 0 || a.Matches[0].Key != written.Key {
		t.Errorf("got %+v", a.Matches)
	}
}

func TestImportFillsAnUnlistedStub(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: personal})
	done := call[teach.Done](t, s, post, "/corrections", withLog(drawerLog, `"url": "https://github.com/shop/till/issues/7"`))
	call[teach.Done](t, s, post, undoPath(done), "")
	storetest.Put(t, s.Store, store.Report{Key: done.Report, Title: "The drawer is stuck"})
	storetest.Must(t, s.Index.Follower.Await(t.Context()))
	if found := call[search.Results](t, s, get, "/search?q=drawer", ""); found.Total != 1 {
		t.Errorf("found %+v", found)
	}
}

func TestHintsAreNoReportToFind(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: personal}, voucherReport(t))
	done := call[teach.Done](t, s, post, "/hints", withLog(drawerLog, `"kind": "noise"`))
	wantOnlyTheVoucher(t, s, "ERROR no hints for reading logs")
	if w := send(t, s, get, views.ReportPath(done.Report), ""); w.Code != http.StatusOK || !strings.Contains(w.Body.String(), "harmless noise") {
		t.Errorf("the hints' history is not on their page: %d", w.Code)
	}
}
