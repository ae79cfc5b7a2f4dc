package store

import (
	"crypto/rand"
	"errors"
	"strings"
	"testing"
)

func TestCommitsAreSynced(t *testing.T) {
	t.Parallel()
	const full = 2
	var synchronous int
	must(t, storeWithNote(t, t.TempDir()).writer.QueryRowContext(t.Context(), `PRAGMA synchronous`).Scan(&synchronous))
	if synchronous != full {
		t.Errorf("synchronous is %d, want %d", synchronous, full)
	}
}

func TestFullDiskIsNamedAndDoesNoDamage(t *testing.T) {
	t.Parallel()
	s := storeWithNote(t, t.TempDir())
	var long strings.Builder
	for range 1000 {
		long.WriteString(strings.ToLower(rand.Text()[:8]) + " ")
	}
	writes := map[string]func() error{
		"report": func() error {
			_, err := s.PutOne(t.Context(), Entry{Report: Report{Title: "Long", Body: long.String()}})
			return err
		},
		"paste": func() error {
			_, err := s.SavePaste(t.Context(), Paste{Text: long.String()}, 0)
			return err
		},
		"note": func() error {
			h, err := s.History(t.Context(), tillKey)
			must(t, err)
			_, err = s.Teach(t.Context(), EditRequest{Report: tillKey, Annotation: Annotation{Note: &Note{Cause: long.String()}}, Base: h[0].ID})
			return err
		},
	}
	before, err := s.LatestChange(t.Context())
	must(t, err)
	execute(t, s.writer, `VACUUM`)
	execute(t, s.writer, `PRAGMA max_page_count = 1`) // which SQLite raises to the present size
	for name, write := range writes {
		if err := write(); !errors.Is(err, ErrFull) {
			t.Errorf("a %s gave %v, want ErrFull", name, err)
		}
	}
	faults, err := s.Check(t.Context())
	must(t, err)
	if after, err := s.LatestChange(t.Context()); err != nil || after != before || len(faults) > 0 {
		t.Errorf("the change number went from %d to %d, with %v, %v", before, after, faults, err)
	}
	execute(t, s.writer, `PRAGMA max_page_count = 1000000`)
	for _, write := range writes {
		must(t, write())
	}
}
