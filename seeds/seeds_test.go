package seeds_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/seeds/native"
	"github.com/seenit-kb/seenit/seeds/recordtest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// base is a knowledge base to import into.
type base struct {
	*store.Store
	t       *testing.T
	options seeds.Options
}

func newBase(t *testing.T) *base {
	t.Helper()
	return &base{Store: storetest.Open(t, t.TempDir()), t: t}
}

func (b *base) run(inputs ...seeds.Input) *store.Import {
	b.t.Helper()
	im, err := seeds.New(b.t.Context(), b.Store, b.options, inputs)
	storetest.Must(b.t, err)
	storetest.Must(b.t, im.Run(b.t.Context()))
	return im.Status()
}

// read imports a content, and checks the counts that are not zero.
func (b *base) read(content, want string) *store.Import {
	b.t.Helper()
	status := b.run(seeds.Stream("file", strings.NewReader(content)))
	if got := counts(status); got != want {
		b.t.Errorf("importing %.50q: got %s, want %s; problems: %v", content, got, want, status.Problems)
	}
	return status
}

func (b *base) all() []store.Report { return storetest.All(b.t, b.Store) }

func counts(im *store.Import) string {
	var parts []string
	for _, c := range []store.Tally{
		{Name: "added", Count: im.Added}, {Name: "updated", Count: im.Updated}, {Name: "unchanged", Count: im.Unchanged},
		{Name: "waiting", Count: im.Waiting}, {Name: "skipped", Count: im.Skipped}, {Name: "rejected", Count: im.Rejected},
	} {
		if c.Count > 0 {
			parts = append(parts, fmt.Sprint(c.Count, " ", c.Name))
		}
	}
	return strings.Join(parts, ", ")
}

