package web

import (
	"net/url"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/index/search"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

func restBug(id, title string) string {
	return `{"bugs": [{"id": ` + id + `, "summary": "` + title + `", "creation_time": "2025-03-01T09:00:00Z", "status": "NEW"}]}`
}

func lookUp(t *testing.T, s *Server, address string) views.LookupPage {
	t.Helper()
	return call[views.LookupPage](t, s, get, "/lookup?url="+url.QueryEscape(address), "")
}

func TestExportThatNamesNoSite(t *testing.T) {
	t.Parallel()
	const page = "https://bugs.example.com/show_bug.cgi?id="
	s := newServer(t, Config{Policy: personal})
	im := call[store.Import](t, s, post, "/imports?wait=true", restBug("5", "Till leaks"))
	wantPage(t, send(t, s, get, views.ImportPath(im.ID), ""), 200, "names no site", "Give the site")
	if found := lookUp(t, s, page+"5"); len(found.Found) != 0 || len(found.Possible) != 1 {
		t.Errorf("without a site: %+v", found)
	}
	wantPage(t, send(t, s, get, "/lookup?url="+url.QueryEscape(page+"5"), ""), 200, "Till leaks")

	for _, site := range []string{"https://typo.example.com", "bugs.example.com/"} {
		wantPage(t, postForm(t, s, "/trackers/bugzilla/site", url.Values{"site": {site}}), 303)
	}
	if im := call[store.Import](t, s, post, "/imports?wait=true", restBug("6", "Till hums")); len(im.WithoutURL) > 0 {
		t.Errorf("the site is asked for again: %+v", im)
	}
	for _, id := range []string{"5", "6"} {
		if found := lookUp(t, s, page+id); len(found.Found) != 1 || found.Found[0].URL != page+id {
			t.Errorf("with the site: %+v", found)
		}
	}
	if found := lookUp(t, s, "https://other.example.com/show_bug.cgi?id=5"); len(found.Found)+len(found.Possible) > 0 {
		t.Errorf("another site's bug: %+v", found)
	}
}

func TestSiteOfAnImportNamesItsTracker(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: personal})
	call[store.Import](t, s, post, "/imports?wait=true", restBug("5", "Till leaks"))
	im := call[store.Import](t, s, post, "/imports?wait=true&site=https://bugs.example.com", restBug("5", "Till leaks"))
	if r := call[browse.Report](t, s, get, "/reports/bugs.example.com/5", ""); im.Updated != 1 || !strings.HasSuffix(r.URL, "show_bug.cgi?id=5") {
		t.Errorf("got %+v after %+v", r.Report, im)
	}
	wantPage(t, api(t, s, post, "/imports?site=ftp://bugs.example.com", restBug("5", "Till leaks")), 400, "Invalid site")
}

func TestSameExportUnderAnotherNameIsNoticedAndMerged(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: personal})
	call[store.Import](t, s, post, "/imports?wait=true&tracker=old", restBug("5", "Till leaks")+restBug("6", "Till hums"))
	call[teach.Done](t, s, put, "/reports/old/5/note", `{"fix": "Seal it"}`)
	im := call[store.Import](t, s, post, "/imports?wait=true&tracker=new", restBug("5", "Till leaks"))
	if len(im.Copies) != 1 || im.Copies[0] != (store.Copies{Tracker: "new", Of: "old", Count: 1}) {
		t.Errorf("got %+v", im)
	}
	wantPage(t, send(t, s, get, views.ImportPath(im.ID), ""), 200, "Rename old to new")
	call[teach.Done](t, s, post, "/reports/new/5/links", `{"original": {"tracker": "old", "id": "6"}}`)

	if done := call[store.Renamed](t, s, post, "/trackers/old/rename", `{"name": "new"}`); done.Reports != 2 || done.Merged != 1 {
		t.Errorf("got %+v", done)
	}
	if found := call[search.Results](t, s, get, "/search?q=till", ""); found.Total != 2 || len(found.Counts.Tracker) != 1 {
		t.Errorf("found %+v", found)
	}
	wantPage(t, api(t, s, get, "/reports/new/5", ""), 200, "Seal it")
	if original := call[browse.Relatives](t, s, get, "/reports/new/5/relatives", "").Original; original == nil || original.String() != "new/6" {
		t.Errorf("the link leads to %+v", original)
	}
	wantPage(t, api(t, s, get, "/deleted", ""), 200, `"deleted":[]`)
}

func TestRenameNeverMergesDifferentBugs(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: personal})
	call[store.Import](t, s, post, "/imports?wait=true&tracker=shop", restBug("4", "Till hums")+restBug("5", "Till leaks"))
	other := strings.Replace(restBug("5", "No ink"), "2025", "2021", 1)
	if im := call[store.Import](t, s, post, "/imports?wait=true&tracker=printer", other); len(im.Copies) > 0 {
		t.Errorf("got %+v", im)
	}
	wantPage(t, api(t, s, post, "/trackers/shop/rename", `{"name": "printer"}`), 409, "different bugs")
	wantPage(t, api(t, s, get, "/trackers/shop", ""), 200, `"reports":2`)
}

func TestMergingTrackersBringsNoDeletedReportBack(t *testing.T) {
	t.Parallel()
	bugs := restBug("4", "Till hums") + restBug("5", "Till leaks") + restBug("6", "Till smokes")
	for _, names := range [][2]string{{"old", "new"}, {"new", "old"}} {
		s, deleted, other := newServer(t, Config{Policy: personal}), "/reports/"+names[0], "/reports/"+names[1]
		for _, name := range names {
			call[store.Import](t, s, post, "/imports?wait=true&tracker="+name, bugs)
		}
		for _, id := range []string{"/5", "/6"} {
			call[teach.Done](t, s, put, deleted+id+"/note", `{"fix": "Seal it"}`)
			wantPage(t, api(t, s, remove, deleted+id, ""), 204)
		}
		wantPage(t, api(t, s, post, "/trackers/old/rename", `{"name": "new"}`), 409, "delete "+names[1]+"/5 too", "1 more")

		wantPage(t, api(t, s, remove, other+"/6", ""), 204)
		for _, id := range []string{"/5", "/6"} {
			wantPage(t, api(t, s, post, deleted+id+"/undelete", ""), 204)
		}
		call[store.Renamed](t, s, post, "/trackers/old/rename", `{"name": "new"}`)
		wantPage(t, api(t, s, get, "/reports/new/5", ""), 200, "Seal it")
		left := call[struct{ Deleted []store.Removal }](t, s, get, "/deleted", "").Deleted
		if len(left) != 1 || left[0].String() != "new/6" || left[0].Reason != store.DeletedByAdmin || left[0].Edits != 1 {
			t.Errorf("deleted from %s: left %+v", names[0], left)
		}
	}
}
