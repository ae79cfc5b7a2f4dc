package recheck_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/seeds/recheck"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/recordtest"
	"github.com/seenit-kb/seenit/store"
)

func TestDeepYAMLIsRefused(t *testing.T) {
	t.Parallel()
	for depth, cause := range map[int]string{30: "nested more than 20 deep", 30_000: "max depth"} {
		content := []byte(`query: message:"jammed"` + "\nfilters: " + strings.Repeat("[", depth) + strings.Repeat("]", depth))
		if err := recheck.Read("41.yaml", content).Err; !recheck.Detect(content) || err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%d deep: got %v, want a query file that is refused with %q", depth, err, cause)
		}
	}
}

func TestFileBecomesAStubWithRules(t *testing.T) {
	t.Parallel()
	const lost = "left out what a pasted log cannot show: tags:console"
	rec := recheck.Read("all.tar.gz:queries/4100.yaml", []byte(recordtest.Fixture(t, "4100.yaml")))
	recordtest.Check(t, recordtest.Result{Notice: lost, Report: store.Report{
		Key: store.Key{Tracker: "bugs.launchpad.net", ID: "4100"}, URL: "https://bugs.launchpad.net/bugs/4100",
		Title: "Launchpad bug 4100: Mirror handshake abandoned", Stub: true,
		History: store.History{{Author: "elastic-recheck", Annotation: store.Annotation{Rule: &store.Rule{
			ID: "elastic-recheck", SameLine: true, Remark: "From elastic-recheck: " + lost + ".",
			All:  []store.Pattern{{Text: "Mirror handshake abandoned"}},
			Any:  []store.Pattern{{Text: "stale manifest"}, {Text: `short "digest"`}},
			None: []store.Pattern{{Text: "retrying"}},
		}}}},
	}}, recordtest.ResultOf(t, "launchpad", rec))
}

func TestAQueryCopiedFromAPage(t *testing.T) {
	t.Parallel()
	content := []byte("query:\u00a0>\n\u00a0\u00a0message:\"drawer\u00a0jammed\"\n")
	if got := outline(recheck.Read("41.yaml", content)); !recheck.Detect(content) || got != outline(read(`message:"drawer jammed"`)) || got == "" {
		t.Errorf("got %q", got)
	}
}

func read(query string) record.Record {
	return recheck.Read("41.yaml", fmt.Appendf(nil, "query: %q", query))
}

// outline writes All with +, Any with | and None with -, and ends a tentative rule with ?.
func outline(rec record.Record) string {
	var rules []string
	for _, edit := range rec.Report.History {
		var b strings.Builder
		for i, list := range [][]store.Pattern{edit.Rule.All, edit.Rule.Any, edit.Rule.None} {
			for _, p := range list {
				b.WriteString("+|-"[i:i+1] + p.Text)
			}
		}
		if edit.Rule.Tentative {
			b.WriteString("?")
		}
		rules = append(rules, b.String())
	}
	return strings.Join(rules, " ")
}

var queries = []struct{ query, want, notice string }{
	{`message:E101 && message: "E102"^2`, "+E101+E102", ""},
	{`message:(E101 OR "E102") AND NOT(message:E103)`, "|E101|E102-E103", ""},
	{`E101 E102`, "|E101|E102", ""},
	{`+E101 -E102`, "+E101-E102", ""},
	{`message:"E101 \\ a\:b"`, `+E101 \ a:b`, ""},
	{`E101 OR (E102 AND E103)`, "+E101 +E102+E103", ""},
	{`E101 OR (E101 AND E102)`, "+E101", ""},
	{`(E101 OR E102) AND (E103 OR E104 OR E105)`, "+E101|E103|E104|E105 +E102|E103|E104|E105", ""},
	{`E101 AND NOT (E102 OR E103)`, "+E101-E102-E103", ""},
	{`E101 AND NOT (E102 AND E103)`, "+E101-E102 +E101-E103", ""},
	{`E101 AND E102 OR E103`, "+E101+E102", "Lucene ignores"},
	{`E101 OR tags:console`, "+E101", "asks for no phrase"},
	{`E101 OR (NOT E102)`, "+E101", "asks for no phrase"},
	{`E101 AND (E102 OR tags:console)`, "+E101+E102", "asks for no phrase"},
	{`E101 AND NOT (E102 AND tags:console)`, "+E101-E102", "NOT tags:console"},
	{`E101 AND filename:(a*.txt OR /b.*/)`, "+E101", "filename:a*.txt, filename:/b.*/"},
	{`E101 AND build_change:[1 TO 5]`, "+E101?", `only "similar"`},
	{`E101 AND NOT build_queue:check`, "+E101?", `only "similar"`},
	{`"E101 E102 E103 E104" AND project:shop`, "+E101 E102 E103 E104", "project:shop"},
	{`message:"KeyError" AND tags:console`, "+KeyError?", `only "similar"`},
	{`E101 OR "timed out"`, "+E101 +timed out?", "some of the alternatives"},
}

