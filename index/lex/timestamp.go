package lex

import "strings"

var (
	calendarWords = NewWordSet(`Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun`)
	wholeMonths   = NewWordSet(`January February March April June July August September October November December`)
	zoneWords     = NewWordSet(`AM PM UTC GMT CET CEST EST EDT CST CDT MST MDT PST PDT IST JST BST`)
)

// TimestampLength returns the length of the timestamp that s starts with, or 0.
// A timestamp is a time of day after up to four words of date, in any order:
// "2024-03-01T10:00:00Z", "Mar  1 10:00:00", "24/03/01 10:00:00,123".
func TimestampLength(s string) int {
	const maxDateWords = 4
	at := 0
	for range maxDateWords + 1 {
		if n := ClockLength(s[at:]); n > 0 {
			return at + n + zoneLength(s[at+n:], IsLetter(s[0]))
		}
		n := dateWordLength(s[at:])
		if n == 0 {
			return 0
		}
		at += n
	}
	return 0
}

// dateWordLength measures one word of a date with the separator after it.
func dateWordLength(s string) int {
	if strings.HasPrefix(s, "@ ") { // Kibana's "Mar 1, 2024 @ 10:00:00.123"
		return len("@ ")
	}
	n := 0
	for n < len(s) && n < 12 {
		if IsUpper(s[n]) && calendarWords.Has(Head(s[n:], 3)) {
			n += 3
			if whole := n + Span(Head(s[n:], 7), IsLower); wholeMonths.Has(s[n-3 : whole]) {
				n = whole
			}
			continue
		}
		if n > 0 && n <= 2 && HasAnyPrefix(s[n:], "st ", "nd ", "rd ", "th ") {
			n += 2
		}
		if !IsDigit(s[n]) && (n == 0 || strings.IndexByte("-/.", s[n]) < 0) {
			break
		}
		n++
	}
	switch {
	case n == 0 || n == len(s):
		return 0
	case s[n] == ',' || s[n] == ' ':
		return n + 1 + Span(Head(s[n+1:], 1), IsSpace)
	case n >= 8 && (s[n] == 'T' || s[n] == ':' || s[n] == '_'):
		return n + 1
	}
	return 0
}

// ClockLength measures "9:41:07" or "09:41:07.123".
func ClockLength(s string) int {
	n := Span(Head(s, 2), IsDigit)
	if n == 0 || len(s) < n+6 || s[n] != ':' || s[n+3] != ':' || !All(s[n+1:n+3], IsDigit) || !All(s[n+4:n+6], IsDigit) {
		return 0
	}
	n += 6
	if n+1 < len(s) && (s[n] == '.' || s[n] == ',' || s[n] == ':') && IsDigit(s[n+1]) {
		n += 1 + Span(Head(s[n+1:], 9), IsDigit)
	}
	return n
}

// zoneLength measures what may follow the time of day: a zone, AM or PM and,
// where the date was in words, the year.
func zoneLength(s string, yearLast bool) int {
	at := 0
	if strings.HasPrefix(s, "Z") {
		return 1
	}
	for range 3 {
		word := strings.TrimPrefix(s[at:], " ")
		n := Span(Head(word, 7), func(c byte) bool { return IsAlnum(c) || c == '+' || c == '-' || c == ':' })
		field := strings.TrimSuffix(word[:n], ":")
		offset := len(field) >= 5 && (field[0] == '+' || field[0] == '-') && IsDigit(field[1])
		year := yearLast && len(field) == 4 && All(field, IsDigit) && HasAnyPrefix(field, "19", "20")
		if !offset && !year && !zoneWords.Has(field) {
			break
		}
		at = len(s) - len(word) + len(field)
	}
	return at
}

// IsCalendarWord reports whether a word is the short name of a month or weekday.
func IsCalendarWord(word string) bool { return calendarWords.Has(word) }

// IsZoneWord reports whether a word is AM, PM or the name of a common time zone.
func IsZoneWord(word string) bool { return zoneWords.Has(word) }
