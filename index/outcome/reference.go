package outcome

import (
	"net/url"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

type refKind uint8

// The kinds of reference, from the least useful as a fix to the most.
const (
	refNone refKind = iota
	refIssue
	refVersion
	refAdvisory
	refPull // a pull request, merge request or review, which may never have merged
	refCommit
)

// reference is something that a thread points at.
type reference struct {
	kind refKind
	name string // "commit 50cbd80", "pull request 12", an issue's id or a version
	link string // a URL or a bare commit id; empty when the thread gives neither
}

func (r reference) isChange() bool { return r.kind >= refAdvisory }

// linkShapes tell what a URL points at, from the text before its id. The first
// that fits wins.
var linkShapes = []struct {
	marker string
	kind   refKind
	noun   string
}{
	{"/pull/", refPull, "pull request "},
	{"/pulls/", refPull, "pull request "},
	{"/pull-requests/", refPull, "pull request "},
	{"/merge_requests/", refPull, "merge request "},
	{"/+merge/", refPull, "merge proposal "},
	{"/commit/", refCommit, ""},
	{"/commits/", refCommit, ""},
	{"/rev/", refCommit, ""},
	{"/changeset/", refCommit, ""},
	{"/revisions/", refCommit, ""},
	{"/+/", refCommit, ""},
	{";h=", refCommit, ""},
	{"id=", refCommit, ""},
	{"&rev=", refCommit, "revision "},
	{"revision=", refCommit, "revision "},
	{"/+/", refPull, "change "},
	{"/#/c/", refPull, "change "},
	{"/+bug/", refIssue, ""},
	{"/bugs/", refIssue, ""},
	{"/issues/", refIssue, ""},
	{"show_bug.cgi?id=", refIssue, ""},
}

// parseLink returns what an http or https URL points at.
func parseLink(link string) reference {
	for _, shape := range linkShapes {
		_, rest, ok := strings.Cut(link, shape.marker)
		if !ok {
			continue
		}
		id := leading(rest, lex.IsAlnum)
		switch {
		case shape.kind == refCommit && shape.noun == "":
			if isCommitID(id) {
				return commitRef(id, link)
			}
		case isNumber(id):
			return reference{shape.kind, shape.noun + id, link}
		}
	}
	last := lex.AfterLast(strings.TrimSuffix(link, "/"), "/")
	switch {
	case strings.Contains(link, "/errata/") && last != "errata":
		return reference{refAdvisory, "advisory " + strings.TrimSuffix(last, ".html"), link}
	case strings.Contains(link, "/browse/") && isIssueKey(last):
		return reference{refIssue, last, link}
	case isNumber(last) && (strings.Contains(link, "://review.") || strings.Contains(link, "gerrit")):
		return reference{refPull, "change " + last, link}
	}
	return reference{}
}

// parseWord returns what a word points at, given the word before it in lower
// case and the URL of the report that holds it.
func parseWord(word, previous, reportURL string) reference {
	if i := strings.IndexAny(word, "#!"); i >= 0 && isNumber(word[i+1:]) {
		if prefix := lower(word[:i]); prefix != "" && !strings.Contains(prefix, "/") {
			return parseNumber(word[i+1:], prefix, reportURL)
		}
		return parseShorthand(word[:i], word[i], word[i+1:], previous, reportURL)
	}
	switch {
	case isNumber(word):
		return parseNumber(word, previous, reportURL)
	case isCommitID(word):
		return commitRef(word, word)
	case isIssueKey(word):
		return reference{kind: refIssue, name: word}
	case isVersion(word):
		return reference{kind: refVersion, name: word}
	case word[0] == 'r' && len(word) > 4 && isNumber(word[1:]):
		return parseNumber(word[1:], "revision", reportURL)
	}
	return reference{}
}

// parseNumber reads a number by the noun before it: "bug 12", "PR 12".
func parseNumber(number, noun, reportURL string) reference {
	switch noun {
	case "bug", "issue", "ticket", "bz", "rhbz", "lp":
		return reference{kind: refIssue, name: number}
	case "pr", "pull", "request":
		return reference{refPull, "pull request " + number, siblingLink(reportURL, "", "/pull/", number)}
	case "mr":
		return reference{refPull, "merge request " + number, siblingLink(reportURL, "", "/-/merge_requests/", number)}
	case "revision", "rev":
		return reference{kind: refCommit, name: "revision " + number}
	}
	return reference{}
}

// parseShorthand reads "#12", "!12" and "owner/repo#12". Only the sentence can
// tell whether GitHub's "#12" is an issue or a pull request, so it is an issue
// that carries the link it would have as a pull request.
func parseShorthand(repo string, sign byte, number, previous, reportURL string) reference {
	if sign == '!' {
		return reference{refPull, "merge request " + number, siblingLink(reportURL, repo, "/-/merge_requests/", number)}
	}
	link := siblingLink(reportURL, repo, "/pull/", number)
	switch previous {
	case "comment", "build", "step", "line":
		return reference{}
	case "pr", "pull", "request":
		return reference{refPull, "pull request " + number, link}
	case "bug", "issue":
		link = ""
	}
	if repo != "" {
		number = repo + "#" + number
	}
	return reference{refIssue, number, link}
}

// asChange reads a GitHub shorthand as a pull request, as in "fixed by #12".
func (r reference) asChange() reference {
	if _, number, ok := strings.Cut(r.link, "/pull/"); ok && r.kind == refIssue {
		return reference{refPull, "pull request " + number, r.link}
	}
	return r
}

// siblingLink returns the URL of a pull or merge request on the forge that
// hosts a report, in the report's own repository unless repo names another. It
// is empty when the report is not on a forge that has such a route.
func siblingLink(reportURL, repo, route, number string) string {
	u, err := url.Parse(reportURL)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return ""
	}
	project, _, ok := strings.Cut(u.Path, "/issues/")
	project, gitlab := strings.CutSuffix(project, "/-")
	gitlab = gitlab || strings.Contains(u.Host, "gitlab")
	if !ok || strings.Count(project, "/") < 2 || gitlab == (route == "/pull/") {
		return ""
	}
	if repo != "" {
		project = "/" + repo
	}
	return u.Scheme + "://" + u.Host + project + route + number
}

const shortCommit = 7

func commitRef(id, link string) reference {
	return reference{refCommit, "commit " + id[:shortCommit], link}
}

// isCommitID accepts a whole or abbreviated hash. One of 32 digits is far more
// often a checksum or a UUID.
func isCommitID(s string) bool {
	return len(s) >= shortCommit && len(s) <= 40 && len(s) != 32 && lex.All(s, isHex) &&
		!isNumber(s) && strings.ContainsAny(s, "0123456789")
}

// isIssueKey accepts a Jira key such as PROJ-12.
func isIssueKey(s string) bool {
	project, number, _ := strings.Cut(s, "-")
	return len(project) > 1 && lex.IsUpper(project[0]) && project == strings.ToUpper(project) &&
		project != "UTF" && project != "SHA" && isNumber(number)
}

// isVersion accepts 4.5, v4.5.1 and 4.5.1-rc2.
func isVersion(s string) bool {
	major, rest, _ := strings.Cut(strings.TrimPrefix(s, "v"), ".")
	return isNumber(major) && rest != "" && (lex.IsDigit(rest[0]) || rest[0] == 'x')
}
