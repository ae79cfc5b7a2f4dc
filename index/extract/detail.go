package extract

import "github.com/seenit-kb/seenit/index/dialect"

// detail says how fully a failure is described. Of several accounts of one failure, the most detailed
// is shown and signed. For the order of failures it is only one feature, as their severity.
type detail int

const (
	detailWarning detail = iota // the program carried on
	detailMention               // a line that only sounds like trouble
	detailSummary               // says that something else failed
	detailLine                  // a line marked as an error
	detailReport                // a tool's own account of what failed
	detailTrace                 // a stack trace
	detailTest                  // a test that its runner says failed
	detailFatal                 // what ended the program
	detailCount
)

// forms has each form's name in the weights, and its detail.
var forms = [...]struct {
	name   string
	detail detail
}{
	dialect.Crash:              {"crash", detailFatal},
	dialect.CompileError:       {"compile_error", detailFatal},
	dialect.FailedTask:         {"failed_task", detailFatal},
	dialect.FailedTest:         {"failed_test", detailTest},
	dialect.FailLine:           {"fail_line", detailTrace},
	dialect.Exception:          {"exception", detailTrace},
	dialect.UnhealthyCondition: {"unhealthy_condition", detailTrace},
	dialect.MissingDependency:  {"missing_dependency", detailTrace},
	dialect.ToolReport:         {"tool_report", detailReport},
	dialect.BareFrames:         {"bare_frames", detailLine},
	dialect.ErrorLine:          {"error_line", detailLine},
	dialect.Summary:            {"summary", detailSummary},
	dialect.Mention:            {"mention", detailMention},
}

func (e *entry) detail() detail {
	d := forms[e.finding.Form].detail
	if e.finding.CIReason || e.finding.Fatal {
		d = max(d, detailReport)
	}
	switch {
	case e.finding.Warning:
		return detailWarning
	case e.inTest:
		return max(d, detailTest)
	case e.Generic && len(e.Frames) == 0 && e.Subject == "" && !e.finding.CIReason:
		return min(d, detailSummary)
	}
	return d
}
