package store

import (
	"cmp"
	"context"
	"slices"
)

// Failure is a failure found in a report.
type Failure struct {
	Signature string `json:"signature"`
	Summary   string `json:"summary"`
	Dialect   string `json:"dialect"`
	Kind      string `json:"kind"`
	Message   string `json:"message"`
	// Template is the kind and message with their volatile parts masked.
	Template string `json:"template"`
	Context  string `json:"context"`
	// Frames are the innermost calls.
	Frames []Frame `json:"frames"`
	// Part is the text that shows it best. The lines count within that text, from 1.
	Part      Part `json:"part"`
	Line      int  `json:"line"`
	FirstLine int  `json:"first_line"`
	LastLine  int  `json:"last_line"`
	Count     int  `json:"count"`
	// Specific is set when two reports that share the failure are likely duplicates. It is written, and not read back.
	Specific bool `json:"-"`
	// Occurrences are the first few places that have it. They are not stored, and only tell which older failures it replaces.
	Occurrences []LineRange `json:"-"`
}

// LineRange is a run of lines in one of a report's texts.
type LineRange struct {
	Part        Part
	First, Last int
}

// Frame is one call in a stack trace: its name, and the line as it was written.
type Frame struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Label names the failure's signature in a line that holds nothing volatile.
func (f *Failure) Label() string {
	if f.Message == "" {
		return f.Summary // the kind, and the call that raised it
	}
	return cmp.Or(f.Template, f.Summary)
}

// successorAmong returns the signature of the failure that took over this one's lines, or "". That is one on the
// same line, or else one that overlaps it, or else one of which it now counts as a repeat.
func (f *Failure) successorAmong(failures []Failure) string {
	overlaps := func(l LineRange) bool { return l.Part == f.Part && l.First <= f.LastLine && f.FirstLine <= l.Last }
	for _, fits := range []func(Failure) bool{
		func(other Failure) bool { return other.Part == f.Part && other.Line == f.Line },
		func(other Failure) bool { return overlaps(LineRange{other.Part, other.FirstLine, other.LastLine}) },
		func(other Failure) bool { return slices.ContainsFunc(other.Occurrences, overlaps) },
	} {
		if i := slices.IndexFunc(failures, fits); i >= 0 {
			return failures[i].Signature
		}
	}
	return ""
}

// Failure returns the failure at a position in a report's analysis, or an ErrNotFound.
func (s *Store) Failure(ctx context.Context, num Num, position int) (*Failure, error) {
	return queryOne(ctx, s.lookups, oneJSON[Failure], "the failure", `SELECT detail FROM failures WHERE report = $1 AND position = $2`, num, position)
}

// FailureWith returns a report's failure with a signature, or an ErrNotFound.
func (s *Store) FailureWith(ctx context.Context, num Num, signature string) (*Failure, error) {
	return queryOne(ctx, s.reader, oneJSON[Failure], "the failure", `SELECT detail FROM failures WHERE report = $1 AND signature = $2`, num, signature)
}
