package extract

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/index/lex"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

// fixture is a file of testdata: what is expected, a blank line, and the log.
type fixture struct{ path, name, want, log string }

func fixtures(t testing.TB) []fixture {
	t.Helper()
	paths, err := filepath.Glob("testdata/*/*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	var all []fixture
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		want, log, _ := strings.Cut(string(content), "\n\n")
		name := filepath.Base(filepath.Dir(path)) + "/" + lex.FileStem(path)
		all = append(all, fixture{path: path, name: name, want: want, log: log})
	}
	return all
}

func extract(t testing.TB, texts ...string) Result {
	t.Helper()
	result, err := Read(t.Context(), texts...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func expectation(r Result) string {
	var lines []string
	switch {
	case len(r.Failures) > 0:
	case r.Prose && !r.Passed:
		return "PROSE"
	case r.Unclear:
		return "UNCLEAR"
	default:
		lines = append(lines, "HEALTHY")
	}
	for _, f := range r.Failures {
		lines = append(lines, fmt.Sprintf("FAILURE: %s, line %d of %d-%d, count %d", f.Dialect, f.Line, f.FirstLine, f.LastLine, f.Count))
		for _, field := range []struct{ name, value string }{
			{"TEMPLATE", f.Template()}, {"CONTEXT", f.Context}, {"FRAMES", strings.Join(f.KeyFrames(), " < ")},
		} {
			if field.value != "" {
				lines = append(lines, "  "+field.name+": "+field.value)
			}
		}
		if f.Generic {
			lines = append(lines, "  GENERIC")
		}
		if f.Warning {
			lines = append(lines, "  WARNING")
		}
	}
	for _, f := range r.Survived {
		lines = append(lines, fmt.Sprintf("SURVIVED: line %d, %s", f.Line, f.Template()))
	}
	return strings.Join(lines, "\n")
}

// TestFixtures is not parallel, because with -update it rewrites the files that other tests read.
func TestFixtures(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(f.name, func(t *testing.T) {
			got := expectation(extract(t, f.log))
			// So that -update cannot quietly accept a failure in a healthy log, or miss one in another.
			if strings.HasPrefix(f.name, "healthy/") != strings.HasPrefix(got, "HEALTHY") {
				t.Fatalf("a fixture is healthy if and only if it is in that folder; got:\n%s", got)
			}
			if *update {
				if err := os.WriteFile(f.path, []byte(got+"\n\n"+f.log), 0o600); err != nil {
					t.Fatal(err)
				}
				return
			}
			if diff := cmp.Diff(f.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
