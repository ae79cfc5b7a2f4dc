package dates

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// epoch is seconds, milliseconds, microseconds or nanoseconds since 1970.
	epoch = regexp.MustCompile(`^(\d{9,10})(?:\.(\d{1,9})|(\d{3}|\d{6}|\d{9})(?:\.0+)?)?$`)
	// serial is days since the end of 1899: five digits reach from 1927 to 2173.
	serial = regexp.MustCompile(`^[1-9]\d{4}(?:[.,]\d+)?$`)
)

// fromDigits reads a date that has no separators.
func fromDigits(s string) (time.Time, bool) {
	for _, layout := range []string{
		"20060102", "200601021504", "20060102150405", "20060102T150405", "20060102T150405Z0700", "20060102T15:04:05",
	} {
		if t, err := time.Parse(layout, s); err == nil && inRange(t) {
			return t.UTC(), true
		}
	}
	m := epoch.FindStringSubmatch(s)
	if m == nil {
		return time.Time{}, false
	}
	seconds, err := strconv.ParseInt(m[1], 10, 64)
	t := time.Unix(seconds, int64(nanoseconds(m[2]+m[3]))).UTC()
	return t, err == nil && inRange(t)
}

// fromSerial reads the number that a spreadsheet keeps for a date.
func fromSerial(s string) (time.Time, bool) {
	if !serial.MatchString(s) {
		return time.Time{}, false
	}
	days, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	start := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	return start.Add(time.Duration(math.Round(days*24*60*60)) * time.Second), err == nil
}

// nanoseconds reads the digits after a decimal point.
func nanoseconds(fraction string) int { return number((fraction + "000000000")[:9]) }

// number reads a few digits that a pattern has matched. None are zero.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
