package indextest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store/storetest"
)

// ModelThatGives returns a model that gives every candidate one confidence, for tests that must not hang on the fitted weights.
func ModelThatGives(t testing.TB, confidence float64) *rank.Model {
	t.Helper()
	var weights strings.Builder
	for line := range strings.Lines(rank.DefaultModel().String()) {
		name, _, _ := strings.Cut(line, " ")
		switch {
		case strings.HasSuffix(name, ".base"):
			fmt.Fprintln(&weights, name, math.Log(confidence/(1-confidence)))
		case name != "#":
			fmt.Fprintln(&weights, name, 0)
		}
	}
	model, err := rank.ParseModel(weights.String())
	storetest.Must(t, err)
	return model
}
