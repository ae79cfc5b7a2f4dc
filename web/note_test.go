package web

import (
	"net/url"
	"slices"
	"testing"

	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

const (
	lookalike       = "Set password=Rotate-4-me in the form."
	lookalikeHidden = "Set password=[REDACTED] in the form."
)

func storedNote(t *testing.T, s *Server) *store.Note {
	t.Helper()
	return call[browse.Report](t, s, get, voucherPath, "").Note
}

func TestNoteFormAsksBeforeItHidesAnything(t *testing.T) {
	t.Parallel()
	for choice, want := range map[string]string{"keep": lookalike, "hide": lookalikeHidden} {
		s := newServer(t, Config{Policy: personal}, voucherReport(t))
		fields := url.Values{"workaround": {lookalike}}
		wantPage(t, postForm(t, s, voucherPath+"/note", fields), 200, "Not saved yet", lookalike, lookalikeHidden)

		fields.Set("secrets", choice)
		fields.Set("shown", "some other lines")
		wantPage(t, postForm(t, s, voucherPath+"/note", fields), 200, "Not saved yet")
		if note := storedNote(t, s); note != nil {
			t.Errorf("%s: %+v was saved unseen", choice, note)
		}

		fields.Set("shown", lookalikeHidden)
		wantPage(t, postForm(t, s, voucherPath+"/note", fields), 303)
		if note := storedNote(t, s); note.Workaround != want {
			t.Errorf("%s: stored %+v", choice, note)
		}
	}
}

func TestNoteAPISaysWhatItHid(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: personal}, voucherReport(t))
	hid := call[teach.Done](t, s, put, voucherPath+"/note", `{"cause": "Skew", "fix": "`+lookalike+`"}`)
	if !slices.Equal(hid.Hidden, []string{lookalikeHidden}) || storedNote(t, s).Fix != lookalikeHidden {
		t.Errorf("got %+v", hid)
	}
	kept := call[teach.Done](t, s, put, voucherPath+"/note", `{"fix": "`+lookalike+`", "verbatim": true, "base": "`+hid.Edit.ID+`"}`)
	_, err := s.Store.RedactAgain(t.Context())
	storetest.Must(t, err)
	if len(kept.Hidden) > 0 || storedNote(t, s).Fix != lookalike {
		t.Errorf("got %+v, and stored %+v", kept, storedNote(t, s))
	}

	_, err = s.Store.AddSecretPattern(t.Context(), "Rotate-4-me")
	storetest.Must(t, err)
	_, err = s.Store.RedactAgain(t.Context())
	storetest.Must(t, err)
	if note := storedNote(t, s); note.Fix != lookalikeHidden || note.Verbatim {
		t.Errorf("the operator's pattern left %+v", note)
	}
}
