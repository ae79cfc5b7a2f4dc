package dialect

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

var commit = dialect{read: readCommit}

// readCommit skips a commit as git log prints it, since its message may mention errors. The lines of a
// log that the message quotes are left for other readers.
func readCommit(w *Window, i int) int {
	const idLength = 40
	id, ok := strings.CutPrefix(w.text(i), "commit ")
	if !ok || lex.Span(id, lex.IsHex) < idLength || !lex.HasAnyPrefix(w.text(i+1), "Author:", "Merge:") {
		return i
	}
	end := i + 1
	for lex.HasAnyPrefix(w.text(end), "Author:", "AuthorDate:", "Commit:", "CommitDate:", "Date:", "Merge:") {
		end++
	}
	w.claim(ignored, i, end)
	header := &w.Lines[i]
	for ; end < len(w.Lines) && isCommitMessage(&w.Lines[end], header); end++ {
		if l := &w.Lines[end]; w.free(end) && l.Timed == header.Timed {
			w.claim(ignored, end, end+1)
		}
	}
	return end
}

// isCommitMessage reports whether l hangs below a commit's header. A sentence
// that starts with a word such as "ERROR" has its indentation before that.
func isCommitMessage(l, header *logtext.Line) bool {
	const indent = 4
	return l.Level == header.Level && l.Indent >= header.Indent+indent || l.Margin >= header.Margin+indent
}
