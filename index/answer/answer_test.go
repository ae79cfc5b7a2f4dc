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
		f.Matches = []answer.Match{{Verdict: verdict, Finding: answer.Finding{Note: &store.Note{Flake: flake}}}}
	}
	return f
}

func TestOnlyFlakesNeedsEveryFailureKnownAsOne(t *testing.T) {
	t.Parallel()
	flake := failedWith("a", rank.Known, true)
	for name, a := range map[string]answer.Answer{
		"flake":   {Failures: []answer.Failure{flake}},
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
