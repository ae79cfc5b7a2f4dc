package main

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/seenit-kb/seenit/index/extract"
)

// labelledLog is a log and the lines of its cause.
type labelledLog struct {
	// ID is a path, whose first two folders name the log's repository.
	ID   string `json:"id"`
	Text string `json:"text"`
	// Cause has the first and last line of each chunk that explains the failure.
	Cause [][2]int `json:"failure_lines"`

	// source is the file or folder that it came from.
	source string
	// isFixture is set for the project's own logs, whose labels are exact.
	isFixture  bool
	candidates []extract.Candidate
	// rank is the place of the first right failure, from 0, under weights fitted without the log's repository. It is -1 if none is right.
	rank int
}

func (l *labelledLog) repository() string {
	folders := strings.Split(path.Dir(l.ID), "/")
	return path.Join(folders[:min(len(folders), 2)]...)
}

// isRight reports whether a line is in a labelled chunk or, as people label loosely, within two lines of one.
func (l *labelledLog) isRight(line int) bool {
	return l.isNearCause(line, 0) || (!l.isFixture && l.isNearCause(line, 2))
}

func (l *labelledLog) isNearCause(line, slack int) bool {
	return slices.ContainsFunc(l.Cause, func(chunk [2]int) bool { return chunk[0]-slack <= line && line <= chunk[1]+slack })
}

// load reads a folder of fixtures, or gzipped JSON Lines. It leaves out the logs without a cause.
func load(ctx context.Context, source string) ([]*labelledLog, error) {
	read := readFixtures
	if strings.HasSuffix(source, ".gz") {
		read = readLines
	}
	logs, err := read(source)
	if err != nil {
		return nil, err
	}
	logs = slices.DeleteFunc(logs, func(l *labelledLog) bool { return len(l.Cause) == 0 })
	if len(logs) == 0 {
		return nil, errors.New("it has no log with a labelled cause")
	}
	for _, l := range logs {
		l.source = source
		l.candidates, err = extract.Candidates(ctx, l.Text)
		if err != nil {
			return nil, err
		}
	}
	return logs, nil
}

func readLines(name string) (logs []*labelledLog, err error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		l := new(labelledLog)
		if err := decoder.Decode(l); err != nil {
			return nil, fmt.Errorf("log %d: %w", len(logs)+1, err)
		}
		logs = append(logs, l)
	}
	return logs, nil
}

var firstExpected = regexp.MustCompile(`^FAILURE: \S+, line (\d+) `)

// readFixtures takes the first failure that each fixture expects as its cause.
func readFixtures(dir string) (logs []*labelledLog, err error) {
	names, err := filepath.Glob(filepath.Join(dir, "*", "*.txt"))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		expected, text, _ := strings.Cut(string(content), "\n\n")
		if m := firstExpected.FindStringSubmatch(expected); m != nil {
			line, _ := strconv.Atoi(m[1])
			logs = append(logs, &labelledLog{ID: "fixtures/" + filepath.Base(name), Text: text, Cause: [][2]int{{line, line}}, isFixture: true})
		}
	}
	return logs, nil
}
