package store_test

import (
	"testing"

	"github.com/seenit-kb/seenit/store/storetest"
)

func TestCountChangesIncludesDeletions(t *testing.T) {
	t.Parallel()
	s := storeOf(t, "1", "2")
	storetest.Must(t, s.DeleteReport(t.Context(), key))
	for after, want := range []int{2, 2, 1, 0} {
		if got, err := s.CountChanges(t.Context(), int64(after)); got != want || err != nil {
			t.Errorf("after change %d: got %d, %v, want %d", after, got, err, want)
		}
	}
}
