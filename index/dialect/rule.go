package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// lineRule describes a failure that one line states. Its pattern may capture
// "kind", "message", "context" and "subject"; a subject is also the context. If
// it captures none of them, the line is the message.
type lineRule struct {
	// gate is a literal that every matching line holds. The pattern is run only on lines that have it.
	gate string
	// fits, if set, is a further quick test for a rule whose gate passes many lines.
	fits    func(text string) bool
	pattern *regexp.Regexp
	form    Form
	// sample is a line that the rule reads, which a test checks.
	sample string

	// Only a ruleSet heeds the other fields.

	// starts are what the line may start with.
	starts []string
	// below must match one of the next reach lines, and captures as pattern does.
	below *regexp.Regexp
	reach int
}

func newRule(gate, pattern string, form Form, sample string) lineRule {
	return lineRule{gate: gate, pattern: regexp.MustCompile(pattern), form: form, sample: sample}
}

// onlyIf gives a rule a quick test that every matching line passes.
func (r lineRule) onlyIf(fits func(text string) bool) lineRule {
	r.fits = fits
	return r
}

// matchIf matches a pattern against the start of a text, but only if that contains the gate.
func matchIf(text, gate string, pattern *regexp.Regexp) []string {
	text = lex.Head(text, 2*signature.MaxMessage)
	if !strings.Contains(text, gate) {
		return nil
	}
	return pattern.FindStringSubmatch(text)
}

// match returns the failure that the first fitting rule reads from a line, or nil.
func match(rules []lineRule, l *logtext.Line) *Finding {
	for i := range rules {
		if !l.MayContain(rules[i].gate) {
			continue
		}
		if f := rules[i].read(l.Text); f != nil {
			return f
		}
	}
	return nil
}

func (r *lineRule) read(text string) *Finding {
	if r.fits != nil && !r.fits(text) {
		return nil
	}
	m := matchIf(text, r.gate, r.pattern)
	if m == nil {
		return nil
	}
	f := &Finding{Form: r.form}
	if len(m) == 1 {
		f.Message = text
	}
	f.capture(r.pattern, m)
	return f
}

// capture fills the fields that a pattern's groups name.
func (f *Finding) capture(pattern *regexp.Regexp, m []string) {
	for group, name := range pattern.SubexpNames() {
		if m[group] == "" {
			continue
		}
		switch name {
		case "kind":
			f.Kind += m[group]
		case "message":
			f.Message += m[group]
		case "context":
			f.Context = m[group]
		case "subject":
			f.Context, f.Subject = m[group], m[group]
		}
	}
}

// applyRules records the failure that a rule reads from line i, with the lines that hang below it.
func (w *Window) applyRules(rules []lineRule, i int) int {
	f := match(rules, &w.Lines[i])
	if f == nil {
		return i
	}
	return w.emitLine(f, i)
}

// emitLine records a failure stated on line i. A message that is missing or
// ends in a colon goes on in the next line.
func (w *Window) emitLine(f *Finding, i int) int {
	end := w.indentedAfter(i)
	l, empty := &w.Lines[i], isLoggerOnly(&w.Lines[i])
	if !w.free(i+1) || (!empty && f.Message+f.Kind != "" && !lex.HasAnySuffix(f.Message, ":", "{")) {
		return w.emit(f, i, i, end)
	}
	if next := &w.Lines[i+1]; end > i+1 || next.Level == l.Level || !next.Stamped || (empty && next.Level == logtext.LevelNone) {
		f.Message += " " + next.Text
		end = max(end, i+2)
	}
	return w.emit(f, i, i, end)
}

// isLoggerOnly recognises a log record with an empty message, of which cleaning leaves "Cart:" or "Cart -".
func isLoggerOnly(l *logtext.Line) bool {
	name := strings.TrimRight(l.Text, ": -")
	return l.Level != logtext.LevelNone && len(name) < len(l.Text) && lex.All(name, lex.IsNameByte) && !lex.HasAnySuffix(name, "Error", "Exception")
}
