package gitlab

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
	key := store.Key{ID: "41"}
	duplicateIn := func(state, project string) string {
		return `{"iid": 41, "project_id": 4, "title": "a", "state": "` + state + `", "milestone": {"title": "1.2"},
			"_links": {"closed_as_duplicate_of": "https://git.example.com/api/v4/projects/` + project + `/issues/7"}}`
	}
	note := func(fields string) string { return `{"noteable_type": "Issue", "noteable_iid": 41, ` + fields + `}` }
	other := result{Skip: "not an issue"}
	return []example{
		{"REST", recordtest.Fixture(tb, "rest-fixed.json"), result{Report: store.Report{
			Key: store.Key{Tracker: "git.example.com~team~web~shop", ID: "41"}, URL: "https://git.example.com/team/web/shop/-/issues/41",
			Title: "Checkout crashes", Body: "panic: nil cart", Project: "team/web/shop", Status: "closed",
			FixedIn: []string{"v1.2"}, Labels: []string{"crash", "cart"}, Created: day(1), Updated: day(4),
		}}},
		{"project export", recordtest.Fixture(tb, "export-reopened-then-fixed.json"), result{Dropped: 1, Report: store.Report{
			Key: key, Title: "Checkout crashes", Status: "closed", Labels: []string{"crash"}, Created: day(1),
			Comments: []store.Comment{{Author: "Reporter", Created: day(4), Body: "Not the same bug."}, {Created: day(7), Body: "closed via commit 0a1b2c3d"}},
		}}},
		{"duplicate", duplicateIn("closed", "4"), result{Report: store.Report{Key: key, Title: "a", Status: "closed", Resolution: "duplicate", DuplicateOf: "7"}}},
		{"duplicate across projects", duplicateIn("closed", "5"), result{Report: store.Report{Key: key, Title: "a", Status: "closed", Resolution: "duplicate"}}},
		{
			"moved", `{"iid": 41, "title": "a", "state": "closed", "milestone": {"title": "1.2"}, "moved_to_id": 9007}`,
			result{Report: store.Report{Key: key, Title: "a", Status: "closed", Resolution: "moved"}},
		},
		{
			"moved in a project export", `{"iid": 41, "title": "a", "state_id": 2, "milestone": {"title": "1.2"}, "notes": [{"note": "moved to team/cart#7", "system": true}]}`,
			result{Report: store.Report{Key: key, Title: "a", Status: "closed", Resolution: "moved"}},
		},
		{"moving note", note(`"body": "moved to team/cart#7", "system": true`), result{Fragment: true, Report: store.Report{Key: key, Resolution: "moved"}}},
		{"note of arrival", note(`"body": "moved from team/cart#7", "system": true`), result{Skip: "system note"}},
		{"reopened duplicate", duplicateIn("opened", "4"), result{Report: store.Report{Key: key, Title: "a", Status: "opened"}}},
		{
			"confidential with an odd field", `{"labels": 1, "iid": 41, "title": "a", "confidential": true}`,
			result{Private: true, Notice: `the field "labels" cannot be a JSON number, so it is left out`, Report: store.Report{Key: key, Title: "a"}},
		},
		{
			"odd values before a private mark", `{"iid": "41", "description": "a", "state_id": "2", "notes": [{"note": "b", "noteable_iid": [], "internal": true}], "confidential": true}`,
			result{Private: true, Dropped: 1, Report: store.Report{Key: key, Body: "a", Status: "closed"}},
		},
		{"odd privacy", `{"iid": 41, "title": "a", "confidential": "yes"}`, result{Err: `the field "confidential" cannot be a JSON string`}},
		{
			"note", note(`"body": "a", "author": {"username": "tester"}, "created_at": "2024-03-02T12:00:00Z"`),
			result{Fragment: true, Report: store.Report{Key: key, Comments: []store.Comment{{Author: "tester", Created: day(2), Body: "a"}}}},
		},
		{"internal note", note(`"body": "a", "internal": true`), result{Fragment: true, Dropped: 1, Report: store.Report{Key: key}}},
		{"system note", note(`"body": "assigned to @maintainer", "system": true`), result{Skip: "system note"}},
		{
			"closing note", note(`"body": "closed via merge request !3", "system": true`),
			result{Fragment: true, Report: store.Report{Key: key, Comments: []store.Comment{{Body: "closed via merge request !3"}}}},
		},
		{
			"duplicate note", note(`"body": "marked this issue as a duplicate of #7", "system": true`),
			result{Fragment: true, Report: store.Report{Key: key, Resolution: "duplicate", DuplicateOf: "7"}},
		},
		{
			"duplicate note across projects", note(`"body": "marked this issue as a duplicate of team/cart#7", "system": true`),
			result{Fragment: true, Report: store.Report{Key: key, Resolution: "duplicate"}},
		},
		{"note on a merge request", `{"body": "a", "noteable_type": "MergeRequest", "noteable_iid": 41}`, result{Skip: "note that is not on an issue"}},
		{"note without its issue", `{"body": "a", "noteable_type": "Issue"}`, result{Err: `the note has no "noteable_iid" to name its issue`}},
		{"merge request", `{"iid": 41, "title": "a", "author_id": 1, "notes": [], "source_branch": "fix"}`, result{Skip: "merge request"}},
		{"milestone", `{"iid": 41, "title": "a", "project_id": 4, "description": "b", "state": "active", "due_date": null}`, other},
		{"epic", `{"iid": 41, "title": "a", "group_id": 4, "author_id": 1, "confidential": false}`, other},
		{"label", `{"title": "a", "description": "b", "color": "#6699cc"}`, other},
		{"snippet", `{"title": "a", "content": "b", "file_name": "c", "author_id": 1}`, other},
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
