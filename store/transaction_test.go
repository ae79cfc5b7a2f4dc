package store

import (
	"strings"
	"testing"
)

func TestAFailedStatementUndoesItsWriteAndStopsTheRest(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	s, err := Open(ctx, t.TempDir())
	must(t, err)
	defer s.Close()
	err = s.write(ctx, func(tx *writeTx) error {
		tx.exec(ctx, `UPDATE changes SET latest = 1`)
		tx.exec(ctx, `UPDATE absent SET latest = 2`)
		if changed := tx.exec(ctx, `UPDATE changes SET latest = 3`); changed != 0 {
			t.Errorf("a later statement changed %d rows", changed)
		}
		return ErrNotFound // as a caller that found no row would
	})
	if err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("got %v, want the statement's error", err)
	}
	if latest, err := s.LatestChange(ctx); latest != 0 || err != nil {
		t.Errorf("the latest change is %d, %v", latest, err)
	}
}
