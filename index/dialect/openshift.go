package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var openshift = dialect{
	name: "kubernetes",
	read: func(w *Window, i int) int {
		switch text := w.text(i); {
		case strings.HasPrefix(text, "Cluster operator "):
			return w.readOperator(i)
		case w.Lines[i].Trouble && strings.Contains(lex.Head(text, 80), stepsFailed):
			return w.readFailedSteps(i)
		}
		return i
	},
}

var (
	operatorCondition = regexp.MustCompile(`^Cluster operator (\S+) (\w+) is (True|False|Unknown) with ([\w:]*):(?: (.*)|$)`)
	// controllerMessage starts each further line of a condition, which joins those of several controllers.
	controllerMessage = regexp.MustCompile(`^\w+(?:Degraded|Available|Progressing|Upgradeable): `)
	// dependentOperators fail whenever the routers, the network or the workers do.
	dependentOperators = lex.NewWordSet("authentication console monitoring")
)

// readOperator reads a line of the list of conditions that openshift-install prints when it gives up.
// Older installers log most of them at INFO, and the list has healthy ones too.
func (w *Window) readOperator(i int) int {
	m := matchIf(w.text(i), " with ", operatorCondition)
	if m == nil {
		return i
	}
	end := i + 1
	for controllerMessage.MatchString(lex.Head(w.text(end), 200)) {
		end++
	}
	operator, c := m[1], condition{kind: m[2], status: m[3], reason: m[4], message: m[5]}
	// An operator's own types, such as "SCAAvailable", are false in healthy clusters.
	if !c.unhealthy() || c.status == "Unknown" || (c.kind != "Available" && !lex.HasAnySuffix(c.kind, "Degraded", "Failing")) {
		return w.claim(ignored, i, end)
	}
	f := &Finding{Message: c.account(), Context: operator, Subject: operator, Form: UnhealthyCondition}
	if dependentOperators.Has(operator) {
		f.Form = ToolReport
	}
	return w.emit(f, i, i, end)
}

const stepsFailed = "could not run steps: "

var (
	// stepNesting is what ci-operator puts before the reason, for the test, its phase and its pod.
	stepNesting = regexp.MustCompile(`^(?:step (\S+) failed: )?(?:\[?"[^"]+" \w+ steps failed: )?(?:\[?"([^"]+)" pod "([^"]+)" failed: |test "[^"]+" failed: )?(?:could not watch pod: )?`)
	podExited   = regexp.MustCompile(`^the pod \S+ failed after \S+ \(failed containers: `)
)

// readFailedSteps reads the line with which ci-operator ends a failed job. If a step's
// container exited, the reason is in that step's output, further up.
func (w *Window) readFailedSteps(i int) int {
	_, text, _ := strings.Cut(w.text(i), stepsFailed)
	m := stepNesting.FindStringSubmatch(text)
	step := strings.Trim(m[1], "[]")
	if m[3] != "" {
		step = strings.TrimPrefix(m[3], m[2]+"-") // many tests share a step
	}
	f := &Finding{Message: text[len(m[0]):], Context: step, Form: ToolReport}
	if podExited.MatchString(lex.Head(f.Message, 400)) {
		f.Message, f.Subject, f.Form = "Step "+step+" failed", step, Summary
	}
	return w.emit(f, i, i, w.indentedAfter(i))
}
