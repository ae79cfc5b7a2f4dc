package store_test

import (
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func addSightings(t *testing.T, s *store.Store, sightings []store.Sighting) error {
	t.Helper()
	queue := s.NewSightingQueue()
	storetest.Must(t, queue.Add(t.Context(), sightings))
	_, err := queue.Save(t.Context())
	return err
}

func TestSightingsAreSummedUpUntilTheyExpire(t *testing.T) {
	t.Parallel()
	s := storeOf(t)
	day := func(n int) time.Time { return march.AddDate(0, 0, n) }
	storetest.Must(t, addSightings(t, s, []store.Sighting{
		{Signature: "a", Time: day(0), Origin: store.Origin{Job: "unit", Branch: "main"}},
		{Signature: "a", Time: day(1), Origin: store.Origin{Job: "e2e", Branch: "main"}},
		{Signature: "a", Time: day(2), Origin: store.Origin{BuildURL: "https://ci:pl4nted-s3cret@ci.example/7"}},
	}))
	latest, err := s.Sightings(t.Context(), "a", 1)
	if err != nil || len(latest) != 1 || !strings.HasSuffix(latest[0].BuildURL, "ci.example/7") || strings.Contains(latest[0].BuildURL, "pl4nted") {
		t.Errorf("the latest is %+v, %v", latest, err)
	}
	for _, step := range []struct {
		before time.Time
		want   store.Seen
	}{
		{day(0), store.Seen{Count: 3, First: day(0), Last: day(2), Jobs: 2, Branches: 1}},
		{day(1), store.Seen{Count: 2, First: day(1), Last: day(2), Jobs: 1, Branches: 1}},
		{day(3), store.Seen{}},
	} {
		storetest.Must(t, s.Expire(t.Context(), step.before))
		if got, err := s.NewSightingQueue().Seen(t.Context(), "a"); got != step.want || err != nil {
			t.Errorf("from %v: got %+v, %v, want %+v", step.before, got, err, step.want)
		}
	}
	if left, err := s.Signatures(t.Context(), store.RecentlySeen, 10); len(left) != 0 || err != nil {
		t.Errorf("still listed: %+v, %v", left, err)
	}
}
