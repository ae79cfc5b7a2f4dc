package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/store/plaintext"
	"github.com/seenit-kb/seenit/store/redact"
)

// Note is what people know of a report. Its texts are Markdown.
type Note struct {
	Cause      string   `json:"cause"`
	Workaround string   `json:"workaround"`
	Fix        string   `json:"fix"`
	Affected   []string `json:"affected"`
	FixedIn    []string `json:"fixed_in"`
	// Flake is set when a retry cures it.
	Flake bool `json:"flake"`
	// Verbatim is set when its writer chose to keep text that the built-in rules take for a secret.
	Verbatim bool `json:"verbatim,omitempty"`
}

// Text returns the note's words, or "" for no note.
func (n *Note) Text() string {
	if n == nil {
		return ""
	}
	return strings.TrimSpace(n.Cause + "\n" + n.Workaround + "\n" + n.Fix)
}

// IsEmpty reports whether the note says nothing.
func (n *Note) IsEmpty() bool {
	return n.Text() == "" && len(n.Affected)+len(n.FixedIn) == 0 && !n.Flake
}

func (n *Note) texts() []*string { return []*string{&n.Cause, &n.Workaround, &n.Fix} }

// Hidden returns the note's lines that a redactor would change, in their redacted form.
func (n *Note) Hidden(redactor *redact.Redactor) []string {
	hidden := []string{}
	for _, text := range n.texts() {
		written := strings.Split(plaintext.Clean(*text), "\n")
		for i, line := range strings.Split(redactor.Text(plaintext.Clean(*text)), "\n") {
			if line != written[i] {
				hidden = append(hidden, strings.TrimSpace(line))
			}
		}
	}
	return hidden
}

// MayBeVerbatim reports whether none of the operator's patterns finds a secret in the note.
func (n *Note) MayBeVerbatim(redactor *redact.Redactor) bool {
	return !slices.ContainsFunc(n.texts(), func(text *string) bool { return redactor.Finds(*text) })
}

func (n Note) cleaned() (*Note, error) {
	n.Verbatim = n.Verbatim && len(n.Hidden(nil)) > 0
	clean := cleanText
	if n.Verbatim {
		clean = plaintext.Clean
	}
	for _, text := range n.texts() {
		*text = strings.TrimSpace(clean(strings.ReplaceAll(*text, "\r\n", "\n")))
	}
	n.Affected, n.FixedIn = cleanList(n.Affected), cleanList(n.FixedIn)
	if n.IsEmpty() {
		return nil, fmt.Errorf("%w note: it is empty", ErrInvalid)
	}
	return &n, checkLength("note", slices.Concat(n.Affected, n.FixedIn, []string{n.Text()})...)
}
