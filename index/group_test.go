package index_test

import (
	"testing"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

func failedWith(signature string, verdict rank.Verdict, flake bool) index.Failure {
	f := index.Failure{Failure: store.Failure{Signature: signature}, Verdict: verdict}
	if verdict != rank.New {
		f.Matches = []index.Match{{Verdict: verdict, Note: &store.Note{Flake: flake}}}
	}
	return f
}

func TestOnlyFlakesNeedsEveryFailureKnownAsOne(t *testing.T) {
	flake := failedWith("a", rank.Known, true)
	for name, a := range map[string]index.Answer{
		"flake":   {Failures: []index.Failure{flake}},
		"none":    {},
		"omitted": {Failures: []index.Failure{flake}, Omitted: 1},
		"similar": {Failures: []index.Failure{failedWith("b", rank.Similar, true)}},
		"new":     {Failures: []index.Failure{flake, failedWith("b", rank.New, false)}},
		"solid":   {Failures: []index.Failure{flake, failedWith("b", rank.Known, false)}},
	} {
		if got := a.OnlyFlakes(); got != (name == "flake") {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
