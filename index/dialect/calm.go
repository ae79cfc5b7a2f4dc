package dialect

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

// IsCalm reports whether a line shows that all is well: routine logging, progress, or a success.
func IsCalm(l *logtext.Line) bool {
	text := lex.Head(l.Text, 400)
	if l.Level.Routine() || (l.Timed && l.Level == logtext.LevelNone) || progressPrefixes.Starts(text) || lex.ContainsAny(text, "up to date", "up-to-date") {
		return true
	}
	successes, _ := successWords.Count(text)
	return successes > 0 && !l.Trouble
}

// IsDoubtful reports whether a line that is no failure warns of something, or states an error at a routine level.
func IsDoubtful(l *logtext.Line) bool {
	if l.Level != logtext.LevelWarning && (!l.Trouble || !l.Level.Routine()) {
		return false
	}
	lower := strings.ToLower(lex.Head(l.Text, 400))
	_, _, hasException := findException(l.Text)
	return !isBenign(lower) && (l.Level == logtext.LevelWarning || hasException || lex.HasAnyPrefix(lower, "failed to ", "unable to ", "could not ", "cannot "))
}
