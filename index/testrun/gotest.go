package testrun

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
)

// event is a line of "go test -json".
type event struct {
	Action, Package, Test, Output string
	ImportPath, FailedBuild       string
}

// parseEvent returns a line's event and what stands before it, such as a CI's timestamp.
// Without an event, that is the whole line.
func parseEvent(line string) (before string, e *event) {
	if !strings.Contains(line, `"Action":`) {
		return line, nil
	}
	start := max(strings.Index(line, `{"Time":`), strings.Index(line, `{"Action":`), 0)
	if json.Unmarshal([]byte(line[start:]), &e) != nil || e == nil || e.Action == "" {
		return line, nil
	}
	// Only "go tool test2json" writes events without a name. Others are a program's own JSON log.
	if !e.isNamed() && !slices.Contains([]string{"start", "output", "pass", "fail"}, e.Action) {
		return line, nil
	}
	return line[:start], e
}

func (e *event) isNamed() bool { return e.Package+e.Test+e.ImportPath != "" }

// goTest is one run of a test, of a package outside its tests, or of a build.
type goTest struct {
	name   string
	output strings.Builder
	// hasOwnOutput is set by any output other than the runner's own "===" and "---" lines.
	ended, failed, hasOwnOutput, subtestFailed bool
}

func (t *goTest) write(output string) {
	t.output.WriteString(output)
	t.hasOwnOutput = t.hasOwnOutput || !hasAnyPrefix(strings.TrimSpace(output), "=== ", "--- ")
}

func (t *goTest) text() string { return cmp.Or(t.output.String(), noOutput) }

// goPackage is one run of a package's tests.
type goPackage struct {
	goTest
	// runs holds every run of every test, since -count and -cpu repeat them, and latest the last of each.
	runs        []*goTest
	latest      map[string]*goTest
	failedBuild string
}

// goReader collects the failures in "go test -json" output. The events do not mark retries, and a package that
// appears again may have run with other flags, so a later pass does not cancel a failure.
type goReader struct {
	// runs holds every run of every package, and latest the last of each.
	runs   []*goPackage
	latest map[string]*goPackage
	builds map[string]*goTest
	// stray holds the lines that are not events, such as the build errors of Go before 1.24.
	stray  strings.Builder
	damage error
}

// readGoTest returns nil for a text that is not the output of "go test -json". Events may begin on any
// line, since make and the shell print theirs first. A log that only quotes one within a line is no report.
func readGoTest(text string) *goReader {
	if !strings.Contains(text, `"Action":`) {
		return nil
	}
	r := &goReader{latest: map[string]*goPackage{}, builds: map[string]*goTest{}}
	isReport := false
	for line := range strings.Lines(text) {
		before, e := parseEvent(line)
		before = strings.TrimRight(before, "\r\n")
		if strings.TrimSpace(before) != "" && !strings.HasPrefix(before, "go: downloading ") {
			r.stray.WriteString(before + "\n")
		}
		if e == nil {
			if hasAnyPrefix(line, `{"Time":`, `{"Action":`) && !json.Valid([]byte(line)) {
				r.damage = errors.New("the output of go test -json is damaged or cut short: an event is not whole")
			}
			continue
		}
		ends := e.Action == "build-fail" || (e.Test == "" && slices.Contains([]string{"pass", "fail", "skip"}, e.Action))
		isReport = isReport || (e.isNamed() && (ends || before == ""))
		r.add(e)
	}
	if !isReport {
		return nil
	}
	return r
}

func (r *goReader) add(e *event) {
	if e.ImportPath != "" {
		build := cmp.Or(r.builds[e.ImportPath], &goTest{})
		build.write(e.Output)
		build.failed = build.failed || e.Action == "build-fail"
		r.builds[e.ImportPath] = build
		return
	}
	p := r.latest[e.Package]
	if p == nil || e.Action == "start" || (p.ended && e.Action == "run") {
		p = &goPackage{goTest: goTest{name: e.Package}, latest: map[string]*goTest{}}
		r.runs, r.latest[e.Package] = append(r.runs, p), p
	}
	t := p.runOf(e)
	switch e.Action {
	case "output":
		t.write(e.Output)
	case "pass", "skip", "bench":
		t.ended = true
	case "fail":
		t.ended, t.failed, p.failedBuild = true, true, e.FailedBuild
		p.markParent(e.Test)
	}
}

// runOf returns the run that an event belongs to.
func (p *goPackage) runOf(e *event) *goTest {
	if e.Test == "" {
		return &p.goTest
	}
	t := p.latest[e.Test]
	if t == nil || e.Action == "run" {
		t = &goTest{name: e.Test}
		p.runs, p.latest[e.Test] = append(p.runs, t), t
	}
	return t
}

// markParent marks the parent of a failed subtest, which fails along with it.
func (p *goPackage) markParent(test string) {
	for i := strings.LastIndexByte(test, '/'); i > 0; i = strings.LastIndexByte(test[:i], '/') {
		if parent := p.latest[test[:i]]; parent != nil {
			parent.subtestFailed = true
			return
		}
	}
}

func (r *goReader) logs(ctx context.Context) (logs []Log) {
	claimed := map[string]bool{}
	slices.SortStableFunc(r.runs, func(a, b *goPackage) int { return cmp.Compare(a.name, b.name) })
	for _, p := range r.runs {
		claimed[p.failedBuild] = true
		if build := r.builds[p.failedBuild]; build != nil {
			logs = append(logs, Log{Suite: p.name, Text: build.text()})
		} else {
			logs = append(logs, p.logs(ctx)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.builds)) {
		if build := r.builds[name]; build.failed && !claimed[name] {
			logs = append(logs, Log{Suite: name, Text: build.text()})
		}
	}
	if r.stray.Len() > 0 {
		logs = append(logs, Log{Text: r.stray.String()})
	}
	return logs
}

func (p *goPackage) logs(ctx context.Context) (logs []Log) {
	// A crash or a timeout is in the output of a test that never ended.
	var unfinished strings.Builder
	slices.SortStableFunc(p.runs, func(a, b *goTest) int { return cmp.Compare(a.name, b.name) })
	for _, t := range p.runs {
		if !t.ended {
			unfinished.WriteString(t.text())
		} else if t.failed && (t.hasOwnOutput || !t.subtestFailed) {
			logs = append(logs, Log{Suite: p.name, Test: t.name, Text: t.text()})
		}
	}
	name, own := cmp.Or(p.name, "unnamed package"), "\n"+p.output.String()
	crashed := unfinished.Len() > 0 || strings.Contains(own, "\npanic: ") || strings.Contains(own, "\nfatal error: ")
	if !p.ended || (p.failed && (crashed || len(logs) == 0)) {
		return append(logs, Log{Suite: name, Text: cmp.Or(unfinished.String()+p.output.String(), noOutput)})
	}
	if teardown := afterTests(own); p.failed && teardown != "" && showsFailure(ctx, teardown) {
		logs = append(logs, Log{Suite: name, Text: teardown})
	}
	return logs
}

// afterTests returns what a package's TestMain printed once its tests had failed.
func afterTests(output string) string {
	_, rest, _ := strings.Cut(output, "\nFAIL\n")
	var text strings.Builder
	for line := range strings.Lines(rest) {
		if !hasAnyPrefix(line, "FAIL", "exit status ", "coverage: ") {
			text.WriteString(line)
		}
	}
	return text.String()
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
