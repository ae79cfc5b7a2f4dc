package remote_test

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

func TestListThatNeverHoldsStillIsAnError(t *testing.T) {
	t.Parallel()
	at, reads := time.Unix(1e9, 0), 0
	listing := remote.Listing{
		From: func(time.Time) string { return "first" },
		Page: func(_ context.Context, address string) ([]remote.Listed, string, error) {
			reads++
			return []remote.Listed{{ID: strconv.Itoa(reads), Updated: at}}, map[string]string{"first": "last"}[address], nil
		},
	}
	var got error
	for _, err := range listing.Changes(t.Context(), at) {
		got = err
	}
	if !errors.Is(got, remote.ErrUnstableList) {
		t.Errorf("got %v", got)
	}
}

func TestPagesInCircleAreAnError(t *testing.T) {
	t.Parallel()
	pager := remote.Pager[int](func(context.Context, string) ([]int, string, error) { return nil, "again", nil })
	if _, err := pager.All(t.Context(), "first"); err == nil {
		t.Error("got no error")
	}
}

func TestChangesGoOnAfterABugThatCannotBeRead(t *testing.T) {
	t.Parallel()
	at, garbled := time.Unix(1e9, 0), errors.New("garbled")
	fetch := func(_ context.Context, id string) (remote.Bug, error) {
		return remote.Bug{ID: id, Updated: at}, map[string]error{"1": garbled, "2": store.ErrNotFound}[id]
	}
	listing := func(first remote.Listed) remote.Listing {
		return remote.Listing{
			From: func(time.Time) string { return "first" },
			Page: func(context.Context, string) ([]remote.Listed, string, error) {
				return []remote.Listed{first, {ID: "2", Updated: at, Bug: remote.Members{"id": []byte("2")}}, {ID: "3", Updated: at, Bug: remote.Members{"id": []byte("3")}}}, "", nil
			},
			Load: func(ctx context.Context, bug remote.Members) (remote.Bug, error) { return fetch(ctx, bug.Text("id")) },
		}
	}
	window := remote.Window{
		Newest: func(context.Context) (time.Time, error) { return at, nil },
		List: func(context.Context, time.Time) ([]remote.Stamp, error) {
			return []remote.Stamp{{ID: "1", Updated: at}, {ID: "2", Updated: at}, {ID: "3", Updated: at}}, nil
		},
		Fetch: fetch,
	}
	for name, changes := range map[string]func(context.Context, time.Time) iter.Seq2[remote.Bug, error]{
		"a listing":                   listing(remote.Listed{ID: "1", Updated: at, Bug: remote.Members{"id": []byte("1")}}).Changes,
		"a listing that lacks a time": listing(remote.Listed{ID: "1", Err: garbled}).Changes,
		"a window":                    window.Changes,
	} {
		var got []string
		for bug, err := range changes(t.Context(), at) {
			switch failure, ok := errors.AsType[*remote.BugError](err); {
			case ok && errors.Is(err, store.ErrNotFound):
				bug.ID = failure.ID + " missing"
			case ok && failure.Updated.Equal(at) && errors.Is(err, garbled):
				bug.ID = failure.ID + " failed"
			}
			got = append(got, bug.ID)
		}
		if !slices.Equal(got, []string{"1 failed", "2 missing", "3"}) {
			t.Errorf("%s gave %q", name, got)
		}
	}
}
