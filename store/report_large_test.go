package store_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestLargeReportsTakeTurnsAndSmallOnesDoNot(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, t.TempDir())
	large, small := store.Report{Key: shop("1"), Body: strings.Repeat("all is well\n", 50_000)}, store.Report{Key: shop("2"), Body: "all is well"}
	storetest.Put(t, s, large, small)
	ignore := func(*store.Report) error { return nil }
	storetest.Must(t, s.WithReport(t.Context(), large.Key, func(*store.Report) error {
		return s.WithReport(t.Context(), large.Key, func(*store.Report) error {
			impatient, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			defer cancel()
			if err := s.WithReport(impatient, large.Key, ignore); err == nil {
				t.Error("a third large report was read")
			}
			return s.WithReport(t.Context(), small.Key, ignore)
		})
	}))
	storetest.Must(t, s.WithReport(t.Context(), large.Key, ignore))
	if err := s.WithReport(t.Context(), shop("3"), ignore); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("a missing report gave %v", err)
	}
}
