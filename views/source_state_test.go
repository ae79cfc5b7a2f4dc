package views

import (
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store"
)

func TestASourceWarnsOfWhatNeedsAnAdmin(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]struct {
		source store.Source
		status store.SourceStatus
	}{
		"Enter the token again":             {source: store.Source{TokenLost: true}},
		"Enter the secret again":            {source: store.Source{HookSecretLost: true}},
		"An admin deleted the tracker":      {status: store.SourceStatus{TrackerDeleted: true, Unreadable: 1}},
		"2 bugs and the comments of 1 bug,": {status: store.SourceStatus{Stored: 3, Missing: 2, Emptied: 1, Held: true}},
		"until a sync has made sure":        {status: store.SourceStatus{Stored: 3, Missing: 1}},
	} {
		if got := NewSourceState(&c.source, &c.status).Warnings; len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want one with %q", got, want)
		}
	}
}
