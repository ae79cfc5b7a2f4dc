package logtext

import (
	"iter"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// chunk is a container runtime's record of some of a line, which is text[start:end].
type chunk struct {
	start, end int
	// stream is 0 for standard output and 1 for standard error.
	stream int
	// isPartial is set if the line goes on in the stream's next record.
	isPartial bool
}

func mayHavePartials(text string) bool {
	for before := range strings.SplitSeq(text, "P ") { // the rarest letter of the tag is the quickest to find
		if lex.HasAnySuffix(before, "out ", "err ") {
			return true
		}
	}
	return strings.Contains(lex.Head(text, 4<<10), `{"log":`) && strings.Contains(text, `\n",`)
}

// parseChunk reads a record of CRI, "TIME stderr P text", or of Docker's JSON log, where a whole line ends in "\n".
func parseChunk(text string) (chunk, bool) {
	const tagged = len(" stderr P")
	if strings.HasPrefix(text, `{"log":`) {
		start, key := len(`{"log":`)+strings.IndexByte(text[len(`{"log":`):], '"')+1, strings.LastIndex(text, `"stream":`)
		end := strings.LastIndexByte(text[:max(key, 0)], '"')
		if end < start {
			return chunk{}, false
		}
		return chunk{start, end, streamIn(text[key:]), !strings.HasSuffix(text[:end], `\n`)}, true
	}
	at := strings.Index(lex.Head(text, 200), " std")
	if at <= 0 || !lex.HasAnyPrefix(text[at:], " stdout P", " stdout F", " stderr P", " stderr F") || !strings.Contains(text[:at], ":") {
		return chunk{}, false
	}
	tag := text[at : at+tagged]
	return chunk{min(at+tagged+1, len(text)), len(text), streamIn(tag), strings.HasSuffix(tag, "P")}, true
}

func streamIn(s string) int {
	if strings.Contains(s, "stderr") {
		return 1
	}
	return 0
}

// partialLine is a line whose last record is still to come.
type partialLine struct {
	sourceLine
	// parts are its first record up to the end of the text, and the texts of the others. tail closes the record.
	parts []string
	tail  string
}

func (p *partialLine) add(l sourceLine, c chunk) {
	if p.parts == nil {
		p.sourceLine, c.start = l, 0
	}
	p.parts, p.tail = append(p.parts, l.text[c.start:c.end]), l.text[c.end:]
	p.number, p.lastNumber = min(p.number, l.number), max(p.lastNumber, l.lastNumber)
}

// take returns the line as one record, and empties p.
func (p *partialLine) take() sourceLine {
	p.text, p.parts = strings.Join(append(p.parts, p.tail), ""), nil
	return p.sourceLine
}

// joinPartials joins the records into which a container runtime split a long line.
func joinPartials(lines iter.Seq[sourceLine]) iter.Seq[sourceLine] {
	return func(yield func(sourceLine) bool) {
		var streams [2]partialLine
		for l := range lines {
			c, ok := parseChunk(l.text)
			if open := &streams[c.stream]; ok && (c.isPartial || open.parts != nil) {
				open.add(l, c)
				if c.isPartial {
					continue
				}
				l = open.take()
			}
			if !yield(l) {
				return
			}
		}
		for _, unfinished := range streams {
			if unfinished.parts != nil && !yield(unfinished.take()) {
				return
			}
		}
	}
}
