package release

import (
	"strings"
	"time"
	"unicode"

	"github.com/seenit-kb/seenit/index/lex"
)

var (
	// Only these words may stand before a line's own timestamp. After any other, a
	// date is something that the line talks about, such as a certificate's expiry.
	leadingWords = lex.NewWordSet("trace debug info notice warn warning error fatal severe critical e w i d f " +
		"mon tue wed thu fri sat sun time ts timestamp")
	timeKeys = []string{`"time":`, `"ts":`, `"timestamp":`, `"@timestamp":`}
	// dayLayouts are the spellings of a day that leave no doubt which number is the month.
	dayLayouts = []string{"2006-01-02", "2006/01/02", "02 Jan 2006", "2 Jan 2006", "02-Jan-2006", "02/Jan/2006", "Jan 02, 2006", "Jan 2, 2006"}
)

// lastTimestamp returns the day of the last line, near the end of a text, that is
// stamped with a year, and the offset of that line.
func lastTimestamp(text string) (day time.Time, at int) {
	// A clock that was never set shows 1970, 1980 or 2000, and 9999 means never.
	const firstYear, lastYear, maxLength = 2001, 2099, 1000
	for end := len(text); end > max(0, len(text)-window); end = at - 1 {
		at = strings.LastIndexByte(text[:end], '\n') + 1
		day = timestamp(text[at:min(end, at+maxLength)])
		if day.Year() >= firstYear && day.Year() <= lastYear {
			return day, at
		}
	}
	return time.Time{}, 0
}

func timestamp(line string) time.Time {
	const maxWords = 4
	if !strings.ContainsFunc(line, unicode.IsLetter) {
		return time.Time{} // a value in a query's result
	}
	if strings.HasPrefix(line, "{") {
		for _, key := range timeKeys {
			if _, value, ok := strings.Cut(line, key); ok {
				line = value
				break
			}
		}
	}
	for range maxWords {
		line = line[lex.Span(line, func(c byte) bool { return !lex.IsAlnum(c) }):]
		if day := leadingDay(line); !day.IsZero() {
			return day
		}
		n := lex.Span(line, lex.IsAlnum)
		if !leadingWords.HasFold(line[:n]) {
			break
		}
		line = line[n:]
	}
	return time.Time{}
}

// leadingDay reads the day that s starts with, if a time of day follows it.
func leadingDay(s string) time.Time {
	for _, layout := range dayLayouts {
		if n := len(layout); len(s) > n && strings.IndexByte(" T:_", s[n]) >= 0 && startsWithClock(s[n+1:]) {
			if day, err := time.Parse(layout, s[:n]); err == nil {
				return day
			}
		}
	}
	// Nov  3 10:00:00 UTC 2026
	if n := len("Jan _2"); len(s) > n && s[3] == ' ' && startsWithClock(s[n+1:]) {
		fields := strings.SplitN(s[n+1:], " ", 4)
		for _, field := range fields[1:min(len(fields), 3)] {
			if day, err := time.Parse("Jan _2 2006", s[:n+1]+strings.TrimRight(field, "]:\r")); err == nil {
				return day
			}
			if field != strings.ToUpper(field) {
				break // a host, whose next number is no year
			}
		}
	}
	return time.Time{}
}

func startsWithClock(s string) bool {
	n := lex.Span(s, lex.IsDigit)
	return (n == 1 || n == 2) && len(s) > n+2 && s[n] == ':' && lex.IsDigit(s[n+1]) && lex.IsDigit(s[n+2])
}
