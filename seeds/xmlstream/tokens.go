package xmlstream

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"github.com/seenit-kb/seenit/store/lists"
)

// Limits on one record.
const (
	maxSize        = 64 << 20
	maxAttachments = 64 << 20
	maxDepth       = 200
	// maxToken is the most that is buffered to get past a text in a record that is too large.
	maxToken = 2 * maxSize
	// elementCost is charged for each element, which takes memory even when it is empty.
	elementCost = 128
)

var errTooLarge = fmt.Errorf("the record is larger than %d MB", maxSize>>20)

// tokenReader passes on encoding/xml's tokens within the limits, and decodes attachments.
type tokenReader struct {
	raw         *xml.Decoder
	limited     *io.LimitedReader
	input       *bufio.Reader
	attachments []string

	depth int
	// attachmentLines counts the lines that were read past raw.
	attachmentLines int
	inAttachment    bool
	// pending is the token that ended an attachment.
	pending xml.Token
	// err is what ended reading.
	err error
	usage
}

// usage is what one record has taken of the limits.
type usage struct {
	size, attached int
	overLimit      error
	notice         string
}

func newTokenReader(r io.Reader, attachments []string) *tokenReader {
	limited := &io.LimitedReader{R: transform.NewReader(r, controlFilter{})}
	input := bufio.NewReader(limited)
	raw := xml.NewDecoder(input)
	// An "&" that starts no known entity stays as text. The decoder that Records wraps around this one checks the nesting.
	raw.Strict, raw.Entity = false, xml.HTMLEntity
	raw.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return &tokenReader{raw: raw, limited: limited, input: input, attachments: attachments}
}

func (r *tokenReader) line() int {
	line, _ := r.raw.InputPos()
	return line + r.attachmentLines
}

// Token implements xml.TokenReader. Once a record is over a limit, it gives only the ends of the open elements.
func (r *tokenReader) Token() (xml.Token, error) {
	if r.inAttachment {
		r.inAttachment = false
		return r.attachment(), nil
	}
	for skipping := 0; ; {
		token, err := r.next()
		if err != nil {
			return nil, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if r.depth == maxDepth && r.overLimit == nil {
				r.overLimit = fmt.Errorf("elements are nested more than %d deep on line %d", maxDepth, r.line())
			}
			if !r.fits(elementCost + attributeSize(t)) {
				skipping++
				continue
			}
			r.depth++
			r.inAttachment = slices.Contains(r.attachments, t.Name.Local)
			t.Attr = slices.DeleteFunc(t.Attr, func(a xml.Attr) bool { return strings.HasPrefix(a.Name.Space+a.Name.Local, "xmlns") })
			return t, nil
		case xml.EndElement:
			if skipping == 0 {
				r.depth--
				return t, nil
			}
			skipping--
		case xml.CharData:
			if r.fits(len(t)) {
				return xml.CharData(bytes.ReplaceAll(t, []byte(escape), []byte("\x1b"))), nil
			}
		}
	}
}

func (r *tokenReader) next() (token xml.Token, err error) {
	token, r.pending = r.pending, nil
	if token == nil && r.err == nil {
		r.limited.N = maxToken
		token, r.err = r.raw.RawToken()
		if r.limited.N <= 0 {
			r.err = errTooLarge
		}
	}
	return token, r.err
}

// fits charges the record for some bytes, and reports whether it is still within the limits.
func (r *tokenReader) fits(size int) bool {
	r.size += size
	if r.size > maxSize {
		r.overLimit = errTooLarge
	}
	return r.overLimit == nil
}

func attributeSize(t xml.StartElement) int {
	return lists.Sum(t.Attr, func(a xml.Attr) int { return len(a.Value) })
}

// attachment decodes the text of the element that has just started.
func (r *tokenReader) attachment() xml.CharData {
	var decoder base64Decoder
	line := r.line()
	r.streamText(&decoder)
	for {
		token, err := r.next()
		text, isText := token.(xml.CharData)
		if err != nil || !isText {
			r.pending = token
			break
		}
		decoder.write(text)
	}
	content, err := decoder.finish()
	switch {
	case err != nil:
		r.notice = fmt.Sprintf("the attachment on line %d is left out: it is not valid base64", line)
		return nil
	case r.attached+len(content) > maxAttachments:
		r.notice = fmt.Sprintf("attachments beyond %d MB for one record are left out", maxAttachments>>20)
		return nil
	}
	r.attached += len(content)
	return content
}

// streamText decodes the input up to the next markup. encoding/xml would hold it all in memory, however long.
func (r *tokenReader) streamText(decoder *base64Decoder) {
	for {
		r.limited.N = maxToken
		text, err := r.input.Peek(r.input.Size()) // a failure shows again at the next read
		markup := bytes.IndexAny(text, "<&")
		if markup >= 0 {
			text = text[:markup]
		}
		decoder.write(text)
		r.attachmentLines += bytes.Count(text, []byte("\n"))
		_, _ = r.input.Discard(len(text)) // cannot fail: the bytes are buffered
		if markup >= 0 || err != nil {
			return
		}
	}
}
