package outcome_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/index/outcome"
	"github.com/seenit-kb/seenit/store"
)

// fixture is a file in testdata. It holds "name: value" lines for the report's
// fields and the outcome wanted, a blank line, the description, and then each
// comment under a "--- author" line.
type fixture struct {
	name   string
	report store.Report
	want   store.Outcome
	// found is the summary of want.Found.
	found string
}

func loadFixtures(tb testing.TB) []fixture {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*/*.txt")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no fixtures: %v", err)
	}
	var fixtures []fixture
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		f := fixture{name: filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), ".txt")}
		f.report.ID, f.want.Fixes = "4100", []string{}
		header, thread, _ := strings.Cut(string(data), "\n\n")
		for line := range strings.Lines(header) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			if !f.set(name, value) {
				tb.Fatalf("%s: unknown field %q", path, name)
			}
		}
		f.report.Body, f.report.Comments = parseThread(thread)
		fixtures = append(fixtures, f)
	}
	return fixtures
}

func (f *fixture) set(name, value string) bool {
	texts := map[string]*string{
		"id": &f.report.ID, "url": &f.report.URL, "status": &f.report.Status,
		"project": &f.report.Project, "component": &f.report.Component, "moved_to": &f.report.MovedTo,
		"resolution": &f.report.Resolution, "duplicate_of": &f.report.DuplicateOf,
		"want kind": (*string)(&f.want.Kind), "want summary": &f.want.Summary,
		"want original": &f.want.DuplicateOf, "want quote": &f.want.Quote.Text, "want found": &f.found,
	}
	lists := map[string]*[]string{
		"fixed_in": &f.report.FixedIn, "fixed_by": &f.report.FixedBy, "label": &f.report.Labels,
		"want fix": &f.want.Fixes, "want fixed_in": &f.want.FixedIn,
	}
	if text, ok := texts[name]; ok {
		*text = value
	} else if list, ok := lists[name]; ok {
		*list = append(*list, value)
	} else {
		return false
	}
	return true
}

func parseThread(text string) (body string, comments []store.Comment) {
	parts := strings.Split("\n"+text, "\n--- ")
	for _, part := range parts[1:] {
		author, body, _ := strings.Cut(part, "\n")
		comments = append(comments, store.Comment{Author: author, Body: body})
	}
	return parts[0], comments
}

func TestRead(t *testing.T) {
	t.Parallel()
	for _, f := range loadFixtures(t) {
		t.Run(f.name, func(t *testing.T) {
			got := outcome.Read(&f.report)
			checkContract(t, &f.report, got)
			var found string
			if got.Found != nil {
				found = got.Found.Summary
			}
			if found != f.found {
				t.Errorf("found %q, want %q", found, f.found)
			}
			got.Quote, got.Found = store.Quote{Text: got.Quote.Text}, nil
			if diff := cmp.Diff(f.want, got); diff != "" {
				t.Errorf("outcome (-want +got):\n%s", diff)
			}
		})
	}
}

func TestReadKnowsEachTrackersWords(t *testing.T) {
	t.Parallel()
	for want, fields := range map[store.OutcomeKind][]string{
		store.Fixed:       {"CLOSED/ERRATA", "CLOSED CURRENTRELEASE", "ON_QA", "VERIFIED", "Fix Released", "FIXRELEASED", "Resolved/Fixed"},
		store.Duplicate:   {"CLOSED DUPLICATE", "VERIFIED/DUPLICATE", "closed/duplicate"},
		store.NotABug:     {"CLOSED/NOTABUG", "Invalid", "Closed/Not A Problem"},
		store.WontFix:     {"RESOLVED WONTFIX", "Opinion", "Done/Won't Do", "closed/not_planned", "Rejected"},
		store.Undiagnosed: {"CLOSED/INSUFFICIENT_DATA", "CLOSED WORKSFORME", "CLOSED/EOL", "Expired", "Resolved/Incomplete"},
		store.StillOpen:   {"NEW/---", "POST", "Incomplete", "opened", "Open/Unresolved", "Reopened/Fixed", "open/reopened"},
		store.Unknown:     {"", "CLOSED", "Done/Done", "Resolved", "closed/completed", "Resuelta"},
	} {
		for _, field := range fields {
			status, resolution, _ := strings.Cut(field, "/")
			if got := outcome.Read(&store.Report{Status: status, Resolution: resolution}); got.Kind != want {
				t.Errorf("%q reads as %s, want %s", field, got.Kind, want)
			}
		}
	}
}

func TestReadClipsLongQuotes(t *testing.T) {
	t.Parallel()
	r := &store.Report{Body: "As a workaround, stop " + strings.Repeat("één ", 110)}
	got := outcome.Read(r)
	checkContract(t, r, got)
	if !strings.HasSuffix(got.Quote.Text, "één…") {
		t.Errorf("quote %q does not end in a whole word and an ellipsis", got.Quote.Text)
	}
}

// checkContract checks what holds for every outcome.
func checkContract(t *testing.T, r *store.Report, got store.Outcome) {
	t.Helper()
	if got.Kind == "" || got.Summary == "" || got.Fixes == nil {
		t.Errorf("incomplete outcome %+v", got)
	}
	if len(got.Fixes) > 0 && got.Kind != store.Fixed && got.Kind != store.Duplicate {
		t.Errorf("%s outcome names fixes %q", got.Kind, got.Fixes)
	}
	for _, fix := range got.Fixes {
		if !strings.HasPrefix(fix, "http://") && !strings.HasPrefix(fix, "https://") && strings.Trim(fix, "0123456789abcdef") != "" {
			t.Errorf("fix %q is neither a URL nor a commit id", fix)
		}
	}
	source := r.Texts()[got.Quote.Part]
	if utf8.RuneCountInString(got.Quote.Text) > 400 {
		t.Errorf("quote %q is too long", got.Quote.Text)
	}
	if utf8.ValidString(source) && !strings.Contains(strings.Join(strings.Fields(source), " "), strings.TrimSuffix(got.Quote.Text, "…")) {
		t.Errorf("quote %q is not in %s", got.Quote.Text, r.PartName(got.Quote.Part))
	}
	if p := got.Quote.Part; p > 0 && got.Quote.Author != r.Comments[p-1].Author {
		t.Errorf("quote is credited to %q", got.Quote.Author)
	}
}

func FuzzRead(f *testing.F) {
	for _, fx := range loadFixtures(f) {
		f.Add(fx.report.ID, fx.report.URL, fx.report.Status, strings.Join(fx.report.Texts(), "\n--- author\n"))
	}
	f.Fuzz(func(t *testing.T, id, url, status, thread string) {
		r := &store.Report{Key: store.Key{ID: id}, URL: url, Status: status}
		r.Body, r.Comments = parseThread(thread)
		checkContract(t, r, outcome.Read(r))
	})
}

func BenchmarkRead(b *testing.B) {
	fixtures, size := loadFixtures(b), 0
	for _, f := range fixtures {
		size += len(strings.Join(f.report.Texts(), ""))
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for i := range fixtures {
			outcome.Read(&fixtures[i].report)
		}
	}
}
