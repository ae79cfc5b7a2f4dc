package redmine_test

import (
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/recordtest"
	"github.com/seenit-kb/seenit/seeds/redmine"
	"github.com/seenit-kb/seenit/store"
)

// read returns the record of an object, or a skipped one if no format claims it.
func read(object string) record.Record {
	return recordtest.Read(redmine.JSON, record.Object{Data: []byte(object), Under: "issues"})
}

func march(day int) time.Time { return time.Date(2024, time.March, day, 10, 0, 0, 0, time.UTC) }

func TestIssueWithJournals(t *testing.T) {
	t.Parallel()
	recordtest.CheckPublic(t, read(recordtest.Fixture(t, "duplicate-with-journals.json")), store.Report{
		Key: store.Key{ID: "2"}, Title: "Loader fails", Body: "<pre>Error: boom</pre>",
		Project: "App", Component: "io", Status: "Closed", Resolution: "Duplicate", DuplicateOf: "1",
		FixedIn: []string{"1.1"}, Created: march(1), Updated: march(2),
		Comments: []store.Comment{
			{Author: "reporter", Created: march(1), Body: "Every night."},
			{Author: "maintainer", Created: march(2), Body: "Seen before."},
		},
	})
}

func TestFates(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ object, want string }{
		{`{"id":2,"subject":"a","tracker":{},"is_private":true}`, `private`},
		{`{"id":2,"subject":"a","tracker":{},"relations":[{"issue_id":{}}],"is_private":"1"}`, `private`},
		{`{"id":2,"subject":"a","tracker":{},"relations":[{"issue_id":"1","issue_to_id":2.0,"relation_type":"duplicated"}]}`, `/2 1`},
		{`{"id":2,"subject":"a","tracker":{},"relations":[{"issue_id":3,"issue_to_id":2,"relation_type":"duplicates"}]}`, `/2`},
		{`{"id":2,"subject":"a","tracker":{},"status":5}`, `notice: the field "status" cannot be a JSON number, so it is left out`},
		{`{"id":2,"subject":"a","tracker":{},"created_on":"soon"}`, `notice: "soon" is not a date, so it is left out`},
		{`{"id":null,"subject":"a","tracker":{}}`, `rejected: the issue has no "id"`},
		{`{"id":2,"subject":5,"tracker":{}}`, `rejected: the field "subject" cannot be a JSON number`},
		{`{"tracker":"t","id":"1","title":"a","body":"b","url":"https://example.com/a/b/issues/1"}`, `not claimed`},
		{`{"title":"a","body":"b"}`, `not claimed`},
		{`{"level":"info","msg":"a","key":"k","fields":{},"number":1,"state":"up"}`, `not claimed`},
	} {
		if got := recordtest.Fate(read(test.object)); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.object, got, test.want)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(recordtest.Fixture(f, "duplicate-with-journals.json"))
	f.Fuzz(func(t *testing.T, object string) {
		if rec := read(object); rec.Err == nil && rec.Skip == "" && rec.Report.ID == "" && rec.Report.Title == "" && rec.Report.Size() == 0 {
			t.Error("an empty record is accepted")
		}
	})
}
