package main

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/linear"
	"github.com/seenit-kb/seenit/index/signature"
)

const (
	// penalty is the cost of a large weight.
	penalty = 2
	// fixtureWeight is how many logs a fixture counts as.
	fixtureWeight = 10
)

func fit(logs []*labelledLog) linear.Weights {
	problem, indexOf := linear.Problem{Penalty: penalty}, map[string]int{}
	valuesOf := func(features []linear.Feature) []float32 {
		for _, f := range features {
			if _, ok := indexOf[f.Name]; !ok {
				indexOf[f.Name], problem.Variables = len(indexOf), append(problem.Variables, linear.Variable{Name: f.Name})
			}
		}
		values := make([]float32, len(indexOf))
		for _, f := range features {
			values[indexOf[f.Name]] += float32(f.Value)
		}
		return values
	}
	for _, l := range logs {
		choice := linear.Choice{Weight: 1}
		if l.isFixture {
			choice.Weight = fixtureWeight
		}
		// The lines beside a label are right only if there is no failure within it.
		right := func(c extract.Candidate) bool { return l.isNearCause(c.Line, 0) }
		if !slices.ContainsFunc(l.candidates, right) {
			right = func(c extract.Candidate) bool { return l.isRight(c.Line) }
		}
		for _, c := range l.candidates {
			choice.Options = append(choice.Options, linear.Option{Values: valuesOf(c.Features), Right: right(c)})
		}
		problem.Choices = append(problem.Choices, choice)
	}
	weights := linear.Weights{}
	for i, weight := range problem.Fit() {
		weights[problem.Variables[i].Name] = weight
	}
	return weights
}

// leaveOneOut sets each log's rank.
func leaveOneOut(ctx context.Context, logs []*labelledLog) error {
	byRepository := map[string][]*labelledLog{}
	for _, l := range logs {
		byRepository[l.repository()] = append(byRepository[l.repository()], l)
	}
	var folds errgroup.Group
	folds.SetLimit(runtime.GOMAXPROCS(0))
	for repository := range maps.Keys(byRepository) {
		folds.Go(func() error {
			others := slices.DeleteFunc(slices.Clone(logs), func(l *labelledLog) bool { return l.repository() == repository })
			reader := extract.Reader{Weights: fit(others)}
			for _, l := range byRepository[repository] {
				result, err := reader.Read(ctx, l.Text)
				if err != nil {
					return err
				}
				l.rank = slices.IndexFunc(result.Failures, func(f signature.Failure) bool { return l.isRight(f.Line) })
			}
			return nil
		})
	}
	return folds.Wait()
}

// summarise says how well the logs of one source were read.
func summarise(logs []*labelledLog, source string) string {
	var all, first, ofThree, found float64
	for _, l := range logs {
		if l.source != source {
			continue
		}
		all++
		if l.rank == 0 {
			first++
		}
		if 0 <= l.rank && l.rank < 3 {
			ofThree++
		}
		if slices.ContainsFunc(l.candidates, func(c extract.Candidate) bool { return l.isRight(c.Line) }) {
			found++
		}
	}
	return fmt.Sprintf("%s: %.0f logs; the cause is first in %.3f, among the first three in %.3f, and found at all in %.3f", source, all, first/all, ofThree/all, found/all)
}
