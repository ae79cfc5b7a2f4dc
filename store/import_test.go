package store_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/redact"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestAFailedImportKeepsNoPartOfASecretAtTheCut(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, t.TempDir())
	_, err := s.AddSecretPattern(t.Context(), `TILL-\d{20}`)
	storetest.Must(t, err)
	redactor, err := s.Redactor(t.Context())
	storetest.Must(t, err)
	var im store.Import
	im.End(errors.New(strings.Repeat("x ", 290)+"TILL-12345678901234567890"+strings.Repeat(" y", 50)), redactor)
	id, err := s.AddImport(t.Context(), &im)
	storetest.Must(t, err)
	stored, err := s.Import(t.Context(), id)
	storetest.Must(t, err)
	if !strings.Contains(stored.Error, redact.Mark) || strings.Contains(im.Error+stored.Error, "12345") || !strings.HasSuffix(stored.Error, "…") {
		t.Errorf("the error is %q", stored.Error)
	}
}