func TestQueries(t *testing.T) {
	t.Parallel()
	for _, c := range queries {
		rec := read(c.query)
		if got := outline(rec); got != c.want || !strings.Contains(rec.Notice, c.notice) || (rec.Notice == "") != (c.notice == "") {
			t.Errorf("%s: got %s, %s", c.query, got, recordtest.Fate(rec))
		}
	}
}

func TestFiltersNarrowAQuery(t *testing.T) {
	t.Parallel()
	rec := recheck.Read("41.yaml", []byte("query: message:E101\nfilters:\n  test_ids: [a.b]\n"))
	if outline(rec) != "+E101?" || !strings.Contains(rec.Notice, "filters") {
		t.Errorf("got %s, %s", outline(rec), recordtest.Fate(rec))
	}
}

func TestRejectedQueriesNameTheCause(t *testing.T) {
	t.Parallel()
	for query, want := range map[string]string{
		`tags:console`:                      "no phrase must appear",
		`tags:console AND NOT message:E101`: "no phrase must appear",
		`message:E10*`:                      "wildcard",
		`message:"a b"~3`:                   "fuzzy",
		`message:"***"`:                     "has no word",
		`message:"E101`:                     "quote",
		`(message:E101`:                     "not closed",
		`message:E101)`:                     "not open",
		`message:E101 AND`:                  "ends where",
		`message:E101 AND OR E102`:          "missing before",
		strings.Repeat("(", 99):             "nested",
		strings.Repeat("+(a b) ", 9):        "combinations",
	} {
		if err := read(query).Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", query, err, want)
		}
	}
}

func TestBugNumberIsTheFileName(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"41.yml": "41", `C:\queries\41.yaml.gz`: "41", "7.zip:41.yaml": "41", "41/mirror.yaml": "", "bug41.yaml": "", "-": "",
	} {
		rec := recheck.Read(name, []byte("query: message:E101"))
		if rec.Report.ID != want || (want == "" && !strings.Contains(recordtest.Fate(rec), "name it after its bug")) {
			t.Errorf("%s: got %s", name, recordtest.Fate(rec))
		}
	}
}

func TestDetect(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]bool{
		recordtest.Fixture(t, "4100.yaml"):        true,
		"query: tags:console":                     true,
		"owner: ci\nquery: message:\"a b\"":       true,
		"# broken\nquery: >\nmessage:\"a\" AND b": true,
		"```yaml\nquery: tags:console\n```\n":     true,
		"query: select 1":                         false,
		"title: Search fails\nquery: owner:me":    false,
		"The query message:\"a\" finds nothing.":  false,
	} {
		if got := recheck.Detect([]byte(content)); got != want {
			t.Errorf("%q: got %t", content, got)
		}
	}
}

func FuzzQuery(f *testing.F) {
	for _, c := range queries {
		f.Add(c.query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		recheck.Detect([]byte("query: " + query))
		rec := read(query)
		if (rec.Err == nil) == (len(rec.Report.History) == 0) {
			t.Errorf("%d rules, and %v", len(rec.Report.History), rec.Err)
		}
		for _, edit := range rec.Report.History {
			if r := edit.Rule; len(r.All)+len(r.Any) == 0 || !r.SameLine {
				t.Errorf("got %+v", r)
			}
		}
	})
}
