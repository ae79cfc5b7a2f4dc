package digest

import (
	"regexp"
	"strings"
)

type plain struct{}

// wordJoiner is invisible. Plain text has no escapes, so it is inserted to keep a chat or a
// tracker from finding mentions, references and commands.
const wordJoiner = "\u2060"

var sigil = regexp.MustCompile(`(\B@)(\w)|(#)(\d)`)

func (plain) heading(_ int, inline string) string { return inline }

func (plain) strong(inline string) string { return inline }

func (plain) item(inline string, markers ...string) string {
	depth := len(markers) - 1
	return strings.Repeat("  ", depth) + markers[depth] + " " + inline
}

func (plain) text(s string) string {
	if hasCommand(s) {
		s = wordJoiner + s
	}
	return sigil.ReplaceAllString(s, "${1}${3}"+wordJoiner+"${2}${4}")
}

// code leaves a path as it is, so that it can be copied. It must not start a line.
func (p plain) code(s string) string { return strings.TrimPrefix(p.text(s), wordJoiner) }

func (plain) block(s string) string { return indented(s, "    ") }

func (p plain) link(label, address string) string {
	if label == address {
		return address
	}
	return p.text(label) + " <" + address + ">"
}
