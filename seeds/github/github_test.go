package github_test

import (
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/github"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/recordtest"
	"github.com/seenit-kb/seenit/store"
)

// read returns the record of an object, or a skipped one if no format claims it.
func read(object string) record.Record {
	return recordtest.Read(github.JSON, record.Object{Data: []byte(object), Under: "issues"})
}

func march(day int) time.Time { return time.Date(2024, time.March, day, 10, 0, 0, 0, time.UTC) }

func TestEveryFormatAgrees(t *testing.T) {
	t.Parallel()
	want := store.Report{
		Key: store.Key{Tracker: "example.com~team~app", ID: "2"}, URL: "https://example.com/team/app/issues/2",
		Title: "Loader fails", Body: "Error: boom", Project: "team/app", Status: "closed", Resolution: "duplicate",
		Labels: []string{"bug", "nightly"}, Created: march(1), Updated: march(2),
	}
	recordtest.CheckPublic(t, read(recordtest.Fixture(t, "rest-issue.json")), want)

	want.Comments = []store.Comment{{Author: "maintainer", Created: march(2), Body: "Duplicate of #1"}}
	recordtest.CheckPublic(t, read(recordtest.Fixture(t, "rest-comment.json")), store.Report{Key: want.Key, Comments: want.Comments})

	want.Status, want.Resolution, want.DuplicateOf = "CLOSED", "DUPLICATE", "1"
	recordtest.CheckPublic(t, read(recordtest.Fixture(t, "cli-issue.json")), want)
}

func TestFates(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ object, want string }{
		{`{"number":2,"title":"a"}`, `/2`},
		{`{"title":"a","url":"https://example.com/a/b/issues/2"}`, `example.com~a~b/2`},
		{`{"number":2,"comments":{"nodes":[{"body":"a"}]}}`, `fragment of /2`},
		{`{"number":2,"url":""}`, `rejected: the issue has neither title nor body: ask for them, as in gh issue list --json number,url,title,body`},
		{`{"number":2,"title":5}`, `rejected: the field "title" cannot be a JSON number`},
		{`{"number":2,"title":"a","createdAt":"soon"}`, `notice: "soon" is not a date, so it is left out`},
		{`{"number":2,"title":"a","state":"OPEN","comments":[{"body":"Duplicate of #1"}]}`, `/2`},
		{`{"number":2,"title":"a","state":"CLOSED","comments":[{"body":"Duplicate of https://example.com/c/d/issues/1"}]}`, `/2 https://example.com/c/d/issues/1`},
		{`{"number":2,"title":"a","html_url":"","pull_request":{}}`, `pull request`},
		{`{"number":2,"title":"a","url":"https://example.com/a/b/pull/2"}`, `pull request`},
		{`{"body":"a","issue_url":"https://api.example.com/repos/a/b/issues/2"}`, `fragment of example.com~a~b/2`},
		{`{"body":"a","issue_url":"","html_url":"https://example.com/a/b/pull/2#issuecomment-7"}`, `comment on a pull request`},
		{`{"body":"a","issue_url":"2"}`, `rejected: the comment's "issue_url" "2" is not the address of an issue`},
		{`{"iid":2,"title":"a","state":"opened"}`, `not claimed`},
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
	f.Add(recordtest.Fixture(f, "rest-issue.json"))
	f.Add(recordtest.Fixture(f, "rest-comment.json"))
	f.Add(recordtest.Fixture(f, "cli-issue.json"))
	f.Fuzz(func(t *testing.T, object string) {
		if rec := read(object); rec.Err == nil && rec.Skip == "" && rec.Report.ID == "" && rec.Report.Title == "" && rec.Report.Size() == 0 {
			t.Error("an empty record is accepted")
		}
	})
}
