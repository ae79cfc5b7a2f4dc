package outcome

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// word is a word in lower case, a link, or punctuation that ends a clause.
type word struct {
	text string
	ref  *reference
	// end is where it ends in its text, once apostrophes are plain.
	end int
}

func (w word) isPunctuation() bool { return w.text == "," || w.text == ":" }

// contractions are spelt out, so that phrases need only the long form.
var contractions = map[string][2]string{
	"can't": {"can", "not"}, "cant": {"can", "not"}, "cannot": {"can", "not"},
	"won't": {"will", "not"}, "wont": {"will", "not"},
	"didnt": {"did", "not"}, "doesnt": {"does", "not"}, "dont": {"do", "not"}, "isnt": {"is", "not"},
}

// suffixes are the regular contractions.
var suffixes = [][2]string{{"n't", "not"}, {"'ve", "have"}, {"'ll", "will"}, {"'d", "would"}, {"'s", "is"}, {"'m", "am"}, {"'re", "are"}}

// appendWords appends the words of text, which is part of the report at reportURL.
func appendWords(words []word, text, reportURL string) []word {
	text = plainApostrophes(text)
	lowered := lower(text)
	for i := 0; i < len(text); {
		n, first := 1, len(words)
		switch c := lowered[i]; {
		case c == 'h' && isLink(text[i:]):
			link := leadingLink(text[i:])
			words, n = append(words, newWord("http", parseLink(link))), len(link)
		case lex.IsAlnum(c) || c == '#' || c == '!':
			n = wordLength(text[i:])
			words = appendWord(words, text[i:i+n], lowered[i:i+n], reportURL)
		case c == ',' || c == ';':
			words = append(words, word{text: ","})
		case c == ':':
			words = append(words, word{text: ":"})
		case c == '[' && strings.HasPrefix(text[i:], "[~"): // a Jira mention
			n = lex.Span(text[i:], func(c byte) bool { return c != ']' })
		}
		i += n
		for added := first; added < len(words); added++ {
			words[added].end = i
		}
	}
	return words
}

func plainApostrophes(text string) string { return strings.ReplaceAll(text, "’", "'") }

func newWord(text string, ref reference) word {
	if ref.kind == refNone {
		return word{text: text}
	}
	return word{text: text, ref: new(ref)}
}

func appendWord(words []word, text, lowered, reportURL string) []word {
	if !lex.IsAlnum(text[len(text)-1]) {
		return words
	}
	if lex.All(lowered, lex.IsLower) && !strings.HasSuffix(lowered, "t") {
		return append(words, word{text: lowered})
	}
	if long, ok := contractions[lowered]; ok {
		return append(words, word{text: long[0]}, word{text: long[1]})
	}
	for _, suffix := range suffixes {
		if stem, ok := strings.CutSuffix(lowered, suffix[0]); ok {
			return append(words, word{text: stem}, word{text: suffix[1]})
		}
	}
	if !strings.ContainsAny(text, "0123456789") {
		return append(words, word{text: lowered})
	}
	previous := ""
	if len(words) > 0 {
		previous = words[len(words)-1].text
	}
	return append(words, newWord(lowered, parseWord(text, previous, reportURL)))
}

// wordLength keeps a name such as v1.2-rc1 or owner/repo#12 in one piece.
func wordLength(text string) int {
	end := 1
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case lex.IsAlnum(c):
			end = i + 1
		case i > end || strings.IndexByte(".-_/'#!@", c) < 0:
			return end
		}
	}
	return end
}

func isLink(text string) bool { return lex.HasAnyPrefix(text, "https://", "http://") }

// leadingLink returns the URL that text starts with, less any markup around it.
func leadingLink(text string) string {
	link := leading(text, func(c byte) bool { return c > ' ' && c < 0x7f && strings.IndexByte("<>\"'`()[]{}|\\", c) < 0 })
	return strings.TrimRight(link, ".,;:!?*")
}
