package extract

import (
	"cmp"

	"github.com/seenit-kb/seenit/index/dialect"
)

// testOutput keeps track of which test printed which lines. Parallel tests take turns.
type testOutput struct {
	// running is the test whose output started at line since, or is empty.
	running string
	since   int
	// printed has the earlier output of the tests that have not ended.
	printed map[string][]lineRange
}

func newTestOutput() testOutput { return testOutput{printed: map[string][]lineRange{}} }

func (t *testOutput) isRunning() bool { return t.running != "" }

// follow takes the next event. If that says that a test passed, it returns the test's output.
func (t *testOutput) follow(event dialect.Event, line int) (passed []lineRange) {
	name := cmp.Or(event.Name, t.running)
	if t.isRunning() && line > t.since+1 {
		t.printed[t.running] = append(t.printed[t.running], lineRange{t.since, line})
	}
	t.running = ""
	switch event.Kind {
	case dialect.TestStarted:
		t.running, t.since = name, line
	case dialect.TestPassed, dialect.SuitePassed:
		passed = t.printed[name]
		delete(t.printed, name)
	case dialect.TestFailed:
		delete(t.printed, name)
	case dialect.ToolFailed, dialect.StepFailed: // a later test of the same name is another one
		clear(t.printed)
	default:
	}
	return passed
}
