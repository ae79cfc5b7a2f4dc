package logtext

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// moment is a timestamp, split so that two of one day can be compared as text.
type moment struct{ date, clock string }

var jsonTime = regexp.MustCompile(`"(?:@?timestamp|time|ts|asctime)": ?"`)

// momentOf reads the time that a line starts with, or that a JSON record gives.
func momentOf(line string) (moment, bool) {
	line = strings.TrimPrefix(stripColumns(stripQuote(line)), "[")
	if strings.HasPrefix(line, `{"`) && lex.ContainsAny(line, `time"`, `timestamp"`, `"ts"`) {
		if key := jsonTime.FindStringIndex(line); key != nil {
			line = line[key[1]:]
		}
	}
	if line == "" {
		return moment{}, false
	}
	stamp := line[:lex.TimestampLength(line)]
	for at := range len(stamp) {
		if n := lex.ClockLength(stamp[at:]); n > 0 && (stamp[at+1] != ':' || at == 0 || !lex.IsDigit(stamp[at-1])) {
			clock := stamp[at : at+n]
			if clock[1] == ':' {
				clock = "0" + clock
			}
			return moment{stamp[:at], clock}, true
		}
	}
	return moment{}, false
}

// direction counts the signs of the order that lines are listed in.
type direction struct {
	// earlier and same count the lines whose time is so, beside that of the line above.
	earlier, same int
	// upright and upsideDown count the traces that start among lines with the same time.
	upright, upsideDown int
}

// isNewestFirst reports whether lines are listed as log viewers list them. Time must never advance. It may
// also go back once between two quoted logs, so that must happen often, or a trace must be upside down.
func (c *Cleaner) isNewestFirst(lines iter.Seq[sourceLine]) bool {
	const maxUndecided, enoughEarlier = 200, 3
	var d direction
	var last moment
	var above string
	read := 0
	for l := range lines {
		read++
		if read > maxUndecided && d.earlier+d.upsideDown == 0 {
			return false
		}
		now, ok := momentOf(l.text)
		if !ok {
			above = ""
			continue
		}
		switch order := cmp.Compare(now.clock, last.clock); {
		case last.clock == "" || now.date != last.date:
		case order > 0:
			return false
		case order < 0:
			d.earlier++
		default:
			d.same++
			c.countTrace(&d, above, l.text)
		}
		last, above = now, l.text
	}
	if d.upright != d.upsideDown {
		return d.upsideDown > d.upright
	}
	return d.earlier >= enoughEarlier || d.earlier > d.same
}

// countTrace counts a trace that starts on one of two neighbouring lines and goes on in the other.
func (c *Cleaner) countTrace(d *direction, above, below string) {
	_, above = c.StripPrefix(above)
	_, below = c.StripPrefix(below)
	above, below = strings.TrimSpace(above), strings.TrimSpace(below)
	for i := range c.hints {
		switch opens := c.hints[i].OpensTrace; {
		case opens == nil:
		case opens(above, below):
			d.upright++
		case opens(below, above):
			d.upsideDown++
		}
	}
}

// oldestFirst reverses the order of records. A record is a line with a time and the lines below it that
// have none. What someone wrote above and below the records stays there.
func oldestFirst(lines []sourceLine) []sourceLine {
	var starts []int
	for i := range lines {
		if _, ok := momentOf(lines[i].text); ok {
			starts = append(starts, i)
		}
	}
	end := starts[len(starts)-1] + 1
	if end < len(lines) && strings.TrimSpace(stripMarkup(stripQuote(lines[end].text))) != "" {
		end = len(lines)
	}
	ordered, below := append(make([]sourceLine, 0, len(lines)), lines[:starts[0]]...), lines[end:]
	for _, start := range slices.Backward(starts) {
		ordered, end = append(ordered, lines[start:end]...), start
	}
	return append(ordered, below...)
}
