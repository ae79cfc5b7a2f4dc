package logtext

import (
	"encoding/csv"
	"iter"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// isCSV reports whether a text is a log viewer's export: one of its first lines is a row of one.
func isCSV(text string) bool {
	for line := range strings.Lines(lex.Head(text, 2<<10)) {
		if isRow(line) {
			return true
		}
	}
	return false
}

// isRow recognises a row whose first column is a date and time.
func isRow(line string) bool {
	line, isQuoted := strings.CutPrefix(line, `"`)
	if line == "" {
		return false
	}
	n := lex.TimestampLength(line)
	rest := line[n:]
	if isQuoted {
		rest = strings.TrimPrefix(rest, `"`)
	}
	return n >= len("00-00-00 00:00:00") && strings.HasPrefix(rest, ",") && (isQuoted || !strings.HasPrefix(rest, ", "))
}

// csvMessages turns rows into lines with tabs between the time, any container and the message.
// The further lines of a quoted message lose its quoting.
func csvMessages(lines iter.Seq[sourceLine]) iter.Seq[sourceLine] {
	return func(yield func(sourceLine) bool) {
		inQuotes := false
		for l := range lines {
			switch {
			case inQuotes:
				l.text, inQuotes = quotedText(l.text)
			case isRow(l.text):
				inQuotes = strings.Count(l.text, `"`)%2 == 1
				l.text = rowMessage(l.text, inQuotes)
			}
			if !yield(l) {
				return
			}
		}
	}
}

// quotedText returns a line of a quoted field up to the closing quote, and whether the field goes on.
func quotedText(line string) (text string, goesOn bool) {
	pieces := strings.Split(line, `""`)
	for i, piece := range pieces {
		if last, _, closed := strings.Cut(piece, `"`); closed {
			return strings.Join(append(pieces[:i], last), `"`), false
		}
	}
	return strings.Join(pieces, `"`), true
}

// rowMessage renders a row. Its message is the field that goes on in the next line, or else the last with a space in it, or the last of all.
func rowMessage(row string, goesOn bool) string {
	reader := csv.NewReader(strings.NewReader(row))
	reader.LazyQuotes = true
	fields, err := reader.Read()
	if err != nil || len(fields) < 2 {
		return row
	}
	stamp, fields := fields[0], fields[1:]
	message := len(fields) - 1
	for i, field := range fields {
		if !goesOn && strings.Contains(field, " ") && lex.TimestampLength(field) < len(field) {
			message = i
		}
	}
	text := fields[message]
	others := slices.Delete(fields, message, message+1)
	if i := slices.IndexFunc(others, isContainerName); i >= 0 {
		return stamp + "\t" + others[i] + "\t" + text
	}
	return stamp + "\t" + text
}
