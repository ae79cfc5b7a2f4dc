package answer_test

import (
	"testing"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

func failedWith(signature string, verdict rank.Verdict, flake bool) answer.Failure {
	f := answer.Failure{Failure: store.Failure{Signature: signature}, Verdict: verdict}
	if verdict != rank.New {
		f.Matches = []answer.Match{{Verdict: verdict, Certain: verdict == rank.Known, Finding: answer.Finding{Note: &store.Note{Flake: flake}}}}
	}
	return f
}

func TestOnlyFlakesNeedsEveryFailureKnownAsOne(t *testing.T) {
	t.Parallel()
	flake := failedWith("a", rank.Known, true)
	unsure := failedWith("b", rank.Known, true)
	unsure.Matches[0].Certain = false
	for name, a := range map[string]answer.Answer{
		"flake":   {Failures: []answer.Failure{flake}},
		"unsure":  {Failures: []answer.Failure{flake, unsure}},
		"none":    {},
		"omitted": {Failures: []answer.Failure{flake}, Omitted: 1},
		"similar": {Failures: []answer.Failure{failedWith("b", rank.Similar, true)}},
		"new":     {Failures: []answer.Failure{flake, failedWith("b", rank.New, false)}},
		"solid":   {Failures: []answer.Failure{flake, failedWith("b", rank.Known, false)}},
	} {
		if got := a.OnlyFlakes(); got != (name == "flake") {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAMatchIsCertainFromTheBarOn(t *testing.T) {
	t.Parallel()
	for confidence, want := range map[float64]bool{rank.MinKnown: false, rank.MinCertain - 1e-6: false, rank.MinCertain: true, 1: true} {
		var m answer.Match
		m.SetConfidence(confidence)
		if m.Certain != want {
			t.Errorf("%v: got %+v", confidence, m)
		}
	}
}

func TestAnUnlikelyMatchDoesNotLead(t *testing.T) {
	t.Parallel()
	unlikely := answer.Match{Confidence: 0.09, Basis: answer.BySignature}
	if lead, others := answer.Lead([]answer.Match{unlikely}); lead != nil || len(others) != 1 {
		t.Errorf("got %+v and %+v", lead, others)
	}
	lead, others := answer.Lead([]answer.Match{unlikely, {Confidence: rank.MinSimilar, Basis: answer.ByRule}})
	if lead == nil || lead.Basis != answer.ByRule || len(others) != 1 || others[0].Basis != answer.BySignature {
		t.Errorf("beside a rule, got %+v and %+v", lead, others)
	}
}
