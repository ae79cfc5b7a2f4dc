package dialect

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// Some exceptions have the same first line whatever went wrong, and give the reason in labelled
// lines below it. Those lines are joined before they are read, so a message reads the same
// when its line breaks were lost.

// reasonLabels start the later lines of such a message.
var reasonLabels = []string{
	"Command: ", "Exit code: ", "Reason: ", "Stdin:", "Stdout:", "Stderr:", // a failed command
	"Details: ",           // tempest and other API clients
	"<class '", "<type '", // the exception behind an OpenStack API's error
	"reference = ", "actual    = ", // testtools
}

// withReason reads the rest of a message that starts on line at, and reduces it to its
// innermost reason. It returns the index after the message.
func (w *Window) withReason(t thrown, at int) (_ thrown, end int) {
	const maxLines, maxLine, maxMessage = 40, 8 * signature.MaxMessage, 16 * signature.MaxMessage
	message := t.message
	for end = at + 1; end-at < maxLines && len(message) < maxMessage && w.mayContinue(at, end); end++ {
		l, text := &w.Lines[end], lex.Head(w.pythonText(end), maxLine)
		hangs := end > at+1 && l.Indent > w.Lines[at].Indent // output, or a value, may take several lines before the next label
		isNewLine := hangs || lex.HasAnyPrefix(text, reasonLabels...)
		switch {
		case isNewLine || (endsInOpenValue(message) && l.Number == w.Lines[end-1].LastNumber):
			message += "\n" + text
		case endsInOpenValue(message) && l.Level == w.Lines[end-1].Level: // wrapped
			message += " " + text
		default:
			return w.innermost(t, message), end
		}
	}
	return w.innermost(t, message), end
}

// mayContinue reports whether line j could be part of a message that starts on line at.
func (w *Window) mayContinue(at, j int) bool {
	text := w.pythonText(j)
	if text == "" || startsTraceback(text) || (w.Lines[j].Gap && !lex.HasAnyPrefix(text, reasonLabels...)) {
		return false
	}
	return w.Lines[j].Level == logtext.LevelNone || w.Lines[j].Level == w.Lines[at].Level || w.Lines[j].Number == w.Lines[at].Number
}

