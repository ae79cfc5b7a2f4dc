package dialect

import (
	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

// IsCalm reports whether a line shows that all is well: routine logging, progress, or a success.
func IsCalm(l *logtext.Line) bool {
	text := lex.Head(l.Text, 400)
	if l.Level.Routine() || (l.Timed && l.Level == logtext.LevelNone) || lex.HasAnyPrefix(text, progressPrefixes...) || lex.ContainsAny(text, "up to date", "up-to-date") {
		return true
	}
	successes, _ := successWords.Count(text)
	return successes > 0 && !l.Trouble
}
