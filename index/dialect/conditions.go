package dialect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

var conditions = dialect{
	name: "kubernetes",
	read: readConditions,
	hints: logtext.Hints{
		Gates: []string{"Last Transition Time:", "lastTransitionTime:", " Reason: ", " reason: "},
		Markers: []logtext.Marker{
			logtext.Always("Last Transition Time:"),
			logtext.Always("Message:"),
			logtext.Always("Reason:"),
			logtext.Exactly("Status: ", conditionStatus),
			logtext.Exactly("Type: ", `Type: +[A-Z]\w+`),
			logtext.Always("- lastTransitionTime:"),
			logtext.Always("message: "),
			logtext.Starting("reason: ", `reason: \S+ (?:.* )?status: `),
			logtext.Exactly("status: ", conditionStatus),
			logtext.Exactly("type: ", `type: [A-Z]\w+`),
		},
	},
}

const conditionStatus = `[Ss]tatus: +["']?(?:True|False|Unknown)["']?`

// condition is an entry of a resource's conditions, or an event.
type condition struct {
	kind, status, reason, message string
	// at is the line that holds the message.
	at int
}

// readConditions reads a Kubernetes condition or event as "describe", YAML or JSON shows it. Its type
// and status decide whether it is a failure, so it needs no error word.
func readConditions(w *Window, i int) int {
	if key, _ := conditionField(w.text(i)); key == "" {
		return i
	}
	c, end := w.readCondition(i)
	switch {
	case c.kind == "" || (c.status == "" && c.kind != "Warning" && c.kind != "Normal"):
		return i
	case !c.unhealthy() || c.message+c.reason == "":
		return w.claim(ignored, i, end)
	}
	f := &Finding{Message: c.account(), Context: c.kind, Form: UnhealthyCondition}
	if c.kind == "Warning" {
		f.Context, f.Form = c.reason, ToolReport
	}
	return w.emit(f, i, c.at, end)
}

// readCondition reads fields from line i until one comes again or a new list item starts.
func (w *Window) readCondition(i int) (c condition, end int) {
	const maxStray = 6
	c.at, end = i, i
	seen := make([]string, 0, 8)
	for j := i; w.free(j) && j-end <= maxStray; j++ {
		l := &w.Lines[j]
		key, value := conditionField(l.Text)
		if j > i && lex.HasAnyPrefix(l.Text, "- ", "}", "{") {
			break
		}
		if key == "" {
			if j == end && seen[len(seen)-1] == "message" && !isFieldName(l.Text) {
				c.message, end = c.message+" "+l.Text, j+1
			}
			continue
		}
		if slices.Contains(seen, key) || (c.kind != "" && c.status != "" && strings.HasPrefix(key, "last") && len(seen) > 2) {
			break
		}
		seen, end = append(seen, key), j+1
		switch key {
		case "type":
			c.kind = unquoteYAML(value)
		case "status":
			c.status = unquoteYAML(value)
		case "reason":
			c.reason = unquoteYAML(value)
		case "message":
			c.message, c.at = strings.TrimLeft(value, "|>-"), j
		}
	}
	c.message = unquoteYAML(strings.TrimSpace(c.message))
	return c, end
}

var conditionKeys = lex.NewWordSet("type status reason message lasttransitiontime lastupdatetime lastprobetime lastheartbeattime")

// conditionField reads "Last Transition Time:  …", "- type: Ready" or `"status": "False",`.
func conditionField(text string) (key, value string) {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "- "), `"`)
	if text == "" || strings.IndexByte("tsrml", text[0]|0x20) < 0 {
		return "", ""
	}
	colon := strings.IndexByte(lex.Head(text, len(`Last Transition Time":`)), ':')
	if colon < 0 {
		return "", ""
	}
	key, value = strings.ToLower(strings.ReplaceAll(text[:colon], " ", "")), strings.TrimSpace(text[colon+1:])
	if name, quoted := strings.CutSuffix(key, `"`); quoted {
		key, value = name, strings.TrimSuffix(value, ",")
	}
	if !conditionKeys.Has(key) || (key == "status" && value == "") {
		return "", ""
	}
	return key, value
}

var fieldName = regexp.MustCompile(`^"?[A-Za-z]+(?: [A-Z][a-z]+)*"?:(?: |$)`)

func isFieldName(text string) bool { return fieldName.MatchString(lex.Head(text, 60)) }

// unquoteYAML takes the quotes off a YAML or JSON scalar.
func unquoteYAML(s string) string {
	if len(s) < 2 || s[0] != s[len(s)-1] {
		return s
	}
	switch inner := s[1 : len(s)-1]; s[0] {
	case '\'':
		return strings.ReplaceAll(inner, "''", "'")
	case '"':
		return logtext.Unescape(inner)
	}
	return s
}

// account returns the message, or says what is known of a condition that has none.
func (c *condition) account() string {
	return cmp.Or(c.message, c.kind+" is "+c.status+": "+c.reason)
}

// unhealthy reports whether the status is a bad one for the type: "Ready" should be true, and
// "Degraded" false.
func (c *condition) unhealthy() bool {
	switch {
	case c.kind == "Warning":
		return true
	case lex.ContainsAny(c.kind, "Degraded", "Fail", "Error", "Pressure", "Unavailable", "Stalled"):
		return c.status == "True"
	case c.kind == "Progressing":
		return c.reason == "ProgressDeadlineExceeded"
	case lex.HasAnySuffix(c.kind, "Ready", "Available", "Healthy", "Scheduled", "Succeeded", "Synced", "Initialized"):
		return c.status != "True" && c.reason != "PodCompleted"
	}
	return false
}