func TestSavedText(t *testing.T) {
	t.Parallel()
	const jsonLog = `{"level":"error","msg":"till is jammed","body":"drawer"}`
	for content, want := range map[string]store.Report{
		recordtest.Fixture(t, "bugzilla-page.txt"): {
			Key: store.Key{Tracker: "bugzilla", ID: "4101"}, Title: "Checkout hangs | vouchers:", Project: "Shop", Component: "Checkout",
			Status: "CLOSED", Resolution: "DUPLICATE", Versions: []string{"2.1"}, Labels: []string{"Regression", "Triaged"},
			Updated:  time.Date(2025, 3, 2, 9, 0, 0, 0, time.UTC),
			Body:     "Description of problem: checkout never returns.\n| id | state |",
			Comments: []store.Comment{{Body: "Which voucher was it? Any of them. *** This bug has been marked as a duplicate of bug 4007 ***"}},
		},
		recordtest.Fixture(t, "launchpad-thread.txt"): {
			Key: store.Key{Tracker: "launchpad"}, Title: "Till cannot start",
			Body: "It stops at once. My settings:\n\n[DEFAULT]\n\ndrawer = left",
			Comments: []store.Comment{
				{Author: "Maintainer (maintainer)", Body: "Please attach the log."}, {Author: "Reporter (reporter)", Body: "Attached."},
			},
		},
		"[ERROR] till is jammed\nmore\n": {
			Key: store.Key{Tracker: "imported"}, Title: "[ERROR] till is jammed", Body: "[ERROR] till is jammed\nmore",
		},
		jsonLog: {Key: store.Key{Tracker: "imported"}, Title: jsonLog, Body: jsonLog},
	} {
		b := newBase(t)
		b.read(content, "1 added")
		b.read("\ufeff"+strings.ReplaceAll(content, "\n", " \r\n"), "1 unchanged")
		b.read(strings.ReplaceAll(content, "\n", "\r"), "1 unchanged")
		got := b.all()[0]
		if want.ID == "" && strings.HasPrefix(got.ID, "t-") {
			want.ID = got.ID
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
}

func TestBadRecordsAreNamedAndTheRestGoIn(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	status := b.read(`{"colour": "red"}
{"id": 1, "title": "A number for an id", "url": "https://github.com/Example/Shop/issues/1"}
{"id": "2", "title": "Cut
{"id": "3", "title": ["List"]}

{"id": "4", "title": "Comma",}
{"id": "5", "url": "https://github.com/example/shop/issues/5", "created": "2025-03-01"}
{"id": "6", "title": "Hidden", "private": true}
{"id": "7", "title": "Odd time", "created": "yesterday"}
`, "2 added, 1 skipped, 5 rejected")
	var got []string
	for _, p := range status.Problems {
		got = append(got, p.String())
	}
	if diff := cmp.Diff([]string{
		`file, line 1: no known kind of report has the fields "colour"`,
		"file, line 3: broken JSON: it is cut short",
		`file, line 4: the field "title" cannot be a JSON array`,
		"file, line 6: broken JSON: invalid character ',' at start of value",
		`file, line 9: "yesterday" is not a date, so it is left out`,
		"file, line 7: invalid report: it has neither a title nor a body",
	}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if got := b.all()[0].String(); got != "github.com~example~shop/1" {
		t.Errorf("the key is %s", got)
	}
}

func TestWhatIsNoReportIsNotStoredAsText(t *testing.T) {
	t.Parallel()
	for content, says := range map[string]string{
		"":                                   "it is empty",
		`<?xml version="1.0"?><testsuite>`:   "root element <testsuite>. Seenit reads",
		"<!DOCTYPE html><html><body>":        "web page",
		"<bugzilla><bug><bug_id>1":           "cut short",
		`[{"key": 1`:                         "cut short",
		"{'title': 'single quotes'}":         "broken JSON",
		strings.Repeat(`{"colour": 1}`, 500): `looks like JSON, but no known kind of report has the fields "colour"`,
		"red,green,blue\n" + strings.Repeat("1,2,3\n", 20): "looks like CSV",
		"\x89PNG\r\n": "it is a PNG image",
	} {
		if status := newBase(t).read(content, "1 rejected"); len(status.Problems) != 1 || !strings.Contains(status.Problems[0].Cause, says) {
			t.Errorf("%.40q: got %v, want %q", content, status.Problems, says)
		}
	}
}

func TestExportThenImportGivesTheSameReports(t *testing.T) {
	t.Parallel()
	first, second := newBase(t), newBase(t)
	for _, name := range []string{"bugzilla-page.txt", "launchpad-thread.txt", "bug-41.xml"} {
		first.read(recordtest.Fixture(t, name), "1 added")
	}
	first.read(`{"title": "<b>", "body": "token=ab12cd34ef56\u2028", "created": "2025-03-01T10:00:00.5+02:00",
		"comments": [{"body": "+1"}, {"body": "+1"}], "attachments": [{"name": "log", "body": "x"}]}`, "1 added")
	var exported bytes.Buffer
	storetest.Must(t, native.Write(&exported, first.Reports(t.Context())))
	second.read(exported.String(), "4 added")
	first.read(exported.String(), "4 unchanged")
	if diff := cmp.Diff(first.all(), second.all()); diff != "" {
		t.Errorf("-exported +imported:\n%s", diff)
	}
}

// The three files say different things of one bug, and only the XML names its site.
func TestFormatsOfOneBugJoinInAnyOrder(t *testing.T) {
	t.Parallel()
	xml, csv, comments := "bug-41.xml", "bug-41.csv", "bug-41-comments.json"
	for _, order := range [][]string{
		{xml, csv, comments}, {xml, comments, csv}, {csv, xml, comments}, {csv, comments, xml}, {comments, xml, csv}, {comments, csv, xml},
	} {
		b := newBase(t)
		for range 2 {
			for _, name := range order {
				b.run(seeds.Path(filepath.Join("testdata", name))...)
			}
		}
		for _, name := range order {
			b.read(recordtest.Fixture(t, name), "1 unchanged")
		}
		var got []string
		for _, r := range b.all() {
			got = append(got, r.String(), r.Status, r.Resolution, r.Body, r.Created.Format(time.RFC3339))
			for _, c := range r.Comments {
				got = append(got, c.Body)
			}
		}
		want := []string{"bugs.example.com/41", "VERIFIED", "FIXED", "The drawer is jammed.", "2025-03-01T09:00:07Z", "Oiled it.", "Works now."}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%v: -want +got:\n%s", order, diff)
		}
	}
}

func TestPrivateCommentsNeedTheOption(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	if status := b.read(recordtest.Fixture(t, "bug-41.xml"), "1 added"); status.PrivateParts != 1 || len(b.all()[0].Comments) != 1 {
		t.Errorf("%d left out, and stored %+v", status.PrivateParts, b.all()[0].Comments)
	}
	b.options.Private = true
	if b.read(recordtest.Fixture(t, "bug-41.xml"), "1 updated"); len(b.all()[0].Comments) != 2 {
		t.Errorf("stored %+v", b.all()[0].Comments)
	}
}

func TestBugThatComesTwiceKeepsItsLaterRecord(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	const twice = `{"id": 1, "title": "Jam", "status": "Open"} {"id": 1, "title": "Jam", "status": "Closed"}`
	b.read(twice, "1 added, 1 updated")
	if b.read(twice, "2 unchanged"); b.all()[0].Status != "Closed" {
		t.Errorf("got %+v", b.all())
	}
}

func TestDryRunStoresNothing(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	b.options.DryRun = true
	if b.read(recordtest.Fixture(t, "bug-41.xml"), "1 added"); len(b.all()) != 0 {
		t.Errorf("stored %+v", b.all())
	}
}

func TestFolderSkipsWhatIsNoExport(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, content := range map[string]string{
		"a/bug.xml": recordtest.Fixture(t, "bug-41.xml"), "a/logo.png": "\x89PNG", "VERSION": "0.2.4\n", ".git/log": "a hidden file", "cut.json": `{"title": `,
	} {
		storetest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		storetest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	if got := counts(newBase(t).run(seeds.Path(dir)...)); got != "1 added, 2 skipped, 1 rejected" {
		t.Errorf("got %s", got)
	}
}

func TestInterruptedImportIsFinishedByRunningItAgain(t *testing.T) {
	t.Parallel()
	var lines strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&lines, "{\"id\": %d, \"title\": \"Bug\", \"body\": %q}\n", i, strings.Repeat("word ", 100))
	}
	b := newBase(t)
	stalled, never := io.Pipe()
	defer never.Close()
	im, err := seeds.New(t.Context(), b.Store, b.options, []seeds.Input{
		seeds.Stream("file", io.MultiReader(strings.NewReader(lines.String()), stalled)),
	})
	storetest.Must(t, err)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for im.Status().Added < 2000 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		interrupt()
	}()
	if err := im.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want it cancelled", err)
	}
	saved, err := b.Import(t.Context(), im.Status().ID)
	storetest.Must(t, err)
	if saved.State != store.Interrupted || saved.Added != 2000 {
		t.Errorf("the history has %+v", saved)
	}
	b.read(lines.String(), "500 added, 2000 unchanged")
}

