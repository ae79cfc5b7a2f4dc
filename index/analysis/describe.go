package analysis

import (
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/redact"
)

// DescribeAll converts extracted failures to the one form in which they are stored and shown.
func DescribeAll(failures []signature.Failure) []store.Failure {
	described := make([]store.Failure, len(failures))
	for i := range failures {
		described[i] = describe(&failures[i])
	}
	return described
}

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

func occurrences(f *signature.Failure) []store.LineRange {
	ranges := make([]store.LineRange, len(f.Spans))
	for i, span := range f.Spans {
		ranges[i] = store.LineRange{Part: store.Part(span.Part), First: span.FirstLine, Last: span.LastLine}
	}
	return ranges
}

// Example returns what a correction or a hint keeps of a failure.
func Example(f *signature.Failure) store.Example {
	return store.Example{Signature: f.Signature, Template: new(describe(f)).Label(), Excerpt: f.Excerpt, Extractor: Version}
}
