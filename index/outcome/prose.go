package outcome

import (
	"iter"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// A line longer than this has lost its breaks and may mix prose with logs, so
// it is judged by the sentence. A sentence longer than this is not prose.
const maxLine = 800

// fences open and close the blocks that hold logs, code or another's words.
var fences = []struct{ open, close string }{
	{"```", "```"},
	{"{code", "{code}"},
	{"{noformat", "{noformat}"},
	{"{quote}", "{quote}"},
	{"<pre", "</pre>"},
	{"<blockquote", "</blockquote>"},
}

// pastedPrefixes start a line that is quoted mail or program output.
var pastedPrefixes = []string{
	">", "&gt;", "bq.", "|", "$ ", "at org.", "at com.", "at java", `File "`, "Traceback ", "Caused by:",
	"ERROR", "WARN", "INFO", "DEBUG", "FATAL", "TRACE", "[ERROR", "[WARN", "[INFO", "[DEBUG", "[TRACE",
	"[exec]", "[junit]", "error:", "warning:", "fatal:", "npm ", "org.", "java.", "//", "+ ", "@@", `{"`,
}

// openers start a sentence wherever they stand, which restores the breaks that
// a page saved as text has lost.
var openers = []string{
	"The ", "This ", "That ", "Please ", "We ", "It ", "If ", "Is ", "Can ", "Thanks", "Hi ", "Since ",
	"Closing ", "Marking ", "Reopening", "Pushed by ", "Backed out ", "Fixed ", "Verified ", "Still ",
}

// abbreviations come before a full stop that ends no sentence.
var abbreviations = []string{"e.g", "i.e", " rev"}

// connectives end a line that was wrapped in mid-sentence.
var connectives = []string{"a", "and", "as", "be", "bug", "by", "commit", "in", "is", "not", "of", "the", "to", "with"}

// sentences yields what the author of p says, without what they quote or paste.
func sentences(p passage) iter.Seq[passage] {
	return func(yield func(passage) bool) {
		for rest := p; rest.found(); {
			var run passage
			run, rest = cutProse(rest)
			for run.found() {
				end := sentenceEnd(run.text)
				s := run.slice(0, end)
				run = run.from(end)
				text := strings.TrimSpace(s.text)
				if text != "" && len(text) <= maxLine && !isPasted(text) && !yield(s) {
					return
				}
			}
		}
	}
}

// cutProse returns the prose that p starts with, if any, and what follows the
// blank line, pasted line or fenced block that ends it.
func cutProse(p passage) (run, rest passage) {
	for rest = p; rest.found(); {
		start := rest.offset - p.offset
		end, fence := lineEnd(rest.text)
		text := strings.TrimSpace(rest.text[:end])
		skip := text == "" || len(text) <= maxLine && isPasted(text)
		rest = rest.from(end + fence)
		switch {
		case skip:
			return p.slice(0, start), rest
		case fence > 0:
			return p.slice(0, start+end), rest
		}
	}
	return p, rest
}

// lineEnd returns where the first line of text ends, and the length of the
// fenced block that cuts it short, if one does.
func lineEnd(text string) (end, fence int) {
	for i := range len(text) {
		switch text[i] {
		case '\n':
			return i + 1, 0
		case '`', '{', '<':
			if n := fenceLength(text[i:]); n > 0 {
				return i, n
			}
		}
	}
	return len(text), 0
}

// fenceLength returns the length of the fenced block that text starts with.
func fenceLength(text string) int {
	for _, f := range fences {
		if inside, ok := strings.CutPrefix(text, f.open); ok {
			_, after, _ := strings.Cut(inside, f.close)
			return len(text) - len(after)
		}
	}
	return 0
}

func isPasted(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return lex.HasAnyPrefix(line, pastedPrefixes...) || lex.HasAnySuffix(first, "Error:", "Exception:") || hasClock(line)
}

// hasClock reports whether a time such as 12:00:59 stands early in line.
func hasClock(line string) bool {
	for i := 2; i < min(len(line)-5, 48); i++ {
		if line[i] == ':' && line[i+3] == ':' && isNumber(line[i-2:i]) && isNumber(line[i+1:i+3]) {
			return true
		}
	}
	return false
}

// sentenceEnd returns the length of the first sentence of text.
func sentenceEnd(text string) int {
	for i := 1; i < len(text)-1; i++ {
		switch text[i] {
		case '.', '!', '?':
			if next := text[i+1]; (next <= ' ' || next == '<') && !lex.HasAnySuffix(text[:i], abbreviations...) {
				return i + 1
			}
		case '\n':
			if !continues(text[:i], text[i+1:]) {
				return i + 1
			}
		case ' ':
			if startsSentence(text[:i], text[i+1:]) {
				return i + 1
			}
		}
	}
	return len(text)
}

// startsSentence reports whether a sentence starts at a space with no full stop
// before it. Bugzilla sets its notices between asterisks.
func startsSentence(before, after string) bool {
	if c := after[0]; c != '*' && !lex.IsUpper(c) || strings.HasSuffix(before, ":") {
		return false
	}
	if strings.HasSuffix(before, "***") {
		return len(strings.TrimSpace(before)) > len("***")
	}
	return lex.HasAnyPrefix(after, "*** This ", "*** Bug ") || lex.HasAnyPrefix(after, openers...) && !endsInConnective(before)
}

// continues reports whether a line break is only a wrap.
func continues(before, after string) bool {
	before, after = strings.TrimRight(before, " \r"), strings.TrimLeft(after, " \t")
	if before == "" || after == "" {
		return false
	}
	last, next := before[len(before)-1], after[0]
	return last == ':' || last == ',' || last == '=' || lex.IsLower(next) || lex.IsDigit(next) || endsInConnective(before)
}

func endsInConnective(text string) bool {
	const longest = len(" commit")
	tail := text[max(0, len(text)-longest):]
	return slices.Contains(connectives, lex.AfterLast(tail, " \n"))
}
