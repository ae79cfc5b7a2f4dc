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
	truth := []float64{2, -1, 0, -1}
	problem := linear.Problem{Penalty: 1, Variables: []linear.Variable{{Name: "helps"}, {Name: "harms"}, {Name: "idle"}, {Name: "may not harm", Sign: linear.For}}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		values := []float32{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64() / 3)}
		odds := math.Exp(linear.Dot(truth, values))
		problem.Choices = append(problem.Choices, linear.YesOrNo(values, random.Float64() < odds/(1+odds), 1))
	}
	got := problem.Fit()
	for i, want := range []float64{2, -1, 0, 0} {
		if math.Abs(got[i]-want) > 0.2 {
			t.Errorf("%s = %v, want about %v", problem.Variables[i].Name, got[i], want)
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
