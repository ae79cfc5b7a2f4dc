package outcome

import (
	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/store"
)

// thread is what a report's messages have established, read in order. A later
// message can take back what an earlier one said.
type thread struct {
	report *store.Report
	id     string // empty when the tracker's id for the report is not known

	fixes     []fix
	merges    []merge
	ruledOut  map[string]passage // changes by name, with where each was reverted, abandoned or called partial
	offered   map[string]reference
	announced map[string]relation // what Gerrit called a change when it was proposed
	landed    map[string]bool     // changes by name that someone says were merged
	reverted  map[string]bool     // changes by name that someone says were reverted
	releases  []release
	pending   pendingLinks
	proposal  passage
	disputed  passage // the last statement that the bug remained after a fix
	objection passage // the last dispute or revert of a fix, unless another fix followed

	duplicate duplicate
	movedTo   string
	move      passage

	advice     passage // waiting for someone to confirm it
	workaround passage

	reasons       map[state]passage
	closed        passage
	closingReason state // the reason that came with closing, if any did
}

func readThread(r *store.Report) *thread {
	t := &thread{
		report:    r,
		ruledOut:  map[string]passage{},
		offered:   map[string]reference{},
		announced: map[string]relation{},
		landed:    map[string]bool{},
		reverted:  map[string]bool{},
		reasons:   map[state]passage{},
	}
	if !store.IsTextID(r.ID) {
		t.id = r.ID
	}
	t.readDescription()
	var s statement
	for i, c := range r.Comments {
		t.pending = pendingLinks{}
		for _, prose := range t.readNotices(passage{part: store.Part(i + 1), text: c.Body}) {
			for sentence := range sentences(prose) {
				s.parse(sentence, r.URL)
				t.readStatement(&s)
			}
		}
	}
	return t
}

// readDescription looks only for a workaround. A description is written before the outcome, and the
// changes that it names are suspected causes.
func (t *thread) readDescription() {
	if !lex.ContainsAny(t.report.Body, "orkaround", "ORKAROUND", "ork around", "ork-around", "orked around") {
		return
	}
	var s statement
	for sentence := range sentences(passage{text: t.report.Body}) {
		s.parse(sentence, t.report.URL)
		t.readHeading(&s)
		for _, m := range s.cues {
			if m.cue == cueWorkaround {
				t.readWorkaround(&s, m)
			}
		}
	}
}

func (t *thread) readStatement(s *statement) {
	t.readPendingLinks(s)
	t.readShortDenial(s)
	t.readHeading(s)
	for _, m := range s.cues {
		switch m.cue {
		case cueFixedBy, cueFixIs:
			t.readFixedBy(s, m)
		case cueFixes:
			t.readFixes(s, m)
		case cueFixed:
			t.readFixed(s, m)
		case cueReleased:
			t.readReleased(s, m)
		case cueLanded:
			t.readLanded(s, m)
		case cuePushedBy, cueAdvisory:
			t.readAnnouncement(s, m)
		case cueProposed:
			t.readProposal(s, m)
		case cueReverted, cueAbandoned:
			t.readWithdrawal(s, m)
		case cueReopened, cueRelapse:
			t.readRelapse(s, m)
		case cueRecurred, cueAgain, cueStill:
			t.readRecurrence(s, m)
		case cueDuplicate, cueNotDuplicate:
			t.readDuplicate(s, m)
		case cueReproduced:
			t.readReproduction(s, m)
		case cueDistinct:
			t.readDistinction(s, m)
		case cueMisfiled:
			t.readMisfiling(s, m)
		case cueWorkaround, cueSelfHelp:
			t.readWorkaround(s, m)
		case cueAdvice:
			t.readAdvice(s, m)
		case cueConfirmed:
			t.readConfirmation(s, m)
		case cueClosing, cueNotABug, cueWontFix, cueUndiagnosed, cueExpired:
			t.readClosing(s, m)
		}
	}
}
