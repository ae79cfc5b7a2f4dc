package replay

import (
	"slices"

	"github.com/seenit-kb/seenit/index/rank"
)

// Figures summarise a replay.
type Figures struct {
	// Paste is for a duplicate's log alone, and Report for its title and description.
	Paste  Recall `json:"paste"`
	Report Recall `json:"report"`
	// FalseAlarms is the share of new bugs whose log was called known.
	FalseAlarms Share `json:"false_alarms"`
	// Calibration says how often a log's best match was right, by its confidence.
	Calibration []Band `json:"calibration"`
}

// Recall says how often an earlier report of a duplicate's group was found.
type Recall struct {
	Top1  Share `json:"top_1"`
	Top10 Share `json:"top_10"`
	// KnownAndRight is when it came first and the verdict was known.
	KnownAndRight Share `json:"known_and_right"`
}

// Share is a count out of a total.
type Share struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

// Rate returns the share as a fraction, or 0 if the total is 0.
func (s Share) Rate() float64 { return float64(s.Count) / float64(max(s.Of, 1)) }

func (s *Share) add(counts bool) {
	s.Of++
	if counts {
		s.Count++
	}
}

// Band is the best matches whose confidence is from From up to To.
type Band struct {
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	Mean  float64 `json:"mean_confidence"`
	Right Share   `json:"right"`
}

// Summarise computes the figures of some trials under a model. It leaves out those that are made up.
func Summarise(trials []Trial, model *rank.Model) Figures {
	f := Figures{Calibration: []Band{{To: 0.1}, {From: 0.1, To: 0.3}, {From: 0.3, To: 0.5}, {From: 0.5, To: 0.7}, {From: 0.7, To: 0.9}, {From: 0.9, To: 1}}}
	for _, t := range trials {
		if t.MadeUp {
			continue
		}
		pairs := model.Rank(t.Comparison).Overall
		place := slices.IndexFunc(pairs, func(p rank.Pair) bool { return t.Right[p.Candidate] })
		known := len(pairs) > 0 && pairs[0].Verdict == rank.Known && pairs[0].Failure == 0
		switch {
		case t.New && t.Paste:
			f.FalseAlarms.add(known)
		case t.New:
		case t.Paste:
			f.Paste.add(place, known)
		default:
			f.Report.add(place, known)
		}
		if t.Paste && len(pairs) > 0 {
			confidence := pairs[0].Confidence
			b := &f.Calibration[slices.IndexFunc(f.Calibration, func(b Band) bool { return confidence <= b.To })]
			b.Right.add(place == 0)
			b.Mean += (confidence - b.Mean) / float64(b.Right.Of)
		}
	}
	return f
}

// add counts a query whose first right answer came at a place, from 0, or -1 if none did.
func (r *Recall) add(place int, known bool) {
	r.Top1.add(place == 0)
	r.Top10.add(0 <= place && place < 10)
	r.KnownAndRight.add(place == 0 && known)
}
