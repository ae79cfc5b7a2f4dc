package rank

// Verdict says how well a report answers a failure, or the reports a paste.
type Verdict string

// A pair is Known, Similar or Weak. A failure is Known, Similar or New, and a
// paste may also have NoFailure.
const (
	Known     Verdict = "known"
	Similar   Verdict = "similar"
	Weak      Verdict = "weak"
	New       Verdict = "new"
	NoFailure Verdict = "no_failure"
)

// The least confidence of a match that is similar, of one that is known, and of one that Seenit acts
// on with nobody looking: by commenting in a tracker, or by letting a pipeline retry or go on.
const (
	MinSimilar = 0.05
	MinKnown   = 0.5
	MinCertain = 0.9
)

func verdictAt(confidence float64) Verdict {
	switch {
	case confidence >= MinKnown:
		return Known
	case confidence >= MinSimilar:
		return Similar
	}
	return Weak
}
