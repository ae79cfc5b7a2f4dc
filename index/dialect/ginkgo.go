package dialect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var ginkgo = dialect{name: "test", read: readGinkgo}

var (
	// "• Failure in Spec Setup (BeforeEach) [21.412 seconds]"
	ginkgo1Heading = regexp.MustCompile(`^(?:[•+][!.]* )?(?:Failure|Panic|Timeout)(?: in Spec \w+ \(\w+\))? \[[\d.]+ seconds\]$`)
	// "• [FAILED] [11.077 seconds]" or "[BeforeSuite] [PANICKED] [0.1 seconds]"
	ginkgo2Heading = regexp.MustCompile(`^(?:[•+]!? |\[\w+[^\]]*\] )?\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)!?\] \[[\d.]+ seconds\]$`)
	// ginkgoState starts a message in Ginkgo 2. openshift-tests starts it with the location.
	ginkgoState = regexp.MustCompile(`^(?:\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)!?\]|fail \[\S+:\d+\]:) ?`)
	ginkgoRecap = regexp.MustCompile(`^\[(?:Fail|FAIL|Panic!|PANICKED!|Timeout\.\.\.|TIMEDOUT|INTERRUPTED|ABORTED)\](.*)`)
	// ginkgoTag is a label, or the mark of the part that failed. Where those stand in a name differs between reports.
	ginkgoTag = regexp.MustCompile(`\[[^\]]*\]|TOP-LEVEL`)
)

// readGinkgo reads a failed spec from its heading, a message whose heading is missing, or the closing list.
func readGinkgo(w *Window, i int) int {
	text := w.text(i)
	switch {
	case strings.HasSuffix(text, " seconds]") && ginkgo1Heading.MatchString(text):
		return w.readGinkgo1(i)
	case strings.HasSuffix(text, " seconds]") && ginkgo2Heading.MatchString(text):
		return w.readGinkgo2(i)
	case strings.HasPrefix(text, "Summarizing ") && lex.HasAnySuffix(text, " Failure:", " Failures:"):
		return w.readGinkgoRecap(i)
	case strings.HasPrefix(text, "FAIL! -- "):
		end := i + 1
		if strings.HasPrefix(w.text(end), "--- FAIL: ") { // the Go test that runs the suite
			end++
		}
		return w.emit(&Finding{Message: text, Form: Summary}, i, i, end)
	case isTimelineMark(text):
		return w.claim(ignored, i, i+1)
	case startsGinkgoMessage(text) || text == "Unexpected error:":
		if end, closed := w.ginkgoMessageEnd(i); closed || strings.HasPrefix(text, "fail [") || gomegaValue.MatchString(w.text(i+1)) {
			return w.emitSpec("", i, end)
		}
	}
	return i
}

func startsGinkgoMessage(text string) bool {
	return lex.HasAnyPrefix(text, "[", "fail [") && ginkgoState.MatchString(lex.Head(text, 400)) && !isTimelineMark(text)
}

// isTimelineMark recognises "[FAILED] in [It] - cart_test.go:41", which says only when the spec failed.
func isTimelineMark(text string) bool {
	return strings.HasPrefix(text, "[") && strings.Contains(lex.Head(text, 24), "] in [") && strings.Contains(text, "] - ")
}

func isGoPosition(text string) bool { return text != "" && goLocationLength(text) == len(text) }

// specName reads the pairs of a container's text and its position from line i, and returns the index after them.
func (w *Window) specName(i int) (name string, end int) {
	if isGoPosition(w.text(i)) { // a suite's own node has no text
		return "", i + 1
	}
	for end = i; w.free(end) && isGoPosition(w.text(end+1)) && !w.Lines[end+1].Gap; end += 2 {
		name += " " + w.text(end)
	}
	return withoutTags(name), end
}

func withoutTags(name string) string {
	return strings.Join(strings.Fields(ginkgoTag.ReplaceAllLiteralString(name, " ")), " ")
}

// readGinkgo1 reads the spec's name, then its message, then the position at which it failed.
func (w *Window) readGinkgo1(i int) int {
	name, first := w.specName(i + 1)
	if !w.free(first) {
		return i
	}
	end, _ := w.ginkgoMessageEnd(first)
	w.claim(ignored, i, first)
	return w.emitSpec(name, first, end)
}

