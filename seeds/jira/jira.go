// Package jira reads Jira's exports: XML, and the issues of REST versions 2 and 3.
// It is also the client of Jira Cloud and Data Center.
package jira

import (
	"errors"
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/store/lists"
)

const source = "jira"

var errNoKey = errors.New(`the issue has no "key", such as APP-12`)

// projectOf returns the project's key, which every export tells, unlike its name.
func projectOf(issueKey string) string {
	return issueKey[:max(0, strings.LastIndexByte(issueKey, '-'))]
}

// titleOf returns an issue's title. The key stands in if the issue has no text at all, as when it came from an empty mail.
func titleOf(key, summary, body string) string {
	summary = strings.TrimSpace(summary)
	if summary == "" && body == "" {
		return key
	}
	return summary
}

// duplicateWord finds the name of the resolution and of the link type, which sites translate.
var duplicateWord = regexp.MustCompile(`(?i)dupli|doublon|dubbel|дубл|重复|重複|중복`)

// link leads from an issue to another.
type link struct {
	// kind names the link's type, and phrase this direction of it: "is duplicated by".
	kind, phrase string
	outward      bool
	key          string
}

// leadsToOriginal reports whether the link points from a duplicate to its original. The phrase
// counts before the direction, since sites define their own link types.
func (l link) leadsToOriginal() bool {
	phrase := strings.ToLower(l.phrase)
	switch {
	case l.key == "", !duplicateWord.MatchString(l.kind), strings.HasSuffix(phrase, " by"):
		return false
	case phrase == "duplicates", strings.HasSuffix(phrase, "duplicate of"):
		return true
	default:
		return l.outward
	}
}

// original returns the issue that one with this state and these links duplicates.
// A link alone does not tell: such an issue may still get a fix of its own.
func original(status, resolution string, links []link) string {
	if !duplicateWord.MatchString(resolution) && !duplicateWord.MatchString(status) {
		return ""
	}
	return lists.Find(links, link.leadsToOriginal).key
}
