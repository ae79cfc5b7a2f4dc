package xmlstream

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

const (
	// escape stands in for ESC on its way through encoding/xml. Unicode reserves it for such use.
	escape = "\ufdd0"
	// maxReference is the length of the longest character reference that is recognised.
	maxReference = len("&#x0000FFFF;")
)

// controlFilter drops the characters that XML forbids. Bugzilla's export has them wherever
// a pasted log did, such as NUL. ESC is kept, so that colour codes can still be told from text.
type controlFilter struct{ transform.NopResetter }

func (controlFilter) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for nSrc < len(src) {
		if len(dst)-nDst < len(escape) {
			return nDst, nSrc, transform.ErrShortDst
		}
		c := src[nSrc]
		if c == '&' || c == "\uffff"[0] || isForbidden(rune(c)) {
			if !atEOF && len(src)-nSrc < maxReference {
				return nDst, nSrc, transform.ErrShortSrc
			}
			if r, size := firstCharacter(src[nSrc:]); isForbidden(r) {
				if r == '\x1b' {
					nDst += copy(dst[nDst:], escape)
				}
				nSrc += size
				continue
			}
		}
		dst[nDst] = c
		nDst, nSrc = nDst+1, nSrc+1
	}
	return nDst, nSrc, nil
}

func isForbidden(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
}

// firstCharacter decodes the character that text starts with, which may be a reference such as "&#27;".
func firstCharacter(text []byte) (r rune, size int) {
	if rest, ok := bytes.CutPrefix(text[:min(len(text), maxReference)], []byte("&#")); ok {
		number, _, ended := bytes.Cut(rest, []byte(";"))
		digits, base := number, 10
		if hex, ok := bytes.CutPrefix(number, []byte("x")); ok {
			digits, base = hex, 16
		}
		if code, err := strconv.ParseUint(string(digits), base, 16); ended && err == nil {
			return rune(code), len("&#;") + len(number)
		}
	}
	return utf8.DecodeRune(text)
}
