package reply

import (
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote/remotetest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestADuplicatesFixIsToldOnlyIfThatMayBeNamed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		private, confidential, hiddenSinceSync, told bool
	}{
		"public":                    {told: true},
		"with private comments":     {private: true},
		"confidential":              {private: true, confidential: true},
		"hidden since it last read": {hiddenSinceSync: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			open, fixed := earlier(), earlier()
			open.Notes, open.Closed = nil, false
			fixed.ID, fixed.Body, fixed.Confidential = 7, "No log.", c.confidential
			b := newBench(t, func(src *store.Source) { src.Answer, src.Private = store.AnswerOn, c.private }, open, fixed)
			link := &store.Link{Original: store.Key{Tracker: "till", ID: "1"}, Duplicate: true}
			storetest.Teach(t, b.Store, store.Key{Tracker: "till", ID: "7"}, store.Annotation{Link: link})
			filed := []remotetest.Issue{later()}
			if c.hiddenSinceSync {
				fixed.Confidential, fixed.Updated = true, time.Now().Add(-24*time.Hour)
				filed = append(filed, fixed)
			}
			comment := b.posted(filed...)
			if !strings.Contains(comment, "`#1`") || strings.Contains(comment, commit) != c.told || strings.Contains(comment, "`#7`") != c.told {
				t.Errorf("posted %q", comment)
			}
		})
	}
}
