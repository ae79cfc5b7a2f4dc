package signature

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var (
	monthNames = lex.NewWordSet(`january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec`)
	weekdayNames  = lex.NewWordSet("monday tuesday wednesday thursday friday saturday sunday")
	shortWeekdays = lex.NewWordSet("mon tue tues wed thu thur thurs fri sat sun")
	dateJoiners   = lex.NewWordSet("of at the")
)

// dateLength measures the date in words that s starts with, and any time of day after it:
//
//	Friday, February 7, 2025    7th of Feb    Dec. 9 at 4:05 PM    Sunday
func dateLength(s string) int {
	const maxWords = 12
	if !lex.IsUpper(s[0]) && !lex.IsDigit(s[0]) {
		return 0
	}
	var hasMonth, hasWeekday, hasNumber bool
	end := 0
scan:
	for at, words := 0, 0; at < len(s) && words < maxWords; words++ {
		word := dateWord(s[at:])
		switch {
		case word == "" || (words == 0 && lex.Span(word, lex.IsDigit) > len("31")):
			break scan
		case lex.IsDigit(word[0]) && (words == 0 || hasMonth || hasWeekday || !hasNumber):
			hasNumber = true
		case lex.IsUpper(word[0]) && monthNames.HasFold(word):
			hasMonth = true
		case lex.IsUpper(word[0]) && weekdayNames.HasFold(word):
			hasWeekday = true
		case lex.IsUpper(word[0]) && shortWeekdays.HasFold(word), hasNumber && isZone(word):
		case words > 0 && dateJoiners.Has(word):
			at += len(word) + 1
			continue
		default:
			break scan
		}
		end = at + len(word)
		at = end + lex.Span(lex.Head(s[end:], 2), func(c byte) bool { return strings.IndexByte(" ,.", c) >= 0 })
	}
	if !hasWeekday && (!hasMonth || !hasNumber) {
		return 0
	}
	if zone, rest, ok := lex.CutGroup(strings.TrimPrefix(s[end:], " ")); ok && strings.HasSuffix(zone, " Time") { // as JavaScript names it
		return len(s) - len(rest)
	}
	return end
}

// dateWord returns the word, number or time that s starts with.
func dateWord(s string) string {
	n := lex.Span(lex.Head(s, 24), func(c byte) bool { return lex.IsWordByte(c) || c == ':' || c == '+' || c == '-' })
	return strings.TrimRight(s[:max(n, lex.ClockLength(s))], ":-")
}

// isZone recognises "PM", "UTC" and "GMT+0100".
func isZone(word string) bool {
	return lex.IsZoneWord(word[:lex.Span(word, lex.IsUpper)]) && !lex.Any(word, lex.IsLower) || word == "am" || word == "pm"
}
