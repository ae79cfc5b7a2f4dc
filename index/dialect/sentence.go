package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

var (
	// personalWords are used by people and hardly ever by programs.
	personalWords = lex.NewWordSet(`i we my our me us think guess believe seems seem maybe probably thanks hi hello
		sometimes actually however tried noticed wondering anyone looks happens happening`)
	successWords = lex.NewWordSet(`ok passed pass success successful successfully succeeded done complete completed finished
		ready started starting running listening installed downloaded downloading compiling building healthy added
		matches clean`)
	complaintWords = lex.NewWordSet(`not never t cannot but without instead missing slow stuck hangs hang hanging wrong
		after when why should expected only still again always blank broken longer nobody bug issue problem`)
)

// IsComplaint reports whether a text has words that people use to describe a problem.
func IsComplaint(text string) bool {
	complaints, _ := complaintWords.Count(text)
	personal, _ := personalWords.Count(text)
	return complaints+personal > 0
}

// IsSentence reports whether a line reads as a person's words: mostly letters,
// not in columns, and no announcement that all went well.
func IsSentence(l *logtext.Line) bool {
	text := lex.Head(l.Text, 400)
	if l.Stamped || l.Indent > 1 || !lex.IsWordByte(text[0]) || progressPrefixes.Starts(text) || lex.ContainsAny(text, "   ", "\t", "...", "up to date", "up-to-date") || lex.HasAnyPrefix(text, "npm ", "warning:") {
		return false
	}
	plain, fields := 0, 0
	for field := range strings.FieldsSeq(text) {
		fields++
		if lex.All(lex.Trim(field, func(c byte) bool { return isPunctuation(c) || c == '"' }), func(c byte) bool { return lex.IsLetter(c) || c >= 0x80 || c == '\'' || c == '-' }) {
			plain++
		}
	}
	if fields < 2 || plain*3 < fields*2 {
		return false
	}
	successes, _ := successWords.Count(text)
	return successes == 0 || IsComplaint(text)
}

// isDiscussion reports whether a line is a person's remark about a failure, rather than the failure
// itself.
func (w *Window) isDiscussion(l *logtext.Line) bool {
	const longSentence = 18
	if first, _ := lex.FirstField(l.Text); !IsSentence(l) || (strings.HasSuffix(first, ":") && w.cleaner.SoundsLikeTrouble(first)) {
		return false
	}
	_, words := personalWords.Count(lex.Head(l.Text, 400))
	return isPersonal(l.Text) || (words > longSentence && !strings.Contains(lex.Head(l.Text, 60), ": "))
}

// isPersonal reports whether a text is a question, or has a personal word. The parts of "I/O" and "us-east-1" are no words.
func isPersonal(text string) bool {
	for field := range strings.FieldsSeq(lex.Head(text, 400)) {
		word, _, _ := strings.Cut(strings.ReplaceAll(field, "’", "'"), "'")
		if personalWords.HasFold(lex.Trim(word, isPunctuation)) {
			return true
		}
	}
	return strings.HasSuffix(text, "?")
}

func isPunctuation(c byte) bool {
	return c == '.' || c == ',' || c == ':' || c == ';' || c == '!' || c == '?' || c == '(' || c == ')'
}

// circumstances are how people say when a problem shows.
var circumstances = regexp.MustCompile(`\b(?:after (?:an? |the )?(?:\w+ing|upgrade|update|reboot|restart)|when|since|anymore|any more|yesterday|today|tomorrow)\b`)

// isSymptom reports whether a line that may start as an error does goes on as a person's account: "Cannot log in after upgrading".
func isSymptom(l *logtext.Line) bool {
	return IsSentence(l) && !strings.ContainsAny(l.Text, ":/\"`") && circumstances.MatchString(lex.Head(l.Text, 400))
}
