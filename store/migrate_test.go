package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func execute(t *testing.T, db *sql.DB, statement string, args ...any) {
	t.Helper()
	_, err := db.ExecContext(t.Context(), statement, args...)
	must(t, err)
}

var tillKey = Key{Tracker: "shop", ID: "7"}

// storeWithNote returns a store that has an analysed report with a note.
func storeWithNote(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dir)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	_, err = s.PutOne(t.Context(), Entry{Report: Report{Key: tillKey, Title: "Till jams", Body: "ERROR drawer jammed"}})
	must(t, err)
	_, err = s.Teach(t.Context(), EditRequest{Report: tillKey, Annotation: Annotation{Note: &Note{Cause: "A coin"}}, Author: "maintainer"})
	must(t, err)
	changes, err := s.Changes(t.Context(), 0, 1)
	must(t, err)
	must(t, s.SaveAnalyses(t.Context(), []Analysis{{Num: changes[0].Num, Digest: changes[0].Digest, Profile: []byte{0}, Failures: []Failure{{Signature: "jam"}}}}))
	return s
}

// writeEarlier makes a database of an earlier schema, with as much of another's data as that has columns for.
func writeEarlier(t *testing.T, path string, version int64, from string) (tables map[string]int) {
	t.Helper()
	db, err := connect(path, "_pragma=synchronous(OFF)")
	must(t, err)
	defer db.Close()
	db.SetMaxOpenConns(1)
	migrator, err := sqliteSchema.migrator(db)
	must(t, err)
	_, err = migrator.UpTo(t.Context(), version)
	must(t, err)
	execute(t, db, `ATTACH $1 AS present`, from)
	shared, err := queryAll(t.Context(), db, func(table *[2]string) []any { return pointersTo(table[:]) }, `
		SELECT t.name, group_concat('"' || c.name || '"') FROM main.sqlite_schema t, pragma_table_info(t.name, 'main') c
		WHERE t.type = 'table' AND t.name NOT IN ('goose_db_version', 'sqlite_sequence')
			AND c.name IN (SELECT name FROM pragma_table_info(t.name, 'present')) GROUP BY t.name`)
	must(t, err)
	tables = map[string]int{}
	for _, table := range shared {
		execute(t, db, `DELETE FROM main.`+table[0])
		result, err := db.ExecContext(t.Context(), fmt.Sprintf(`INSERT INTO main.%s (%s) SELECT %[2]s FROM present.%[1]s`, table[0], table[1]))
		must(t, err)
		copied, err := result.RowsAffected()
		must(t, err)
		tables[table[0]] = int(copied)
	}
	return tables
}

func TestEveryEarlierSchemaIsMigratedWithItsData(t *testing.T) {
	t.Parallel()
	presentDir := t.TempDir()
	present := storeWithNote(t, presentDir)
	want, err := present.Report(t.Context(), tillKey)
	must(t, err)
	migrator, err := sqliteSchema.migrator(present.writer)
	must(t, err)
	sources := migrator.ListSources()
	for _, source := range sources[:len(sources)-1] {
		t.Run(source.Path, func(t *testing.T) {
			dir := t.TempDir()
			tables := writeEarlier(t, filepath.Join(dir, databaseFile), source.Version, filepath.Join(presentDir, databaseFile))
			if archive, err := Backup(t.Context(), dir, filepath.Join(dir, "backup")); err != nil || archive.Reports != 1 {
				t.Errorf("a backup before migrating gave %+v, %v", archive, err)
			}
			s, err := Open(t.Context(), dir)
			must(t, err)
			defer s.Close()
			for table, before := range tables {
				var after int
				must(t, s.reader.QueryRowContext(t.Context(), `SELECT count(*) FROM `+table).Scan(&after))
				if after != before {
					t.Errorf("%s had %d rows, and has %d", table, before, after)
				}
			}
			got, err := s.Report(t.Context(), tillKey)
			must(t, err)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
			_, err = s.PutOne(t.Context(), Entry{Report: Report{Title: "A later report"}})
			must(t, err)
			if faults, err := s.Check(t.Context()); err != nil || len(faults) > 0 {
				t.Errorf("the check gave %v, %v", faults, err)
			}
		})
	}
}

func TestNewerDatabaseIsLeftUntouched(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, journal string
		files         []string
	}{
		{"closed", "WAL", []string{""}},
		{"killed with its version in the log", "WAL", []string{"", "-wal"}},
		{"in another journal mode", "DELETE", []string{""}},
	} {
		t.Run(c.name, func(t *testing.T) {
			source, dir := t.TempDir(), t.TempDir()
			s := storeWithNote(t, source)
			must(t, s.reader.Close())
			execute(t, s.writer, `PRAGMA journal_mode = `+c.journal)
			execute(t, s.writer, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`)
			if len(c.files) == 1 {
				must(t, s.Close())
			}
			path, before := filepath.Join(dir, databaseFile), map[string][]byte{"-wal": nil, "-journal": nil}
			for _, side := range c.files {
				content, err := os.ReadFile(filepath.Join(source, databaseFile+side))
				must(t, errors.Join(err, os.WriteFile(path+side, content, 0o600)))
				before[side] = content
			}

			_, opening := Open(t.Context(), dir)
			_, backingUp := Backup(t.Context(), dir, filepath.Join(dir, "backup"))
			_, _, restoring := Restore(t.Context(), t.TempDir(), path, false)
			for _, err := range []error{opening, backingUp, restoring} {
				if err == nil || !strings.Contains(err.Error(), "newer release") {
					t.Errorf("got %v, want a refusal", err)
				}
			}
			for side, want := range before {
				if got, err := os.ReadFile(path + side); !bytes.Equal(got, want) || (err == nil) != (want != nil) {
					t.Errorf("%s was written", databaseFile+side)
				}
			}
		})
	}
}
