package dialect

import (
	"cmp"
	"encoding/json"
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
	if lex.HasAnyPrefix(text, "FAILED - RETRYING", "ok: [", "changed: [", "skipping: [", "TASK [", "PLAY RECAP") ||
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
	task := w.taskBefore(i)
	f := &Finding{Message: result.message(w.cleaner), Context: task, Subject: task, Excerpt: task + "\n", Form: FailedTask}
	if strings.Contains(lex.Head(text, 300), "UNREACHABLE!") {
		f.Subject = "" // whichever task came first would have failed
	}
	if trace := result.traceback(w.cleaner); trace != nil {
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

// taskResult holds the fields of a result that can say what went wrong.
type taskResult struct {
	Msg, Stderr, Stdout, Exception, Reason logtext.LooseText
	ModuleStderr                           logtext.LooseText `json:"module_stderr"`
}

// ansibleResult reads the result after "=>": JSON on one line or many, or YAML.
func (w *Window) ansibleResult(i int) (result taskResult, end int) {
	const maxLines = 500
	text := w.Lines[i].Text
	_, body, _ := strings.Cut(text, "=> {")
	if body == "" && !strings.HasSuffix(text, "=> {") {
		end = w.indentedAfter(i)
		return yamlResult(w.Lines[i+1 : end]), end
	}
	var b strings.Builder
	b.WriteString("{" + body)
	end = i + 1
	for ; body == "" && w.free(end) && end-i < maxLines; end++ {
		b.WriteString(w.Lines[end].Text)
		if w.Lines[end].Text == "}" && w.Lines[end].Indent <= w.Lines[i].Indent {
			end++
			break
		}
	}
	if json.NewDecoder(strings.NewReader(b.String())).Decode(&result) != nil {
		return brokenResult(b.String()), i + 1
	}
	return result, end
}

var resultField = regexp.MustCompile(`"(msg|stderr)": "((?:[^"\\]|\\.)*)`)

// brokenResult salvages the message from JSON that was cut short.
func brokenResult(text string) (result taskResult) {
	for _, m := range resultField.FindAllStringSubmatch(lex.Head(text, 1<<16), 2) {
		result.set(m[1], logtext.Unescape(m[2]))
	}
	return result
}

func yamlResult(lines []logtext.Line) (result taskResult) {
	for i, l := range lines {
		key, value, _ := strings.Cut(l.Text, ": ")
		if l.Indent > lines[0].Indent {
			continue
		}
		value = strings.TrimLeft(value, "|>-")
		for _, more := range lines[i+1:] {
			if more.Indent <= l.Indent {
				break
			}
			value += "\n" + more.Text
		}
		result.set(key, unquoteYAML(strings.TrimSpace(value)))
	}
	return result
}

func (r *taskResult) set(field, value string) {
	switch field {
	case "msg":
		r.Msg = logtext.LooseText(value)
	case "stderr":
		r.Stderr = logtext.LooseText(value)
	case "stdout":
		r.Stdout = logtext.LooseText(value)
	}
}

// message returns the task's message, or the command's own output if Ansible says only that the
// command failed.
func (r *taskResult) message(cleaner *logtext.Cleaner) string {
	if r.Msg != "" && !lex.HasAnyPrefix(string(r.Msg), "non-zero return code", "MODULE FAILURE", "The command exited") {
		return string(r.Msg)
	}
	output := strings.TrimSpace(string(cmp.Or(r.Stderr, r.ModuleStderr, r.Stdout, r.Reason, r.Msg)))
	for text := range strings.Lines(output) {
		if p, rest := cleaner.StripPrefix(text); p.Level >= logtext.LevelError || (p.Level == logtext.LevelNone && cleaner.SoundsLikeTrouble(rest)) {
			return rest
		}
	}
	return lex.AfterLast(output, "\n")
}

// traceback returns the Python traceback that the result quotes, if any.
func (r *taskResult) traceback(cleaner *logtext.Cleaner) *Finding {
	for _, output := range []logtext.LooseText{r.Exception, r.ModuleStderr, r.Stderr, r.Msg} {
		at := strings.LastIndex(string(output), tracebackHeader)
		if at < 0 {
			continue
		}
		for lines := range cleaner.Windows(logtext.Section{Text: string(output[at:]), Number: 1}) {
			w := newWindow(cleaner, lines)
			w.readLine([]*dialect{&python}, 0)
			if len(w.Findings) > 0 {
				return w.Findings[0]
			}
		}
	}
	return nil
}
