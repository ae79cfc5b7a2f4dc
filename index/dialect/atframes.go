package dialect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// atFrames reads the JVM, .NET and Node.js, which all print an exception and then one "at"
// line per frame, innermost first. They differ in the frames and in how causes are chained.
var atFrames = dialect{
	read: readAtFrames,
	hints: logtext.Hints{
		Gates: []string{" at ", "\tat ", "Caused by: ", "[cause]: ", "[errors]: ["},
		Markers: []logtext.Marker{
			{Start: "at ", Length: func(s string) int { frame, _ := parseAtFrame(s); return len(frame.Text) }},
			logtext.Starting("Caused by: ", `Caused by: [\w.$]+(?:Exception|Error)`),
			logtext.Always("[cause]: "),
			logtext.Always("[errors]: ["),
			logtext.Starting("Suppressed: ", `Suppressed: [\w.$]+(?:Exception|Error)`),
			logtext.Exactly("... ", `\.\.\. \d+ (?:more|common frames omitted)`),
			logtext.Exactly(innerTraceEnd, `--- End of inner exception stack trace ---`),
		},
		InFailure:  []string{"at "},
		Escaped:    []string{`\tat `, `\n    at `, `\n   at `},
		OpensTrace: opensAtFrames,
		Wrapped:    isWrappedAtFrame,
		StartsLine: func(text string) bool { return text == "at" || lex.HasAnyPrefix(text, "at ", "Caused by") },
	},
}

// atFrame is a frame with the dialect that it was written in.
type atFrame struct {
	signature.Frame
	dialect string
}

// parseAtFrame reads the frame that text starts with.
func parseAtFrame(text string) (atFrame, bool) {
	call, ok := strings.CutPrefix(text, "at ")
	if !ok {
		return parseTranslatedFrame(text)
	}
	call = lex.SkipSpace(lex.Head(call, 1000))
	for _, parse := range []func(string) (atFrame, int){parseJVMFrame, parseNodeFrame, parseDotNetFrame} {
		if frame, n := parse(call); n > 0 {
			frame.Text = text[:len(text)-len(lex.SkipSpace(text[len("at "):]))+n]
			return frame, true
		}
	}
	return atFrame{}, false
}

// serial matches the hashes and long numbers in the names of generated classes and methods, and the number of a JSP tag.
var serial = regexp.MustCompile(`_+[0-9A-Fa-f]{16,}|\d{5,}|_005f\d+\b`)

// withoutSerials drops those from a frame's name: "Script1738577702310.run", "Order_5E43C6C196972BF0.get_Lines".
func withoutSerials(name string) string {
	if !lex.Any(name, lex.IsDigit) {
		return name
	}
	return serial.ReplaceAllString(name, "")
}

// thrown is one exception of a chain. Line at states it.
type thrown struct {
	kind, message string
	at            int
	frames        []signature.Frame
}

// readAtFrames reads a trace from its first frame, and looks back for the exception. The root cause
// gives the failure its kind and message.
func readAtFrames(w *Window, i int) int {
	if !strings.HasPrefix(w.text(i), "at ") {
		return i
	}
	return w.readTrace(i)
}

// readTrace is readAtFrames for a frame in any language.
func (w *Window) readTrace(i int) int {
	first, ok := parseAtFrame(w.text(i))
	if !ok {
		return i
	}
	outer := w.thrownBefore(i)
	if at, ok := w.comparisonAbove(i); ok && first.dialect == dialectDotNet && outer.kind == "" {
		outer = thrown{message: w.join(at, at+2), at: at}
	}
	chain, end := w.readChain(outer, i)
	if cause, ok := namedRootCause(chain[len(chain)-1]); ok {
		chain = []thrown{cause}
	}
	root := chain[len(chain)-1]
	f := &Finding{Dialect: first.dialect, Kind: root.kind, Message: root.message, Form: Exception}
	for _, t := range slices.Backward(chain) {
		f.Frames = append(f.Frames, t.frames[:min(len(t.frames), max(signature.MaxFrames/len(chain), 10))]...)
	}
	start := outer.at
	switch first.dialect {
	case dialectDotNet:
		f.Kind, f.Message = innerException(f.Kind, f.Message)
	case dialectNode:
		start, end = w.nodeExtent(start, end)
	}
	if f.Kind == "" {
		f.Form = BareFrames
	}
	return w.emit(f, start, root.at, end)
}

