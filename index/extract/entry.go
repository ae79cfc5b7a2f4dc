package extract

import (
	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// entry is a failure while its occurrences are being counted.
type entry struct {
	signature.Failure
	// features are those of the occurrence with the most weight.
	features
	// latest is the last occurrence, for which Spans may have no room.
	latest signature.Span
	// phrase holds the kept words of the message, each between spaces. tally.distinct sets it.
	phrase string
}

func newEntry(f *dialect.Finding) *entry {
	return &entry{
		Failure: signature.Failure{
			Dialect: f.Dialect, Kind: f.Kind, Message: f.Message, Context: f.Context, Subject: f.Subject, Frames: f.Frames,
			Span: f.Span, Excerpt: f.Excerpt, Warning: f.Warning, Aside: f.Routine && f.Form != dialect.FailedTest,
		},
		features: features{finding: f},
	}
}

// addHeading extends a stack trace by the test's name or log record above it.
func (e *entry) addHeading(h dialect.Heading) {
	if h.Test || e.Context == "" {
		e.Context = h.Context
	}
	if len(h.Lines) > 1 && e.Kind+e.Message == "" { // the line below the heading is the message
		e.Message, e.Line = h.Lines[1].Text, h.Lines[1].Number
	}
	e.inTest = e.inTest || h.Test
	e.Aside = e.Aside && !h.Test && h.Lines[0].Level <= logtext.LevelRoutine
	e.FirstLine = min(e.FirstLine, h.Lines[0].Number)
	e.Excerpt = logtext.Excerpt(h.Lines) + e.Excerpt
}

func (e *entry) sign(signer *signature.Signer) {
	signer.Sign(&e.Failure)
	e.generic, e.located = e.Generic, len(e.Frames) > 0 || e.Subject != ""
}

// absorb counts the occurrences of another entry as this one's.
func (e *entry) absorb(other *entry) {
	const maxSpans = 20
	e.Count += other.Count
	e.Spans = append(e.Spans, other.Spans[:min(len(other.Spans), maxSpans-len(e.Spans))]...)
	e.latest = other.latest
	if other.weight() > e.weight() {
		e.features = other.features
	}
	e.Aside = e.Aside && (other.Aside || len(other.Frames) == 0)
	e.Warning = e.Warning && other.Warning
}
