package follow_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/index/follow"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestAwaitFailsWithIndexingAndRecoversWithIt(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t)
	var room atomic.Bool
	watchEngine(ix, func() error {
		if room.Load() {
			return nil
		}
		return store.ErrFull
	})
	startFollowing(t, ix)
	storetest.Put(t, ix.Store, indextest.Report("1", "Voucher lapses", ""))
	for range 2 {
		if err := ix.Follower.Await(t.Context()); !errors.Is(err, store.ErrFull) {
			t.Errorf("got %v, want ErrFull", err)
		}
	}
	storetest.Must(t, ix.Follower.AwaitBriefly(t.Context()))
	room.Store(true)
	until(t, "it is indexed", func() bool { return ix.Follower.Await(t.Context()) == nil })
}

func TestAwaitEndsWithFollow(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t)
	startFollowing(t, ix)()
	storetest.Put(t, ix.Store, indextest.Report("1", "Voucher lapses", ""))
	if err := ix.Follower.Await(t.Context()); !errors.Is(err, follow.ErrStopped) {
		t.Errorf("got %v, want ErrStopped", err)
	}
}

func TestAwaitBrieflyDoesNotWaitInVain(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t) // nothing follows the store
	waits := func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		storetest.Must(t, ix.Follower.AwaitBriefly(ctx))
		select {
		case <-ix.Follower.Woken():
			return true
		default:
			return false
		}
	}
	storetest.Put(t, ix.Store, indextest.Report("first", "Voucher lapses", ""))
	if !waits() || waits() {
		t.Error("for one change it must wait once")
	}
	storetest.Must(t, ix.Follower.CatchUp(t.Context()))
	storetest.Put(t, ix.Store, indextest.Jams(300)...)
	if waits() {
		t.Error("it waited for a bulk import")
	}
}
