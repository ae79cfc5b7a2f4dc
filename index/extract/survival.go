package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/signature"
)

// survival follows what a run says of itself, to learn which of its lines it survived.
type survival struct {
	// passedOutput is the output of the tests and tools that passed.
	passedOutput []lineRange
	// beforeSuccess are the lines before each success whose start is not known. Earlier
	// commands may have printed them, so they are survived only if the text ends well.
	beforeSuccess []lineRange
	// flakes has the key of each test that passed when it was run again.
	flakes map[string]bool

	// success is the line of the latest success, if hasSucceeded says that no failure was reported after it.
	success      int
	hasSucceeded bool
	// failure is the line at which a failure was last reported.
	failure int
	// runStart is where the current run started, and runPassed is set once its CI system has said that it passed.
	runStart  int
	runPassed bool
	// hasGroups is set for a raw log of GitHub or Azure, in which every failed step is annotated.
	hasGroups, stepFailed bool
	// container is where the latest step started a container, or 0. Only a later step shows that it passed.
	container int

	// boundary is where the current command or tool may have started.
	boundary int
	tools    []openTool
	// passedTool is the tool whose output is the last of passedOutput.
	passedTool string
	tests      testOutput
	// block is where a block of harmless output started.
	block *int
}

type openTool struct {
	name  string
	first int
}

func newSurvival() *survival { return &survival{flakes: map[string]bool{}, tests: newTestOutput()} }

func (s *survival) follow(w *window, i int) {
	event := w.events[i]
	line := w.offset + event.At
	if s.isTestsOwnOutput(w, event) {
		return
	}
	if s.block != nil && event.Kind != dialect.ToolStarted {
		s.passedOutput, s.block = append(s.passedOutput, lineRange{*s.block, line - 1}), nil
	}
	passed := s.tests.follow(event, line)
	switch event.Kind {
	case dialect.StepStarted, dialect.CommandStarted, dialect.CommandTraced, dialect.CleanUpStarted, dialect.StepPassed:
		s.boundary, s.tools = line, nil
		if event.Kind == dialect.StepStarted {
			s.container = 0
		}
	case dialect.ContainerStarted:
		s.container = line
	case dialect.HeaderEnded:
		s.hasGroups = true
	case dialect.StepFailed, dialect.ErrorAnnotated:
		s.fail(line)
		s.stepFailed, s.tools = true, nil
	case dialect.RunFailed:
		s.fail(line)
		s.runStart, s.stepFailed = line+1, false
	case dialect.RunPassed:
		s.container = 0
		s.passRun(line)
	case dialect.RunnerFinished:
		if s.hasGroups && !s.stepFailed {
			s.passRun(line)
		}
	case dialect.ToolStarted:
		if s.indexOfTool(event.Name) < 0 {
			s.tools, s.passedTool = append(s.tools, openTool{event.Name, line}), ""
		}
	case dialect.ToolPassed:
		s.passTool(event.Name, line)
	case dialect.InstallPassed:
		s.boundary = line
		s.passTool(event.Name, line)
	case dialect.ToolFailed:
		s.failTool(event.Name, line)
	case dialect.TestPassed, dialect.SuitePassed:
		s.passedOutput, s.passedTool = append(append(s.passedOutput, passed...), lineRange{line, w.offset + w.lastHanging(event.At)}), ""
		if event.Kind == dialect.SuitePassed {
			s.boundary = line + 1
			s.succeed(line)
		}
	case dialect.TestFailed:
		s.fail(line)
	case dialect.TestFlaked:
		s.addFlake(event.Name)
		s.succeed(line)
	case dialect.FlakesListed:
		for _, l := range w.linesAfterEvent(i) {
			s.addFlake(l.Text)
		}
		s.block = &line
	case dialect.HarmlessStarted:
		s.block = &line
	case dialect.TestStarted:
		s.hasSucceeded = false // the run goes on
	case dialect.SectionStarted:
	}
}

// isTestsOwnOutput reports whether an event was printed by something that a test ran, and so says nothing of the run.
func (s *survival) isTestsOwnOutput(w *window, event dialect.Event) bool {
	switch event.Kind {
	case dialect.CommandTraced:
		return s.tests.isRunning()
	case dialect.RunPassed, dialect.RunnerFinished, dialect.ToolPassed, dialect.InstallPassed:
		owner := w.Owner(event.At)
		return owner != nil && w.entries[owner.Index].occurrences[0].test != ""
	default:
		return false
	}
}

func (s *survival) succeed(line int) { s.success, s.hasSucceeded = line, true }

func (s *survival) fail(line int) {
	s.hasSucceeded, s.runPassed, s.failure, s.boundary = false, false, line, line+1
}

