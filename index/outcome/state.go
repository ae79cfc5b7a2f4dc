package outcome

import (
	"strings"
	"unicode"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/store"
)

// state is what a report's fields say, in terms common to all trackers.
type state uint8

const (
	stateUnknown state = iota
	stateOpen
	stateInReview   // open, with a fix proposed
	stateClosed     // with no reason given
	stateNotPlanned // closed without a fix, with no reason given
	stateMoved      // to another project or tracker
	stateUnreleased // fixed, but not yet shipped
	stateFixed
	stateDuplicate
	stateNotABug
	stateWontFix
	stateUndiagnosed
)

// The tables below spell each word as fold does.

// resolutions say why a report was closed. Some trackers give them as a status.
var resolutions = byWord(map[state]string{
	stateFixed: `fixed fixreleased errata currentrelease nextrelease rawhide released implemented
		delivered doneerrata shipped`,
	stateDuplicate: `duplicate duplicated dup dupe`,
	stateNotABug: `notabug invalid notaproblem notanissue notourbug bydesign asdesigned worksasdesigned
		worksasintended workingasintended worksasexpected expectedbehavior expectedbehaviour
		intendedbehavior informationprovided usererror`,
	stateWontFix: `wontfix wontdo willnotfix cantfix opinion deferred later remind rejected declined
		obsolete outofscope wontimplement`,
	stateUndiagnosed: `insufficientdata worksforme cannotreproduce cantreproduce notreproducible
		unreproducible unabletoreproduce incomplete expired eol inactive stale abandoned autoclosed
		timedout needsmoreinfo noresponse outofdate`,
	stateNotPlanned: `notplanned cancelled canceled`,
	stateClosed:     `done completed resolved upstream`,
	stateMoved:      `moved migrated transferred`,
})

// statuses say where a report stands in its workflow.
var statuses = byWord(map[state]string{
	stateOpen: `new open opened reopened unconfirmed confirmed assigned triaged triage needstriage
		incomplete inprogress ondev needinfo needsinfo feedback todo backlog accepted blocked onhold
		selectedfordevelopment investigating planning waiting`,
	stateInReview:   `post patchavailable inreview codereview review underreview reviewable`,
	stateUnreleased: `modified onqa releasepending fixcommitted`,
	stateFixed:      `verified`,
	stateClosed:     `closed`,
})

// byWord inverts a table of words that are separated by white space.
func byWord(table map[state]string) map[string]state {
	states := make(map[string]state)
	for s, words := range table {
		for word := range strings.FieldsSeq(words) {
			states[word] = s
		}
	}
	return states
}

// fold keeps a field's letters, in lower case, so that "Won't Fix", "WONTFIX"
// and "wont-fix" agree.
func fold(field string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, field)
}

func stateOf(r *store.Report) state {
	status, resolution := fold(r.Status), resolutions[fold(r.Resolution)]
	// A Jira issue can be linked as a duplicate and still get a fix of its own.
	if r.DuplicateOf != "" && resolution != stateFixed {
		return stateDuplicate
	}
	if r.MovedTo != "" {
		return stateMoved
	}
	s := statusState(status)
	if resolution != stateUnknown && status != "reopened" && (resolution != stateClosed || s < stateClosed) {
		s = resolution
	}
	if s == stateClosed || s == stateNotPlanned {
		return labelState(r.Labels, s)
	}
	return s
}

// statusState reads a status, which may end in a resolution: "CLOSED ERRATA".
func statusState(status string) state {
	if s, ok := statuses[status]; ok {
		return s
	}
	if s, ok := resolutions[status]; ok {
		return s
	}
	for _, prefix := range []string{"closed", "resolved", "verified"} {
		if rest, ok := strings.CutPrefix(status, prefix); ok {
			return max(resolutions[strings.TrimPrefix(rest, "as")], stateClosed)
		}
	}
	return stateUnknown
}

// labelState lets a label, such as "wontfix" or "triage/duplicate", say why a
// report was closed.
func labelState(labels []string, closed state) state {
	for _, label := range labels {
		if s := resolutions[fold(lex.AfterLast(label, "/:"))]; s >= stateDuplicate || s == stateFixed && closed == stateClosed {
			return s
		}
	}
	return closed
}

// declined reports whether the fields say that no fix was made.
func (s state) declined() bool { return s == stateNotPlanned || s >= stateNotABug }

// confirmsFix reports whether the fields say that a fix was made.
func (s state) confirmsFix() bool { return s == stateFixed || s == stateUnreleased }
