package redact

// A lookahead finds the cues of a text in order. Finding them is most of the work,
// so for a long text another core finds those of the second half meanwhile.
type lookahead struct {
	text string
	// half is where the second half starts, and later gives its cues, once.
	half  int
	later chan []int32
	found []int32
}

func lookAhead(s string) lookahead {
	const long = 1 << 20
	if len(s) < long || len(s) > 1<<30 {
		return lookahead{text: s, half: len(s)}
	}
	half, later := len(s)/2, make(chan []int32, 1)
	go func() {
		var found []int32
		for at := cues.Next(s, half); at < len(s); at = cues.Next(s, at+1) {
			found = append(found, int32(at))
		}
		later <- found
	}()
	return lookahead{text: s, half: half, later: later}
}

// next returns the offset of the first cue at or after from, or the text's length.
func (l *lookahead) next(from int) int {
	// A cue is told by four bytes, of which three may lie in the second half.
	if from < l.half {
		if at := cues.Next(l.text[:min(l.half+3, len(l.text))], from); at < l.half {
			return at
		}
	}
	if l.later != nil {
		l.found, l.later = <-l.later, nil
	}
	for len(l.found) > 0 && int(l.found[0]) < from {
		l.found = l.found[1:]
	}
	if len(l.found) == 0 {
		return len(l.text)
	}
	return int(l.found[0])
}
