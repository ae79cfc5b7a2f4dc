// Package recheck reads the query files of elastic-recheck, each of which
// identifies one Launchpad bug by a Lucene query on the lines of CI logs.
package recheck

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

const (
	tool    = "elastic-recheck"
	tracker = "bugs.launchpad.net"
	maxFile = 64 << 10
)

var (
	messageClause = regexp.MustCompile(`\bmessage\s*:\s*["(]`)
	anyClause     = regexp.MustCompile(`\w:\s*["(]|\w:[\w*]`)
	// opening is how a query file starts, even if the rest is no YAML.
	opening = regexp.MustCompile(`^(?:\s*(?:#.*|---)\n)*\s*query:`)
	// fence is the Markdown around a query that was copied from a page.
	fence = regexp.MustCompile("(?m)^```\\w*")
	// bugFile is the end of a path, which may lead through archives.
	bugFile = regexp.MustCompile(`(?:^|[/\\:])0*([1-9]\d{0,11})(?:\.[A-Za-z]+)*$`)
	keys    = []string{"query", "filters", "test_ids", "allow-nonvoting", "suppress-graph", "suppress-notification"}
)

type file map[string]yaml.Node

func decode(content []byte) (f file, err error) {
	var document yaml.Node
	content = bytes.ReplaceAll(content, []byte("\u00a0"), []byte(" ")) // a page's spaces, which YAML does not take for such
	if err := yaml.Unmarshal(fence.ReplaceAll(content, nil), &document); err != nil {
		return nil, err
	}
	if deeperThan(&document, maxDepth) {
		return nil, fmt.Errorf("its YAML is nested more than %d deep", maxDepth)
	}
	err = document.Decode(&f)
	return f, err
}

func deeperThan(n *yaml.Node, levels int) bool {
	return levels < 0 || slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return deeperThan(child, levels-1) })
}

// Detect reports whether a whole file is a query file. It also claims a broken
// one, so that it is not stored as text.
func Detect(content []byte) bool {
	if len(content) > maxFile || !bytes.Contains(content, []byte("query")) {
		return false
	}
	f, err := decode(content)
	if err != nil {
		return opening.Match(content) && messageClause.Match(content)
	}
	query := f["query"].Value
	for key := range f {
		if !slices.Contains(keys, key) { // it may be a bug report that reads like YAML
			return messageClause.MatchString(query)
		}
	}
	return anyClause.MatchString(query)
}

// Read returns a stub of the bug that a file is named after, with its query as rules.
func Read(name string, content []byte) record.Record {
	number := bugFile.FindStringSubmatch(name)
	if number == nil {
		return record.Record{Err: errors.New("it is an " + tool + " query, whose file name is the number of its Launchpad bug: name it after its bug, as in 1234567.yaml")}
	}
	f, err := decode(content)
	if err != nil {
		return record.Record{Err: fmt.Errorf("broken %s file: %w", tool, err)}
	}
	rec, err := f.record(number[1])
	if err != nil {
		return record.Record{Err: fmt.Errorf("%s query: %w", tool, err)}
	}
	return rec
}

func (f file) record(bug string) (record.Record, error) {
	query, err := parse(f["query"].Value)
	if err != nil {
		return record.Record{}, err
	}
	var t translation
	// A filter asks that certain tests failed too, which narrows every branch.
	if _, filtered := f["filters"]; filtered {
		t.dropped, t.filtered = []string{"the file's filters"}, true
	}
	rules, err := t.rules(query)
	if err != nil {
		return record.Record{}, err
	}
	report := store.Report{
		Key: store.Key{Tracker: tracker, ID: bug}, URL: "https://" + tracker + "/bugs/" + bug,
		Title: fmt.Sprintf("Launchpad bug %s: %.160s", bug, mainPhrase(rules[0])), Stub: true,
	}
	tentative := 0
	for i, rule := range rules {
		rule.ID = tool
		if i > 0 {
			rule.ID = fmt.Sprintf("%s-%d", tool, i+1)
		}
		remarks := t.losses()
		if rule.Tentative {
			tentative++
			remarks = append(remarks, tentativeAll)
		}
		rule.Remark = "From " + tool + "."
		if len(remarks) > 0 {
			rule.Remark = "From " + tool + ": " + strings.Join(remarks, "; ") + "."
		}
		annotation, err := store.Annotation{Rule: &rule}.Cleaned()
		if err != nil {
			return record.Record{}, err
		}
		report.History = append(report.History, store.Edit{Author: tool, Annotation: annotation})
	}
	notices := t.losses()
	if tentative == len(rules) {
		notices = append(notices, tentativeAll)
	} else if tentative > 0 {
		notices = append(notices, tentativeSome)
	}
	return record.Record{Report: report, Source: "launchpad", Notice: strings.Join(notices, "; ")}, nil
}

const (
	tentativeAll  = `the phrases alone could be another bug's, so a hit is only "similar"`
	tentativeSome = `some of the alternatives could be another bug's, so a hit on those is only "similar"`
)

// mainPhrase returns the longest phrase that a rule asks for.
func mainPhrase(r store.Rule) string {
	longest := slices.MaxFunc(slices.Concat(r.All, r.Any), func(a, b store.Pattern) int { return len(a.Text) - len(b.Text) })
	return longest.Text
}
