package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

var ansible = dialect{
	name: "ansible",
	read: readAnsible,
	hints: logtext.Hints{
		Gates: []string{"TASK [", "] => ", "]: FAILED!", "]: UNREACHABLE!", "FAILED - RETRYING", "PLAY RECAP"},
		Markers: []logtext.Marker{
			logtext.Exactly("TASK [", `TASK \[.*?\] \*+`),
			logtext.Always("fatal: ["),
			logtext.Always("failed: ["),
			logtext.Always("ok: ["),
			logtext.Always("changed: ["),
			logtext.Always("skipping: ["),
			logtext.Always("FAILED - RETRYING"),
			logtext.Exactly("...ignoring", `\.\.\.ignoring`),
			logtext.Always("NO MORE HOSTS LEFT"),
			logtext.Always("PLAY RECAP"),
		},
		InFailure:    []string{"TASK ["},
		QuotesOutput: isAnsibleResult,
		Wrapped: func(text, _ string) (wrapped, ok bool) {
			return !lex.HasAnySuffix(text, "{", "}"), isAnsibleResult(text)
		},
	},
}

var ansibleTask = regexp.MustCompile(`^(?:TASK|RUNNING HANDLER):? \[(?:[^\]]*? [:|] )?(.*)\]`)

// readAnsible reads the result of a task. Retries and ignored failures are not reported.
func readAnsible(w *Window, i int) int {
	text, trouble := w.text(i), w.Lines[i].Trouble
	if lex.HasAnyPrefix(text, "FAILED - RETRYING", "ok: [", "changed: [", "skipping: [", "TASK [", "PLAY [", "PLAY RECAP") ||
		(trouble && strings.Contains(text, "unreachable=") && strings.Contains(text, "ok=")) {
		return w.claim(ignored, i, i+1)
	}
	if !trouble || !lex.HasAnyPrefix(text, "fatal: [", "failed: [", "FAILED! =>", "UNREACHABLE! =>") {
		return i
	}
	result, end := w.ansibleResult(i)
	if w.ansibleIgnores(end) {
		return w.claim(ignored, i, end)
	}
	result = result.failedItem()
	task := w.taskBefore(i)
	f := &Finding{Message: w.taskMessage(&result), Context: task, Subject: task, Excerpt: task + "\n", Form: FailedTask}
	if strings.Contains(lex.Head(text, 300), "UNREACHABLE!") {
		f.Subject = "" // whichever task came first would have failed
	}
	if trace := w.taskTraceback(&result); trace != nil {
		f.Kind, f.Message, f.Frames = trace.Kind, trace.Message, trace.Frames
	}
	if f.Kind == "" && f.Message == "" {
		f.Message = "The task failed"
	}
	return w.emit(f, i, i, end)
}

func isAnsibleResult(text string) bool {
	return lex.HasAnyPrefix(lex.SkipSpace(text), "fatal: [", "failed: [", "ok: [", "changed: [", "FAILED! =>") && strings.Contains(text, "=> {")
}

// ansibleIgnores reports whether "...ignoring" follows, perhaps after the other items of a loop.
func (w *Window) ansibleIgnores(i int) bool {
	const maxItems = 50
	for j := i; j-i < maxItems && w.free(j) && !lex.HasAnyPrefix(w.text(j), "TASK [", "PLAY ", "fatal: ["); j++ {
		if w.text(j) == "...ignoring" {
			return true
		}
	}
	return false
}

func (w *Window) taskBefore(i int) string {
	const maxDistance = 2000
	for j := i - 1; j >= max(i-maxDistance, 0); j-- {
		if earlier := w.Owner(j); earlier != nil && earlier.Form == FailedTask {
			return earlier.Context
		}
		if text := w.Lines[j].Text; lex.HasAnyPrefix(text, "TASK", "RUNNING HANDLER") {
			if m := ansibleTask.FindStringSubmatch(lex.Head(text, 400)); m != nil {
				return m[1]
			}
		}
	}
	return ""
}
