package index

import (
	"slices"
	"time"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

// Question is a paste, with what narrows its answer.
type Question struct {
	Text string
	// Title is that of a draft report. It is enough without a text.
	Title string
	store.Filter
	// Now is the moment from which age is counted, if it is neither Before nor the present.
	Now time.Time
	// Limit is the most matches to return. Zero means DefaultLimit.
	Limit int
	// FirstLine and LastLine, if set, are the lines that the asker says are the failure.
	FirstLine, LastLine int
	// Sight leaves a sighting of each failure, from Origin.
	Sight  bool
	Origin store.Origin
}

// The bounds on a Question's Limit, and on its Title in bytes.
const (
	DefaultLimit = 10
	MaxLimit     = 100
	MaxTitle     = 4000
)

// Answer says whether a paste is a known issue. Its lists are never nil.
type Answer struct {
	Verdict rank.Verdict `json:"verdict"`
	// Failures come likeliest cause first. Omitted counts those that did not fit.
	Failures []Failure `json:"failures"`
	Omitted  int       `json:"omitted_failures"`
	// Matches are the best reports for the paste as a whole, best first.
	Matches []Match `json:"matches"`
	// Reports is how many were searched, and Pending how many changes to them are not indexed yet.
	Reports int `json:"reports"`
	Pending int `json:"pending"`
	// Degraded is set if the search engine was away, so that only rules, corrections and signatures were matched. Reports is then 0.
	Degraded bool `json:"degraded"`
	// Noise holds the failures that were marked as harmless, and so are not among Failures.
	Noise []store.Failure `json:"noise"`
	// Text is the paste as it may be shown: redacted, with the same line numbers.
	Text string `json:"-"`
}

// StrongMatches returns the matches that are known or similar.
func (a *Answer) StrongMatches() []Match {
	return slices.DeleteFunc(slices.Clone(a.Matches), func(m Match) bool { return m.Verdict == rank.Weak })
}

// Failure is one distinct failure of a paste.
type Failure struct {
	store.Failure
	Verdict rank.Verdict `json:"verdict"`
	// Occurrences are the first few places where it stands.
	Occurrences []Lines `json:"occurrences"`
	// Matches are the best few reports that are known or similar for this failure.
	Matches []Match `json:"matches"`
	// Causes holds the reports that have this very failure, if they ended differently.
	Causes []Cause `json:"causes"`
	// Seen sums up the earlier pastes that had it.
	Seen store.Seen `json:"seen"`
	// Excerpt holds its lines, without their prefixes.
	Excerpt string `json:"excerpt"`
}

// Cause is one of several reports that have the same failure and ended differently.
type Cause struct {
	Reference
	Outcome  store.Outcome `json:"outcome"`
	Note     *store.Note   `json:"note,omitempty"`
	Versions []string      `json:"versions"`
	Credits
	// Line is one of the report's that the others have nothing like, or is empty.
	// InPaste is set when the paste has one like it.
	Line    string `json:"line"`
	InPaste bool   `json:"in_paste"`
}

// Lines is one occurrence of a failure.
type Lines struct {
	Line  int `json:"line"`
	First int `json:"first_line"`
	Last  int `json:"last_line"`
}

// Reference names a report.
type Reference struct {
	store.Key
	Title string `json:"title"`
	URL   string `json:"url"`
}

func referTo(b *store.Brief) Reference { return Reference{Key: b.Key, Title: b.Title, URL: b.URL} }

// Match is a report that may answer a paste.
type Match struct {
	Reference
	Verdict    rank.Verdict `json:"verdict"`
	Confidence float64      `json:"confidence"`
	Basis      Basis        `json:"basis"`
	// Failure is the signature of the paste's failure that the report answers.
	Failure  string        `json:"failure"`
	Evidence []Evidence    `json:"evidence"`
	Outcome  store.Outcome `json:"outcome"`
	// Note is what people wrote of the report. It leads the answer.
	Note *store.Note `json:"note,omitempty"`
	// Credits name the other reports that Outcome and Note are from.
	Credits
	// Advice compares the paste's version or date with the fix, where it shows one.
	Advice *Advice `json:"advice,omitempty"`
	// Via is the duplicate of this report that matched, if it was not the report itself.
	Via *Reference `json:"via,omitempty"`
}

// Finding returns the match's outcome and note, with whose they are.
func (m *Match) Finding() Finding {
	return Finding{Outcome: m.Outcome, Note: m.Note, Credits: m.Credits}
}

// Basis is what a match rests on.
type Basis string

// The bases. Only the last two have a confidence that is calibrated.
const (
	ByCorrection  Basis = "correction"
	ByRule        Basis = "rule"
	BySignature   Basis = "signature"
	ByResemblance Basis = "resemblance"
)

// Advice says where a paste stands to a report's fix.
type Advice struct {
	// Kind is "upgrade" when the paste is from before the fix, and otherwise "regression".
	Kind string `json:"kind"`
	// Summary is one or two sentences, and Line the line of the paste that they rest on.
	Summary string `json:"summary"`
	Line    int    `json:"line"`
}

// Evidence is one reason for a match.
type Evidence struct {
	// Signal names the ranking signal that this explains.
	Signal  string `json:"signal"`
	Summary string `json:"summary"`
	Rows    []Row  `json:"rows"`
}

// Row sets a line of the paste beside one of the report. Either may be empty.
type Row struct {
	Yours  []Piece `json:"yours"`
	Theirs []Piece `json:"theirs"`
}

// Piece is a stretch of a line, marked by how it compares with the other line.
type Piece struct {
	Text string `json:"text"`
	Mark Mark   `json:"mark"`
}

// Mark says how a piece compares.
type Mark string

// The marks. A plain piece took no part in the comparison.
const (
	Plain   Mark = "plain"
	Agrees  Mark = "agrees"
	Masked  Mark = "masked"
	Differs Mark = "differs"
)
