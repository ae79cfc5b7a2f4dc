package launchpad

import (
	"testing"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/recordtest"
	"github.com/seenit-kb/seenit/store"
)

type example struct {
	name, data string
	want       result
}

func TestJSON(t *testing.T) {
	t.Parallel()
	for _, e := range examples(t) {
		t.Run(e.name, func(t *testing.T) {
			got, _ := readJSON(t, record.Object{Data: []byte(e.data)})
			recordtest.Check(t, e.want, got)
		})
	}
}

func FuzzJSON(f *testing.F) {
	for _, e := range examples(f) {
		f.Add([]byte(e.data))
	}
	f.Fuzz(func(t *testing.T, data []byte) { readJSON(t, record.Object{Data: data}) })
}

func examples(tb testing.TB) []example {
	tb.Helper()
	const page, api = "https://bugs.launchpad.net/bugs/41", "https://api.example.com/devel/"
	key := store.Key{Tracker: "bugs.launchpad.net", ID: "41"}
	task := func(target, more string) string {
		return `{"title": "Bug #41 in Shop", "bug_link": "` + api + `bugs/41", "target_link": "` + api + target + `", ` + more + `}`
	}
	message := func(path, more string) string {
		return `{"content": "a", "owner_link": "` + api + `~tester", "date_created": "2024-03-01T12:00:00Z", "self_link": "` + api + path + `"` + more + `}`
	}
	milestone := `, "milestone_link": "` + api + `shop/+milestone/1.2"`
	aside := result{Skip: "task of a release series or of another tracker"}
	return []example{
		{"disclosed duplicate", recordtest.Fixture(tb, "disclosed-duplicate.json"), result{Report: store.Report{
			Key: key, URL: page, Title: "Checkout crashes", Body: "panic: nil cart", DuplicateOf: "7",
			Labels: []string{"crash"}, Created: day(1), Updated: day(2),
		}}},
		{
			"embargoed", `{"id": 41, "title": "a", "security_related": true, "information_type": "Embargoed"}`,
			result{Private: true, Report: store.Report{Key: key, URL: page, Title: "a"}},
		},
		{
			"odd field", `{"tags": 1, "id": 41, "title": "a", "duplicate_of_link": null, "private": true}`,
			result{Private: true, Notice: `the field "tags" cannot be a JSON number, so it is left out`, Report: store.Report{Key: key, URL: page, Title: "a"}},
		},
		{"odd privacy", `{"id": 41, "title": "a", "duplicate_of_link": null, "private": "yes"}`, result{Err: `the field "private" cannot be a JSON string`}},
		{
			"fixed task", task("shop", `"status": "Fix Released"`+milestone),
			result{Fragment: true, Report: store.Report{Key: key, Project: "shop", Status: "Fix Released", FixedIn: []string{"1.2"}}},
		},
		{
			"open task of a package", task("distro/+source/cart", `"status": "Triaged"`+milestone),
			result{Fragment: true, Report: store.Report{Key: key, Project: "distro", Component: "cart", Status: "Triaged"}},
		},
		{"backport", task("shop/stable", `"status": "Fix Released"`+milestone), result{Fragment: true, Report: store.Report{Key: key, FixedIn: []string{"1.2"}}}},
		{"declined backport", task("distro/old/+source/cart", `"status": "Won't Fix"`), aside},
		{"watched task", task("upstream", `"status": "Unknown", "bug_watch_link": "`+api+`bugs/41/+watch/1"`), aside},
		{"first message", message("shop/+bug/41/comments/0", ""), result{Fragment: true, Report: store.Report{Key: key, Body: "a", Created: day(1)}}},
		{
			"later message", message("shop/+bug/41/comments/10", ""),
			result{Fragment: true, Report: store.Report{Key: key, Comments: []store.Comment{{Author: "tester", Created: day(1), Body: "a"}}}},
		},
		{"hidden message", message("shop/+bug/41/comments/1", `, "visible": false`), result{Fragment: true, Dropped: 1, Report: store.Report{Key: key}}},
		{"message of a question", message("shop/+question/41/messages/1", ""), result{Err: "none of its links names a bug"}},
		{"attachment", `{"title": "a.log", "bug_link": "", "resource_type_link": "` + api + `#bug_attachment"}`, result{Skip: "not a bug, task or message"}},
	}
}

func TestOtherObjectsAreNotClaimed(t *testing.T) {
	t.Parallel()
	for _, data := range []string{
		`{"id": "1", "title": "a", "body": "b", "status": "NEW", "resolution": "", "component": "c", "comments": []}`,
		`{"id": 1, "number": 2, "title": "a", "state": "open", "labels": [], "created_at": "2024-03-01T12:00:00Z"}`,
		`{"id": "1", "key": "SHOP-1", "fields": {"summary": "a"}}`,
		`{"id": 1, "summary": "a", "status": {"name": "new"}, "project": {"name": "shop"}}`,
		`{"time": "2024-03-01T12:00:00Z", "level": "error", "text": "a", "error": "b", "code": 1, "message": "c"}`,
	} {
		if _, recognised := readJSON(t, record.Object{Data: []byte(data)}); recognised {
			t.Errorf("claimed %s", data)
		}
	}
}

func TestExportThatCannotMarkHiddenCommentsSaysSo(t *testing.T) {
	t.Parallel()
	for version, noticed := range map[string]bool{"1.0": true, "beta": true, "devel": false} {
		data := `{"content": "a", "owner_link": "", "self_link": "https://api.example.com/` + version + `/shop/+bug/41/comments/1"}`
		if got, _ := readJSON(t, record.Object{Data: []byte(data)}); (got.Notice != "") != noticed {
			t.Errorf("%s: got %+v", version, got)
		}
	}
}
