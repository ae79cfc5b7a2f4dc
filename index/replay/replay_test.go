package replay

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func day(n int) time.Time { return time.Date(2025, 1, n, 0, 0, 0, 0, time.UTC) }

func trace(class string) string {
	return fmt.Sprintf("java.lang.IllegalStateException: %[1]s is jammed\n\tat com.example.%[1]s.open(%[1]s.java:5)\n", class)
}

func filed(id string, on int, body string, comments ...store.Comment) store.Report {
	return store.Report{Key: store.Key{Tracker: "shop", ID: id}, Title: id, Body: body, Created: day(on), Comments: comments}
}

func replayed(t *testing.T, links []Link, reports ...store.Report) (Figures, error) {
	t.Helper()
	s := storetest.Open(t, t.TempDir())
	storetest.Put(t, s, reports...)
	trials, err := Run(t.Context(), s, Options{Links: links, MaxQueries: 10, Log: slog.New(slog.DiscardHandler)})
	return Summarise(trials, rank.DefaultModel()), err
}

func TestQuerySeesOnlyWhatCameBeforeIt(t *testing.T) {
	t.Parallel()
	logOn := func(n int) store.Comment { return store.Comment{Created: day(n), Body: trace("Till")} }
	attached := filed("original", 1, "Stuck.")
	attached.Attachments = []store.Attachment{{Name: "log", Body: trace("Till")}}
	// A look-alike that was only later found to be the original's duplicate.
	lookAlike := filed("look-alike", 20, trace("Till"))
	lookAlike.DuplicateOf = "original"
	for _, c := range []struct {
		name    string
		reports []store.Report
		found   int
	}{
		{"an earlier comment", []store.Report{filed("original", 1, "Stuck.", logOn(5))}, 1},
		{"a later comment", []store.Report{filed("original", 1, "Stuck.", logOn(11))}, 0},
		{"an undated comment", []store.Report{filed("original", 1, "Stuck.", store.Comment{Body: trace("Till")})}, 0},
		{"an attachment", []store.Report{attached}, 0},
		// Only the look-alike's own query succeeds, by finding the duplicate.
		{"a later report", []store.Report{filed("original", 1, "Stuck."), lookAlike}, 1},
	} {
		f, err := replayed(t, []Link{{ID: "duplicate", DuplicateOf: "original"}}, append(c.reports, filed("duplicate", 10, "It says:\n"+trace("Till")))...)
		storetest.Must(t, err)
		if want := (Share{Count: c.found, Of: len(c.reports)}); f.Paste.Top10 != want || f.Paste.KnownAndRight != want {
			t.Errorf("%s: got %+v, want %+v", c.name, f.Paste, want)
		}
	}
}

func TestFalseAlarmsAreUnlinkedBugsCalledKnown(t *testing.T) {
	t.Parallel()
	duplicate := filed("2", 2, trace("Till"))
	duplicate.DuplicateOf = "1"
	f, err := replayed(t, nil, filed("1", 1, trace("Till")), duplicate, filed("3", 3, trace("Till")), filed("4", 4, trace("Safe")))
	storetest.Must(t, err)
	if f.FalseAlarms != (Share{Count: 1, Of: 2}) || f.Report.Top1 != (Share{Count: 1, Of: 1}) {
		t.Errorf("got %+v", f)
	}
}

func TestReplayWithoutLinksSaysSo(t *testing.T) {
	t.Parallel()
	if _, err := replayed(t, nil, filed("1", 1, trace("Till"))); err == nil || !strings.Contains(err.Error(), "--links") {
		t.Errorf("got %v", err)
	}
}

func TestParseLinks(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]Link{
		"2,1\r\n\r\n 4 , 3 \r\n":                       {{ID: "2", DuplicateOf: "1"}, {ID: "4", DuplicateOf: "3"}},
		"tracker,later,earlier\nshop,#2,#1\nshop,3,\n": {{Tracker: "shop", ID: "2", DuplicateOf: "1"}},
		"Duplicate_of;Tracker;ID\n1;shop;2\n;;\n":      {{Tracker: "shop", ID: "2", DuplicateOf: "1"}},
	} {
		got, err := ParseLinks(text)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%q: %v; -want +got:\n%s", text, err, diff)
		}
	}
	if _, err := ParseLinks("2,1\n3\n"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v, want the line named", err)
	}
}

func TestFitIsAlsoGivenRecurrencesAndNearMisses(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, t.TempDir())
	duplicate := filed("again", 20, trace("Till"))
	duplicate.DuplicateOf = "till"
	storetest.Put(t, s, filed("till", 1, trace("Till")), filed("safe", 2, trace("Safe")), filed("door", 3, trace("Door")), duplicate)
	trials, err := Run(t.Context(), s, Options{MaxQueries: 10, ForFitting: true, Log: slog.New(slog.DiscardHandler)})
	storetest.Must(t, err)
	var recurrences, nearMisses int
	for _, trial := range trials {
		switch {
		case trial.Recurrence && slices.Contains(trial.Right, true):
			recurrences++
		case trial.Recurrence:
			t.Errorf("a recurrence has no right answer: %+v", trial)
		case trial.MadeUp && trial.Weight == nearMissWeight && !slices.Contains(trial.Right, true):
			nearMisses++
		}
	}
	if f := Summarise(trials, rank.DefaultModel()); recurrences == 0 || nearMisses == 0 || f.Paste.Top1.Of != 1 || f.FalseAlarms.Of != 2 {
		t.Errorf("got %d recurrences and %d near misses, and the figures %+v", recurrences, nearMisses, f)
	}
}
