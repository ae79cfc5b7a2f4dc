package markup_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/seeds/markup"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(string(content), "\n")
}

type conversion struct{ name, source, want string }

func check(t *testing.T, convert func(string) string, conversions []conversion) {
	t.Helper()
	for _, c := range conversions {
		if diff := cmp.Diff(c.want, convert(c.source)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func fenced(code string) string { return "```\n" + code + "\n```" }

func TestWiki(t *testing.T) {
	t.Parallel()
	comment, log := fixture(t, "same-comment.wiki"), fixture(t, "log-outside-a-block.txt")
	check(t, markup.Wiki, []conversion{
		{"the same comment", comment, fixture(t, "same-comment.txt")},
		{"CRLF", strings.ReplaceAll(comment, "\n", "\r\n"), fixture(t, "same-comment.txt")},
		{"a log outside a block", log, log},
		{"a log in a block", "{noformat}" + log + "{noformat}", fenced(log)},
		{"code within a line", "Run {code}a *b*{code} twice", "Run\n\n" + fenced("a *b*") + "\n\ntwice"},
		{"a block that is never closed", "{code:sh}\n*a*", fenced("*a*")},
		{"a title", "{code:title=Main.java|borderStyle=solid}a{code}", "Main.java\n\n" + fenced("a")},
		{"a panel", "{panel:title=Note}\n*a*\n{panel}\nb", "Note\n\na\n\nb"},
		{"code in a quotation", "{quote}a{code}b{code}c{quote}d", "> a\n\n" + fenced("b") + "\n\n> c\n\nd"},
		{"a quoted line", "bq. a\nb", "> a\n\nb"},
		{"the visual editor", `{*}a{*}: {{{}b(){}}} \[main] \[io\] \{id}`, "a: b() [main] [io] {id}"},
		{"a pasted line in monospace", "{{    }}{{at a.B.c(B.java:}}{{7}}{{)}}", "    at a.B.c(B.java:7)"},
		{"nested styles", "*_a_* *{{b}}* -gone-.", "a b gone."},
		{"a smart link", "[https://example.com/1|https://example.com/1|smart-link]", "https://example.com/1"},
		{"an account and a file", "[~accountid:1:a-b] see [^build.log]", "@user see build.log"},
		{"a forced break", `a \\ b`, "a\nb"},
	})
}

func TestHTML(t *testing.T) {
	t.Parallel()
	check(t, markup.HTML, []conversion{
		{"the same comment", fixture(t, "same-comment.html"), fixture(t, "same-comment.txt")},
		{"the syntax plugin", fixture(t, "syntax-plugin.html"), "Logs:\n\n" + fenced("panic: boom\n\n    main.go:3")},
		{"a log as prose", "<p>in _<em>init</em>_<br/>\n    get<img src='/icons/emoticons/information.png'/>  <span>&#91;a&#93;</span></p>", "in __init__\n    get(i)  [a]"},
		{"a link that the editor made", `<a href="http://setup.py">setup.py</a>`, "setup.py"},
		{"no tags", "a &lt; b\n  c", "a < b\n  c"},
		{"scripts", "<p>a</p><script>b</script>", "a"},
		{"deep nesting", strings.Repeat("<div>", 2000) + "a", "a"},
	})
}

func TestADFRefusesDeepNesting(t *testing.T) {
	t.Parallel()
	nested := func(depth int) []byte {
		return []byte(strings.Repeat(`{"type": "panel", "content": [`, depth-1) + `{"type": "text", "text": "a"}` + strings.Repeat("]}", depth-1))
	}
	if text, err := markup.ADF(nested(100)); text != "a" || err != nil {
		t.Errorf("at the limit: %q, %v", text, err)
	}
	if _, err := markup.ADF(nested(101)); err == nil || !strings.Contains(err.Error(), "nested more than 100 deep") {
		t.Errorf("over the limit: %v", err)
	}
}

func TestADF(t *testing.T) {
	t.Parallel()
	convert := func(source string) string {
		text, err := markup.ADF([]byte(source))
		if err != nil {
			return "error"
		}
		return text
	}
	check(t, convert, []conversion{
		{"the same comment", fixture(t, "same-comment.json"), fixture(t, "same-comment.txt")},
		{"null", "null", ""},
		{"an app's node", `{"type":"new","attrs":{"title":5},"content":[{"type":"text","text":"a"}]}`, "a"},
		{"a date", `{"type":"date","attrs":{"timestamp":"1709287200000"}}`, "2024-03-01"},
		{"a blank date", `{"type":"doc","content":[{"type":"date","attrs":{"timestamp":""}},{"type":"text","text":"a"}]}`, "a"},
		{"not a document", "[1]", "error"},
		{"cut short", `{"type":`, "error"},
	})
}

func fuzz(f *testing.F, seed string, convert func(string) string) {
	f.Add(fixture(f, seed))
	f.Add(fixture(f, "log-outside-a-block.txt"))
	f.Fuzz(func(t *testing.T, source string) {
		if text := convert(source); utf8.ValidString(source) && !utf8.ValidString(text) {
			t.Errorf("%q is not UTF-8", text)
		}
	})
}

func FuzzWiki(f *testing.F) { fuzz(f, "same-comment.wiki", markup.Wiki) }

func FuzzHTML(f *testing.F) { fuzz(f, "same-comment.html", markup.HTML) }

func FuzzADF(f *testing.F) {
	fuzz(f, "same-comment.json", func(source string) string {
		text, _ := markup.ADF([]byte(source))
		return text
	})
}
