package outcome

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/store"
)

// moveNote is the whole of GitLab's note on an issue that was moved to another project.
var moveNote = regexp.MustCompile(`^[Mm]oved to ([\w./-]+#\d+)$`)

// readMove reads GitLab's note of a move, and the one that a moved issue's successor gets.
func (t *thread) readMove(comment passage) {
	text := strings.TrimSpace(comment.text)
	if m := moveNote.FindStringSubmatch(text); m != nil {
		t.movedTo, t.move = m[1], comment
	} else if strings.HasPrefix(text, "moved from ") {
		// The new issue gets copies of the old one's notes.
		t.movedTo, t.move = "", passage{}
	}
}

// asMoved returns the ending of a moved report. The outcome is unknown, because the thread continues
// in the other report.
func (t *thread) asMoved() ending {
	place := cmp.Or(t.report.MovedTo, t.movedTo, "another project or tracker")
	if t.workaround.found() {
		return ending{kind: store.Workaround, summary: "Workaround given; moved to " + place, passage: t.workaround}
	}
	return ending{kind: store.Unknown, summary: "Moved to " + place, passage: t.move}
}
