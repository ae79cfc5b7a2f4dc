package store_test

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestMerge(t *testing.T) {
	t.Parallel()
	hours := func(n int) time.Time { return march.Add(time.Duration(n)*time.Hour + 7*time.Second) }
	full := func() store.Report {
		return store.Report{
			Key: key, Title: "Till is jammed", Body: "It *is* jammed.", Project: "Shop", Status: "Closed", Resolution: "Duplicate",
			DuplicateOf: "7", Labels: []string{"till"}, Created: hours(0), Updated: hours(100),
			Comments:    []store.Comment{{Author: "maintainer", Created: hours(1), Body: "Which drawer is it, left or right?"}},
			Attachments: []store.Attachment{{Name: "log", Body: "jam"}},
		}
	}
	earlier := store.Comment{Created: march.Add(time.Minute), Body: "Same here."}
	for _, c := range []struct {
		name     string
		incoming store.Report
		change   func(*store.Report)
	}{
		{"thinner", store.Report{Status: "Verified"}, func(r *store.Report) { r.Status = "Verified" }},
		{"older", store.Report{Title: "Jam", Status: "New", Component: "Till", Updated: hours(2)}, func(r *store.Report) { r.Component = "Till" }},
		{"an undated list from before the end", store.Report{Status: "New"}, func(*store.Report) {}},
		{"texts cut short", store.Report{Body: "It is...", Comments: []store.Comment{{Created: hours(1), Body: "Which drawer…"}}}, func(*store.Report) {}},
		{"reopened", store.Report{Status: "REOPENED"}, func(r *store.Report) { r.Status, r.Resolution, r.DuplicateOf = "REOPENED", "", "" }},
		{"resolved anew", store.Report{Resolution: "Fixed"}, func(r *store.Report) { r.Resolution, r.DuplicateOf = "Fixed", "" }},
		{"other markup, no time zone", store.Report{
			Body: "It is jammed.", Created: march.Add(2 * time.Hour),
			Comments: []store.Comment{{Author: "id-17", Created: march.Add(3 * time.Hour), Body: "Which drawer is it, _left_ or right?"}},
		}, func(*store.Report) {}},
		{"an edited comment", store.Report{Comments: []store.Comment{{Created: hours(1), Body: "Never mind."}}},
			func(r *store.Report) { r.Comments[0].Body = "Never mind." }},
		{"a missed comment", store.Report{Comments: []store.Comment{earlier}},
			func(r *store.Report) { r.Comments = []store.Comment{earlier, r.Comments[0]} }},
	} {
		s := storetest.Open(t, t.TempDir())
		c.incoming.Key = key
		storetest.Put(t, s, full())
		storetest.Put(t, s, c.incoming)
		want := full()
		c.change(&want)
		if diff := cmp.Diff([]store.Report{want}, storetest.All(t, s), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: -want +got:\n%s", c.name, diff)
		}
	}
}

func TestCommentsThatComeAloneMayShareASecond(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, t.TempDir())
	storetest.Put(t, s, store.Report{Key: key, Title: "Jam"})
	for _, body := range []string{"The left drawer", "Fix proposed to main", "The left drawer, it turns out"} {
		comments := []store.Comment{{Author: "bot", Created: march.Add(time.Second), Body: body}}
		_, err := s.Put(t.Context(), store.Batch{Entries: []store.Entry{{Fragment: true, Report: store.Report{Key: key, Comments: comments}}}})
		storetest.Must(t, err)
	}
	if c := storetest.All(t, s)[0].Comments; len(c) != 2 || c[0].Body != "The left drawer, it turns out" || c[1].Body != "Fix proposed to main" {
		t.Errorf("got %+v, want the first edited and the second kept", c)
	}
}

func TestTrackersAreCountedAgainAfterAnyProcessWrites(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s, other := storetest.Open(t, dir), storetest.Open(t, dir)
	for want, id := range []string{"1", "2"} {
		storetest.Put(t, other, store.Report{Key: store.Key{Tracker: "shop", ID: id}, Title: "Jam"})
		if trackers, err := s.Trackers(t.Context()); err != nil || len(trackers) != 1 || trackers[0].Reports != want+1 {
			t.Errorf("got %+v, %v", trackers, err)
		}
	}
}

func TestOneIDInTwoTrackersIsTwoBugs(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, t.TempDir())
	storetest.Put(t, s,
		store.Report{Key: key, Title: "Jam"},
		store.Report{Key: store.Key{Tracker: "printer", ID: key.ID}, Title: "Jam"},
		store.Report{Key: store.Key{ID: key.ID}, Title: "No ink"},
	)
	if all := storetest.All(t, s); len(all) != 3 {
		t.Errorf("got %+v", all)
	}
}

func TestDeleteLeavesTombstones(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, t.TempDir())
	for _, k := range []store.Key{key, {Tracker: "shop", ID: "2"}, {Tracker: "shop", ID: "3"}, {Tracker: "printer", ID: "1"}} {
		storetest.Put(t, s, store.Report{Key: k, Title: k.String()})
	}
	storetest.Must(t, s.DeleteReport(t.Context(), key))
	for _, gone := range []store.Key{key, {Tracker: "shop"}} {
		if err := s.DeleteReport(t.Context(), gone); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("deleting %v gave %v", gone, err)
		}
	}
	if n, err := s.DeleteTracker(t.Context(), "shop"); n != 2 || err != nil {
		t.Errorf("deleted %d: %v", n, err)
	}
	changes, err := s.Changes(t.Context(), 0, 10)
	storetest.Must(t, err)
	if len(changes) != 4 || changes[0].Deleted() || !changes[1].Deleted() || changes[3].Number != 7 || len(storetest.All(t, s)) != 1 {
		t.Errorf("the changes are %+v", changes)
	}
}

func TestTaskOfTheProjectThatOwnsTheBugSpeaks(t *testing.T) {
	t.Parallel()
	task := func(project, status string) store.Entry {
		return store.Entry{Fragment: true, Report: store.Report{Key: key, Project: project, Status: status}}
	}
	bug, fixed, invalid := store.Entry{Report: store.Report{Key: key, Title: "Jam"}}, task("till", "Fix Released"), task("shop", "Invalid")
	for _, entries := range [][]store.Entry{{bug, fixed, invalid}, {invalid, bug, fixed}, {fixed, invalid, bug}} {
		s := storetest.Open(t, t.TempDir())
		_, err := s.Put(t.Context(), store.Batch{Entries: entries})
		storetest.Must(t, err)
		if r := storetest.All(t, s)[0]; r.Project != "till" || r.Status != "Fix Released" {
			t.Errorf("got %s in %s", r.Status, r.Project)
		}
	}
}
