package store_test

import (
	"context"
	"errors"
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestOnlyOneHoldsAJob(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	one, other, unrelated := storetest.Open(t, dir), storetest.Open(t, dir), storetest.Open(t, t.TempDir())
	try := func(s *store.Store, job string) error {
		return s.Exclusively(t.Context(), job, func(held context.Context) error { return held.Err() })
	}
	ctx, cancel := context.WithCancel(t.Context())
	held, release, err := one.Hold(ctx, "sweep")
	storetest.Must(t, err)
	storetest.Must(t, errors.Join(held.Err(), try(other, "mop"), try(unrelated, "sweep")))
	cancel() // the holder may still be finishing
	for _, s := range []*store.Store{one, other} {
		if err := try(s, "sweep"); !errors.Is(err, store.ErrConflict) {
			t.Errorf("got %v, want ErrConflict", err)
		}
	}
	release()
	release()
	held, release, err = other.Hold(t.Context(), "sweep")
	storetest.Must(t, err)
	release()
	if held.Err() == nil {
		t.Error("the context outlived the lock")
	}
}
