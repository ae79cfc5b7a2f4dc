package answer

import (
	"iter"
	"strings"
)

// Segments yields the lines in the first maxBytes of some texts, without their surrounding space, and long ones in parts.
func Segments(maxBytes int, texts ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		left := maxBytes
		for _, text := range texts {
			text = text[:min(len(text), left)]
			left -= len(text)
			for line := range strings.Lines(text) {
				for rest := strings.TrimSpace(line); rest != ""; {
					var segment string
					segment, rest = cutSegment(rest)
					if !yield(segment) {
						return
					}
				}
			}
		}
	}
}

// cutSegment splits a line after about as much as fits a table cell, between words if it can.
func cutSegment(line string) (segment, rest string) {
	const length = 220
	if len(line) <= length {
		return line, ""
	}
	end := strings.LastIndexByte(line[:length], ' ')
	if end < length/2 {
		end = length
	}
	return strings.ToValidUTF8(line[:end], ""), strings.TrimSpace(line[end:])
}

// BestSegment returns the first of the Segments that has the highest score.
func BestSegment(segments iter.Seq[string], scoreOf func(string) int) (best string, top int) {
	top = -1
	for segment := range segments {
		if score := scoreOf(segment); score > top {
			best, top = segment, score
		}
	}
	return best, top
}

// Clip shortens a text to about a number of bytes.
func Clip(text string, length int) string {
	text = strings.TrimSpace(text)
	if len(text) <= length {
		return text
	}
	return strings.ToValidUTF8(text[:length], "") + "…"
}
