package rank

import (
	_ "embed" // for the default weights
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Model turns signals into a score, and that into a confidence.
type Model struct {
	weights Signals
	// confidence has the weights of a pair's features in a logistic function.
	confidence confidenceInputs
}

// confidenceInputs are the inputs of a pair's confidence: a constant, its score, its issue's share of
// the odds, and whether it is known.
type confidenceInputs [4]float64

var confidenceNames = [len(confidenceInputs{})]string{"confidence.base", "confidence.score", "confidence.lead", "confidence.known"}

func (p *Pair) confidenceInputs() confidenceInputs {
	return confidenceInputs{1, p.Score, p.logShare, indicator(p.Verdict == Known)}
}

func (m *Model) score(pairs []Pair) {
	for i := range pairs {
		pairs[i].Score = dot(m.weights[:], pairs[i].Signals[:])
	}
}

// calibrate sets the confidences of one failure's scored pairs. Duplicates do not compete,
// so their odds are added together.
func (m *Model) calibrate(pairs []Pair) {
	var odds float64
	byIssue := make([]float64, len(pairs))
	for i := range pairs {
		own := math.Exp(pairs[i].Score)
		odds, byIssue[pairs[i].issue] = odds+own, byIssue[pairs[i].issue]+own
	}
	for i := range pairs {
		p := &pairs[i]
		p.logShare = math.Log(byIssue[p.issue] / odds)
		g := p.confidenceInputs()
		p.Confidence = logistic(dot(m.confidence[:], g[:]))
	}
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

//go:embed weights.txt
var defaultWeights string

// DefaultModel returns the model in weights.txt.
func DefaultModel() *Model {
	m, err := ParseModel(defaultWeights)
	if err != nil {
		panic(err) // the file is part of the program
	}
	return m
}

// parameters returns the names of the model's parameters, and pointers to their values.
func (m *Model) parameters() (names []string, values []*float64) {
	for i := range m.weights {
		names, values = append(names, Signal(i).String()), append(values, &m.weights[i])
	}
	for i := range m.confidence {
		names, values = append(names, confidenceNames[i]), append(values, &m.confidence[i])
	}
	return names, values
}

// String writes a name and its number on each line.
func (m *Model) String() string {
	var b strings.Builder
	names, values := m.parameters()
	for i, name := range names {
		fmt.Fprintf(&b, "%-17s %6.2f\n", name, *values[i])
	}
	return b.String()
}

// ParseModel reads what String wrote. Lines that start with "#" are comments.
func ParseModel(text string) (*Model, error) {
	const maxWeight = 30 // more would overflow the odds
	var m Model
	names, values := m.parameters()
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		i := slices.Index(names, fields[0])
		if i < 0 {
			return nil, fmt.Errorf("%.40q is not a weight's name, or comes twice", fields[0])
		}
		value, err := strconv.ParseFloat(strings.Join(fields[1:], " "), 64)
		if err != nil || math.IsNaN(value) || math.Abs(value) > maxWeight {
			return nil, fmt.Errorf("the weight %s must be a number from -%d to %d", names[i], maxWeight, maxWeight)
		}
		*values[i] = value
		names, values = slices.Delete(names, i, i+1), slices.Delete(values, i, i+1)
	}
	if len(names) > 0 {
		return nil, fmt.Errorf("weights are missing: %s", strings.Join(names, ", "))
	}
	return &m, nil
}
