package redact

import "context"

// Finds reports whether one of the patterns matches in a text, whatever the built-in rules make of it.
func (r *Redactor) Finds(s string) bool { return r != nil && r.scanLines(context.Background(), s) != s }
