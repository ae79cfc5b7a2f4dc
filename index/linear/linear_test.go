package linear_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/linear"
)

func TestFitRecoversTheWeightsThatMadeTheChoices(t *testing.T) {
	t.Parallel()
	truth := linear.Weights{"helps": 2, "harms": -1}
	random := rand.New(rand.NewPCG(1, 2))
	choices := make([]linear.Choice, 3000)
	for i := range choices {
		options := make([]linear.Option, 2)
		for j := range options {
			for _, name := range []string{"helps", "harms", "idle"} {
				options[j].Features = append(options[j].Features, linear.Feature{Name: name, Value: random.NormFloat64()})
			}
		}
		odds := math.Exp(truth.Score(options[0].Features) - truth.Score(options[1].Features))
		options[0].Right = random.Float64() < odds/(1+odds)
		options[1].Right = !options[0].Right
		choices[i] = linear.Choice{Options: options, Weight: 1}
	}
	got := linear.Fit(choices, 1)
	for _, name := range []string{"helps", "harms", "idle"} {
		if math.Abs(got[name]-truth[name]) > 0.2 {
			t.Errorf("%s = %v, want about %v", name, got[name], truth[name])
		}
	}
}

func TestWeightsSurviveWritingAndParsing(t *testing.T) {
	t.Parallel()
	want := linear.Weights{"form.crash": 1.25, "warning": -0.5}
	got, err := linear.Parse("# a comment\n\n" + want.String())
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	for text, says := range map[string]string{
		"lines 1\nlines 2": "comes twice", "lines": "must be a number", "lines NaN": "must be a number", "lines 1e9": "must be a number",
	} {
		if _, err := linear.Parse(text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want an error that says %q", text, err, says)
		}
	}
}
