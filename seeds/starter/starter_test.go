package starter

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/redact"
)

func TestReportsAreComplete(t *testing.T) {
	t.Parallel()
	slug := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$`)
	seen := map[string]bool{}
	for _, r := range Reports() {
		if !slug.MatchString(r.ID) || seen[r.ID] {
			t.Errorf("id %q is repeated, or no slug", r.ID)
		}
		seen[r.ID] = true
		if r.Tracker != store.StarterTracker || r.Title == "" || r.Body == "" || r.Project == "" {
			t.Errorf("%s lacks its tracker, title, symptom or area", r.Key)
		}
		if cause := r.History.Note().Cause; strings.HasPrefix(cause, "\n") || strings.HasSuffix(cause, "- ") {
			t.Errorf("%s lacks its cause or what to check", r.ID)
		}
		if len(rulesOf(r)) == 0 || len(r.History.InForce()) != len(r.History) {
			t.Errorf("%s has no rule, or one that replaces another", r.ID)
		}
		for _, e := range r.History {
			if e.Author != "Seenit" || e.ID != "" || !e.Time.IsZero() {
				t.Errorf("%s has an edit with author %q, id %q and time %v", r.ID, e.Author, e.ID, e.Time)
			}
		}
	}
	if len(seen) < 50 {
		t.Errorf("got %d reports, want at least 50", len(seen))
	}
}

func TestStoringChangesNothing(t *testing.T) {
	t.Parallel()
	for _, r := range Reports() {
		if text := r.Title + "\n" + r.Body; redact.Text(text) != text {
			t.Errorf("%s is stored as %q", r.ID, redact.Text(text))
		}
		for _, e := range r.History {
			clean, err := e.Cleaned()
			switch {
			case err != nil:
				t.Errorf("%s: %v", r.ID, err)
			case clean.Note.Text() != e.Note.Text():
				t.Errorf("%s: its note is stored as %q", r.ID, clean.Note.Text())
			case !reflect.DeepEqual(clean.Rule, e.Rule):
				t.Errorf("%s: its rule is stored as\n%+v, want\n%+v", r.ID, clean.Rule, e.Rule)
			}
		}
	}
}

func TestReportsHaveNoSignature(t *testing.T) {
	t.Parallel()
	for _, r := range Reports() {
		for _, text := range []string{r.Title, r.Body} {
			reading, err := extract.Read(t.Context(), text)
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range reading.Failures {
				t.Errorf("%s reads as the failure %q", r.ID, f.Summary())
			}
		}
	}
}

func TestMisspeltFieldIsRejected(t *testing.T) {
	t.Parallel()
	_, err := read(fstest.MapFS{"issues/go.yaml": {Data: []byte("issues: [{rules: [{tentativ: true}]}]")}})
	if err == nil || !strings.Contains(err.Error(), "issues/go.yaml") {
		t.Errorf("got %v, want an error that names the file", err)
	}
}

func TestPatterns(t *testing.T) {
	t.Parallel()
	got := patterns([]string{"no route", `/exit \d+/`, "/var/lib/dpkg"})
	want := []store.Pattern{{Text: "no route"}, {Text: `exit \d+`, Regexp: true}, {Text: "/var/lib/dpkg"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func rulesOf(r store.Report) []store.Rule {
	var list []store.Rule
	for _, e := range r.History {
		if e.Rule != nil {
			list = append(list, *e.Rule)
		}
	}
	return list
}
