package logtext

import (
	"fmt"
	"slices"
	"testing"
)

func TestEveryFormatsHintsApply(t *testing.T) {
	t.Parallel()
	const formats = 100
	var hints []Hints
	for i := range formats {
		start := fmt.Sprintf("frame%03d ", i)
		hints = append(hints, Hints{Trouble: []string{fmt.Sprintf("jam%03d", i)}, Gates: []string{start}, Markers: []Marker{Always(start)}})
	}
	cleaner := NewCleaner(hints)
	for i := range formats {
		first, second := fmt.Sprintf("the drawer has a JAM%03d", i), fmt.Sprintf("frame%03d till.open", i)
		got := slices.Concat(slices.Collect(cleaner.Windows(Section{Text: first + " " + second, Number: 7}))...)
		want := []Line{
			{Text: first, Number: 7, LastNumber: 7, Trouble: true, pairs: newPairFilter(first)},
			{Text: second, Number: 7, LastNumber: 7, pairs: newPairFilter(second)},
		}
		if !slices.Equal(got, want) {
			t.Errorf("format %d: got %+v, want %+v", i, got, want)
		}
	}
}
