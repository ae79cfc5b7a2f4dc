package rank

import (
	"math"
	"slices"
	"time"
)

// Signal is one named way in which a report can agree with a paste.
type Signal int

// The signals. The first compare the whole paste with the whole report, the next
// one failure with the report's words, and the last two failures with each other.
const (
	Text        Signal = iota // the terms of the paste and of the whole report
	Description               // the terms of the paste and of the title and description
	Title                     // how much of the report's title is in the paste
	Titles                    // the two titles, when the paste has one
	Recency                   // falls with the logarithm of the report's age

	Focus        // the failure's message, test and innermost calls, and the description
	MessageWords // how much of the failure's message is anywhere in the report
	FrameNamed   // the report names the innermost call, in a trace or a sentence

	Signature  // the same signature
	Message    // the two messages, by words and pairs of words
	Frames     // the two traces, by rare frames near the top
	OtherTrace // how much of the trace is missing from a report that has one of its own

	Later // the failure is not the paste's likeliest cause
	Aside // the run survived the failure
	signalCount
)

var signalNames = [signalCount]string{
	"text", "description", "title", "titles", "recency", "focus", "message_words", "frame_named",
	"signature", "message", "frames", "other_trace", "later", "aside",
}

func (s Signal) String() string { return signalNames[s] }

// Signals holds a value for each signal, mostly from 0 to 1.
type Signals [signalCount]float64

// wholeSignals compares a paste with a report as texts.
func (q *Query) wholeSignals(c *Candidate) Signals {
	var s Signals
	text, title := q.text.overlap(c.Profile), q.title.overlap(c.Profile)
	s[Text], s[Description], s[Titles] = text.similarity(everywhere), text.similarity(description), title.similarity(titleAlone)
	// The constant keeps a title of two common words from being covered by everything.
	s[Title] = text.titleRarity / (text.titleRarity + typicalRarity*float64(c.Profile.titleTerms-text.titleTerms+2))
	s[Recency] = recency(q.now, c.Created)
	return s
}

// recency is 1 for a report filed just now and 0 for one ten years old. An
// undated report counts as a year old.
func recency(now, created time.Time) float64 {
	days := 365.0
	if !created.IsZero() {
		days = max(now.Sub(created).Hours()/24, 0)
	}
	return 1 - math.Log1p(days)/math.Log1p(3650)
}

// compare sets the signals between a failure of the paste and one of a report.
func (f *queryFailure) compare(theirs *shape, s *Signals) {
	s[Signature] = indicator(f.signature == theirs.signature)
	s[Message] = dice(f.phrases, theirs.phrases)
	s[Frames] = 0
	var dot float64
	for depth, t := range f.calls.terms {
		if other := slices.Index(theirs.frames, t.hash); other >= 0 {
			// A frame counts for less where the two traces have it at different depths.
			dot += t.Weight * t.Weight * math.Sqrt(float64(min(depth, other)+1)/float64(max(depth, other)+1))
		}
	}
	if dot > 0 {
		s[Frames] = dot / f.calls.squares
	}
}

// dice returns the overlap of two sorted sets.
func dice(a, b []hash) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	// The constant keeps two messages of one word from agreeing fully.
	return 2 * float64(shared) / float64(len(a)+len(b)+2)
}

func square(x float64) float64 { return x * x }

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
