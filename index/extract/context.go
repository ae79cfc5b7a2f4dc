package extract

import (
	"strings"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

// surroundings collects the lines outside the failures in three selections: all of them, those that
// are not routine, and those of them beside a failure that are not calm. A longer log gets a narrower one.
type surroundings struct{ all, notable, beside selection }

type selection struct {
	buf   strings.Builder
	lines int
}

const (
	maxSurroundings = 12 << 10
	besideLines     = 4
)

func (s *surroundings) add(w *window) {
	for i := range w.Lines {
		l := &w.Lines[i]
		if w.Owner(i) != nil {
			continue
		}
		s.all.add(l)
		if !l.Level.Routine() {
			s.notable.add(l)
			if s.beside.buf.Len() < maxSurroundings && w.isBesideFailure(i) && (l.Timed || !dialect.IsCalm(l)) {
				s.beside.add(l)
			}
		}
	}
}

// isBesideFailure reports whether a failure that is not set aside is close to line i.
func (w *window) isBesideFailure(i int) bool {
	for j := max(i-besideLines, 0); j <= i+besideLines && j < len(w.Lines); j++ {
		if f := w.Owner(j); f != nil && !w.entries[f.Index].Aside {
			return true
		}
	}
	return false
}

func (s *selection) add(l *logtext.Line) {
	s.lines++
	if s.buf.Len() < maxSurroundings {
		s.buf.WriteString(l.Logger + " " + lex.Clip(l.Text, maxSurroundings/2) + "\n")
	}
}

func (s *surroundings) text(hasFailures bool) string {
	const short, long = 60, 200
	switch {
	case s.all.lines <= short || (s.notable.lines == 0 && !hasFailures):
		return s.all.buf.String()
	case s.notable.lines <= long || !hasFailures:
		return s.notable.buf.String()
	}
	return s.beside.buf.String()
}
