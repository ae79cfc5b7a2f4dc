package outcome

import (
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var (
	// patchTests mark a bot's report on a proposed patch.
	patchTests = []string{"results of testing the latest attachment", "-1 overall", "+1 overall"}
	// relayedReviews start a bot's copy of a code review, where "fixed" is said
	// of remarks on the patch.
	relayedReviews = []string{"Github user ", "GitHub user ", "-----------------------------------------------------------\nThis is an automatically"}
	// buildNotices start Hudson's or Jenkins's notice that a commit reached a branch.
	buildNotices = []string{"Integrated in ", "SUCCESS: Integrated in ", "FAILURE: Integrated in ", "ABORTED: Integrated in ", "UNSTABLE: Integrated in "}
)

// readNotices reads what bots wrote in a comment, and returns the rest.
func (t *thread) readNotices(comment passage) []passage {
	comment = comment.from(len(comment.text) - len(strings.TrimLeft(comment.text, " \r\n")))
	head := comment.text[:min(len(comment.text), 200)]
	line, rest := comment.cutLine()
	t.readMove(comment)
	announced := t.readReleaseNotice(comment)
	switch {
	case announced:
	case lex.HasAnyPrefix(head, buildNotices...):
		t.readCommitNotice(line.text, rest, rest.firstLine())
	case strings.HasPrefix(head, "Commit ") && strings.Contains(line.text, " branch refs/heads/"):
		_, message := rest.cutLine()
		t.readCommitNotice(line.text, comment, message.firstLine())
	case changeLog.MatchString(head):
		return []passage{line} // the rest is about many bugs
	case lex.ContainsAny(head, patchTests...), lex.HasAnyPrefix(head, relayedReviews...):
	default:
		return t.readGerrit(comment)
	}
	return nil
}

// readCommitNotice reads a notice that a bot posts on every issue that a commit
// message cites. The commit is for the issue that its subject names first.
func (t *thread) readCommitNotice(header string, body, subject passage) {
	if len(subject.text) > maxLine {
		return
	}
	var s statement
	s.parse(subject, "")
	first := slices.IndexFunc(s.words, func(w word) bool { return w.ref != nil && w.ref.kind == refIssue })
	if first < 0 || t.id != "" && s.words[first].ref.name != t.id || s.hasBetween(0, first+3, cueUnfinished) {
		return
	}
	if slices.ContainsFunc(s.words[:min(first+3, len(s.words))], func(w word) bool { return strings.HasPrefix(w.text, "revert") }) {
		t.revertAll(subject)
		return
	}
	backport := !lex.ContainsAny(lower(header), mainBranches...)
	t.addFix(fix{ref: noticedCommit(body.text), evidence: merged, backport: backport, passage: subject})
}

// noticedCommit returns the first commit that a notice links, or else the first
// that it names.
func noticedCommit(notice string) reference {
	var commit reference
	for _, w := range appendWords(nil, notice[:min(len(notice), 2*maxLine)], "") {
		if w.ref == nil || w.ref.kind != refCommit {
			continue
		}
		if isLink(w.ref.link) {
			return *w.ref
		}
		if commit.kind == refNone {
			commit = *w.ref
		}
	}
	return commit
}
