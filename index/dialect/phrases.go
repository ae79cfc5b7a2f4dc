package dialect

import (
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var (
	// systemErrors are how the system's own errors read, at the start of a line or after a colon.
	systemErrors = lex.NewPrefixSet(
		"command not found", "no such file or directory", "permission denied", "connection refused", "no space left on device",
		"segmentation fault", "bus error", "cannot allocate memory", "operation not permitted", "not found",
		"no route to host", "network is unreachable", "connection timed out", "connection reset by peer", "i/o timeout", "no such host",
		"read-only file system", "input/output error", "address already in use", "too many open files", "device or resource busy",
		"disk quota exceeded", "exec format error", "is a directory", "not a directory", "directory not empty",
	)
	// errorOpenings start an error, which may follow the name of its program.
	errorOpenings = lex.NewPrefixSet(
		"failed to ", "unable to ", "could not ", "couldn't ", "cannot ", "can't ", "error ", "an error occur", "an error has occur",
	)
	// troublePhrases make an unmarked line, or a warning, worth reporting.
	troublePhrases = lex.NewPrefixSet(
		"failed", "failure", "fatal", "error", "exception", "aborted", "crashed", "cannot", "can't", "could not", "couldn't", "unable to",
		"denied", "refused", "timed out", "unexpected", "mismatch", "not found", "no such", "killed", "out of memory", "unreachable",
		"corrupt", "corrupted", "deadlock", "forbidden", "unauthorized", "does not exist", "invalid", "exceeded", "has expired",
		"rejected", "dropping", "too many", "too large", "too long", "too old", "too quickly",
	)
	// problemPhrases are in too many harmless lines to be looked for in a whole log. They count in a
	// fragment, and in the output of a command that is known to have failed.
	problemPhrases = lex.NewPrefixSet(
		"not", "no longer", "doesn't", "don't", "didn't", "isn't", "won't", "missing", "unknown", "undefined", "unrecognized", "unrecognised",
		"unsupported", "unresolved", "unsatisfied", "unmet", "unavailable", "unhealthy", "unusable", "illegal", "bad", "wrong", "malformed",
		"incorrect", "incompatible", "conflict", "conflicts", "conflicting", "insufficient", "exhausted", "exceeds", "expired", "obsolete",
		"required", "requires", "needs", "need", "needed", "must", "please", "expected", "already exists", "in use", "is a directory", "duplicate",
		"fail", "fails", "failing", "errors", "aborting", "giving up", "gave up", "timeout", "lost", "broken", "stuck", "stalled", "blocked",
		"overflow", "violation", "violates", "oom", "be installed", "or later", "or higher", "or newer", "out of", "is full", "limit reached", "throttled", "throttling", "terminated", "died",
	)
)

// statesAnError reports whether a line, in lower case, reads as tools' errors do.
func statesAnError(lower string) bool {
	if program, rest, ok := strings.Cut(lower, ": "); ok && !strings.Contains(program, " ") && errorOpenings.Starts(rest) {
		return true
	}
	if nothing, _, ok := strings.Cut(lex.Head(lower, 40), " found "); ok && strings.HasPrefix(nothing, "no ") && strings.Count(nothing, " ") == 1 {
		return true
	}
	return errorOpenings.Starts(lower) ||
		hasPhrase(lower, systemErrors, func(before string) bool { return strings.HasSuffix(before, ": ") })
}

func hasTroublePhrase(lower string) bool { return hasPhrase(lower, troublePhrases, endsWord) }

// statesAProblem reports whether a line, in lower case, says that something is lacking or wrong.
func statesAProblem(lower string) bool {
	_, rest, _ := strings.Cut(lower, ": ")
	return strings.HasPrefix(lower, "no ") || strings.HasPrefix(rest, "no ") || statesAnError(lower) || hasPhrase(lower, problemPhrases, endsWord)
}

func endsWord(text string) bool { return strings.IndexByte(" \t\"'([:", text[len(text)-1]) >= 0 }

func endsClause(text string) bool { return lex.HasAnySuffix(text, ": ", " - ", "] ") }

// hasPhrase reports whether a phrase stands in a line as words of their own, and
// not as part of a name: at its start, or after something that mayFollow accepts.
func hasPhrase(lower string, phrases *lex.PrefixSet, mayFollow func(before string) bool) bool {
	for at := 0; at < len(lower); at += 1 + lex.Span(lower[at:], lex.IsLower) {
		if !lex.IsLower(lower[at]) || (at > 0 && !mayFollow(lower[:at])) {
			continue
		}
		for _, phrase := range phrases[lower[at]] {
			if !strings.HasPrefix(lower[at:], phrase) {
				continue
			}
			if after := strings.TrimPrefix(lower[at+len(phrase):], "."); after == "" || strings.IndexByte(" \t\"'),:;!]", after[0]) >= 0 {
				return true
			}
		}
	}
	return false
}

// isBenign recognises lines, in lower case, that use those phrases while all is
// well: results, commands being echoed, source code, data, retries, and counts of none.
func isBenign(lower string) bool {
	if lex.HasAnyPrefix(lower, "$", "+", "#", "*", "//", "pass", "if ", "raise ", "throw ", "except ", "catch ", "return ", "def ", "echo ") ||
		lex.HasAnySuffix(lower, " ok", ".ok", " passed", " skipped", ";", "{") || lex.ContainsAny(lower, "deprecat", "retrying") {
		return true
	}
	if strings.HasPrefix(lower, `{"`) && !lex.ContainsAny(lower, "error", "fail", "exception", "message", "reason") {
		return true
	}
	lower = strings.Replace(lower, ":0: ", " ", 1) // a column, not a count
	words := strings.FieldsFunc(lower, func(r rune) bool { return strings.ContainsRune(" \t\"':=,;(){}", r) })
	for i, word := range words {
		if !lex.HasAnyPrefix(word, "error", "fail") {
			continue
		}
		counted := slices.ContainsFunc(words[max(i-2, 0):i], noneBefore.Has)
		if counted || (i+1 < len(words) && noneAfter.Has(strings.TrimSuffix(words[i+1], "."))) {
			return true
		}
	}
	return false
}

var (
	noneBefore = lex.NewWordSet("0 no zero without")
	noneAfter  = lex.NewWordSet("0 none null nil false []")
)
