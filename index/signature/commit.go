package signature

import "strings"

// readCommit passes over a commit as git log prints it, whose message speaks of
// errors without being one. A log that the message quotes is left to be read.
func readCommit(w *window, i int) int {
	const idLength = 40
	id, ok := strings.CutPrefix(w.text(i), "commit ")
	if !ok || run(id, isHex) < idLength || !hasAnyPrefix(w.text(i+1), "Author:", "Merge:") {
		return i
	}
	end := i + 1
	for hasAnyPrefix(w.text(end), "Author:", "AuthorDate:", "Commit:", "CommitDate:", "Date:", "Merge:") {
		end++
	}
	w.claim(nil, i, end)
	header := &w.lines[i]
	for ; end < len(w.lines) && isCommitMessage(&w.lines[end], header); end++ {
		if l := &w.lines[end]; !l.claimed && l.timed == header.timed {
			w.claim(nil, end, end+1)
		}
	}
	return end
}

// isCommitMessage reports whether l hangs below a commit's header. A sentence
// that starts with a word such as "ERROR" has its indentation before that.
func isCommitMessage(l, header *line) bool {
	const indent = 4
	return l.level == header.level && l.indent >= header.indent+indent || l.margin >= header.margin+indent
}

// QuotedOutput empties the lines of a text that are not plainly a program's: all
// but stack traces and lines that start with a time. Each line keeps its number.
func QuotedOutput(text string) string {
	lines := strings.Split(text, "\n")
	kept := make([]string, len(lines))
	for cleaned := range windows(section{text, 1}) {
		w := &window{lines: cleaned}
		w.scan()
		for i := range w.lines {
			if l := &w.lines[i]; l.timed || w.traceAt(i) != nil {
				copy(kept[l.number-1:l.lastNumber], lines[l.number-1:])
			}
		}
	}
	return strings.Join(kept, "\n")
}
