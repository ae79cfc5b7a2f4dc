package markup

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// unnamedUser stands for someone who is mentioned only by an account id.
const unnamedUser = "user"

// spelling is one form of inline wiki markup, with its plain text.
type spelling struct {
	// clue is a literal in every match, which is much cheaper to search for than the pattern.
	clue    string
	pattern *regexp.Regexp
	// plain is a template of the pattern's groups.
	plain string
}

// unmistakable markup is removed from every line.
var unmistakable = []spelling{
	// {color:#de350b}failed{color}
	{"{color", regexp.MustCompile(`(^|[^$\\])(?:\{color(?::#?\w*)?\})+`), "$1"},
	{"{anchor:", regexp.MustCompile(`\{anchor:[^{}]*\}`), ""},
	// {{{}main(){}}} and {*}bold{*}, as the visual editor writes them
	{"{{{}", regexp.MustCompile(`\{\{\{\}(.*?)\{\}\}\}`), "$1"},
	{"{*}", regexp.MustCompile(`\{\*\}(.+?)\{\*\}`), "$1"},
	{"{_}", regexp.MustCompile(`\{_\}(.+?)\{_\}`), "$1"},
	// {{main()}}, but not a template's {{ name }}, {{.Name}} or ${{name}}, nor {{"a"}}
	{"{{", regexp.MustCompile(`(^|[^\w${=])\{\{([ \t\x{a0}]*[^\s{}."](?:[^{}]*[^\s{}])?)\}\}`), "$1$2"},
	// [~accountid:712020:b089] and [~reporter]
	{"[~accountid:", regexp.MustCompile(`\[~accountid:[^\[\]]+\]`), "@" + unnamedUser},
	{"[~", regexp.MustCompile(`\B\[~(\pL[\pL\d.@ _-]*)\]`), "@$1"},
	// [^build.log]
	{"[^", regexp.MustCompile(`\B\[\^([^\[\]\\^/]*\w\.\w+)\]`), "$1"},
	// [the log|^build.log] and [write to us|mailto:help@example.com]
	{"|", regexp.MustCompile(`\B\[([^\[\]|]+)\|(?:\^|mailto:)[^\[\]|]+\]`), "$1"},
	// !screen.png|thumbnail!
	{"!", regexp.MustCompile(`(?i)\B![^\s!|][^!|]*\.(?:png|jpe?g|gif|bmp|svg|webp|mp4|mov)(?:\|[^!]*)?!`), ""},
	// \[main\] and \{id}, but not C:\{id} or the pattern \[\d+\]
	{`\[`, regexp.MustCompile(`\B\\\[([^\[\]\\]*)\\?\]([\s:,.]|$)`), "[$1]$2"},
	{`\{`, regexp.MustCompile(`(^|\s)\\\{([^{}\\]*)\\?\}([\s:,.]|$)`), "$1{$2}$3"},
}

// ambiguous markup is left in a line that looks like part of a log.
var ambiguous = []spelling{
	// [https://example.com]
	{"[http", regexp.MustCompile(`\B\[(https?://[^\s\[\]|]+)\]`), "$1"},
	// one line \\ the next
	{`\\`, regexp.MustCompile(`(?:^| )\\\\(?: |$)`), "\n"},
}

var (
	// [the fix|https://example.com/1] and [the fix|https://example.com/1|smart-link]
	labelledLink = regexp.MustCompile(`\[((?:[^\[\]|]|\[[^\[\]|]*\])*)\| *(\w+://[^\s\[\]|]+) *(?:\|[^\[\]]*)?\]`)
	logLine      = regexp.MustCompile(`\d\d:\d\d:\d\d|\b(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|TRACE)\b|` +
		`(?:[Ee]rror|Exception|fatal|panic): |^\s*(?:at \S+\(|File "|#\d+ |\$ )`)
)

// inline returns the text of one line of wiki markup.
func inline(line string) string {
	if strings.HasPrefix(line, "{{") && strings.HasSuffix(line, "}}") {
		// The visual editor sets each coloured piece of a pasted line in braces of its own.
		line = strings.ReplaceAll(line, "}}{{", "")
	}
	line = respell(line, unmistakable)
	if strings.Contains(line, "://") && strings.Contains(line, "|") {
		line = labelledLink.ReplaceAllStringFunc(line, func(markup string) string {
			parts := labelledLink.FindStringSubmatch(markup)
			return link(unstyle(parts[1]), parts[2])
		})
	}
	if plain := unstyle(respell(line, ambiguous)); plain != line && !logLine.MatchString(line) {
		return plain
	}
	return line
}

func respell(line string, spellings []spelling) string {
	for _, s := range spellings {
		if strings.Contains(line, s.clue) {
			line = s.pattern.ReplaceAllString(line, s.plain)
		}
	}
	return line
}

const styles = "*_+-"

// unstyle removes the marks of *bold*, _italic_, +underlined+ and -struck- words.
func unstyle(line string) string {
	var plain strings.Builder
	written := 0
	for i := 0; i < len(line); i++ {
		if strings.IndexByte(styles, line[i]) < 0 || i > 0 && line[i-1] != ' ' && line[i-1] != '|' {
			continue
		}
		words, after, closed := strings.Cut(line[i+1:], line[i:i+1])
		isOption := line[i] == '-' && len(words) == 1 // curl -o-
		if closed && !isOption && isStyled(words) && endsWord(after) {
			plain.WriteString(line[written:i])
			plain.WriteString(unstyle(words))
			written = len(line) - len(after)
			i = written - 1
		}
	}
	return plain.String() + line[written:]
}

// isStyled reports whether what stands between two marks reads as words.
func isStyled(words string) bool {
	words = strings.Trim(words, styles)
	first, _ := utf8.DecodeRuneInString(words)
	last, _ := utf8.DecodeLastRuneInString(words)
	return isAlphanumeric(first) && (isAlphanumeric(last) || strings.ContainsRune(".:!?)", last))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// endsWord reports whether only punctuation stands before the next space.
func endsWord(after string) bool {
	after = strings.TrimLeft(after, ".,:;!?")
	return after == "" || after[0] == ' ' || after[0] == '|'
}