func (s *survival) passRun(line int) {
	s.runPassed = true
	s.succeed(line)
}

func (s *survival) indexOfTool(name string) int {
	return slices.IndexFunc(s.tools, func(t openTool) bool { return t.name == name })
}

func (s *survival) passTool(name string, line int) {
	if i := s.indexOfTool(name); i >= 0 {
		s.passedOutput, s.passedTool = append(s.passedOutput, lineRange{s.tools[i].first, line}), name
		s.tools = s.tools[:i]
	} else {
		s.beforeSuccess = append(s.beforeSuccess, lineRange{s.boundary, line})
	}
	s.boundary = line + 1
	s.succeed(line)
}

func (s *survival) failTool(name string, line int) {
	if i := s.indexOfTool(name); i >= 0 {
		s.tools = s.tools[:i]
	} else if s.passedTool == name { // it passed only in part, as Ansible does on some hosts
		s.passedOutput, s.passedTool = s.passedOutput[:len(s.passedOutput)-1], ""
	}
	s.fail(line)
}

func (s *survival) addFlake(name string) {
	s.flakes[testKey(name)], s.flakes[testKey(lex.AfterLast(name, "."))] = true, true
}

// testKey is the same for the ways in which a runner writes one test's name, such as "adds(shop.Cart)" and "shop.Cart.adds (0.1s)".
func testKey(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r < 0x80 && !lex.IsWordByte(byte(r)) })
	words = slices.DeleteFunc(words, func(word string) bool { return word[0] >= 0x80 && strings.ContainsAny(word, "›─") })
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

// split parts a text's entries into those that may have ended the run, and those that it survived.
// passed is set if it survived them all and its last word is success.
func (s *survival) split(entries []*entry, lines int) (failures, survived []*entry, passed bool) {
	isLastWord := s.hasSucceeded && (s.runPassed || (!s.stepFailed && lines-s.success <= lastLines))
	endsWell := isLastWord && !slices.ContainsFunc(entries, func(e *entry) bool {
		last := &e.occurrences[len(e.occurrences)-1]
		return last.first > s.success && e.detail() > detailSummary && !s.isFlake(last)
	})
	s.passedOutput, s.beforeSuccess = merged(s.passedOutput), merged(s.beforeSuccess)
	for _, e := range entries {
		if slices.ContainsFunc(e.occurrences, func(o occurrence) bool { return !s.survives(e, &o, endsWell) }) {
			failures = append(failures, e)
		} else {
			survived = append(survived, e)
		}
	}
	if len(failures) == 0 && !endsWell { // a fragment with no ending is not a run that passed
		return survived, nil, false
	}
	return failures, survived, len(failures) == 0
}

func (s *survival) survives(e *entry, o *occurrence, endsWell bool) bool {
	switch {
	case endsWell && s.runPassed && o.first >= s.runStart && (s.container == 0 || o.first < s.container || e.detail() <= detailSummary):
		return true
	case s.isFlake(o):
		return true
	case o.test != "" && e.finding.Form != dialect.FailLine: // a build can be told to ignore failed tests
		return false
	case anyHolds(s.passedOutput, o.first) && anyHolds(s.passedOutput, o.last):
		return true
	}
	// A program that crashed did not print the success that follows, and nor did a linter that objected.
	objected := e.Dialect == signature.DialectCompiler && e.detail() >= detailReport
	return endsWell && o.first >= s.failure && e.detail() < detailTest && !objected && o.test == "" && anyHolds(s.beforeSuccess, o.last)
}

func (s *survival) isFlake(o *occurrence) bool {
	return o.test != "" && s.flakes[testKey(withoutDuration(o.test))]
}

// withoutDuration removes the "(1.02s)" from the end of a test's name.
func withoutDuration(name string) string {
	if at := strings.LastIndex(name, " ("); at >= 0 && strings.HasSuffix(name, "s)") {
		return name[:at]
	}
	return name
}

// merged sorts ranges and joins those that overlap.
func merged(ranges []lineRange) []lineRange {
	slices.SortFunc(ranges, func(a, b lineRange) int { return cmp.Compare(a.first, b.first) })
	var joined []lineRange
	for _, s := range ranges {
		if n := len(joined); n > 0 && s.first <= joined[n-1].last {
			joined[n-1].last = max(joined[n-1].last, s.last)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// anyHolds reports whether one of some merged ranges holds a line.
func anyHolds(ranges []lineRange, line int) bool {
	i, _ := slices.BinarySearchFunc(ranges, line, func(s lineRange, line int) int { return cmp.Compare(s.last, line) })
	return i < len(ranges) && ranges[i].holds(line)
}
