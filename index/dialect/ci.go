package dialect

import (
	"regexp"

	"github.com/seenit-kb/seenit/index/lex"
)

// failedStepEnd is the line with which Travis, GitHub, GitLab, Jenkins, Buildkite,
// CircleCI and Azure close a failed step.
var failedStepEnd = regexp.MustCompile(`^(?:The command "(.*)" (?:failed and )?exited with [1-9]|Process completed with exit code [1-9]|` +
	`Job failed: (?:exit|command terminated)|Build step '.*' marked build as failure|script returned exit code [1-9]|` +
	`.{0,12}The command exited with status [1-9]|Exited with code exit status [1-9]|\w+ exited with code '[1-9])`)

// EndsFailedStep reports whether a line is the one with which a CI system ends a failed step. It
// returns the step's command, if the line names it.
func EndsFailedStep(text string) (command string, ok bool) {
	m := failedStepEnd.FindStringSubmatch(lex.Head(text, 600))
	if m == nil {
		return "", false
	}
	return m[1], true
}
