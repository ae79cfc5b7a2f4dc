package digest

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

type jira struct{}

// jiraEscapable holds the characters that a backslash escapes in wiki markup. Before any other the backslash
// is shown, and two backslashes break the line, so other characters need entities.
const jiraEscapable = "-#*_+?^~|{}[]()!@"

var (
	jiraLineMarker = regexp.MustCompile(`^(/|(?i:h[1-6]|bq)\.)`)
	noformat       = regexp.MustCompile(`(?i)\{(noformat)`)
)

func (jira) heading(level int, inline string) string { return fmt.Sprintf("h%d. %s", level, inline) }

func (jira) strong(inline string) string { return "*" + inline + "*" }

func (jira) item(inline string, markers ...string) string {
	bullets := bytes.Repeat([]byte("#"), len(markers))
	for i, marker := range markers {
		if marker == "-" {
			bullets[i] = '*'
		}
	}
	return string(bullets) + " " + inline
}

func (jira) text(s string) string {
	var b strings.Builder
	for i, r := range s {
		// A colon within a word can make an address or an emoticon.
		active := r == ':' && i+1 < len(s) && !strings.ContainsRune(" 0123456789", rune(s[i+1]))
		switch {
		case active, r == '\\', r == '&', r == '<', i == 0 && jiraLineMarker.MatchString(s):
			fmt.Fprintf(&b, "&#%d;", r)
		case strings.ContainsRune(jiraEscapable, r):
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// code escapes its text, since markup is live between double braces.
func (j jira) code(s string) string { return "{{" + j.text(s) + "}}" }

// block breaks a closing tag with a space, since nothing can be escaped there.
func (jira) block(s string) string {
	if hasCommand(s) {
		s = indented(s, " ")
	}
	return "{noformat}\n" + noformat.ReplaceAllString(s, "{ $1") + "\n{noformat}"
}

func (j jira) link(label, address string) string {
	if label == address {
		return "[" + address + "]"
	}
	// A link is split at these before its label's escapes are read.
	label = strings.NewReplacer("|", "/", "[", "(", "]", ")").Replace(label)
	return "[" + j.text(label) + "|" + address + "]"
}
