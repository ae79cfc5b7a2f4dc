package signature

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seenit-kb/seenit/index/lex"
)

// Signer computes signatures. It caches masked messages, since a long log repeats
// them and masking is slow. The zero value is ready for use, by one goroutine.
type Signer struct {
	cache  map[signerKey]masked
	tokens []Token
}

type signerKey struct{ dialect, kind, message string }

// masked is a message on one line, and the words of it that masking keeps.
type masked struct {
	message string
	words   []string
}

// Sign puts the failure's message and context on one line each, shortens them and
// its frames, and sets Signature and Generic.
func (s *Signer) Sign(f *Failure) {
	s.mask(f)
	f.Context = lex.Clip(squeeze(f.Context), MaxMessage)
	f.Frames = f.Frames[:min(len(f.Frames), MaxFrames)]
	f.Generic = f.isGeneric()

	identity := []string{f.Kind, strings.Join(f.words[:min(len(f.words), identityWords)], " ")}
	if len(f.Frames) > 0 {
		identity = append(identity, f.KeyFrames()...)
	} else {
		identity = append(identity, f.subjectWords()...)
	}
	sum := sha256.Sum256([]byte(strings.Join(identity, "\n")))
	f.Signature = hex.EncodeToString(sum[:8])
}

// mask puts the failure's message on one line and sets its words.
func (s *Signer) mask(f *Failure) {
	const maxCached = 2048
	key := signerKey{f.Dialect, f.Kind, f.Message}
	if m, ok := s.cache[key]; ok {
		f.Message, f.words = m.message, m.words
		return
	}
	f.Message = lex.Clip(squeeze(f.Message), MaxMessage)
	s.tokens = f.appendTokens(slices.Grow(s.tokens[:0], len(f.Message)/2))
	f.words = keptWords(s.tokens)
	if s.cache == nil || len(s.cache) == maxCached {
		s.cache = map[signerKey]masked{}
	}
	s.cache[key] = masked{f.Message, f.words}
}

// squeeze puts the start of s on one line, with single spaces and plain characters.
func squeeze(s string) string {
	s = lex.Head(s, 4*MaxMessage)
	if lex.Any(s, func(c byte) bool { return c >= utf8.RuneSelf }) {
		s = lex.StraightenQuotes(lex.Normalize(s))
	}
	return strings.Join(strings.Fields(s), " ")
}