func TestRestoredReportsStillJoinTheirOtherFormats(t *testing.T) {
	t.Parallel()
	for first, second := range map[string]string{"bug-41.csv": "bug-41.xml", "bug-41.xml": "bug-41-comments.json"} {
		original, restored := newBase(t), newBase(t)
		original.read(recordtest.Fixture(t, first), "1 added")
		var exported bytes.Buffer
		storetest.Must(t, native.Write(&exported, original.Reports(t.Context())))
		restored.read(exported.String(), "1 added")
		restored.read(recordtest.Fixture(t, second), "1 updated")
	}
}

func TestDifferentBugsWithOneIDDoNotOverwriteEachOther(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	b.read("id,title,status\n1,Drawer is jammed,Open\n", "1 added")
	b.read("id,title,status\n1,No ink,Open\n", "1 rejected")
	b.read("id,title,status\n1,The drawer sticks,Open\n", "1 updated")
	b.read(`{"id": 2, "title": "Crash", "body": "At start", "created": "2020-03-01"}`, "1 added")
	b.read(`{"id": 2, "title": "Crash", "body": "At exit", "created": "2024-03-01"}`, "1 rejected")
}

func TestRichTextCellsBecomeText(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	if b.read("ID,Title,Repro Steps\n1,Jam,<div>a &lt; b<br>at till</div>\n", "1 added"); !b.holds("a < b\nat till") {
		t.Errorf("stored %+v", b.all())
	}
}
