package outcome

import (
	"strings"

	"github.com/seenit-kb/seenit/store"
)

// afterUndoneFix is in the summary of a report whose fix did not hold. A stored outcome has no other sign of that.
const afterUndoneFix = ", after a fix that was disputed or undone"

// FixUndone reports whether an outcome from Read is that of a report whose fix was disputed or undone.
func FixUndone(o *store.Outcome) bool { return strings.Contains(o.Summary, afterUndoneFix) }
