package record

import (
	"io"
	"iter"
	"slices"
)

// XMLFormat is an export in XML.
type XMLFormat struct {
	// Root is the local name of its root element.
	Root string
	// Read streams the records of a file that is already in UTF-8.
	Read func(io.Reader) iter.Seq[Record]
}

// JSONFormat is one shape of JSON object. The importer finds the objects,
// whether they stand alone, one to a line, in a list, or in a list under "bugs",
// "issues", "items", "entries", "reports", "data", "comments" or "notes", and gives each its position.
type JSONFormat struct {
	// Recognises tells the shape by its fields, without decoding it.
	Recognises func(*Object) bool
	Read       func(*Object) Record
}

// Object is one JSON object of an export.
type Object struct {
	Data []byte
	// Fields are the names of its members.
	Fields []string
	// Under is the member of the enclosing object that it came from, if any. It
	// was that member's value or an item of it: {"issue": {…}} or {"issues": [{…}]}.
	Under string
	// Key is its own name, when it came from a map such as {"bugs": {"41": {…}}}.
	Key string
}

// Has reports whether the object has all of the fields.
func (o *Object) Has(fields ...string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return !slices.Contains(o.Fields, field) })
}

// HasAny reports whether the object has one of the fields.
func (o *Object) HasAny(fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return slices.Contains(o.Fields, field) })
}
