package index

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/outcome"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/redact"
)

// analyse derives all that the store and the engine keep of a changed report.
func analyse(ctx context.Context, gatherer *rank.Gatherer, change store.Change, note *store.Note) (_ store.Analysis, _ engine.Document, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	r, err := change.Report()
	if err != nil {
		return store.Analysis{}, engine.Document{}, err
	}
	reading, err := readReport(ctx, nil, r)
	if err != nil {
		return store.Analysis{}, engine.Document{}, err
	}
	vocabulary, rest := gatherer.Vocabulary(r.Title, append(r.Texts(), note.Text()), reading.Failures)
	profile := rank.NewProfile(vocabulary, reading.Failures)
	analysis := store.Analysis{
		Num: change.Num, Digest: change.Digest, Component: r.Component, Versions: r.Versions, Outcome: withFix(outcome.Read(r), r),
		Failures: describeAll(reading.Failures), Topic: profile.Topic(), Profile: profile.Encode(),
	}
	if note != nil {
		analysis.Versions = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Versions, note.Affected))))
	}
	for i := range analysis.Failures {
		analysis.Failures[i].Telling = rank.IsTelling(reading.Failures, i)
	}
	document := engine.Document{Num: change.Num, Tracker: r.Tracker, Project: r.Project, Created: r.Created}
	document.Facets = []engine.Facet{{Kind: engine.ByComponent, Value: r.Component}, {Kind: engine.ByOutcome, Value: string(analysis.Outcome.Kind)}}
	for _, version := range analysis.Versions {
		document.Facets = append(document.Facets, engine.Facet{Kind: engine.ByVersion, Value: version})
	}
	document.Terms = make([]engine.Posting, 0, len(vocabulary))
	for _, word := range vocabulary {
		document.Terms = append(document.Terms, engine.Posting{Term: word.Term, Emphasis: word.Use.Emphasis()})
	}
	for _, term := range rest {
		document.Terms = append(document.Terms, engine.Posting{Term: term, Emphasis: 1})
	}
	return analysis, document, nil
}

// clean makes a paste what the store would make of it.
func clean(ctx context.Context, redactor *redact.Redactor, text string) (string, error) {
	return redactor.TextContext(ctx, strings.ReplaceAll(text, "\x00", ""))
}

// readReport extracts a report's failures. redactor may be nil.
func readReport(ctx context.Context, redactor *redact.Redactor, r *store.Report) (signature.Reading, error) {
	return read(ctx, redactor, nil, writtenTexts(r)...)
}

// writtenTexts returns a report's texts, indexed by Part, without what bots posted in its thread.
func writtenTexts(r *store.Report) []string {
	texts := r.Texts()
	for i, c := range r.Comments {
		texts[1+i] = withoutNotices(c.Body, outcome.Notices(r, c.Body))
	}
	return texts
}

// withoutNotices empties a comment's notices, but for the logs that people quoted in them. Each line keeps its number.
func withoutNotices(comment string, notices []outcome.Notice) string {
	if len(notices) == 0 {
		return comment
	}
	var kept strings.Builder
	end := 0
	for _, n := range notices {
		kept.WriteString(comment[end:n.Start])
		if text := comment[n.Start:n.End]; n.MayQuote {
			kept.WriteString(signature.QuotedOutput(text))
		} else {
			kept.WriteString(strings.Repeat("\n", strings.Count(text, "\n")))
		}
		end = n.End
	}
	return kept.String() + comment[end:]
}

// read extracts the failures from redacted texts. redactor and harmless may be nil.
func read(ctx context.Context, redactor *redact.Redactor, harmless func(signature string) bool, texts ...string) (signature.Reading, error) {
	reading, err := signature.ExtractBut(ctx, harmless, texts...)
	reading.Context = redactor.Text(reading.Context)
	redactAll(redactor, reading.Failures)
	redactAll(redactor, reading.Noise)
	return reading, err
}

// redactAll redacts failures once more, because undoing escapes and wrapping can bring a secret to light.
func redactAll(redactor *redact.Redactor, failures []signature.Failure) {
	for i := range failures {
		f := &failures[i]
		f.Message, f.Context, f.Excerpt = redactor.Text(f.Message), redactor.Text(f.Context), redactor.Text(f.Excerpt)
	}
}

func describeAll(failures []signature.Failure) []store.Failure {
	described := make([]store.Failure, len(failures))
	for i := range failures {
		described[i] = describe(&failures[i])
	}
	return described
}

// describe puts a failure in the form in which it is stored and shown.
func describe(f *signature.Failure) store.Failure {
	const maxFrames = 8
	frames := []store.Frame{}
	for i, frame := range f.Frames {
		if len(frames) < maxFrames && (!frame.Library || i == 0) {
			frames = append(frames, store.Frame{Name: frame.Name, Text: redact.Text(frame.Text)})
		}
	}
	return store.Failure{
		Signature: f.Signature, Summary: f.Summary(), Dialect: f.Dialect, Kind: f.Kind, Message: f.Message,
		Template: f.Template(), Context: f.Context, Frames: frames,
		Part: store.Part(f.Part), Line: f.Line, FirstLine: f.FirstLine, LastLine: f.LastLine, Count: f.Count,
	}
}
