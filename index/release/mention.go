package release

import (
	"iter"
	"slices"
	"strings"
)

// mention is a version in a text, with what stands around it.
type mention struct {
	version
	// name holds the few words before it, and names the ways to read them.
	name  string
	names [][]string
	// joint is what stands between the name and the version.
	joint string
	// labelled is set when the word "version" introduces it, and alone when that
	// starts the line and names no software.
	labelled, alone bool
	// speaker is the line before a version that a program gives as it starts, with the logger's name in it.
	speaker string
	// rest is the start of what follows it.
	rest string
	line int
}

var (
	// These words make a version a requirement or a piece of history.
	wordsBefore = vocabularyOf("since in to from before after until than as of with for require requires required requirement need needs " +
		"min minimum max maximum least latest new newer newest expected supported supports target fix fixed")
	wordsAfter = vocabularyOf("or and required available onwards")
	// These may stand before "version" and leave it the version of whatever wrote the log.
	neutralWords  = vocabularyOf("server cluster product app application build release current installed running")
	startingWords = vocabularyOf("starting started booting launching")
	// These follow a name in package lists and in libvirt's XML.
	nameSuffixes = []string{":jar", ":package", ".noarch", ".x86_64", ".aarch64", ":amd64", ":arm64", ":all"}
)

// mentions yields each version in a text, with its line counted from 0.
func mentions(text string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		line, start, previous := 0, 0, 0
		for at := 0; at < len(text); at++ {
			if text[at] == '\n' {
				line, start, previous = line+1, at+1, start
			}
			if !isDigit(text[at]) {
				continue
			}
			end := at + span(text[at:], isDigit)
			if end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
				v, length, ok := parseVersion(text[at:])
				end = max(end, at+length)
				m := mention{version: v, line: line, rest: text[end:min(end+20, len(text))]}
				if ok && m.readName(text[start:at], text[previous:start]) && !yield(m) {
					return
				}
			}
			at = end - 1
		}
	}
}

// readName reads the line before a version. It returns false for the tail of a longer word.
func (m *mention) readName(before, previousLine string) bool {
	const maxLength = 100
	before = before[max(0, len(before)-maxLength):]
	if rest, ok := cutEpoch(before); ok {
		before, m.packaged = rest, true
	}
	switch n := spanBack(before, isAlnum); {
	case n == 1 && before[len(before)-1]|0x20 == 'v':
		before = before[:len(before)-1]
	case n > 1 && n == spanBack(before, isLetter): // go1.22.1
		m.name, m.joint = before[len(before)-n:], "-"
		return true
	case n > 0, strings.HasSuffix(before, "."):
		return false
	}
	before, m.joint = cutJoint(before)
	before = strings.TrimSuffix(before, " is")
	if n := spanBack(before, isLetter); strings.EqualFold(before[len(before)-n:], "version") {
		m.labelled = true
		before, _ = cutJoint(before[:len(before)-n])
		m.alone = spanBack(before, func(c byte) bool { return !isLetter(c) }) == len(before) || neutralWords.has(strings.TrimLeft(before, " \t>#*"))
	}
	for _, suffix := range nameSuffixes {
		before = strings.TrimSuffix(before, suffix)
	}
	if module, ok := strings.CutSuffix(before[:len(before)-spanBack(before, isDigit)], "/v"); ok {
		before = module // module/v2@v2.1.0
	}
	m.name = strings.TrimSpace(before[len(before)-spanBack(before, isNameByte):])
	if m.labelled && slices.ContainsFunc(words(m.name), startingWords.has) {
		m.speaker = before
	}
	if before == "" && !m.labelled {
		m.name = versionCommand(previousLine)
	}
	if m.alone {
		if name := packageName(previousLine); name != "" {
			m.name, m.alone = name, false
		}
	}
	return true
}

// cutEpoch removes the "2:" that a distribution puts before a package's version.
func cutEpoch(before string) (string, bool) {
	rest, ok := strings.CutSuffix(before, ":")
	if !ok || spanBack(rest, isDigit) != 1 {
		return before, false
	}
	rest = rest[:len(rest)-1]
	return rest, rest == "" || strings.IndexByte(" \t(-=", rest[len(rest)-1]) >= 0
}

// versionCommand names what "till --version" prints the version of. That may be
// a client with numbers of its own, so the name is of a part of the product.
func versionCommand(line string) string {
	const maxLength = 100
	fields := strings.Fields(line[max(0, len(line)-maxLength):])
	if n := len(fields); n > 1 && strings.TrimLeft(fields[n-1], "-") == "version" {
		return fields[n-2] + "-cli"
	}
	return ""
}

func isNameByte(c byte) bool { return isAlnum(c) || c == '-' || c == '_' || c == ' ' }

func cutJoint(s string) (before, joint string) {
	n := spanBack(s, func(c byte) bool { return strings.IndexByte(" \t-_=@:/\"'(", c) >= 0 })
	return s[:len(s)-n], s[len(s)-n:]
}

// packageName reads the line that package managers print above "Version:".
func packageName(line string) string {
	const maxLength = 100
	line = strings.TrimSpace(line[:min(len(line), maxLength)])
	if n := span(line, isLetter); line[:n] == "Name" || line[:n] == "Package" {
		return strings.TrimLeft(line[n:], " \t:=")
	}
	return ""
}

// isRunning reports whether a log's mention reads as the version of something that ran.
func (m *mention) isRunning() bool {
	if m.stage == series || strings.HasSuffix(m.text, "+") || (m.name == "" && !m.alone && m.count == 2) {
		return false
	}
	if !m.labelled && !m.packaged {
		tight := m.joint == "-" || m.joint == "==" || m.joint == "@"
		if (m.count == 4 && m.stage != preview && m.stage != snapshot) || (m.count == 2 && !tight && !m.isYear()) {
			return false // an address, or a number with decimals
		}
	}
	next := strings.TrimPrefix(strings.TrimLeft(m.rest, " "), "is ")
	if wordsAfter.has(next[:span(next, isLetter)]) {
		return false
	}
	for word := range strings.FieldsSeq(m.name) {
		if wordsBefore.has(word) && !m.packaged {
			return false
		}
	}
	return true
}
