package dialect

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

// readFragment looks again at a few lines in which no reader found a failure. Whoever picked
// them believes that they show a problem, so wording that would be noise in a whole log counts here.
func (w *Window) readFragment() {
	const maxLines = 25
	if len(w.Lines) > maxLines || len(w.Findings) > 0 {
		return
	}
	var problems []int
	calm, amongProse := 0, slices.ContainsFunc(w.Lines, mayBeProse)
	for i := range w.Lines {
		if w.free(i) && (w.Lines[i].Level != logtext.LevelNone || !amongProse) && showsAProblem(&w.Lines[i]) {
			problems = append(problems, i)
		} else if w.Claimed(i) || IsCalm(&w.Lines[i]) {
			calm++
		}
	}
	// A program that says more about its progress than about a problem has gone on.
	if last := len(w.Lines) - 1; calm > len(problems) || (calm > 0 && !slices.Contains(problems, last) && IsCalm(&w.Lines[last])) {
		return
	}
	for _, i := range problems {
		if l := &w.Lines[i]; w.free(i) {
			w.emitLine(&Finding{Dialect: fallback.name, Message: l.Text, Form: Mention, Warning: l.Level == logtext.LevelWarning}, i)
		}
	}
}

// showsAProblem reports whether a line of a fragment is a program's account of a problem.
func showsAProblem(l *logtext.Line) bool {
	lower := strings.ToLower(lex.Head(l.Text, 1000))
	if isBenign(lower) || isListing(l.Text) || progressPrefixes.Starts(l.Text) || helpPrefixes.Starts(l.Text) {
		return false
	}
	switch {
	case l.Level.Routine():
		return statesAnError(lower) || hasPhrase(lower, errorOpenings, endsClause)
	case l.Level == logtext.LevelWarning && l.Timed:
		return true
	}
	return statesAProblem(lower) || hasTroublePhrase(lower)
}

// proseOpenings start people's sentences far more often than programs' messages.
var proseOpenings = lex.NewWordSet(`a an the this that these there it when if on in for with after as at to so but and also now currently
	using running see note need needs should expected actual steps`)

// requirements are how programs say what they lack.
var requirements = []string{
	"please install", "need to install", "not installed", "be installed", "is required", "are required", "not found", "could not be found",
	"could not find", "or later", "or higher", "or newer",
}

// mayBeProse reports whether a person may have written a line. A symptom in words is searched as text. A program's
// sentence starts with its name, states a requirement, or is short and holds a quoted name, a module or a version's bound.
func mayBeProse(l logtext.Line) bool {
	const longSentence = 16
	first, _ := lex.FirstField(l.Text)
	spaces := strings.Count(l.Text, " ")
	if l.Stamped || (strings.HasSuffix(first, ":") && !lex.IsUpper(first[0])) || (spaces < 3 && strings.HasSuffix(l.Text, ":")) {
		return false
	}
	l.Text = cmp.Or(strings.TrimLeft(strings.ReplaceAll(lex.Head(l.Text, 400), "...", "."), "('\"`-* "), l.Text)
	switch {
	case spaces >= 2*longSentence || isPersonal(l.Text) || isHeadline(l.Text):
		return true
	case lex.ContainsAny(strings.ToLower(l.Text), requirements...):
		return spaces >= longSentence && (proseOpenings.HasFold(first) || !strings.ContainsAny(l.Text, `'"/:()<>=`+"`"))
	case proseOpenings.HasFold(first):
		return true
	}
	return IsSentence(&l) && (spaces >= longSentence || !lex.ContainsAny(l.Text, " '", ` "`, "‘", " `", "::", " /", ">="))
}

// isHeadline reports whether a text is several plain words with no punctuation, as the title of a report is.
func isHeadline(text string) bool {
	const minWords = 6
	return strings.Count(text, " ")+1 >= minWords && !strings.ContainsFunc(strings.ReplaceAll(text, "'s ", " "), func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) })
}
