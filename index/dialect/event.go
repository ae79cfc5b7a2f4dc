package dialect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

// Event is a line with which a CI system or a tool says what starts, or how it ended.
type Event struct {
	Kind EventKind
	// At is the line's index in its window.
	At int
	// Name is the command, tool or test that it is about, if that is known.
	Name string
}

// EventKind is what an Event says.
type EventKind uint8

// The kinds of event.
const (
	StepStarted      EventKind = iota // a CI system's own mark
	HeaderEnded                       // the end of a GitHub group, such as the one that echoes a step's script
	CommandStarted                    // "$ make", which also starts a step in Travis and GitLab
	CommandTraced                     // "+ make", from a shell
	ContainerStarted                  // a GitHub action that runs in a container, whose failure the runner does not print
	CleanUpStarted                    // what runs after the steps, and before a failure is reported
	StepPassed
	StepFailed
	ErrorAnnotated // "##[error]"
	RunPassed
	RunFailed
	RunnerFinished // the runner's last action, whether or not the run passed

	ToolStarted
	ToolPassed
	ToolFailed
	InstallPassed // like ToolPassed, but scripts also install after a failure, so it excuses only output known to be its own

	TestStarted // the output that follows is this test's
	TestPassed  // the lines that hang below it are its output too
	SuitePassed // the same for a package or a file, with which a run may end
	TestFailed
	TestFlaked      // it failed, and passed when it was run again
	HarmlessStarted // the output up to the next event is of something that passed or was optional
	FlakesListed    // the same, and that output names the tests that passed when they were run again
	SectionStarted  // it only ends such output
)

// eventRule describes the lines that are one kind of event.
type eventRule struct {
	kind EventKind
	// tool is the event's name, unless the pattern captures one.
	tool string
	// starts are what the line may start with. "0" stands for any digit.
	starts []string
	// gate is a literal that the line must hold before the pattern is tried. Both may be empty.
	gate    string
	pattern *regexp.Regexp
	// previous is what the line above must start with.
	previous string
	// sample is a line that the rule reads, which a test checks.
	sample string
}

// onStart returns a rule for lines that are known by how they start.
func onStart(kind EventKind, tool string, starts ...string) eventRule {
	return eventRule{kind: kind, tool: tool, starts: starts, sample: starts[0]}
}

// matching narrows a rule to the lines that hold gate and match pattern.
func (r eventRule) matching(gate, pattern, sample string) eventRule {
	r.gate, r.pattern, r.sample = gate, regexp.MustCompile(pattern), sample
	return r
}

// below narrows a rule to the lines below one that starts in some way.
func (r eventRule) below(previous string) eventRule {
	r.previous = previous
	return r
}

var eventRules = slices.Concat(ciEvents, testEvents, toolEvents)

// eventRulesByByte lists the rules by a line's first byte.
var eventRulesByByte = func() (index [256][]gated[eventRule]) {
	for i := range eventRules {
		r := &eventRules[i]
		g := gated[eventRule]{logtext.NewGate(r.gate, r.starts...), r}
		for _, start := range r.starts {
			if !slices.Contains(index[start[0]], g) {
				index[start[0]] = append(index[start[0]], g)
			}
		}
	}
	return index
}()

// Events returns the events among some lines.
func Events(lines []logtext.Line) []Event {
	var events []Event
	previous := ""
	for i := range lines {
		event, ok := eventOn(&lines[i], previous)
		previous = lines[i].Text
		if ok {
			event.At = i
			events = append(events, event)
		}
	}
	return events
}

// eventOn reads the event on a line, given the text of the line above.
func eventOn(l *logtext.Line, previous string) (Event, bool) {
	if l.Annotated {
		return Event{Kind: ErrorAnnotated}, true
	}
	text := lex.Head(l.Text, 600)
	if l.MayContain(" unreachable=") && strings.Contains(text, " unreachable=") {
		return ansibleRecap(text), true
	}
	if l.Logger != "" && l.Level != logtext.LevelNone && !strings.Contains(text, " ") {
		return Event{}, false // a service's "OK" or "PASS" ends no run
	}
	first, numbered := text[0], lex.IsDigit(text[0])
	if numbered {
		first = '0'
	}
	rules := eventRulesByByte[first]
	for i := range rules {
		r := rules[i].rule
		if !rules[i].gate.Passes(l) || (!numbered && !lex.HasAnyPrefix(text, r.starts...)) || !strings.Contains(text, r.gate) || !strings.HasPrefix(previous, r.previous) {
			continue
		}
		event := Event{Kind: r.kind, Name: r.tool}
		if r.pattern == nil {
			return event, true
		}
		if m := r.pattern.FindStringSubmatch(text); m != nil {
			event.Name += strings.Join(m[1:], "")
			return event, true
		}
	}
	return Event{}, false
}

// ansibleRecap reads one host's line of a play's recap, which starts with the host's name.
func ansibleRecap(text string) Event {
	if strings.Contains(text, " unreachable=0") && strings.Contains(text, " failed=0") {
		return Event{Kind: ToolPassed, Name: "ansible"}
	}
	return Event{Kind: ToolFailed, Name: "ansible"}
}
