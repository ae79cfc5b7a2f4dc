package lists

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestResultsKeepTheirOrderAndAreNilWhenEmpty(t *testing.T) {
	t.Parallel()
	if got := Texts([]string{" b", " ", "a "}, strings.TrimSpace); !slices.Equal(got, []string{"b", "a"}) {
		t.Errorf("got %q", got)
	}
	if got := Map([]int{1, 2, 3}, strconv.Itoa); !slices.Equal(got, []string{"1", "2", "3"}) || cap(got) != 3 {
		t.Errorf("got %q with room for %d", got, cap(got))
	}
	if Map([]int{}, strconv.Itoa) != nil || Texts([]string{" "}, strings.TrimSpace) != nil {
		t.Error("an empty result is not nil")
	}
}

func TestFindSumAndCount(t *testing.T) {
	t.Parallel()
	items := []string{"a", "bb", "cc"}
	isLong := func(s string) bool { return len(s) > 1 }
	if got := Find(items, isLong); got != "bb" {
		t.Errorf("Find = %q, want the first long item", got)
	}
	if got := Find(items[:1], isLong); got != "" {
		t.Errorf("Find = %q, want nothing", got)
	}
	if got := Sum(items, func(s string) int { return len(s) }); got != 5 {
		t.Errorf("Sum = %d, want 5", got)
	}
	if got := Count(items, isLong); got != 2 {
		t.Errorf("Count = %d, want 2", got)
	}
}
