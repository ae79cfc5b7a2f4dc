package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// zuul reads the results of Ansible's tasks as Zuul prints them in job-output.txt.
var zuul = dialect{name: "ansible", read: readZuulResult}

var zuulMessage = regexp.MustCompile(`^"msg": (".*)`)

// readZuulResult reads the JSON of a failed task. Above it stands a line with only "ERROR", which cleaning drops.
func readZuulResult(w *Window, i int) int {
	l := &w.Lines[i]
	if strings.HasPrefix(l.Text, "ok: ") && lex.ContainsAny(l.Text, " unreachable: ", "ok: Runtime: ") {
		return w.claim(ignored, i, i+1)
	}
	if l.Text != "{" || !l.Timed || i == 0 || l.Number == w.Lines[i-1].LastNumber+1 || !strings.HasPrefix(w.text(i+1), `"`) {
		return i
	}
	last := w.indentedAfter(i)
	if w.text(last) != "}" {
		return i
	}
	if w.text(last+1) == "Ignoring Errors" {
		return w.claim(ignored, i, last+2)
	}
	for j := i + 1; j < last; j++ {
		m := matchIf(w.text(j), `"msg": `, zuulMessage)
		if m == nil {
			continue
		}
		if task := w.taskBefore(i); task != "" {
			return w.emit(&Finding{Message: pythonString(m[1]), Context: task, Subject: task, Excerpt: task + "\n", Form: FailedTask}, i, j, last+1)
		}
		break
	}
	return i
}
