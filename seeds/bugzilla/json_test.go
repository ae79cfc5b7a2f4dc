package bugzilla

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
	f.Fuzz(func(t *testing.T, data []byte) { readJSON(t, record.Object{Data: data, Under: "bugs", Key: "41"}) })
}

func examples(tb testing.TB) []example {
	tb.Helper()
	key := store.Key{ID: "41"}
	return []example{
		{"whole bug", recordtest.Fixture(tb, "fixed-with-attachments.json"), result{Report: fixedBug(), Dropped: 2}},
		{
			"duplicate in a group", `{"id": 41, "summary": "a", "resolution": "DUPLICATE", "dupe_of": 7, "groups": ["security"], "target_milestone": "2"}`,
			result{Private: true, Report: store.Report{Key: key, Title: "a", Resolution: "DUPLICATE", DuplicateOf: "7"}},
		},
		{
			"stated fix", `{"id": 41, "summary": "a", "status": "ON_QA", "cf_fixed_in": "cart-1.2, cart-2.1", "version": "---", "description": "b"}`,
			result{Report: store.Report{Key: key, Title: "a", Body: "b", Status: "ON_QA", FixedIn: []string{"cart-1.2", "cart-2.1"}}},
		},
		{
			"release before milestone", `{"id": 41, "summary": "a", "resolution": "ERRATA", "target_release": ["4.5"], "target_milestone": "rc"}`,
			result{Report: store.Report{Key: key, Title: "a", Resolution: "ERRATA", FixedIn: []string{"4.5"}}},
		},
		{
			"private description", `{"id": 41, "summary": "a", "status": "NEW", "description": "b", "comments": [{"count": 0, "text": "b", "is_private": "yes"}]}`,
			result{Dropped: 1, Report: store.Report{Key: key, Title: "a", Status: "NEW"}},
		},
		{
			"odd field", `{"comments": 3, "id": 41, "summary": "a", "status": "NEW"}`,
			result{Notice: `the field "comments" cannot be a JSON number, so it is left out`, Report: store.Report{Key: key, Title: "a", Status: "NEW"}},
		},
		{
			"odd values before a private mark", `{"id": 41.0, "product": "Shop", "creation_time": null, "comments": [{"count": "0", "text": "a"}, {"text": "b", "count": {}, "bug_id": true, "is_private": true}]}`,
			result{Dropped: 1, Report: store.Report{Key: key, Project: "Shop", Body: "a"}},
		},
		{"odd groups", `{"comments": 3, "id": 41, "summary": "a", "status": "NEW", "groups": "security"}`, result{Err: `the field "groups" cannot be a JSON string`}},
		{
			"comment alone", `{"bug_id": 41, "text": "b", "creator": "tester@example.com"}`,
			result{Fragment: true, Report: store.Report{Key: key, Comments: []store.Comment{{Author: "tester", Body: "b"}}}},
		},
		{
			"attachment alone", `{"id": 7, "bug_id": 41, "summary": "Log", "file_name": "a.log", "creation_time": "2024-03-01T12:00:00Z", "data": "bG9n"}`,
			result{Fragment: true, Report: store.Report{Key: key, Attachments: []store.Attachment{{Name: "a.log", Body: "log"}}}},
		},
		{"access denied", `{"error": true, "code": 102, "message": "No access.", "documentation": ""}`, result{Skip: "error stub"}},
		{
			"failed request", `{"error": true, "code": 306, "message": "Bad key.", "documentation": ""}`,
			result{Err: "this is Bugzilla's error message, not an export: Bad key."},
		},
	}
}

func TestCommentsCall(t *testing.T) {
	t.Parallel()
	key := store.Key{ID: "41"}
	later := []store.Comment{{Author: "tester", Created: day(2), Body: "b"}}
	for _, e := range []example{
		{
			"counted", `{"comments": [{"count": 1, "text": "b", "creator": "tester", "creation_time": "2024-03-02T12:00:00Z"},
				{"count": 0, "text": "a", "creation_time": "2024-03-01T12:00:00Z"}]}`,
			result{Fragment: true, Report: store.Report{Key: key, Body: "a", Created: day(1), Comments: later}},
		},
		{
			"not counted", `{"comments": [{"text": "a", "time": "2024-03-01T12:00:00Z"}, {"text": "b", "author": "tester", "time": "2024-03-02T12:00:00Z"}]}`,
			result{Fragment: true, Report: store.Report{Key: key, Body: "a", Created: day(1), Comments: later}},
		},
		{
			"only the new ones", `{"comments": [{"count": 5, "text": "b", "creator": "tester", "creation_time": "2024-03-02T12:00:00Z"}]}`,
			result{Fragment: true, Report: store.Report{Key: key, Comments: later}},
		},
		{"none", `{"comments": []}`, result{Skip: "no comments"}},
	} {
		t.Run(e.name, func(t *testing.T) {
			got, _ := readJSON(t, record.Object{Data: []byte(e.data), Under: "bugs", Key: "41"})
			recordtest.Check(t, e.want, got)
		})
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
