package release

import (
	"iter"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// mention is a version in a text, with what stands around it.
type mention struct {
	version
	// name holds the few words before the version, and names holds the product names that they could be.
	name  string
	names [][]string
	// separator is what stands between the name and the version.
	separator string
	// labelled is set when the word "version" introduces it, and alone when that
	// starts the line and names no software.
	labelled, alone bool
	// startupLine is the text before a version that a program prints as it starts. It includes the
	// logger's name.
	startupLine string
	// rest is the start of what follows it.
	rest string
	line int
}

var (
	// These words make a version a requirement or a piece of history.
	wordsBefore = lex.NewWordSet("since in to from before after until than as of with for require requires required requirement need needs " +
		"min minimum max maximum least latest new newer newest expected supported supports target fix fixed")
	wordsAfter = lex.NewWordSet("or and required available onwards")
	// After these words, "version" still means the version of the program that wrote the log.
	neutralWords  = lex.NewWordSet("server cluster product app application build release current installed running")
	startingWords = lex.NewWordSet("starting started booting launching")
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
			if !lex.IsDigit(text[at]) {
				continue
			}
			end := at + lex.Span(text[at:], lex.IsDigit)
			if end+1 < len(text) && text[end] == '.' && lex.IsDigit(text[end+1]) {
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
	switch n := spanBack(before, lex.IsAlnum); {
	case n == 1 && before[len(before)-1]|0x20 == 'v':
		before = before[:len(before)-1]
	case n > 1 && n == spanBack(before, lex.IsLetter): // go1.22.1
		m.name, m.separator = before[len(before)-n:], "-"
		return true
	case n > 0, strings.HasSuffix(before, "."):
		return false
	}
	before, m.separator = cutSeparator(before)
	before = strings.TrimSuffix(before, " is")
	if n := spanBack(before, lex.IsLetter); strings.EqualFold(before[len(before)-n:], "version") {
		m.labelled = true
		before, _ = cutSeparator(before[:len(before)-n])
		m.alone = spanBack(before, func(c byte) bool { return !lex.IsLetter(c) }) == len(before) || neutralWords.HasFold(strings.TrimLeft(before, " \t>#*"))
	}
	for _, suffix := range nameSuffixes {
		before = strings.TrimSuffix(before, suffix)
	}
	if module, ok := strings.CutSuffix(before[:len(before)-spanBack(before, lex.IsDigit)], "/v"); ok {
		before = module // module/v2@v2.1.0
	}
	m.name = strings.TrimSpace(before[len(before)-spanBack(before, isNameByte):])
	if m.labelled && slices.ContainsFunc(words(m.name), startingWords.HasFold) {
		m.startupLine = before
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
	if !ok || spanBack(rest, lex.IsDigit) != 1 {
		return before, false
	}
	rest = rest[:len(rest)-1]
	return rest, rest == "" || strings.IndexByte(" \t(-=", rest[len(rest)-1]) >= 0
}

// versionCommand returns "till-cli" for a line such as "till --version". The client may have its own
// version numbers, so it is named as a part of the product.
func versionCommand(line string) string {
	const maxLength = 100
	fields := strings.Fields(line[max(0, len(line)-maxLength):])
	if n := len(fields); n > 1 && strings.TrimLeft(fields[n-1], "-") == "version" {
		return fields[n-2] + "-cli"
	}
	return ""
}

func isNameByte(c byte) bool { return lex.IsAlnum(c) || c == '-' || c == '_' || c == ' ' }

func cutSeparator(s string) (before, separator string) {
	n := spanBack(s, func(c byte) bool { return strings.IndexByte(" \t-_=@:/\"'(", c) >= 0 })
	return s[:len(s)-n], s[len(s)-n:]
}

// packageName reads the line that package managers print above "Version:".
func packageName(line string) string {
	const maxLength = 100
	line = strings.TrimSpace(line[:min(len(line), maxLength)])
	if n := lex.Span(line, lex.IsLetter); line[:n] == "Name" || line[:n] == "Package" {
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
		tight := m.separator == "-" || m.separator == "==" || m.separator == "@"
		if (m.count == 4 && m.stage != preview && m.stage != snapshot) || (m.count == 2 && !tight && !m.isYear()) {
			return false // an address, or a number with decimals
		}
	}
	next := strings.TrimPrefix(strings.TrimLeft(m.rest, " "), "is ")
	if wordsAfter.HasFold(next[:lex.Span(next, lex.IsLetter)]) {
		return false
	}
	for word := range strings.FieldsSeq(m.name) {
		if wordsBefore.HasFold(word) && !m.packaged {
			return false
		}
	}
	return true
}
