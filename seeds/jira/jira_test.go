package jira_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/seeds/jira"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/recordtest"
	"github.com/seenit-kb/seenit/store"
)

// read returns the record of an object, or a skipped one if no format claims it.
func read(object string) record.Record {
	return recordtest.Read(jira.JSON, record.Object{Data: []byte(object), Under: "issues"})
}

func march(day int) time.Time { return time.Date(2024, time.March, day, 10, 0, 0, 0, time.UTC) }

func readXML(document string) []record.Record {
	return slices.Collect(jira.XML.Read(strings.NewReader(document)))
}

func TestEveryFormatGivesTheSameReport(t *testing.T) {
	t.Parallel()
	want := store.Report{
		Key: store.Key{Tracker: "example.com", ID: "APP-2"}, URL: "https://example.com/jira/browse/APP-2",
		Title: "Loader fails", Body: "It fails:\n\n```\nError: boom\n  at load\n```",
		Project: "APP", Component: "io, cli", Status: "Closed", Resolution: "Duplicate", DuplicateOf: "APP-1",
		Versions: []string{"1.0"}, FixedIn: []string{"1.1"}, Labels: []string{"nightly"},
		Created: march(1), Updated: march(2),
		Comments: []store.Comment{{Author: "maintainer", Created: march(2), Body: "Seen before."}},
	}
	t.Run("XML", func(t *testing.T) {
		recordtest.CheckPublic(t, readXML(recordtest.Fixture(t, "duplicate.xml"))[0], want)
	})
	t.Run("v2", func(t *testing.T) { recordtest.CheckPublic(t, read(recordtest.Fixture(t, "duplicate-v2.json")), want) })
	t.Run("v3", func(t *testing.T) { recordtest.CheckPublic(t, read(recordtest.Fixture(t, "duplicate-v3.json")), want) })
}

func TestFewFieldsInXML(t *testing.T) {
	t.Parallel()
	records := readXML(`<rss><item><title>[APP-2] a</title><resolution id="-1">Non résolu</resolution></item></rss>`)
	recordtest.CheckPublic(t, records[0], store.Report{Key: store.Key{ID: "APP-2"}, Title: "a", Project: "APP"})
}

func TestFatesInXML(t *testing.T) {
	t.Parallel()
	var got []string
	for _, rec := range readXML(`<rss>
		<item><title>News</title></item>
		<item><key>APP-1</key><summary>a</summary><security id="1">Staff</security></item>
		<item><key>APP-2</key><summary>a</summary><created>soon</created></item></rss>`) {
		got = append(got, rec.Position+": "+recordtest.Fate(rec))
	}
	want := []string{
		"line 2: rejected: the item names no Jira issue: this looks like an ordinary RSS feed",
		"line 3: private",
		`line 4: notice: "soon" is not a date, so it is left out`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFates(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ object, want string }{
		{`{"key":"APP-2","fields":{"summary":""}}`, `/APP-2`},
		{`{"id":"12"}`, `rejected: the issue holds only its id: ask Jira for the fields too, by adding fields=*all to the request`},
		{`{"key":"APP-2","fields":{}}`, `rejected: the issue holds only its id: ask Jira for the fields too, by adding fields=*all to the request`},
		{`{"key":"APP-2","fields":{"status":{"name":"Done"}}}`, `fragment of /APP-2`},
		{`{"key":"APP-2","fields":{"summary":"a","security":{"name":"Staff"}}}`, `private`},
		{`{"key":"APP-2","fields":{"summary":"a","labels":"a"}}`, `notice: the field "fields.labels" cannot be a JSON string, so it is left out`},
		{`{"key":"APP-2","fields":{"summary":"a","comment":{"total":2,"comments":[{"body":"a"}]}}}`, `notice: the export holds only 1 of the 2 comments of APP-2`},
		{`{"key":"APP-2","fields":{"summary":"a","resolution":{"name":"Fixed"},"issuelinks":[{"type":{"name":"Duplicate"},"outwardIssue":{"key":"APP-1"}}]}}`, `/APP-2`},
		{`{"key":"APP-2","fields":{"summary":"a","resolution":{"name":"Duplicate"},"issuelinks":[{"type":{"name":"Relates"},"outwardIssue":{"key":"APP-1"}}]}}`, `/APP-2`},
		{`{"key":"APP-2","fields":{"summary":"a","resolution":{"name":"Doublon"},"issuelinks":[{"type":{"name":"Duplicate","inward":"duplicates"},"inwardIssue":{"key":"APP-1"}}]}}`, `/APP-2 APP-1`},
		{`{"key":"APP-2","self":"https://api.atlassian.com/ex/jira/c1/rest/api/3/issue/12","fields":{"summary":"a"}}`, `api.atlassian.com~c1/APP-2`},
		{`{"id":"1","self":"https://example.com/rest/api/2/issue/12/comment/1","author":{},"body":"a"}`, `rejected: a Jira comment does not name its issue's key: export the issues with their "comment" field instead`},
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
	f.Add(recordtest.Fixture(f, "duplicate-v2.json"))
	f.Add(recordtest.Fixture(f, "duplicate-v3.json"))
	f.Fuzz(func(t *testing.T, object string) {
		if rec := read(object); rec.Err == nil && rec.Skip == "" && rec.Report.ID == "" && rec.Report.Title == "" && rec.Report.Size() == 0 {
			t.Error("an empty record is accepted")
		}
	})
}

func FuzzXML(f *testing.F) {
	f.Add(recordtest.Fixture(f, "duplicate.xml"))
	f.Fuzz(func(t *testing.T, document string) {
		for _, rec := range readXML(document) {
			if rec.Err == nil && rec.Report.ID == "" {
				t.Error("an issue without a key is accepted")
			}
		}
	})
}
