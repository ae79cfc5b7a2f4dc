package rank

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/linear"
)

// draw makes an example whose right answer is drawn by the odds that weights give.
func draw(random *rand.Rand, weights []float64) Example {
	const candidates = 8
	pairs, right := make([]Pair, candidates), make([]bool, candidates)
	best, top := 0, math.Inf(-1)
	for c := range pairs {
		pairs[c].Candidate, pairs[c].Issue = c, c
		for _, s := range []Signal{Text, Recency, Title, Frames} {
			pairs[c].Signals[s] = random.Float32()
		}
		// Adding Gumbel noise and taking the best is drawing by the odds.
		if noisy := linear.Dot(weights, pairs[c].Signals[:]) - math.Log(random.ExpFloat64()); noisy > top {
			best, top = c, noisy
		}
	}
	right[best] = true
	return Example{Comparison: &Comparison{ByFailure: [][]Pair{pairs}, Candidates: candidates, Reports: 1000}, Right: right, Weight: 1}
}

func TestFitFindsWhatMadeTheExamples(t *testing.T) {
	t.Parallel()
	random, truth := rand.New(rand.NewPCG(1, 2)), [signalCount]float64{Text: 6, Recency: 3, Frames: -2}
	examples := make([]Example, 600)
	for i := range examples {
		examples[i] = draw(random, truth[:])
	}
	m := Fit(examples)
	// Agreeing frames may not count against a report, whatever the data says.
	if w := m.log.signals; math.Abs(w[Text]/w[Recency]-2) > 0.4 || w[Title] > 0.6 || w[Frames] != 0 {
		t.Errorf("text, recency, title and frames weigh %v, %v, %v and %v", w[Text], w[Recency], w[Title], w[Frames])
	}
	var promised, kept float64
	for _, e := range examples {
		first := m.Rank(e.Comparison).Overall[0]
		promised, kept = promised+first.Confidence, kept+indicator(e.Right[first.Candidate])
	}
	if math.Abs(promised-kept) > 0.03*float64(len(examples)) {
		t.Errorf("the confidences promise %.0f right answers, and %.0f are", promised, kept)
	}
}

func TestModelSurvivesItsTextForm(t *testing.T) {
	t.Parallel()
	text := DefaultModel().String()
	if m, err := ParseModel("# a comment\n" + text); err != nil || *m != *DefaultModel() {
		t.Errorf("got %v, %v", m, err)
	}
	for broken, says := range map[string]string{
		text + "colour 1":         `"colour" is not`,
		text + "log.score.text 1": "twice",
		"text NaN":                "must be a number",
		strings.Replace(text, "log.score.text", "#", 1): "missing: log.score.text",
	} {
		if _, err := ParseModel(broken); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if _, err := ParseModel("text 4.62\nconfidence.base -4.27\n"); !errors.Is(err, ErrOtherSignals) {
		t.Errorf("for the weights of an earlier release, got %v", err)
	}
}
