package main

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/linear"
)

// writeLogs writes a log for each of some repositories, with two errors of which the one on causeLine is labelled.
func writeLogs(t *testing.T, causeLine int) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "logs.jsonl.gz")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	zipped := gzip.NewWriter(file)
	text := "error: the drawer is stuck\n" + strings.Repeat("counting coins\n", 8) + "error: the ledger is locked\n"
	for i := range 6 {
		log := labelledLog{ID: fmt.Sprintf("go/shop%d/1.log", i), Text: text, Cause: [][2]int{{causeLine, causeLine}}}
		err = errors.Join(err, json.NewEncoder(zipped).Encode(log))
	}
	if err := errors.Join(err, zipped.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWeightsFollowTheLabels(t *testing.T) {
	t.Parallel()
	for causeLine, favoursFirst := range map[int]bool{1: true, 10: false} {
		var stdout, stderr strings.Builder
		if err := run(t.Context(), []string{writeLogs(t, causeLine)}, &stdout, &stderr); err != nil {
			t.Fatal(err)
		}
		weights, err := linear.Parse(stdout.String())
		if got := weights["first_of_its_form"]; err != nil || (got > 0) != favoursFirst {
			t.Errorf("with the cause on line %d, first_of_its_form = %v, %v", causeLine, got, err)
		}
		if want := "6 logs; the cause is first in 1.000"; !strings.Contains(stderr.String(), want) {
			t.Errorf("with the cause on line %d, got %q, want %q", causeLine, stderr.String(), want)
		}
	}
}

func TestFolderWithoutLabelledLogsIsRefused(t *testing.T) {
	t.Parallel()
	if err := run(t.Context(), []string{t.TempDir()}, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "no log with a labelled cause") {
		t.Errorf("got %v", err)
	}
}
