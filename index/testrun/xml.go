package testrun

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
)

// XML allows few control characters, and yet runners write them. Colour codes must
// stay whole to be taken off later, so ESC passes through the decoder as a stand-in.
const escapeStandIn = '\ue01b'

var (
	escapeReference  = regexp.MustCompile(`&#(?:0*27|x0*1[bB]);`)
	controlReference = regexp.MustCompile(`&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcefBCEF]|1[[:xdigit:]]));`)
)

func newDecoder(text string) *xml.Decoder {
	text = controlReference.ReplaceAllLiteralString(escapeReference.ReplaceAllLiteralString(text, string(escapeStandIn)), " ")
	d := xml.NewDecoder(strings.NewReader(strings.Map(func(r rune) rune {
		switch {
		case r == '\x1b':
			return escapeStandIn
		case r < ' ' && r != '\t' && r != '\n' && r != '\r':
			return ' '
		}
		return r
	}, text)))
	// The text is UTF-8 by now, whatever it declares.
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return d
}

// eachToken calls visit with each token of a document, and bounds the open elements that visit keeps.
func eachToken[T any](d *xml.Decoder, open *[]T, visit func(xml.Token) error) error {
	const maxDepth = 100
	for len(*open) <= maxDepth {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(token)
		}
		if err != nil {
			return err
		}
	}
	return errors.New("it is nested too deeply")
}

// xmlRoot returns the name of a document's first element, or "" for a text that is not XML.
func xmlRoot(text string) string {
	const start = 16 << 10
	d := newDecoder(text[:min(len(text), start)])
	for {
		token, err := d.Token()
		if root, ok := token.(xml.StartElement); ok {
			return root.Name.Local
		}
		if chars, _ := token.(xml.CharData); err != nil || strings.TrimSpace(string(chars)) != "" {
			return ""
		}
	}
}
