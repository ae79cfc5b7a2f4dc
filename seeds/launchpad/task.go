package launchpad

import (
	"cmp"

	"github.com/seenit-kb/seenit/seeds/record"
)

// task is the state of a bug in one of the places that it affects.
type task struct {
	Self       link   `json:"self_link"`
	Web        link   `json:"web_link"`
	Bug        link   `json:"bug_link"`
	Target     link   `json:"target_link"`
	TargetName string `json:"bug_target_name"`
	Status     string `json:"status"`
	Milestone  link   `json:"milestone_link"`
	Watch      link   `json:"bug_watch_link"`
}

// readTask lets only a project's or a package's own task give the bug its status. That
// of a release series tracks a backport, and one with a watch mirrors another tracker.
func readTask(t task) record.Record {
	r := newFragment(bugID(t.Bug, t.Self, t.Web))
	if isFixed(t.Status) && t.Milestone != "" {
		r.Report.FixedIn = []string{t.Milestone.last()}
	}
	target := cmp.Or(t.Target, t.Self, t.Web).target()
	switch {
	case target.series == "" && t.Watch == "":
		r.Report.Status = t.Status
		r.Report.Project, r.Report.Component = cmp.Or(target.project, t.TargetName), target.sourcePackage
	case r.Report.FixedIn == nil:
		r.Skip = "task of a release series or of another tracker"
	}
	return r
}
