package starter

import (
	"slices"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/rules"
	"github.com/seenit-kb/seenit/store"
)

func TestRulesAgreeWithTheirSamples(t *testing.T) {
	t.Parallel()
	for _, r := range Reports() {
		for _, rule := range rulesOf(r) {
			if len(rule.Hits) == 0 || len(rule.Misses) == 0 {
				t.Errorf("%s, rule %s: want a sample to hit and one to miss", r.ID, rule.ID)
			}
			if err := rules.Check(rule); err != nil {
				t.Errorf("%s, rule %s: %v", r.ID, rule.ID, err)
			}
		}
	}
}

func TestSamplesAreKnownAsNoOtherIssue(t *testing.T) {
	t.Parallel()
	set, owners := certainRules()
	for _, r := range Reports() {
		for _, rule := range rulesOf(r) {
			for _, sample := range rule.Hits {
				for _, hit := range match(t, set, sample) {
					if owners[hit.Rule] != r.ID {
						t.Errorf("a sample of %s is known as %s: %q", r.ID, owners[hit.Rule], sample)
					}
				}
			}
		}
	}
}

func TestExamplesAreKnownByTheirFirstFailure(t *testing.T) {
	t.Parallel()
	set, owners := certainRules()
	want := []string{"kubernetes-webhook-no-endpoints", "postgres-too-many-connections", "ansible-become-password"}
	examples := Examples()
	if len(examples) != len(want) {
		t.Fatalf("got %d examples, want %d", len(examples), len(want))
	}
	for i, e := range examples {
		t.Run(e.Name, func(t *testing.T) {
			if lines := strings.Count(e.Log, "\n"); lines < 15 || lines > 40 {
				t.Errorf("got %d lines, want 15 to 40", lines)
			}
			reading, err := extract.Read(t.Context(), e.Log)
			if err != nil || len(reading.Failures) == 0 {
				t.Fatalf("got no failure, and error %v", err)
			}
			hits := match(t, set, e.Log)
			if len(hits) != 1 || owners[hits[0].Rule] != want[i] {
				t.Fatalf("got hits %v, want one of %s", hits, want[i])
			}
			if line := reading.Failures[0].Line; !slices.Contains(hits[0].Lines, line) {
				t.Errorf("the rule hits lines %v, but the first failure is on line %d", hits[0].Lines, line)
			}
		})
	}
}

// certainRules compiles the rules that are not tentative. owners holds the id of each one's report.
func certainRules() (set *rules.Set, owners []string) {
	var certain []store.Rule
	for _, r := range Reports() {
		for _, rule := range rulesOf(r) {
			if !rule.Tentative {
				certain, owners = append(certain, rule), append(owners, r.ID)
			}
		}
	}
	return rules.Compile(certain), owners
}

func match(t *testing.T, set *rules.Set, text string) []rules.Hit {
	t.Helper()
	hits, err := set.Match(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	return hits
}
