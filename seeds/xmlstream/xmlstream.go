// Package xmlstream reads the records of a large XML export one at a time.
//
// The input is UTF-8 whatever it declares. Namespaces are ignored, entities that a
// document defines are never expanded, and ",innerxml" fields stay empty.
package xmlstream

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
)

// Element is one record of a file, or the reason why it or the rest of the file cannot be read.
type Element[T any] struct {
	// Value holds what was read before the fault, when there is one.
	Value T
	// Position says where the element starts, such as "line 12".
	Position string
	Err      error
	// Notice tells of attachments that were left out.
	Notice string

	root xml.StartElement
}

// RootAttr returns an attribute of the root of the element's document, or "".
func (e *Element[T]) RootAttr(name string) string {
	for _, attr := range e.root.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// Root returns the local name of the root element of a document that starts so.
func Root(start []byte) (string, error) {
	tokens := newTokenReader(bytes.NewReader(start), nil)
	for {
		token, err := tokens.Token()
		if err != nil {
			return "", explain(err, tokens.line())
		}
		if root, ok := token.(xml.StartElement); ok {
			return root.Name.Local, nil
		}
		if text, ok := token.(xml.CharData); !ok || len(bytes.TrimSpace(text)) > 0 {
			return "", errors.New("broken XML: it has no root element")
		}
	}
}

// Each decodes every element with the given local name, at any depth, in one
// document or several. It goes on after a record that is over a limit, and ends at a syntax error.
//
// The elements named by attachments hold base64. They arrive decoded, for a []byte
// field, and with the middle of a very long one left out, so that their size never costs a record.
func Each[T any](r io.Reader, name string, attachments ...string) iter.Seq[Element[T]] {
	return func(yield func(Element[T]) bool) {
		tokens := newTokenReader(r, attachments)
		decoder := xml.NewTokenDecoder(tokens)
		var root xml.StartElement
		for {
			tokens.usage = usage{}
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return
			}
			line := tokens.line()
			start, isStart := token.(xml.StartElement)
			// A document that is cut short may be followed by another site's.
			if isStart && (tokens.depth == 1 || start.Name == root.Name) {
				root = start
			}
			e := Element[T]{root: root}
			if isStart && start.Name.Local == name {
				err = decoder.DecodeElement(&e.Value, &start)
			} else if err == nil && tokens.overLimit == nil {
				continue
			}
			e.Position, e.Notice, e.Err = fmt.Sprintf("line %d", line), tokens.notice, tokens.overLimit
			if err != nil {
				e.Err = explain(cmp.Or(tokens.err, err), tokens.line())
			}
			if !yield(e) || err != nil {
				return
			}
		}
	}
}

// explain words the error that ended a file on the given line.
func explain(err error, line int) error {
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF), isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return fmt.Errorf("the XML is cut short on line %d, so records may be missing", line)
	case isSyntax:
		return fmt.Errorf("broken XML on line %d: %.200s; the rest of the file is not read", line, syntax.Msg)
	}
	return fmt.Errorf("reading stopped: %w", err)
}
