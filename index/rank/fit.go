package rank

import (
	"cmp"
	"slices"
	"sync"

	"github.com/seenit-kb/seenit/index/linear"
)

// Example is a question whose answer is known.
type Example struct {
	*Comparison
	// Right says of each candidate whether it is a right answer. For a new bug, none is.
	Right []bool
	// Weight is how much the example counts.
	Weight float64
	// Recurrence is set if the question is a report's own failure, asked again.
	Recurrence bool
}

// Fit finds the weights under which the right answers are likeliest to come first, and then the confidence
// that says how often a match is right. It needs some hundreds of examples, and the same ones always give the same model.
func Fit(examples []Example) *Model {
	m := &Model{}
	var both sync.WaitGroup
	for _, w := range []*weights{&m.log, &m.words} {
		own := slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return e.Healthy || m.weightsFor(e.Comparison) != w })
		both.Go(func() {
			w.fitSignals(own)
			w.fitConfidence(own)
		})
	}
	both.Wait()
	return m
}

func (w *weights) fitSignals(examples []Example) {
	const recurrenceShare = 0.3 // they are easy to rank, and would drown the duplicates
	// Many duplicates are never linked, and many that are linked share nothing with the paste.
	problem := linear.Problem{Variables: signals[:], Penalty: 0.3, Tolerance: 0.3}
	for _, e := range examples {
		if !slices.Contains(e.Right, true) {
			continue
		}
		choice := linear.Choice{Weight: e.Weight}
		if e.Recurrence {
			choice.Weight *= recurrenceShare
		}
		for _, pairs := range e.ByFailure {
			for i := range pairs {
				choice.Options = append(choice.Options, linear.Option{Values: pairs[i].Signals[:], Right: e.Right[pairs[i].Candidate]})
			}
		}
		problem.Choices = append(problem.Choices, choice)
	}
	copy(w.signals[:], problem.Fit())
}

// fitConfidence learns from the best few pairs of each example's likeliest cause, since those are what people see.
func (w *weights) fitConfidence(examples []Example) {
	const shown = 10
	duplicates := linear.Problem{Variables: duplicateInputs[:], Penalty: 0.1}
	recurrences := linear.Problem{Variables: recurrenceInputs[:], Penalty: 0.1}
	for _, e := range examples {
		pairs := e.ByFailure[0]
		w.score(pairs)
		slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(b.score, a.score) })
		for i := range pairs[:min(len(pairs), shown)] {
			p := &pairs[i]
			if !e.Recurrence {
				duplicates.Choices = append(duplicates.Choices, linear.YesOrNo(p.asDuplicate(e.Reports), e.Right[p.Candidate], e.Weight))
			}
			if p.mayRecur() && (e.Recurrence || !slices.Contains(e.Right, true)) {
				// A bug that is filed again within days is often closed without a link, so it is no proof of a new bug.
				weight := e.Weight * float64(1-p.Signals[ThisMonth])
				right := e.Right[p.Candidate] || (e.Recurrence && p.CallsAgree == 1 && !p.isSymptom())
				recurrences.Choices = append(recurrences.Choices, linear.YesOrNo(p.asRecurrence(e.Reports), right, weight))
			}
		}
	}
	copy(w.duplicate[:], duplicates.Fit())
	copy(w.recurrence[:], recurrences.Fit())
}
