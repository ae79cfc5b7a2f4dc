package outcome

import (
	"cmp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// mergeOpening starts Gerrit's notice of a merged commit.
const mergeOpening = "Reviewed: "

// merge is Gerrit's notice of a merged commit that cites the bug.
type merge struct {
	commit   reference
	review   reference
	branch   string
	changeID string // shared by a commit and its backports
	reverts  string // the name of the commit that this one undoes
	bugs     map[string]relation
	subject  passage
}

// readGerrit reads Gerrit's notices in a comment, and returns the text around
// them. It does not rely on line breaks, which a saved page may have lost.
func (t *thread) readGerrit(comment passage) (prose []passage) {
	if t.readReviewNotice(comment) {
		return nil
	}
	whole := comment.text
	for {
		start := strings.Index(comment.text, mergeOpening)
		if start < 0 {
			return append(prose, comment)
		}
		end := len(comment.text)
		if next := strings.Index(comment.text[start+1:], mergeOpening); next >= 0 {
			end = start + 1 + next
		}
		notice := comment.slice(start, end)
		before := whole[:len(whole)-len(comment.text)+start]
		quoted := strings.HasSuffix(strings.TrimRight(before, " "), ">")
		if m, ok := parseMerge(notice); ok && !quoted {
			t.addMerge(m)
			prose = append(prose, comment.slice(0, start), afterMerge(notice))
		} else {
			prose = append(prose, comment.slice(0, end))
		}
		comment = comment.from(end)
	}
}

// readReviewNotice reads a comment that says a change was proposed or abandoned.
func (t *thread) readReviewNotice(comment passage) bool {
	if !lex.HasAnyPrefix(comment.text, "Fix proposed to branch", "Related fix proposed to branch", "Change abandoned by") ||
		!strings.Contains(comment.text, "\nReview: ") {
		return false
	}
	link := field(comment.text, "Review:")
	review := changeAt(link)
	switch comment.text[0] {
	case 'F':
		t.announced[review.name] = closes
		t.proposal = comment.slice(0, strings.Index(comment.text, link)+len(link))
	case 'R':
		t.announced[review.name] = related
	default:
		t.ruleOut(review, comment)
		if link != "" && strings.HasSuffix(t.proposal.text, link) {
			t.proposal = passage{}
		}
	}
	return true
}

func parseMerge(notice passage) (merge, bool) {
	m := merge{
		commit:   changeAt(field(notice.text, "Committed:")),
		review:   changeAt(field(notice.text, "Reviewed:")),
		branch:   field(notice.text, "Branch:"),
		changeID: field(notice.text, "Change-Id:"),
	}
	if m.commit.kind != refCommit {
		return m, false
	}
	if id := leading(field(notice.text, "This reverts commit"), isHex); isCommitID(id) {
		m.reverts = commitRef(id, id).name
	}
	message := commitMessage(notice)
	m.subject, m.bugs = commitSubject(message), citedBugs(message.text)
	return m, true
}

// field returns the word that follows label in text.
func field(text, label string) string {
	_, rest, _ := strings.Cut(text, label)
	return leading(strings.TrimLeft(rest, " \t"), func(c byte) bool { return c > ' ' })
}

func changeAt(link string) reference {
	if !isLink(link) {
		return reference{}
	}
	return parseLink(leadingLink(link))
}

// commitMessage returns what follows the headers of a notice. They end with a
// date, which ends with a time zone such as +0100.
func commitMessage(notice passage) passage {
	date := strings.Index(notice.text, "Date:")
	if date < 0 {
		return notice
	}
	const zone = len(" +0100")
	rest := notice.from(date)
	for i := 0; i+zone <= len(rest.text) && rest.text[i] != '\n'; i++ {
		if lex.HasAnyPrefix(rest.text[i:], " +", " -") && isNumber(rest.text[i+2:i+zone]) {
			return rest.from(i + zone)
		}
	}
	_, rest = rest.cutLine()
	return rest
}

// commitSubject returns the first line of a message, or its first sentence if
// the line breaks are lost.
func commitSubject(message passage) passage {
	line := message.firstLine()
	for _, trailer := range []string{"Closes-Bug:", "Change-Id:"} {
		if i := strings.Index(line.text, trailer); i > 0 {
			line = line.slice(0, sentenceEnd(line.text[:i]))
		}
	}
	return line
}

// afterMerge returns the comments that were run together with a notice.
func afterMerge(notice passage) passage {
	trailer := strings.Index(notice.text, "Change-Id:")
	if trailer < 0 || strings.Contains(notice.text[:trailer], "\n") {
		return passage{}
	}
	return notice.from(trailer)
}

func (t *thread) addMerge(m merge) {
	t.merges = append(t.merges, m)
	if t.relationOf(m, nil) >= cites {
		t.objection = passage{}
	}
	if strings.HasSuffix(t.proposal.text, m.review.link) {
		t.proposal = passage{}
	}
}

// mergedFixes returns the merged commits that fix this bug, and rules out the rest.
func (t *thread) mergedFixes() []fix {
	changeIDs, undone := map[string]string{}, map[string]passage{}
	for _, m := range t.merges {
		if id, ours := changeIDs[m.reverts]; ours {
			undone[id] = m.subject
		}
		changeIDs[m.commit.name] = m.identity()
	}
	var fixes []fix
	common := commonBugs(t.merges)
	for _, m := range t.merges {
		_, undoesFix := changeIDs[m.reverts]
		revert, wasUndone := undone[m.identity()]
		relation := t.relationOf(m, common)
		if relation < cites || undoesFix || wasUndone && revert.after(m.subject) {
			t.ruleOut(m.commit, m.subject)
			t.ruleOut(m.review, m.subject)
			continue
		}
		f := fix{ref: m.commit, evidence: mentioned, backport: !lex.ContainsAny(m.branch, mainBranches...), passage: m.subject}
		if relation == closes {
			f.evidence = merged
		}
		fixes = append(fixes, f)
	}
	return fixes
}

// identity is the same for a commit and its backports.
func (m merge) identity() string { return cmp.Or(m.changeID, m.commit.name) }
