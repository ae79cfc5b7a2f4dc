package index

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestAwaitFailsWithIndexingAndRecoversWithIt(t *testing.T) {
	t.Parallel()
	ix := indexOf(t)
	var room atomic.Bool
	ix.engine = watchedEngine{ix.engine, func() error {
		if room.Load() {
			return nil
		}
		return store.ErrFull
	}}
	follow(t, ix)
	storetest.Put(t, ix.store, report("1", "Voucher lapses", ""))
	for range 2 {
		if err := ix.Await(t.Context()); !errors.Is(err, store.ErrFull) {
			t.Errorf("got %v, want ErrFull", err)
		}
	}
	storetest.Must(t, ix.AwaitBriefly(t.Context()))
	room.Store(true)
	until(t, "it is indexed", func() bool { return ix.Await(t.Context()) == nil })
}

func TestAwaitEndsWithFollow(t *testing.T) {
	t.Parallel()
	ix := indexOf(t)
	follow(t, ix)()
	storetest.Put(t, ix.store, report("1", "Voucher lapses", ""))
	if err := ix.Await(t.Context()); !errors.Is(err, ErrStopped) {
		t.Errorf("got %v, want ErrStopped", err)
	}
}

func TestAwaitBrieflyDoesNotWaitInVain(t *testing.T) {
	t.Parallel()
	ix := indexOf(t) // nothing follows the store
	waits := func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		storetest.Must(t, ix.AwaitBriefly(ctx))
		select {
		case <-ix.wake:
			return true
		default:
			return false
		}
	}
	storetest.Put(t, ix.store, report("first", "Voucher lapses", ""))
	if !waits() || waits() {
		t.Error("for one change it must wait once")
	}
	storetest.Must(t, ix.CatchUp(t.Context()))
	storetest.Put(t, ix.store, jams(300)...)
	if waits() {
		t.Error("it waited for a bulk import")
	}
}
