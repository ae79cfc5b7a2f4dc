package logtext

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// parseRecord unwraps a structured log record, in JSON or logfmt, into the
// lines that a plain logger would have written, and their prefix.
func parseRecord(text string) (message string, p Prefix, ok bool) {
	text, p = strings.TrimSpace(text), Prefix{Stamped: true}
	switch {
	case strings.HasPrefix(text, `{"`) && strings.HasSuffix(text, "}"):
		var r jsonRecord
		if json.Unmarshal([]byte(text), &r) != nil {
			return "", p, false
		}
		message, p.Level, ok = r.unwrap()
		if container := r.Kubernetes.name + string(r.DottedPod+r.ContainerName+r.Stream); container != "" {
			p.nameWriter(container, true)
		}
		isBlankLine := r.Timestamp != "" && lex.ContainsAny(text, `"message":""`, `"message": ""`)
		return message, p, ok || isBlankLine
	case lex.HasAnyPrefix(text, "time=", "ts=", "t=", "level=", "lvl="):
		message, p.Level, ok = parseLogfmt(text)
	}
	return message, p, ok
}

// jsonRecord has the fields that the common loggers, journald, Docker,
// OpenTelemetry and "go test -json" use. Names match in any case.
type jsonRecord struct {
	Msg, Message, Log, Output, TextPayload, Event, Body LooseText
	Level, Severity, SeverityText, LevelName            LooseText
	DottedLevel                                         LooseText `json:"log.level"`
	Timestamp                                           LooseText `json:"@timestamp"`
	Priority, Action                                    LooseText
	Error, Err                                          LooseText
	Exception                                           exceptionText
	Stack, StackTrace, Traceback                        LooseText
	SnakeStackTrace                                     LooseText `json:"stack_trace"`
	DottedStackTrace                                    LooseText `json:"error.stack_trace"`
	ExcInfo                                             LooseText `json:"exc_info"`
	Stream                                              LooseText
	ContainerName                                       LooseText `json:"container_name"`
	DottedPod                                           LooseText `json:"kubernetes.pod_name"`
	Kubernetes                                          podContainer
	ResourceLogs                                        []struct {
		ScopeLogs []struct{ LogRecords []jsonRecord }
	}
}

func (r *jsonRecord) unwrap() (message string, l Level, ok bool) {
	if len(r.ResourceLogs) > 0 {
		return r.unwrapBatch(), LevelNone, true
	}
	text := cmp.Or(r.Msg, r.Message, r.Log, r.Output, r.TextPayload, r.Event, r.Body)
	trace := cmp.Or(r.Exception.LooseText, r.Stack, r.StackTrace, r.Traceback, r.SnakeStackTrace, r.DottedStackTrace, r.ExcInfo)
	cause := cmp.Or(r.Error, r.Err)
	if strings.Contains(string(cause), "\n") {
		trace, cause = cause, ""
	}
	l = r.level()
	if l == LevelNone && cause != "" {
		l = LevelError
	}
	message = withCause(strings.TrimSuffix(string(text), "\n"), string(cause))
	if trace != "" {
		message += "\n" + string(trace)
	}
	return message, l, text+trace+cause+r.Action+r.Priority != "" || l != LevelNone
}

// unwrapBatch renders the records of an OpenTelemetry batch, each after its level.
func (r *jsonRecord) unwrapBatch() string {
	var b strings.Builder
	for _, resource := range r.ResourceLogs {
		for _, scope := range resource.ScopeLogs {
			for _, record := range scope.LogRecords {
				b.WriteString("[" + string(cmp.Or(record.SeverityText, "INFO")) + "] " + string(record.Body) + "\n")
			}
		}
	}
	return b.String()
}

func (r *jsonRecord) level() Level {
	name := string(cmp.Or(r.Level, r.Severity, r.SeverityText, r.LevelName, r.DottedLevel))
	if n, err := strconv.Atoi(name); err == nil { // bunyan and pino: 40 warns, 50 is an error
		return LevelRoutine + Level(min(max(n/10-3, 0), 3))
	}
	// journald files all of a service's output under priority 6, tracebacks too,
	// so only the more serious priorities say anything.
	switch r.Priority {
	case "0", "1", "2", "3":
		return LevelError
	case "4":
		return LevelWarning
	}
	return parseLevel(name)
}

// LooseText decodes a JSON string, a number, or the text in a nested object such as {"message": …,
// "stack": …}. Any other value decodes as "".
type LooseText string

// UnmarshalJSON implements json.Unmarshaler.
func (t *LooseText) UnmarshalJSON(data []byte) error {
	switch {
	case data[0] == '"':
		return json.Unmarshal(data, (*string)(t))
	case data[0] == '{':
		// The only possible error is a field of another type, which stays empty.
		var nested struct{ Stack, StackTrace, Message, StringValue string }
		_ = json.Unmarshal(data, &nested)
		*t = LooseText(cmp.Or(nested.Stack, nested.StackTrace, nested.Message, nested.StringValue))
	case lex.IsDigit(data[0]):
		*t = LooseText(data)
	}
	return nil
}

// podContainer decodes the pod and container that Fluentd, Fluent Bit and Vector add to a record.
type podContainer struct{ name string }

// UnmarshalJSON implements json.Unmarshaler.
func (c *podContainer) UnmarshalJSON(data []byte) error {
	var names struct {
		Pod       string `json:"pod_name"`
		Container string `json:"container_name"`
	}
	_ = json.Unmarshal(data, &names) // a value of another shape names nothing
	c.name = names.Pod + names.Container
	return nil
}

// exceptionText is a LooseText that also decodes structlog's list of frames, as the traceback that Python prints.
type exceptionText struct{ LooseText }

// UnmarshalJSON implements json.Unmarshaler.
func (t *exceptionText) UnmarshalJSON(data []byte) error {
	var chain []structlogStack
	if data[0] == '[' && json.Unmarshal(data, &chain) == nil && len(chain) > 0 && chain[0].Type != "" {
		t.LooseText = LooseText(strings.Join(pythonTraceback(chain), "\n"))
		return nil
	}
	return t.LooseText.UnmarshalJSON(data)
}

// parseLogfmt reads `level=error msg="cannot sync" err="timeout"`.
func parseLogfmt(text string) (message string, l Level, ok bool) {
	var cause string
	for text != "" {
		key, rest, found := strings.Cut(text, "=")
		if !found {
			break
		}
		value, after := lex.FirstField(rest)
		if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			value, _ = strconv.Unquote(quoted)
			after = rest[len(quoted):]
		}
		if next, _ := lex.FirstField(lex.SkipSpace(after)); key == "msg" && next != "" && !strings.Contains(next, "=") {
			value, after = strings.Trim(rest, `"`), "" // some loggers leave the last value unquoted, or its quotes unescaped
		}
		switch key {
		case "level", "lvl":
			l = parseLevel(value)
		case "msg", "message":
			message = value
		case "err", "error":
			cause = value
		}
		text = lex.SkipSpace(after)
	}
	message = withCause(message, cause)
	return message, l, message != ""
}

func withCause(message, cause string) string {
	switch {
	case strings.Contains(message, cause):
		return message
	case message == "":
		return cause
	}
	return strings.TrimRight(message, ".: ") + ": " + cause
}