// readGinkgo2 leaves the timeline between the name and the message to other dialects.
func (w *Window) readGinkgo2(i int) int {
	name, afterName := w.specName(i + 1)
	first := afterName
	for j := afterName; w.free(j) && !endsSpec(w.text(j)); j++ {
		text := w.text(j)
		switch {
		case startsGinkgoMessage(text):
			first = j
		case strings.HasPrefix(text, "<< End "): // before 2.5, nothing marks the message
			first = j + 1
			continue
		case !isGinkgoClosing(text):
			continue
		}
		end, _ := w.ginkgoMessageEnd(first)
		w.emitSpec(name, first, end)
		return w.claim(ignored, i, afterName)
	}
	// With -vv the message came earlier, in the timeline.
	return w.emit(&Finding{Message: "Test failed: " + name, Context: name, Subject: name, Form: Summary}, i, i, afterName)
}

func endsSpec(text string) bool {
	return text == "------------------------------" || (strings.HasSuffix(text, " seconds]") && lex.HasAnyPrefix(text, "•", "+", "["))
}

func isGinkgoClosing(text string) bool {
	return strings.HasPrefix(text, "In [") && strings.Contains(text, "] at: ")
}

// ginkgoMessageEnd returns the index after the message that starts on line i, and whether a position closes it.
func (w *Window) ginkgoMessageEnd(i int) (end int, closed bool) {
	const maxMessage = 400
	for j := i + 1; w.free(j) && j-i < maxMessage && !endsSpec(w.text(j)) && !startsGinkgoMessage(w.text(j)) && w.text(j) != w.text(i); j++ {
		if isGinkgoClosing(w.text(j)) || (isGoPosition(w.text(j)) && w.Lines[j].Indent <= w.Lines[i].Indent) {
			return j + 1, true
		}
	}
	end = w.indentedAfter(i)
	for w.free(end) && !w.Lines[end].Gap && (lex.HasAnyPrefix(w.text(end), "to ", "not to ", "occurred") || gomegaValue.MatchString(w.text(end+1))) {
		end = w.indentedAfter(end)
	}
	return end, false
}

// emitSpec records the failure whose message is on lines [first, end).
func (w *Window) emitSpec(name string, first, end int) int {
	f := &Finding{Context: name, Subject: name, Form: FailedTest}
	last := end
	if end > first+1 && (isGinkgoClosing(w.text(end-1)) || isGoPosition(w.text(end-1))) {
		last--
	}
	message, at := gomegaMessage(w.Lines[first:last])
	f.Message, at = cmp.Or(message, "Test failed: "+name), first+at
	if f.Message == "Test Panicked" && last == end-1 && w.free(end) {
		f.Kind, f.Message, at = "panic", w.text(end), end
		end++
	} else if reason, ok := strings.CutPrefix(f.Message, "Test Panicked "); ok {
		f.Kind, f.Message = "panic", reason
	}
	if w.text(end) == "Full Stack Trace" {
		var stacks []goroutine
		stacks, end = w.readGoroutines(end + 1)
		if f.Kind == "panic" {
			f.Frames = stacks[0].frames
		}
	}
	return w.emit(f, first, at, end)
}

// readGinkgoRecap reads the closing list of failed specs. Those whose messages were read are no news.
func (w *Window) readGinkgoRecap(i int) int {
	const maxSpecs = 1000
	end := w.claim(ignored, i, i+1)
	for {
		m := matchIf(w.text(end), "]", ginkgoRecap)
		if m == nil {
			return end
		}
		name, next := withoutTags(m[1]), end+1
		if isGoPosition(w.text(next)) {
			next++
		}
		if slices.ContainsFunc(w.Findings[max(len(w.Findings)-maxSpecs, 0):], func(f *Finding) bool { return f.Form == FailedTest && f.Subject == name }) {
			end = w.claim(ignored, end, next)
		} else {
			end = w.emit(&Finding{Message: "Test failed: " + name, Context: name, Subject: name, Form: Summary}, end, end, next)
		}
	}
}
