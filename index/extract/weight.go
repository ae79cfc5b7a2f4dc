package extract

import "github.com/seenit-kb/seenit/index/dialect"

// weight says how likely a failure is to be the cause of all the others.
type weight int

const (
	weightWarning weight = iota // the program carried on
	weightHint                  // a line that only sounds like trouble
	weightSummary               // says that something else failed
	weightError                 // a line marked as an error
	weightReport                // a tool's own account of what failed
	weightTrace                 // a stack trace
	weightTest                  // a test that its runner says failed
	weightFatal                 // what ended the program
	weightCount
)

var formWeights = [...]weight{
	dialect.Crash:              weightFatal,
	dialect.CompileError:       weightFatal,
	dialect.FailedTask:         weightFatal,
	dialect.FailedTest:         weightTest,
	dialect.FailLine:           weightTrace,
	dialect.Exception:          weightTrace,
	dialect.UnhealthyCondition: weightTrace,
	dialect.MissingDependency:  weightTrace,
	dialect.ToolReport:         weightReport,
	dialect.BareFrames:         weightError,
	dialect.ErrorLine:          weightError,
	dialect.Summary:            weightSummary,
	dialect.Mention:            weightHint,
}

// features are the facts about an occurrence of a failure that decide its weight.
type features struct {
	// finding is what the reader saw.
	finding *dialect.Finding
	// inTest is set for a stack trace below the name of a failed test.
	inTest bool
	// generic is set when the failure says little, and located when it has frames or a subject.
	generic, located bool
	// inFailedStep is set when it lies in the step that a CI system says failed.
	inFailedStep bool
	// lastOutput is set for the last lines of a failed step that shows no other error.
	lastOutput bool
}

// weight is the only function that gives a failure a weight.
func (f *features) weight() weight {
	w := formWeights[f.finding.Form]
	if f.finding.CIReason || f.finding.Fatal {
		w = max(w, weightReport)
	}
	switch {
	case f.finding.Warning:
		return weightWarning
	case f.lastOutput:
		return weightError
	case f.inTest:
		return max(w, weightTest)
	case f.generic && !f.located && !f.finding.CIReason:
		return min(w, weightSummary)
	case f.inFailedStep && !f.generic && w == weightHint:
		return weightError
	}
	return w
}

// priority orders failures by weight. Those that the run survived come after the
// other errors, but before warnings, hints and summaries.
func (e *entry) priority() weight {
	switch w := e.weight(); {
	case w <= weightSummary:
		return w
	case e.Aside:
		return w + weightCount
	default:
		return w + 2*weightCount
	}
}
