package redact

import (
	"fmt"
	"strings"
	"testing"
)

// prefixLines gives each line a prefix whose numbers, and so whose width, change.
func prefixLines(format string) func(string) string {
	return func(text string) string {
		lines := strings.Split(text, "\n")
		for i := range lines {
			lines[i] = fmt.Sprintf(format, 8+i) + lines[i]
		}
		return strings.Join(lines, "\n")
	}
}

func inJSON(text string) string {
	return `{"stdout": "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\x1b", `\u001b`).Replace(text) + `", "rc": 1}`
}

// transports are the ways in which a program's output reaches a log.
var transports = map[string]func(string) string{
	"Zuul":            prefixLines("2024-05-06 07:08:%02d.123456 | controller | "),
	"GitHub Actions":  prefixLines("2024-05-06T07:08:%02d.1234567Z "),
	"BuildKit":        prefixLines("#12 %d.51 "),
	"oslo.log":        prefixLines("2024-05-06 07:08:09.%03d 41 ERROR nova.compute.manager [instance: 0f8c2a1e] "),
	"JSON":            inJSON,
	"JSON in JSON":    func(text string) string { return inJSON(inJSON(text)) },
	"carriage return": func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
}

func TestSecretsAreHiddenThroughEveryTransport(t *testing.T) {
	t.Parallel()
	for name, transport := range transports {
		for _, marked := range readCases(t, "secrets.txt") {
			carried := transport(marked)
			input, want := unmarked(carried), markedSecret.ReplaceAllString(carried, Mark)
			if got := Text(input); got != want {
				t.Errorf("%s:\n got %q\nwant %q", name, got, want)
			}
		}
	}
}

func TestHarmlessTextIsKeptThroughEveryTransport(t *testing.T) {
	t.Parallel()
	for name, transport := range transports {
		for _, text := range readCases(t, "harmless.txt") {
			if got := Text(transport(text)); got != transport(text) {
				t.Errorf("%s: %q became %q", name, text, got)
			}
		}
	}
}