// thrownBefore finds the exception above the frame on line i. Its message may
// run over several lines.
func (w *Window) thrownBefore(i int) thrown {
	const maxMessageLines = 12
	found := thrown{at: i}
	for j := i - 1; w.free(j) && i-j <= maxMessageLines; j-- {
		l := &w.Lines[j]
		if j == i-1 && l.Number == w.Lines[i].Number && isLoggerOnly(l) {
			continue
		}
		if found.at < i && found.kind == "" && !isThreadHeading(l.Text) {
			break
		}
		if kind, message, ok := thrownOn(l.Text); ok {
			found = thrown{kind: kind, message: message + " " + w.join(j+1, w.messageEnd(j, i)), at: j}
			if !strings.HasPrefix(l.Text, "--->") {
				return found
			}
		}
		if isThreadHeading(l.Text) {
			found.at = j
		} else if l.Stamped && !w.Lines[i].Stamped {
			break
		}
	}
	if found.at < i || !w.free(i-1) {
		return found
	}
	if above := &w.Lines[i-1]; isLoggerOnly(above) && above.Number == w.Lines[i].Number {
		return thrown{at: i - 1}
	}
	if above := &w.Lines[i-1]; !w.isDiscussion(above) && (above.Trouble || above.Level >= logtext.LevelWarning) {
		return thrown{message: above.Text, at: i - 1}
	}
	return found
}

// comparisonAbove finds the "Expected: 2" and "But was: 3" that NUnit prints, in place of an exception, above the frame on line i.
func (w *Window) comparisonAbove(i int) (at int, ok bool) {
	const maxDistance = 3 // a line may point at the difference
	for at = i - 2; at >= i-maxDistance; at-- {
		if isCompared(w.text(at)) && isCompared(w.text(at+1)) && w.free(i-1) && !strings.HasSuffix(w.text(i-1), ":") {
			return at, true
		}
	}
	return 0, false
}

// messageEnd returns where the message on line j ends, given the first frame.
// A piece of the frame's own line is an unknown prefix, not more of the message.
func (w *Window) messageEnd(j, frame int) int {
	if frame-1 > j && w.Lines[frame-1].Number == w.Lines[frame].Number && (w.Lines[j].Number != w.Lines[frame].Number || isLoggerOnly(&w.Lines[frame-1])) {
		return frame - 1
	}
	return frame
}

// thrownOn reads the exception on a line above frames, where any qualified class name is one.
func thrownOn(text string) (kind, message string, ok bool) {
	text = withoutCauseLabel(strings.TrimPrefix(text, "Caused by: "))
	if kind, message, ok := findException(text); ok {
		return kind, message, true
	}
	name, message, _ := strings.Cut(text, ":")
	class := lex.AfterLast(name, ".$")
	if !lex.IsLoggerName(name) || class == "" || !lex.IsUpper(class[0]) || isThreadHeading(text) {
		return "", "", false
	}
	return class, strings.TrimSpace(message), true
}

func isThreadHeading(text string) bool {
	return strings.HasPrefix(text, "java.lang.Thread.State") || (strings.HasPrefix(text, `"`) && lex.ContainsAny(text, " prio=", " tid=", " Id="))
}

// readChain reads the frames from line i on, and each "Caused by" among them.
// It returns the chain, outermost first, and the index after it.
func (w *Window) readChain(outer thrown, i int) (chain []thrown, end int) {
	const maxStray, maxChain = 3, 20
	chain = []thrown{outer}
	suppressed := false
	end = i
	for j := i; w.free(j) && (j-end <= maxStray || w.inProperties(end, j)); j++ {
		l, last := &w.Lines[j], &chain[len(chain)-1]
		if frame, ok := parseAtFrame(l.Text); ok {
			if len(last.frames) == 0 && len(chain) > 1 && !suppressed {
				last.message += " " + w.join(last.at+1, w.messageEnd(last.at, j))
			}
			if !suppressed && len(last.frames) < signature.MaxFrames {
				last.frames = append(last.frames, frame.Frame)
			}
			end = j + 1
			continue
		}
		kind, message, isThrown := thrownOn(l.Text)
		switch {
		case strings.HasPrefix(l.Text, "Suppressed: "):
			suppressed, end = true, j+1
		case isThrown && (strings.HasPrefix(l.Text, "Caused by") || w.isNodeCause(j)):
			suppressed = suppressed && l.Indent > w.Lines[last.at].Indent
			if !suppressed {
				chain = append(chain[:min(len(chain), maxChain)], thrown{kind: kind, message: message, at: j})
			}
			end = j + 1
		case lex.HasAnyPrefix(l.Text, "... ", "at ", "- locked", "- waiting", "- parking", "--- End of"), isTraceDivider(l.Text):
			end = j + 1
		case !isThrown && w.free(j+1) && w.Lines[j+1].Number == l.Number:
			// An unknown prefix, cut off the frame that follows it.
		case isLoggerOnly(l) && l.Text == w.text(i-1):
			end = j + 1 // the same prefix on an empty line
		case isThrown || isThreadHeading(l.Text) || (l.Stamped && !w.Lines[i].Stamped):
			return chain, end
		}
	}
	return chain, end
}

func opensAtFrames(text, next string) bool {
	if !strings.HasPrefix(next, "at ") || lex.HasAnyPrefix(text, "at ", "Caused by", "Suppressed", "[cause]") {
		return false
	}
	_, _, isThrown := findException(text)
	return isThrown
}

func isWrappedAtFrame(text, next string) (wrapped, ok bool) {
	if text != "at" && !strings.HasPrefix(text, "at ") {
		return false, false
	}
	_, whole := parseAtFrame(text)
	_, joined := parseAtFrame(text + " " + next)
	return joined && !whole, true
}
