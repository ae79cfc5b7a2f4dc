package logtext

import "testing"

func TestEveryByteIsClassifiedAtEveryOffset(t *testing.T) {
	t.Parallel()
	for c := range 256 {
		for at := range 17 {
			line := []byte("the cart is ~ full")
			line[at] = byte(c)
			hasControl, isASCII := classify(string(line))
			if hasControl != ((c < ' ' && c != '\t') || c == 0x7f) || isASCII != (c < 0x80) {
				t.Errorf("%q: hasControl is %t and isASCII %t", line, hasControl, isASCII)
			}
		}
	}
}
