package signature

import (
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// Token is a piece of a message. Joined together, the tokens give the whole message.
type Token struct {
	Text string
	// Word is what the token adds to a signature, in lower case. It is empty for
	// space, punctuation and masked tokens.
	Word string
	// Masked is set when the text varies between runs of the same failure.
	Masked bool
}

// Mask stands for a masked token in a template.
const Mask = "<*>"

// Tokens splits the failure's message into what is kept and what is masked.
func (f *Failure) Tokens() []Token { return f.appendTokens(make([]Token, 0, len(f.Message)/3)) }

func (f *Failure) appendTokens(tokens []Token) []Token {
	return tokenize(tokens, f.Message, codeKinds.Has(f.Kind) || f.Dialect == DialectCompiler)
}

// Template is the failure's kind and message with their volatile parts masked.
func (f *Failure) Template() string {
	var b strings.Builder
	for _, t := range f.Tokens() {
		if t.Masked {
			t.Text = Mask
		}
		b.WriteString(t.Text)
	}
	if f.Kind == "" || b.Len() == 0 {
		return f.Kind + b.String()
	}
	return f.Kind + ": " + b.String()
}

// Words returns the words at the start of a text that masking keeps, in lower case.
func Words(text string) []string { return keptWords(tokenize(nil, lex.Clip(text, MaxMessage), false)) }

func keptWords(tokens []Token) []string {
	count := 0
	for i := range tokens {
		if tokens[i].Word != "" {
			count++
		}
	}
	words := slices.Grow([]string(nil), count)
	for _, t := range tokens {
		if t.Word != "" {
			words = append(words, t.Word)
		}
	}
	return words
}

var (
	// In failures of these kinds a quoted name comes from the code, so it tells
	// one bug from another. Elsewhere it is usually the user's own data.
	codeKinds = lex.NewWordSet(`KeyError AttributeError NameError ImportError ModuleNotFoundError TypeError
		UnboundLocalError ReferenceError NoMethodError LoadError SyntaxError NoSuchMethodError NoSuchFieldError
		NoClassDefFoundError ClassNotFoundException NullPointerException MissingMethodException`)
	// The same holds for a name after one of these words.
	codeNouns = lex.NewWordSet(`attribute module method property argument parameter symbol column table option
		function class package field type named variable identifier command library reading setting constant
		relation constraint gem crate plugin header kind dependency requirement artifact reference
		executable program flag keyword selector driver extension target rule assembly matching libraries
		directory webhook image evaluating`)
	// After these, even a name with digits or dots is kept.
	packageNouns = lex.NewWordSet("package webhook image gem crate")
	// A number after one of these words is a code, not a quantity.
	codeLabels = lex.NewWordSet(`errno http status code exit exited signal error err rc returned response sqlstate
		statuscode exitcode winerror`)
	// After one of these words, even a few random letters are an id.
	idNouns = lex.NewWordSet("id uid session token request trace nonce key ref ticket transaction correlation job")
	// A hyphenated word after one of these is something's name.
	resourceNouns = lex.NewWordSet(`node host pod namespace cluster container user instance volume server stack job project tenant`)
)

// tokenizer masks a message in one pass.
type tokenizer struct {
	tokens []Token
	// previous is the last kept word, which decides how the next token is read.
	previous  string
	keepNames bool
	// keepStatuses is set in a failed check of an HTTP status.
	keepStatuses bool
}

// tokenize appends the tokens of a message. With keepNames, quoted names are not masked.
func tokenize(tokens []Token, s string, keepNames bool) []Token {
	t := tokenizer{keepNames: keepNames, keepStatuses: ChecksStatus(s), tokens: tokens}
	for at := 0; at < len(s); {
		rest := s[at:]
		if n := max(lex.TimestampLength(rest), dateLength(rest), systemDetailsLength(rest)); n > 0 {
			t.mask(rest[:n])
			at += n
		} else if open, n := t.quotedName(s, at); n > 0 {
			t.tokens = append(t.tokens, Token{Text: rest[:open]})
			t.mask(rest[open : open+n])
			t.tokens = append(t.tokens, Token{Text: rest[open+n : open+n+1]})
			at += open + n + 1
		} else if n := atomLength(rest); n > 0 {
			t.atom(rest[:n], rest[n:])
			at += n
		} else {
			t.tokens = append(t.tokens, Token{Text: rest[:1]})
			at++
		}
	}
	return t.tokens
}

func (t *tokenizer) mask(text string) {
	t.tokens = append(t.tokens, Token{Text: text, Masked: true})
	t.previous = ""
}

func (t *tokenizer) keep(text string) {
	previous := strings.ToLower(text)
	t.tokens = append(t.tokens, Token{Text: text, Word: previous})
	if !codeNouns.Has(t.previous) || (previous != "to" && previous != "of") { // "reference to `x'"
		t.previous = previous
	}
}

// quotedName measures a volatile name in quotes at s[at:]: the opening quote,
// and the name. Three words or more are a message of their own, and are read.
func (t *tokenizer) quotedName(s string, at int) (open, length int) {
	const maxName = 200
	rest := s[at:]
	if at > 0 && lex.IsAlnum(s[at-1]) {
		return 0, 0
	}
	if lex.HasAnyPrefix(rest, `u'`, `b'`, `u"`) {
		open++
	}
	quote := rest[open]
	if quote != '"' && quote != '\'' {
		return 0, 0
	}
	open++
	length = strings.IndexByte(lex.Head(rest[open:], maxName), quote)
	if length <= 0 {
		return 0, 0
	}
	name, after := rest[open:open+length], rest[open+length+1:]
	isKey := strings.HasPrefix(after, ":") && at > 0 && strings.ContainsAny(s[max(at-2, 0):at], "{,")
	if t.keepNames || codeNouns.Has(t.previous) || isKey || lex.IsSpace(name[0]) || strings.Count(name, " ") >= 2 ||
		lex.IsPath(name) || isConstant(name) || lex.IsExceptionName(name) || (after != "" && lex.IsAlnum(after[0])) {
		return 0, 0
	}
	return open, length
}

// isConstant recognises names such as ECONNRESET and NO_SPACE.
func isConstant(s string) bool {
	return len(s) > 3 && lex.All(s, func(c byte) bool { return lex.IsUpper(c) || c == '_' })
}

// atomLength measures the word, number, name, path or address that s starts with.
func atomLength(s string) int {
	if !lex.IsWordByte(s[0]) && !lex.HasAnyPrefix(s, "/", "~/", "./", "../", `\\`) {
		return 0
	}
	n := 0
	for n < len(s) && (lex.IsWordByte(s[n]) || strings.IndexByte(`./\-:@%+~$`, s[n]) >= 0) {
		n++
	}
	if strings.Contains(s[:n], "://") {
		n = lex.Span(s, func(c byte) bool { return strings.IndexByte(" \t\"'<>)]", c) < 0 })
	}
	return len(strings.TrimRight(s[:n], `.,:-\`))
}

// atom adds the tokens of one atom, which after follows.
func (t *tokenizer) atom(s, after string) {
	switch {
	case (s == "u" || s == "b") && lex.HasAnyPrefix(after, `'`, `"`), !lex.Any(s, lex.IsWordByte):
		t.tokens = append(t.tokens, Token{Text: s})
	case isCode(s) || (lex.All(s, lex.IsDigit) && t.isCodeNumber(s, after)) || isStatusHex(s, t.previous):
		t.keep(s)
	case lex.ProxyMark(s) > 0:
		t.proxy(s, after)
	case t.isPackageName(s):
		t.packageName(s)
	case strings.Contains(s, "://"):
		t.url(s)
	case isAddress(s), resourceNouns.Has(t.previous) && strings.Contains(s, "-"), t.previous == "host" && strings.Contains(s, "."):
		t.address(s)
	case lex.IsPath(s):
		t.path(s)
	case strings.ContainsAny(s, ":@/"):
		t.split(s, strings.IndexAny(s, ":@/"), after)
	case idNouns.Has(t.previous) && lex.LooksRandom(s):
		t.mask(s)
	default:
		t.name(s, 0, len(s))
	}
}

// split adds the two sides of the separator at s[at] as atoms of their own.
func (t *tokenizer) split(s string, at int, after string) {
	if at > 0 {
		t.atom(s[:at], s[at:])
	}
	t.tokens = append(t.tokens, Token{Text: s[at : at+1]})
	switch rest := s[at+1:]; {
	case rest == "":
	case s[at] == '@': // an object's hash, a version or a host
		t.mask(rest)
	default:
		t.atom(rest, after)
	}
}

func (t *tokenizer) isCodeNumber(digits, after string) bool {
	return (codeLabels.Has(t.previous) && len(digits) <= 5) || (len(digits) == 3 && lex.HasAnyPrefix(after, httpReasons...)) ||
		(t.keepStatuses && t.previous != "line" && isStatus(digits, after))
}

// isStatusHex recognises the 0x80070005 of "error 0x80070005".
func isStatusHex(s, previous string) bool {
	return codeLabels.Has(previous) && strings.HasPrefix(s, "0x") && len(s) <= len("0x00000000")
}
