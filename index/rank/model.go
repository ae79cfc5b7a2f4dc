package rank

import (
	_ "embed" // for the default weights
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/linear"
)

// Model turns signals into scores, and those into confidences. Logs and people's words have weights of their own.
type Model struct{ log, words weights }

type weights struct {
	signals    [signalCount]float64
	duplicate  [len(duplicateInputs)]float64
	recurrence [len(recurrenceInputs)]float64
}

func (m *Model) weightsFor(c *Comparison) *weights {
	if c.InWords {
		return &m.words
	}
	return &m.log
}

func (w *weights) score(pairs []Pair) {
	for i := range pairs {
		p := &pairs[i]
		part := func(first, last Signal) float64 { return linear.Dot(w.signals[first:], p.Signals[first:last+1]) }
		p.score, p.age, p.order = part(0, signalCount-1), part(Recency, ThisYear), part(Later, Aside)
	}
	setShares(pairs)
}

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

// byName returns a pointer to each of the model's weights.
func (m *Model) byName() map[string]*float64 {
	all := map[string]*float64{}
	for kind, w := range map[string]*weights{"log.": &m.log, "words.": &m.words} {
		name := func(part string, variables []linear.Variable, values []float64) {
			for i, v := range variables {
				all[kind+part+v.Name] = &values[i]
			}
		}
		name("score.", signals[:], w.signals[:])
		name("duplicate.", duplicateInputs[:], w.duplicate[:])
		name("recurrence.", recurrenceInputs[:], w.recurrence[:])
	}
	return all
}

// String writes a name and its weight on each line.
func (m *Model) String() string {
	named := linear.Weights{}
	for name, weight := range m.byName() {
		named[name] = *weight
	}
	return named.String()
}

// ErrOtherSignals is the error for weights that were fitted by a release with other signals.
var ErrOtherSignals = errors.New("the weights are for other signals than this release has: run seenit fit again")

// ParseModel reads what String wrote.
func ParseModel(text string) (*Model, error) {
	given, err := linear.Parse(text)
	if err != nil {
		return nil, err
	}
	var m Model
	var missing []string
	wanted := m.byName()
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		weight, ok := given[name]
		if !ok {
			missing = append(missing, name)
		}
		*wanted[name] = weight
		delete(given, name)
	}
	switch {
	case len(missing) > 0 && len(given) > 0:
		return nil, ErrOtherSignals
	case len(missing) > 0:
		return nil, fmt.Errorf("weights are missing: %.200s", strings.Join(missing, ", "))
	case len(given) > 0:
		return nil, fmt.Errorf("%.40q is not a weight's name", slices.Min(slices.Collect(maps.Keys(given))))
	}
	return &m, nil
}
