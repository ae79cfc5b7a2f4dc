package store_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestSavedPasteIsRedactedAndStaysUntilDeleted(t *testing.T) {
	t.Parallel()
	s := storeOf(t)
	for _, lifetime := range []time.Duration{0, time.Hour} {
		saved, err := s.SavePaste(t.Context(), store.Paste{Text: "password=pl4nted-s3cret\nERROR no ink"}, lifetime)
		storetest.Must(t, err)
		storetest.Must(t, s.Expire(t.Context(), time.Now()))
		p, err := s.Paste(t.Context(), saved.ID)
		storetest.Must(t, err)
		if strings.Contains(p.Text, "pl4nted") || !strings.HasSuffix(p.Text, "\nERROR no ink") || p.Expires.IsZero() != (lifetime == 0) || len(p.ID) < 26 {
			t.Errorf("saved for %v: got %+v", lifetime, p)
		}
		storetest.Must(t, s.DeletePaste(t.Context(), p.ID))
		if _, err := s.Paste(t.Context(), p.ID); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("reading a deleted paste gave %v", err)
		}
	}
}

func TestExpiredPasteIsHiddenAtOnceAndThenDeleted(t *testing.T) {
	t.Parallel()
	s := storeOf(t)
	p, err := s.SavePaste(t.Context(), store.Paste{Text: "ERROR no ink"}, -time.Second)
	storetest.Must(t, err)
	if _, err := s.Paste(t.Context(), p.ID); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("reading it gave %v", err)
	}
	storetest.Must(t, s.Expire(t.Context(), march))
	if err := s.DeletePaste(t.Context(), p.ID); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("deleting it gave %v", err)
	}
}

func TestBlankPasteIsRefused(t *testing.T) {
	t.Parallel()
	s := storeOf(t)
	for _, text := range []string{"", " \n", "\x00\n"} {
		if _, err := s.SavePaste(t.Context(), store.Paste{Text: text}, 0); !errors.Is(err, store.ErrInvalid) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
