package outcome

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/store"
)

// Notice is a part of a comment that a bot posted: a commit message, a
// change log, a code review, or the test results of a proposed patch.
type Notice struct {
	// Start and End are byte offsets in the comment.
	Start, End int
	// MayQuote is set when the notice relays what a person wrote about this
	// bug, so that a log in it is the bug's.
	MayQuote bool
}

// Bots are recognised by their wording rather than by their accounts: exports often
// lack authors, and the logs that a flake tracker posts are real failures.
var (
	// patchTest starts a precommit bot's verdict on a proposed patch.
	patchTest = startingWith(
		`[\\\s|(x/)*]*(?:\{color:\S+\})?[-+]1 overall(?:\{color\})?(?:\.\s+(?:Here are the results|GitHub Pull Request)|\*? \|)`,
		`(?:\{color:\w+\}Overall\{color\}.*\s+)?Here are the results of testing`,
		`[-+]1,?[^\n]*\s+[^\n]*(?:build and test|applied and successfully tested|could not apply)[^\n]* (?:latest attachment|against trunk)`,
	)
	// changeLog starts a list of all that an upload of a package fixed.
	changeLog = startingWith(
		`This bug was fixed in the package `,
		`(?:[\w-]+: .*\s+)*We believe that the bug you reported is fixed in`,
	)
	// relayedChange starts a bot's copy of a commit or a review.
	relayedChange = startingWith(
		`(?:[A-Z]+: )?Integrated in .*#\d+`,                                           // Hudson and Jenkins
		`Code changed in \S+\s+User:`,                                                 // Jenkins's SCM link
		`(?:Related fix|Fix) proposed to branch|Change abandoned by .* on branch`,     // Gerrit on Launchpad
		`Change \d+ (?:had a related patch set uploaded|(?:merged|abandoned) by)`,     // Gerrit on Phabricator
		`(?:CL|Change) https?://\S+ mentions this issue`,                              // gopherbot
		`\*\*(?:Related|Similar) (?:Issues|Code Changes|Documentation)[\w ]*\*\*`,     // gabyhelp
		`[Mm]entioned in (?:commit|merge request) \S+\s*$`,                            // GitLab
		`Commit \w+ in .* branch refs/heads/`,                                         // the ASF's git bot
		`Git[Hh]ub user \S+ (?:opened a pull request|commented on)`,                   // the ASF's GitHub bot
		`-{20,}\s+This is an automatically generated e-mail`,                          // Review Board
		`Commits? pushed to \S+ at http|Pushed by \S+:\s|Git commit [0-9a-f]{40} by `, // Bugzilla's push bots
		`The \S+ branch has been updated by `,                                         // GCC and Sourceware
		`A commit (?:in branch \S+ )?references this bug`,                             // FreeBSD
		`The bug has been (?:closed via|referenced in) the following commit`,          // Gentoo
		`The following revision refers to this bug`,                                   // Chromium
		`In (?:\[changeset:|\{\{\{\s*#!CommitTicketReference)|\(In \[\w+\]\)`,         // Trac
	)
	// relayedMention is GitLab's copy on Jira. It may start with anything, so it is slow to rule out without its gate.
	relayedMention = startingWith(`.{1,200}` + mentionGate + `\[?(?:a )?(?:commit|merge request)`)
	mergeNotice    = startingWith(mergeOpening + `\s*https?://\S+\s+(?:Committed|Submitter):`)
	signOff        = regexp.MustCompile(`This message (?:is|was) automatically generated`)
	// commitLine starts a line that belongs to a commit in Gerrit's notice.
	commitLine = startingWith(`[ \t]`, `commit [0-9a-f]{40}`, `(?:Reviewed|Committed|Submitter|Branch|Author|Date|Merge|Change-Id|[\w-]+-(?:[Bb]ug|[Bb]y)):`)
)

const mentionGate = " mentioned this issue in "

func startingWith(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)`)
}

// opening returns the start of a comment, which is enough to recognise a bot.
func opening(comment string) string {
	const length = 400
	comment = strings.TrimLeft(comment, " \r\n")
	return comment[:min(len(comment), length)]
}

// Notices returns what bots posted in one of r's comments, in order.
func Notices(r *store.Report, comment string) []Notice {
	switch head := opening(comment); {
	case patchTest.MatchString(head):
		if at := signOff.FindStringIndex(comment); at != nil {
			return []Notice{{End: at[1]}}
		}
		return []Notice{{End: len(comment)}}
	case changeLog.MatchString(head):
		return []Notice{{End: len(comment)}}
	case relayedChange.MatchString(head), strings.Contains(head, mentionGate) && relayedMention.MatchString(head):
		return commitNotices(passage{text: comment}, r.ID)
	}
	var notices []Notice
	for _, notice := range splitBefore(passage{text: comment}, mergeOpening) {
		if mergeNotice.MatchString(notice.text) {
			notices = append(notices, commitNotices(notice.slice(0, mergeLength(notice)), r.ID)...)
		}
	}
	return notices
}

// commitNotices gives each commit a notice of its own, because the notice of a
// merged branch lists the commits of many bugs.
func commitNotices(p passage, id string) []Notice {
	const headerAndCommit = 2
	pieces := splitBefore(p, "\ncommit ")
	notices := make([]Notice, len(pieces))
	for i, piece := range pieces {
		own := len(pieces) <= headerAndCommit || id != "" && strings.Contains(piece.text, id)
		notices[i] = Notice{Start: piece.offset, End: piece.offset + len(piece.text), MayQuote: own}
	}
	return notices
}

// mergeLength returns where Gerrit's notice ends and a person's words may start.
// A comment that the tracker cut short has no trailer, and is all notice.
func mergeLength(notice passage) int {
	if rest := afterMerge(notice); rest.found() {
		return rest.offset - notice.offset
	}
	end := strings.LastIndex(notice.text, "Change-Id:")
	if end < 0 {
		return len(notice.text)
	}
	for line := range strings.Lines(notice.text[end:]) {
		if strings.TrimSpace(line) != "" && !commitLine.MatchString(line) {
			break
		}
		end += len(line)
	}
	return end
}

// splitBefore cuts p before each marker that does not start it.
func splitBefore(p passage, marker string) (pieces []passage) {
	for p.found() {
		end := len(p.text)
		if next := strings.Index(p.text[1:], marker); next >= 0 {
			end = 1 + next
		}
		pieces, p = append(pieces, p.slice(0, end)), p.from(end)
	}
	return pieces
}
