package digest

import (
	"fmt"
	"slices"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
	"github.com/seenit-kb/seenit/views/words"
)

// Degraded is what an answer says while the search engine is unavailable.
const Degraded = "Matching is degraded: the search engine is away, so only rules and exact signatures were tried. Similar reports are missing."

const searchedAsText = "Nothing in this text reads as a failure, so its words were searched."

// SurvivedTitle heads the list of what a run logged and went on from.
func SurvivedTitle(a *answer.Answer) string {
	if a.OmittedSurvived > 0 {
		return words.Number(len(a.Survived)) + " of the " + words.Count(len(a.Survived)+a.OmittedSurvived, "error") + " that the run survived"
	}
	return words.Count(len(a.Survived), "error") + " that the run survived"
}

// Headline puts an answer's verdict in plain words, with a sentence on what it rests on.
func Headline(a *answer.Answer) (title, detail string) {
	if a.Passed && len(a.Survived) > 0 {
		return "No failure found", "This run passed, so the errors that it logged on the way do not count."
	}
	if a.Passed {
		return "No failure found", "This run passed."
	}
	if len(a.Failures) == 0 && len(a.Noise) > 0 && a.Verdict != rank.Known && a.Verdict != rank.Similar {
		return "No failure found", "Only errors that were marked as harmless were found."
	}
	switch a.Verdict {
	case rank.Known:
		return "Known issue", knownDetail(a)
	case rank.Similar:
		if known := countVerdict(a, rank.Known); known > 0 {
			return "Partly known", fmt.Sprintf("The likeliest cause is not known. %s", knownShare(known, len(a.Failures)))
		}
		if len(a.Failures) == 0 && len(a.Noise) > 0 {
			return "Similar to earlier reports", "Only errors that were marked as harmless were found, so the text's words were searched."
		}
		if len(a.Failures) == 0 {
			return "Similar to earlier reports", searchedAsText
		}
		return "Similar to earlier reports", "Nothing matches exactly. Compare the lines before you rely on an answer."
	case rank.New:
		if a.Degraded {
			return "No exact match", "This may be new. Try again once the search engine is back."
		}
		if a.Reports == 0 {
			return "New", "The knowledge base is empty, so there is nothing to compare this with yet."
		}
		if a.AsText {
			return "New", searchedAsText + " Nothing like them was found in " + words.Count(a.Reports, "report") + "."
		}
		return "New", "Nothing like this was found in " + words.Count(a.Reports, "report") + "."
	}
	return "No failure found", "Nothing in this output reads as a failure. If something did break, paste more of the log, or describe the symptom in words."
}

func knownDetail(a *answer.Answer) string {
	known := countVerdict(a, rank.Known)
	how := "has been reported before."
	if len(a.Failures) > 0 && isOnlyWellKnown(a.Failures[0]) {
		how = "is a well-known failure, with general advice."
		if len(a.Failures) == 1 {
			return "This " + how
		}
	}
	switch {
	case len(a.Failures) <= 1:
		return "This failure " + how
	case known < len(a.Failures):
		return "The likeliest cause " + how + " " + knownShare(known, len(a.Failures))
	case slices.ContainsFunc(a.Failures, isOnlyWellKnown):
		return fmt.Sprintf("The likeliest cause %s Each of the %d failures is known.", how, known)
	}
	return fmt.Sprintf("Each of the %d failures has been reported before.", known)
}

// isOnlyWellKnown reports whether a failure is known from the built-in issues and from no one's report.
func isOnlyWellKnown(f answer.Failure) bool {
	builtIn := false
	for _, m := range f.Matches {
		if m.Verdict != rank.Known {
			continue
		}
		if m.Tracker != store.StarterTracker {
			return false
		}
		builtIn = true
	}
	return builtIn
}

func knownShare(known, all int) string {
	verb := "are"
	if known == 1 {
		verb = "is"
	}
	return fmt.Sprintf("Only %d of the %d failures %s known.", known, all, verb)
}

func countVerdict(a *answer.Answer, verdict rank.Verdict) int {
	return lists.Count(a.Failures, func(f answer.Failure) bool { return f.Verdict == verdict })
}
