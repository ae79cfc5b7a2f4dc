package signature

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// Signer computes signatures. It caches masked messages, since a long log repeats
// them and masking is slow. The zero value is ready for use, by one goroutine.
type Signer struct {
	words  map[signerKey][]string
	tokens []Token
}

type signerKey struct{ dialect, kind, message string }

// Sign puts the failure's message and context on one line each, shortens them and
// its frames, and sets Signature and Generic.
func (s *Signer) Sign(f *Failure) {
	const maxCached = 2048
	if s.words == nil || len(s.words) == maxCached {
		s.words = map[signerKey][]string{}
	}
	key := signerKey{f.Dialect, f.Kind, f.Message}
	f.Message = lex.Clip(squeeze(f.Message), MaxMessage)
	f.Context = lex.Clip(squeeze(f.Context), MaxMessage)
	f.Frames = f.Frames[:min(len(f.Frames), MaxFrames)]
	f.words = s.words[key]
	if f.words == nil {
		s.tokens = f.appendTokens(slices.Grow(s.tokens[:0], len(f.Message)/2))
		f.words = keptWords(s.tokens)
		s.words[key] = f.words
	}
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

var plainQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`)

// squeeze puts the start of s on one line, with single spaces and plain quotes.
func squeeze(s string) string {
	return plainQuotes.Replace(strings.Join(strings.Fields(lex.Head(s, 4*MaxMessage)), " "))
}
