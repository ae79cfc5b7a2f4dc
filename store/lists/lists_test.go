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
