package rules

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store"
)

// patterns takes a text between slashes for a regexp.
func patterns(texts ...string) (list []store.Pattern) {
	for _, text := range texts {
		p := store.Pattern{Text: text}
		if len(text) > 2 && text[0] == '/' && text[len(text)-1] == '/' {
			p = store.Pattern{Text: text[1 : len(text)-1], Regexp: true}
		}
		list = append(list, p)
	}
	return list
}

func linesHit(t *testing.T, r store.Rule, text string) []int {
	t.Helper()
	hits, err := Compile([]store.Rule{r}).Match(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	if len(hits) == 0 {
		return nil
	}
	return hits[0].Lines
}

func TestPatterns(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"exit code: 1", "EXIT_CODE=1.", true},
		{"exit code: 1", "exit code 137", false},
		{"exit code", "exit\ncode", false},
		{"a a b", "a a a b", true},
		{"ошибка сети", "ОШИБКА: сети", true},
		{"caf", "café", false},
		{"连接失败", "数据库连接失败了", true},
		{"timeout", "サーバーtimeoutです", true},
		{"disk full", "⚠️disk\u00a0full", true},
		{"disk full", "\x1b[31mdisk\x1b[0m \x1b[1mfull", true},
		{"disk full", `"\u001b[31mdisk\u001b[0m full"`, true},
		{"31m", "\x1b[31m disk", false},
		{"disk full", `"oops\ndisk\r\n\tfull\n"`, true},
		{`C:\new\temp`, `in c:\new\temp\x`, true},
		{`C:\new\temp`, `"C:\\new\\temp"`, true},
		{"node_modules", `C:\app\node_modules`, true},
		{`/^disk \d+ full$/`, "ok\r\n\x1b[31mdisk 3\x1b[0m full\r\n", true},
		{`/Disk full/`, "disk full", false},
		{`/(?i)ошибка \d/`, "ОШИБКА 3", true},
		{`/disk\sfull/`, "disk\nfull", false},
		{`/\d{3}-\d/`, "x\n123-4", true},
		{`/disk \d full$/`, strings.Repeat("x ", 1<<19) + "disk 1 full", true},
	} {
		for _, sameLine := range []bool{false, true} {
			if got := linesHit(t, store.Rule{All: patterns(c.pattern), SameLine: sameLine}, c.text) != nil; got != c.want {
				t.Errorf("%q in %.60q: got %t", c.pattern, c.text, got)
			}
		}
	}
}

func TestLines(t *testing.T) {
	t.Parallel()
	const text = "disk\n\nquota exceeded\ndisk quota exceeded, retrying\ndisk quota exceeded"
	for name, c := range map[string]struct {
		rule store.Rule
		want []int
	}{
		"longest first":    {store.Rule{All: patterns("disk", "quota exceeded")}, []int{3, 1}},
		"alternatives":     {store.Rule{Any: patterns("inode", "retrying", "disk")}, []int{4, 1}},
		"same line":        {store.Rule{All: patterns("disk", "quota"), SameLine: true}, []int{4, 5}},
		"none on the line": {store.Rule{All: patterns("disk", "quota"), None: patterns("retrying"), SameLine: true}, []int{5}},
		"none in the log":  {store.Rule{All: patterns("disk"), None: patterns("retrying")}, nil},
	} {
		if got := linesHit(t, c.rule, text); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestMatchEndsWithItsContext(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Compile([]store.Rule{{All: patterns("disk")}}).Match(ctx, "disk"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
