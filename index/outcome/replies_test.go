package outcome_test

import (
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/outcome"
	"github.com/seenit-kb/seenit/store"
)

// checkKind checks the outcome of a thread with no status, whose comments " // " separates.
func checkKind(t *testing.T, thread string, want store.OutcomeKind) {
	t.Helper()
	r := &store.Report{Key: store.Key{ID: "4100"}, URL: "https://github.com/example/app/issues/4100"}
	for body := range strings.SplitSeq(thread, " // ") {
		r.Comments = append(r.Comments, store.Comment{Body: body})
	}
	if got := outcome.Read(r); got.Kind != want {
		t.Errorf("%q reads as %s, want %s", thread, got.Kind, want)
	}
}

var remedies = map[string]store.OutcomeKind{
	"The workaround is to clear the cache.": store.Workaround,
	"This is fixed in 4.3.":                 store.Fixed,
}

func TestReadTakesBackARemedyThatFailed(t *testing.T) {
	t.Parallel()
	for _, reply := range []string{
		"Did that and it crashed on startup again.", "It came back after a day.", "The crash has come back.",
		"The problem is back.", "It's back.", "The error reappeared this morning.", "It keeps crashing.", "It still hangs.",
		"That made no difference.", "It didn't make any difference.", "Nothing changed.", "No change.",
		"Tried it without success.", "It failed anyway.", "I got the error again.", "Spoke too soon.",
		"It was fine until it froze again.", "That worked, but it died two days later.", "It continues to fail.",
		"I did not touch anything and it happened again.", "Doesn't work.", "It only helped for an hour.",
		"I can still reproduce this.", "I'm getting the same error.", "Still the same.", "It didn't seem to make a difference.",
	} {
		for remedy := range remedies {
			checkKind(t, remedy+" // Which version? // 4.3 // "+reply, store.Unknown)
		}
	}
}

func TestReadKeepsARemedyThatHeld(t *testing.T) {
	t.Parallel()
	for _, reply := range []string{
		"I tried it and it has not crashed again.", "It never came back.", "It works again.", "Thanks again!",
		"Tell us if it happens again.", "Has it crashed again?", "When it fails again, attach the log.",
		"I ran the failing test again and it passes.", "If I remove it, the error comes back.", "It still works.",
		"Before that it kept crashing.", "It crashes again without it.", "No change is needed in the client.",
		"It is back to normal.", "I no longer get the error.", "The setting persists across restarts.",
	} {
		for remedy, kind := range remedies {
			checkKind(t, remedy+" // "+reply, kind)
		}
	}
}

func TestReadIsNotMisled(t *testing.T) {
	t.Parallel()
	for _, thread := range []string{
		"*** Bug 5200 has been marked as a duplicate of this bug. ***",
		"Duplicate of bug 5200. // No, bug 5200 is a different problem.",
		"Duplicate of #52 // This isn't the same issue as #52.",
		"Duplicate of #52 // I don't think this is a duplicate.",
		"Marking as a duplicate of bug 5200. // ** This bug is no longer a duplicate of bug 5200",
		"The insert fails with a duplicate of 10001 in the key column.",
		"Potential duplicate of APP-52.",
		"Fixed in 4.3. // Sorry, wrong bug.",
		"Fixed in 4.3. // No, it isn't.",
		"Fixed in 4.3. // I can reproduce this on 4.3.",
		"Fixed by #52 // #52 is unrelated to this.",
		"Fixed in 4.3. // This regressed in 4.4.",
		"The typo in the title is fixed.",
		"I fixed the formatting of the description.",
		"The release notes say this was fixed in 4.3.",
		"Any chance this gets fixed in 4.3",
		"Was this fixed in 4.3",
		"Is there any workaround for this is what I want to know?",
		"I wish this was fixed in 4.3.",
		"Committed to my branch for testing.",
		"Pushed a new patch addressing the review comments.",
		"The workaround is none that I know of.",
		"The suggested workaround is not working.",
		"The workaround was useless.",
		"As a workaround I tried clearing the cache, but it failed.",
		"Try clearing the cache. // It worked before the upgrade.",
		"Try clearing the cache. // That worked for a while, then it broke.",
		"Restarting it fixed the problem for about ten minutes.",
		"Restarting it fixed the problem. // Never mind, it happened again.",
	} {
		checkKind(t, thread, store.Unknown)
	}
}
