package logtext

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// Level is the severity that a program gave a line.
type Level uint8

// The levels, from the least severe.
const (
	LevelNone Level = iota
	// LevelTrace is routine, except that OpenStack logged its tracebacks at it.
	LevelTrace
	LevelRoutine
	LevelWarning
	LevelError
	LevelFatal
)

// Routine reports whether the level is one such as INFO, DEBUG or TRACE.
func (l Level) Routine() bool { return l == LevelTrace || l == LevelRoutine }

// parseLevel reads a level's name in any case.
func parseLevel(word string) Level {
	if len(word) < 3 || len(word) > len("information") {
		return LevelNone
	}
	switch {
	case strings.EqualFold(word, "trace"):
		return LevelTrace
	case routineLevels.HasFold(word):
		return LevelRoutine
	case warningLevels.HasFold(word):
		return LevelWarning
	case errorLevels.HasFold(word):
		return LevelError
	case fatalLevels.HasFold(word):
		return LevelFatal
	}
	return LevelNone
}

var (
	routineLevels = lex.NewWordSet("info information debug verbose notice audit fine finer finest dbg inf")
	warningLevels = lex.NewWordSet("warn warning wrn")
	errorLevels   = lex.NewWordSet("error err erro severe")
	fatalLevels   = lex.NewWordSet("fatal fata critical crit emerg emergency panic")
)

// letterLevel reads the one-letter levels of klog and logcat.
func letterLevel(c byte) Level {
	switch c {
	case 'V', 'D', 'I':
		return LevelRoutine
	case 'W':
		return LevelWarning
	case 'E':
		return LevelError
	case 'F':
		return LevelFatal
	}
	return LevelNone
}
