package replay

import (
	"context"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// failuresIn returns the failures of a description, unless it only speaks of an error.
func failuresIn(ctx context.Context, description string) ([]signature.Failure, error) {
	reading, err := extract.Reader{KeepSurvived: true}.Read(ctx, description)
	if err != nil || len(reading.Failures) == 0 || (reading.Prose && reading.Failures[0].Dialect == signature.DialectLog) {
		return nil, err
	}
	return reading.Failures, nil
}

// cutLog cuts some failures and the output beside them out of a description, as someone would paste them without the words around.
func cutLog(description string, failures []signature.Failure) string {
	const beside = 10
	lines := strings.Split(description, "\n")
	kept := make([]bool, len(lines))
	extend := func(from, step int) {
		for i := from; i != from+beside*step && 0 <= i && i < len(lines) && isOutput(lines[i]); i += step {
			kept[i] = true
		}
	}
	for _, f := range failures {
		for i := f.FirstLine - 1; i < f.LastLine; i++ {
			kept[i] = true
		}
		extend(f.FirstLine-2, -1)
		extend(f.LastLine, 1)
	}
	var log strings.Builder
	for i, line := range lines {
		if kept[i] {
			log.WriteString(line + "\n")
		}
	}
	return log.String()
}

func isOutput(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && !lex.HasAnyPrefix(line, "```", "{code", "{noformat") && !dialect.IsSentence(&logtext.Line{Text: line})
}

var firstFolders = regexp.MustCompile(`([\s"'(])/(?:\w+/){1,2}`)

// onAnotherMachine returns a log as it would read if its program were installed elsewhere.
func onAnotherMachine(log string, random *rand.Rand) string {
	name := make([]byte, 7)
	for i := range name {
		name[i] = byte('a' + random.IntN(26))
	}
	return firstFolders.ReplaceAllString(log, "$1/srv/"+string(name)+"/")
}
