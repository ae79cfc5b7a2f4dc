package analysis

import (
	"context"
	"strings"

	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/outcome"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/plaintext"
	"github.com/seenit-kb/seenit/store/redact"
)

// Clean removes NULs, invalid UTF-8 and secrets from a paste, as the store does from a report.
func Clean(ctx context.Context, redactor *redact.Redactor, text string) (string, error) {
	return redactor.TextContext(ctx, plaintext.Clean(text))
}

// ExtractReport extracts a report's failures. redactor may be nil.
func ExtractReport(ctx context.Context, redactor *redact.Redactor, r *store.Report) (extract.Result, error) {
	return Extract(ctx, redactor, extract.Reader{KeepSurvived: true}, writtenTexts(r)...)
}

// writtenTexts returns a report's texts, indexed by Part, without what bots posted in its thread.
func writtenTexts(r *store.Report) []string {
	texts := r.Texts()
	for i, c := range r.Comments {
		texts[1+i] = withoutNotices(c.Body, outcome.Notices(r, c.Body))
	}
	return texts
}

// withoutNotices blanks the bots' notices in a comment, except for logs that people quoted in them. Each line keeps its number.
func withoutNotices(comment string, notices []outcome.Notice) string {
	if len(notices) == 0 {
		return comment
	}
	var kept strings.Builder
	end := 0
	for _, n := range notices {
		kept.WriteString(comment[end:n.Start])
		if text := comment[n.Start:n.End]; n.MayQuote {
			kept.WriteString(extract.QuotedOutput(text))
		} else {
			kept.WriteString(strings.Repeat("\n", strings.Count(text, "\n")))
		}
		end = n.End
	}
	return kept.String() + comment[end:]
}

// Extract finds the failures in redacted texts. redactor may be nil.
func Extract(ctx context.Context, redactor *redact.Redactor, reader extract.Reader, texts ...string) (extract.Result, error) {
	reading, err := reader.Read(ctx, texts...)
	reading.Context = redactor.Text(reading.Context)
	redactAll(redactor, reading.Failures)
	redactAll(redactor, reading.Survived)
	redactAll(redactor, reading.Noise)
	return reading, err
}

// ExtractLines finds the failures on some lines of a redacted text, even if they do not look like errors.
func ExtractLines(ctx context.Context, redactor *redact.Redactor, text string, first, last int) ([]signature.Failure, error) {
	failures, err := extract.Within(ctx, text, first, last)
	redactAll(redactor, failures)
	return failures, err
}

// redactAll redacts failures once more, because undoing escapes and wrapping can reveal a secret.
func redactAll(redactor *redact.Redactor, failures []signature.Failure) {
	for i := range failures {
		f := &failures[i]
		f.Message, f.Context, f.Excerpt = redactor.Text(f.Message), redactor.Text(f.Context), redactor.Text(f.Excerpt)
	}
}
