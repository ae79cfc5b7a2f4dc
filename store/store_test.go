package store_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

var (
	march = time.Date(2025, 3, 1, 10, 0, 0, 0, time.UTC)
	key   = store.Key{Tracker: "shop", ID: "1"}
)

func put(t *testing.T, s *store.Store, r store.Report) store.Result {
	t.Helper()
	results, err := s.Put(t.Context(), storetest.Batch(r))
	storetest.Must(t, err)
	return results[0]
}

func TestPutKeepsTheLaterRecordOfOneBug(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, t.TempDir())
	first := store.Report{Key: key, Title: "Cart is empty", Created: march, Updated: march}
	later := store.Report{Key: key, Title: "Cart empties itself", Body: "Twice.", Project: "shop", Created: march, Updated: march.AddDate(0, 0, 1)}
	other := store.Report{Key: key, Title: "Till is jammed", Created: march.AddDate(1, 0, 0)}
	for _, step := range []struct {
		name   string
		report store.Report
		effect store.Effect
		title  string
		change int64
	}{
		{"new", first, store.Added, first.Title, 1},
		{"again", first, store.Unchanged, first.Title, 1},
		{"later", later, store.Updated, later.Title, 2},
		{"earlier", first, store.Unchanged, later.Title, 2},
		{"another bug", other, store.Rejected, later.Title, 2},
		{"another bug, undated", store.Report{Key: key, Title: "No ink", Body: "Blank.", Project: "printer"}, store.Rejected, later.Title, 2},
	} {
		result := put(t, s, step.report)
		stored, err := s.Report(t.Context(), key)
		storetest.Must(t, err)
		change, err := s.LatestChange(t.Context())
		storetest.Must(t, err)
		if result.Effect != step.effect || stored.Title != step.title || change != step.change {
			t.Errorf("%s: effect %d, title %q, change %d", step.name, result.Effect, stored.Title, change)
		}
	}
}

func TestPutRejectsOnlyTheBadReports(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, t.TempDir())
	results, err := s.Put(t.Context(), storetest.Batch(
		store.Report{Key: key, Body: " \n"},
		store.Report{Key: store.Key{Tracker: "a/b", ID: "1"}, Title: "Slash"},
		store.Report{Key: store.Key{Tracker: "shop", ID: ".."}, Title: "Dots"},
		store.Report{Key: store.Key{Tracker: "shop", ID: "1\x1b[2J"}, Title: "Escape"},
		store.Report{Key: key, Title: "Good"},
	))
	storetest.Must(t, err)
	for i, result := range results[:4] {
		if result.Effect != store.Rejected || !errors.Is(result.Err, store.ErrInvalid) {
			t.Errorf("report %d: got %+v, want it rejected as invalid", i, result)
		}
	}
	if all := storetest.All(t, s); len(all) != 1 || all[0].Title != "Good" {
		t.Errorf("stored %+v, want the good report alone", all)
	}
}

func TestSecretsReachNoFile(t *testing.T) {
	t.Parallel()
	const secret = "pl4nted-s3cret"
	text := "login with pass\x00word=" + secret
	dir := t.TempDir()
	s := storetest.OpenSQLite(t, dir)
	storetest.Put(t, s, store.Report{
		Key: key, Title: text, Body: text, URL: "https://ci:" + secret + "@example.com/1", Project: text, Labels: []string{text},
		Comments: []store.Comment{{Author: text, Body: text}}, Attachments: []store.Attachment{{Name: text, Body: text}},
	})
	exported, err := json.Marshal(storetest.All(t, s))
	storetest.Must(t, err)
	if bytes.Contains(exported, []byte(secret)) || bytes.Contains(exported, []byte(`\u0000`)) {
		t.Errorf("the report keeps a secret or a NUL: %s", exported)
	}
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	storetest.Must(t, err)
	for _, file := range files {
		if content, _ := os.ReadFile(file); bytes.Contains(content, []byte(secret)) {
			t.Errorf("%s holds the secret", file)
		}
	}
}

func TestBareTextGetsAStableIDAndATitle(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, t.TempDir())
	a := put(t, s, store.Report{Body: "Till is jammed\npassword=first-0ne"})
	b := put(t, s, store.Report{Body: "Till is jammed\r\npassword=second-0ne\r\n"})
	c := put(t, s, store.Report{Body: "Till is jammed\nagain"})
	if a.Key != b.Key || a.Key == c.Key || a.Key.Tracker != store.DefaultTracker {
		t.Errorf("keys %v, %v and %v: want the first two alike", a.Key, b.Key, c.Key)
	}
	if title := storetest.All(t, s)[0].Title; title != "Till is jammed" {
		t.Errorf("title %q, want the first line", title)
	}
}

func TestWritersInSeveralProcessesTakeDistinctChangeNumbers(t *testing.T) {
	t.Parallel()
	const writers, each = 4, 10
	dir := filepath.Join(t.TempDir(), "odd name?#%")
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			s, err := store.Open(t.Context(), dir)
			for i := 0; i < each && err == nil; i++ {
				_, err = s.Put(t.Context(), storetest.Batch(store.Report{Title: fmt.Sprint("Bug ", w, i)}))
			}
			if err != nil || s.Close() != nil {
				t.Errorf("writer %d: %v", w, err)
			}
		})
	}
	group.Wait()
	changes, err := storetest.OpenSQLite(t, dir).Changes(t.Context(), 0, 100)
	storetest.Must(t, err)
	if len(changes) != writers*each || changes[len(changes)-1].Number != writers*each {
		t.Errorf("got %d changes, want them numbered 1 to %d", len(changes), writers*each)
	}
}

func TestDatabaseOfANewerReleaseIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	open, location := store.Open, dir
	if storetest.Open(t, dir).Shared() {
		open, location = store.OpenPostgres, storetest.PostgresURL(t, dir)
	}
	storetest.Exec(t, dir, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`)
	if _, err := open(t.Context(), location); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("got %v, want a refusal", err)
	}
}
