package plaintext

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding returns the encoding with a name such as "shift_jis", or nil for an empty name.
func Encoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return nil, nil
	}
	named, err := htmlindex.Get(name)
	if err != nil || named == encoding.Replacement {
		return nil, fmt.Errorf("unknown encoding %.40q: give a name such as windows-1252, windows-1251, shift_jis, gbk or utf-16le", name)
	}
	return named, nil
}

// NewReader streams an export as UTF-8, without a limit. A byte-order mark overrides
// the given encoding. If that is nil, reading fails at the first byte that is not UTF-8.
func NewReader(r io.Reader, given encoding.Encoding) (io.Reader, error) {
	var fallback, check transform.Transformer = transform.Nop, &utf8Validator{}
	if given != nil {
		fallback, check = given.NewDecoder(), utf8Decoder{}
	}
	text, err := decode(r, fallback)
	if given == nil && errors.Is(err, errUnknownBinary) { // Cyrillic in UTF-16 has a control byte in each letter
		return nil, BinaryError{"a binary file, or UTF-16 without a byte-order mark, which needs --encoding utf-16le or utf-16be"}
	}
	if err != nil {
		return nil, err
	}
	return transform.NewReader(text, check), nil
}

// utf8Decoder is unicode.UTF8's decoder with a fast path for valid text, which BenchmarkRead measures.
type utf8Decoder struct{ transform.NopResetter }

func (utf8Decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if len(src) <= len(dst) && utf8.Valid(src) {
		return transform.Nop.Transform(dst, src, atEOF)
	}
	return unicode.UTF8.NewDecoder().Transform(dst, src, atEOF)
}

// utf8Validator is encoding.UTF8Validator with errors that name the line and the remedy.
type utf8Validator struct {
	transform.NopResetter
	lines   int
	started bool
}

func (v *utf8Validator) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	// ASCII in UTF-16 is also valid UTF-8, with a NUL beside each character.
	if !v.started && len(src) > 1 && (src[0] == 0) != (src[1] == 0) {
		return 0, 0, errors.New("it is not UTF-8: it starts like UTF-16 without a byte-order mark; import it again with --encoding utf-16le or utf-16be")
	}
	v.started = true
	nDst, nSrc, err = encoding.UTF8Validator.Transform(dst, src, atEOF)
	v.lines += bytes.Count(src[:nSrc], []byte("\n"))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = fmt.Errorf("it is not UTF-8: line %d has the byte 0x%02X; import it again with --encoding, "+
			"such as windows-1252 or shift_jis, or utf-8 to replace stray bytes", v.lines+1, src[nSrc])
	}
	return nDst, nSrc, err
}
