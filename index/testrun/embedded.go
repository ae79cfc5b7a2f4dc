package testrun

import (
	"regexp"
	"strings"
)

// reportStart is the line on which a JUnit report begins among other output.
var reportStart = regexp.MustCompile(`^(?:<\?xml[^>]*>\s*)?<(testsuites?)\s*[\s>]`)

// splitEmbedded returns the failures of the JUnit reports that were printed among other output, such as
// npm's banner, and the rest as one more log. A report that is damaged or has no failure stays in the rest.
func splitEmbedded(text string) (logs []Log) {
	if !strings.Contains(text, "</testsuite") {
		return []Log{{Text: text}}
	}
	var rest, report strings.Builder
	endTag := ""
	for line := range strings.Lines(text) {
		if endTag == "" {
			start := reportStart.FindStringSubmatch(line)
			if start == nil {
				rest.WriteString(line)
				continue
			}
			endTag = "</" + start[1] + ">"
		}
		report.WriteString(line)
		if !strings.HasSuffix(strings.TrimSpace(line), endTag) {
			continue
		}
		failures, err := splitJUnit(report.String())
		if err != nil || len(failures) == 0 {
			rest.WriteString(report.String())
		} else {
			logs = append(logs, failures...)
		}
		endTag = ""
		report.Reset()
	}
	return append(logs, Log{Text: rest.String() + report.String()})
}
