package answer

import (
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/index/terms"
	"github.com/seenit-kb/seenit/store/lists"
)

// CauseLog is what TellApart knows of a cause's report.
type CauseLog struct {
	// Text holds the lines around the failure.
	Text string
	// Has reports whether a term is anywhere in the report, and InPaste lists those that the paste has too.
	Has     func(term string) bool
	InPaste []string
}

// TellApart sets the Line of each cause whose log has a message that the other reports lack. Dates, ids and
// names do not count, nor do people's sentences and the calls of a trace. logs has one for each cause.
//
// A line that only one report has may show no more than that the others quote less of their logs,
// so lines are set only if at least two causes have one.
func TellApart(splitter *terms.Splitter, causes []Cause, logs []CauseLog) {
	lines, inPaste := make([]string, len(logs)), make([]bool, len(logs))
	for i := range logs {
		lines[i], inPaste[i] = logs[i].ownLine(splitter, slices.Concat(logs[:i], logs[i+1:]))
	}
	if lists.Count(lines, func(line string) bool { return line != "" }) < 2 {
		return
	}
	for i := range causes {
		causes[i].Line, causes[i].InPaste = lines[i], inPaste[i]
	}
}

// ownLine returns a record most of whose terms the others lack, or "". It prefers one that the paste has, and then one that is not routine.
func (l *CauseLog) ownLine(splitter *terms.Splitter, others []CauseLog) (line string, inPaste bool) {
	const minOwn, troubleBonus, inPasteBonus = 2, 100, 1000
	top := 0
	for _, r := range recordsIn(splitter, l.Text) {
		own, pasted := 0, true
		for term := range r.terms {
			if !slices.ContainsFunc(others, func(other CauseLog) bool { return other.Has(term) }) {
				own++
			}
			pasted = pasted && slices.Contains(l.InPaste, term)
		}
		if own < minOwn || 2*own < len(r.terms) {
			continue
		}
		score := own
		if !r.routine {
			score += troubleBonus
		}
		if pasted {
			score += inPasteBonus
		}
		if score > top {
			top, line, inPaste = score, r.text, pasted
		}
	}
	return line, inPaste
}

// record is a line that a program logged.
type record struct {
	text string
	// terms are those of the words that masking keeps.
	terms   terms.Counts
	routine bool
}

// recordsIn returns the lines of a text that have a time or a level, but for the inner lines of traces and for dumps of data.
func recordsIn(splitter *terms.Splitter, text string) (records []record) {
	const maxLength = 220
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(logtext.Visible(strings.TrimRight(line, "\r\n")))
		prefix, message := extract.StripPrefix(line)
		inTrace, isDump := prefix.Level == logtext.LevelTrace || strings.HasPrefix(message, " "), len(message) > maxLength || strings.Contains(message, "{")
		if !prefix.Stamped || inTrace || isDump {
			continue
		}
		if prefix.Timed {
			line = message
		}
		kept := (&signature.Failure{Message: message}).Template()
		records = append(records, record{line, splitter.Count(kept), prefix.Level < logtext.LevelWarning})
	}
	return records
}