// endsInOpenValue reports whether a message ends inside the quotes of a command's output, or the braces of a response.
func endsInOpenValue(message string) bool {
	if _, body, ok := strings.Cut(message, "Details: {"); ok {
		return !strings.Contains(body, "}")
	}
	_, output, found := strings.Cut(message, "Stderr: ")
	if !found {
		_, output, _ = strings.Cut(message, "Stdout: ")
	}
	output = strings.TrimLeft(output, "ub")
	return lex.HasAnyPrefix(output, `'`, `"`) && !strings.Contains(strings.ReplaceAll(output[1:], `\`+output[:1], ""), output[:1])
}

var (
	// clientError follows the "ERROR" of OpenStack's command-line clients.
	clientError = regexp.MustCompile(`^\(([A-Z][A-Za-z]+)\): `)
	remoteError = regexp.MustCompile(`^(?:Remote error: )?([A-Za-z]+[A-Z]\w*)(?:\s+|$)`)
	apiError    = regexp.MustCompile(`Unexpected API Error\.[^<]*(?:<(?:class|type) '(?:\w+\.)*(\w+)'>)?`)
)

// innermost takes the wrappers off an exception's kind and its whole message.
func (w *Window) innermost(t thrown, message string) thrown {
	kind, message := t.kind, strings.TrimSpace(message)
	if strings.HasPrefix(message, "(") && kind == "" {
		if m := clientError.FindStringSubmatch(lex.Head(message, 200)); m != nil {
			kind, message = m[1], message[len(m[0]):]
		}
	}
	if kind == "RemoteError" || strings.HasPrefix(message, "Remote error: ") {
		if m := remoteError.FindStringSubmatch(lex.Head(message, 200)); m != nil {
			kind, message = m[1], message[len(m[0]):]
		}
	}
	if m := matchIf(message, "Unexpected API Error", apiError); m != nil {
		kind, message = cmp.Or(m[1], kind), "Unexpected API Error"
	} else if lex.ContainsAny(message, "Stderr:", "Exit code: ", stockCommandError) {
		message = w.commandReason(message)
	} else if general, details, ok := strings.Cut(message, "Details: "); ok {
		message = withDetails(kind, general, details)
	}
	// oslo.messaging adds this to the name of an exception that it raises again in the caller.
	t.kind, t.message = strings.TrimSuffix(kind, "_Remote"), message
	return t
}

const stockCommandError = "Unexpected error while running command."

var commandLabel = regexp.MustCompile(`(?:^|;? |\n|\\n)(Command|Cmd|Exit code|Reason|Stdin|Stdout|Stderr): ?`)

// commandReason reads the account of a failed command that oslo, Neutron and cloud-init give. The
// reason is in the command's output. If that is empty, the command's name has to do.
func (w *Window) commandReason(message string) string {
	const maxLabels = 8
	labels := commandLabel.FindAllStringSubmatchIndex(message, maxLabels)
	field := func(name string) string {
		for i, at := range labels {
			if message[at[2]:at[3]] != name {
				continue
			}
			if i+1 < len(labels) {
				return pythonString(message[at[1]:labels[i+1][0]])
			}
			return pythonString(message[at[1]:])
		}
		return ""
	}
	program := programIn(cmp.Or(field("Command"), field("Cmd")))
	reason := w.reasonIn(cmp.Or(field("Stderr"), strings.Trim(field("Reason"), "-"), field("Stdout")))
	switch {
	case reason == "" && program == "":
		return message
	case reason == "":
		reason = strings.TrimSuffix(program+" failed with exit code "+field("Exit code"), " with exit code ")
	}
	before, _, _ := strings.Cut(message[:labels[0][0]], stockCommandError)
	return strings.TrimSpace(strings.TrimRight(before, " (\n") + " " + reason)
}

// commandRunners run the program that follows them.
var commandRunners = lex.NewWordSet("sudo env exec nice ionice timeout prlimit python python2 python3 sh bash")

// programIn returns the name of the program that a command runs, given as a line or as Python's list.
func programIn(command string) string {
	if _, inner, ok := strings.Cut(command, " -- "); ok && strings.Contains(command, "prlimit") {
		command = inner
	}
	for word := range strings.FieldsSeq(lex.Head(command, signature.MaxMessage)) {
		name := lex.AfterLast(strings.Trim(word, `[]()'",`), `/'`)
		if name != "" && lex.IsLetter(name[0]) && !commandRunners.Has(name) && !lex.ContainsAny(word, "=", "rootwrap") {
			return name
		}
	}
	return ""
}

// pythonString returns the value of the string or bytes literal that s starts with, even if it
// was cut short. Any other s is returned whole.
func pythonString(s string) string {
	s = strings.TrimSpace(s)
	literal := strings.TrimLeft(s, `ub\`)
	if len(s)-len(literal) > 2 || !lex.HasAnyPrefix(literal, `'`, `"`) {
		return s
	}
	escaped := strings.Contains(s[:len(s)-len(literal)], `\`) // the literal is itself inside one
	end := 1
	for ; end < len(literal) && literal[end] != literal[0]; end++ {
		if literal[end] == '\\' && !escaped {
			end++
		}
	}
	return strings.TrimSpace(logtext.Unescape(strings.TrimSuffix(literal[1:min(end, len(literal))], `\`)))
}

var (
	// bodyMessage finds the message in a response's body, printed as JSON or as Python's dict.
	bodyMessage = regexp.MustCompile(`['"](?:message|faultstring|error_message|detail|description)['"]: ?(u?['"])`)
	// testCaller is the "(ServersTest:test_rebuild) " that tempest puts before a timeout's details.
	testCaller = regexp.MustCompile(`^\(\w+:\w+\) `)
)

// responseMessage returns the message in the body of an API's response.
func responseMessage(body string) (string, bool) {
	at := bodyMessage.FindStringSubmatchIndex(body)
	if at == nil {
		return "", false
	}
	message := pythonString(body[at[2]:])
	return message, message != ""
}

// withDetails joins an API client's general message and what the server said.
func withDetails(kind, general, details string) string {
	general = strings.TrimRight(strings.TrimSuffix(general, `\n`), ".:, \n")
	if message, ok := responseMessage(details); ok {
		details = message
	}
	details = testCaller.ReplaceAllString(details, "")
	if general == "" || details == "" || details == "None" {
		return cmp.Or(general, details)
	}
	if strings.EqualFold(strings.ReplaceAll(general, " ", ""), kind) {
		return details
	}
	return general + ": " + details
}

// reasonIn returns the line of a failed command's output that says what went wrong: the first
// that is marked as an error, or else the first that sounds like one, or else the last.
func (w *Window) reasonIn(output string) string {
	var likely, last string
	for text := range strings.Lines(output) {
		p, rest := w.cleaner.StripPrefix(logtext.Visible(strings.TrimSpace(text)))
		lower := strings.ToLower(lex.Head(rest, 400))
		if strings.HasSuffix(likely, ":") {
			likely += " " + rest
		}
		aside := p.Level.Routine() || p.Level == logtext.LevelWarning || lex.ContainsAny(lower, "warning:", "sudo: unable to resolve host") ||
			lex.HasAnyPrefix(lower, "try ", "usage:", "shared connection to ")
		switch {
		case rest == "" || (aside && last != ""):
			continue
		case aside:
		case (p.Level >= logtext.LevelError || lex.HasAnyPrefix(lower, "error:", "fatal:", "e: ")) && !strings.HasSuffix(rest, ":"):
			return rest
		case likely == "" && (p.Level >= logtext.LevelError || w.cleaner.SoundsLikeTrouble(rest) || statesAProblem(lower)):
			likely = rest
		}
		last = rest
	}
	return cmp.Or(likely, last)
}
