package digest

import (
	"regexp"
	"strings"
)

type markdown struct{}

var (
	// activeWord matches a word that CommonMark, GitHub or GitLab could act on. A
	// backslash stops neither a mention nor a reference, but a code span does.
	activeWord = regexp.MustCompile("[\\\\`*<>\\[\\]|~@#&$]|^[/:]|//|(?i:www\\.|gh-\\d)|[!%^][\\w\"]|\\b_|_\\b|[^\\w]_|[A-Z]-\\d")
	// blockMarker matches the start of a list, a rule or a heading's underline.
	blockMarker = regexp.MustCompile(`^(\d*)([-+=]|[.)](?: |$))`)
)

func (markdown) heading(level int, inline string) string {
	return strings.Repeat("#", level) + " " + inline
}

func (markdown) strong(inline string) string { return "**" + inline + "**" }

func (markdown) item(inline string, markers ...string) string {
	depth := len(markers) - 1
	return strings.Repeat("    ", depth) + markers[depth] + " " + inline
}

func (m markdown) text(s string) string {
	parts := strings.Split(s, " ")
	for i, word := range parts {
		if activeWord.MatchString(word) {
			parts[i] = m.code(word)
		}
	}
	return blockMarker.ReplaceAllString(strings.Join(parts, " "), `$1\$2`)
}

func (markdown) code(s string) string {
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	ticks := fence(s, 1)
	return ticks + " " + s + " " + ticks
}

func (markdown) block(s string) string {
	ticks := fence(s, 3)
	block := ticks + "\n" + s + "\n" + ticks
	if hasCommand(s) {
		return indented(block, " ") // rendering takes a fence's indent off its lines
	}
	return block
}

func (m markdown) link(label, address string) string {
	if label == address {
		return "<" + address + ">"
	}
	return "[" + m.text(label) + "](" + address + ")"
}

// fence returns a run of backticks that is longer than any in s.
func fence(s string, least int) string {
	run := 0
	for _, c := range []byte(s) {
		run++
		if c != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
