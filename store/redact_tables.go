package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// textTable says how to redact the rows of a table that holds users' text.
type textTable struct {
	name string
	// key names a row, and content is the column with its text.
	key     []string
	content string
	// copies are the columns that repeat a part of the content.
	copies []string
	// owner, if set, is the column with the report that is to be analysed again when a row changes.
	owner  string
	redact func(h *fieldRedactor, content []byte) (rowFix, error)
	count  *int
}

// rowFix is what redacting a row gave.
type rowFix struct {
	// values are its new content and copies, or nil if it had no secret.
	values []any
	// withdrawn is set for a rule that looked for a secret.
	withdrawn bool
	// named is a report's key, if it looks like a secret.
	named *Key
}

// textTables lists every table with users' text, except sightings. A table whose rows can
// move to another comes before that one.
func textTables(done *Redacted) []textTable {
	return []textTable{
		{name: "fragments", key: []string{"id", "tracker"}, content: "content", redact: redactFragment, count: &done.Others},
		{name: "edits", key: []string{"num"}, content: "content", owner: "report", redact: redactEdit, count: &done.Edits},
		{name: "kept_edits", key: []string{"num"}, content: "content", redact: redactEdit, count: &done.Edits},
		{
			name: "reports", key: []string{"num"}, content: "content", copies: []string{"digest", "url", "title", "project"},
			owner: "num", redact: redactReport, count: &done.Reports,
		},
		// A failure can hold a secret that was escaped in its report.
		{name: "failures", key: []string{"report", "position"}, content: "detail", owner: "report", redact: redactJSON((*fieldRedactor).failure), count: &done.Others},
		{name: "pastes", key: []string{"id"}, content: "content", redact: redactPaste, count: &done.Pastes},
		{name: "imports", key: []string{"id"}, content: "status", redact: redactJSON((*fieldRedactor).importStatus), count: &done.Others},
		{name: "sources", key: []string{"name"}, content: "progress", redact: redactJSON((*fieldRedactor).syncProgress), count: &done.Others},
		{name: "synced", key: []string{"tracker", "id"}, content: "problem", redact: redactText, count: &done.Others},
		{name: "watched", key: []string{"source", "id"}, content: "problem", redact: redactText, count: &done.Others},
		{name: "signatures", key: []string{"signature"}, content: "template", redact: redactText, count: &done.Others},
		{name: "sighted", key: []string{"signature"}, content: "template", redact: redactText, count: &done.Others},
	}
}

func (t textTable) whereKey() string {
	return ` WHERE (` + strings.Join(t.key, ", ") + `) = ` + parameters(len(t.key))
}

// selectRow takes a key, and selects the content and the owner, or 0.
func (t textTable) selectRow() string {
	return `SELECT ` + t.content + `, ` + cmp.Or(t.owner, "0") + ` FROM ` + t.name + t.whereKey()
}

// updateRow takes a key and a rowFix's values.
func (t textTable) updateRow() string {
	columns := slices.Concat([]string{t.content}, t.copies)
	for i := range columns {
		columns[i] += fmt.Sprintf(" = $%d", len(t.key)+1+i)
	}
	return `UPDATE ` + t.name + ` SET ` + strings.Join(columns, ", ") + t.whereKey()
}

func redactReport(h *fieldRedactor, content []byte) (fix rowFix, err error) {
	r, err := decode(content)
	if err != nil {
		return fix, err
	}
	if h.Text(r.Tracker) != r.Tracker || h.Text(r.ID) != r.ID {
		fix.named = new(r.Key)
	}
	h.report(r)
	if h.changed == 0 {
		return fix, nil
	}
	e, err := encode(*r)
	fix.values = []any{e.content, e.digest, r.URL, r.Title, r.Project}
	return fix, err
}

func redactFragment(h *fieldRedactor, content []byte) (rowFix, error) {
	fix, err := redactReport(h, content)
	if fix.values == nil {
		return rowFix{}, err
	}
	return rowFix{values: fix.values[:1]}, err
}

func redactEdit(h *fieldRedactor, content []byte) (rowFix, error) {
	withdrawn := false
	fix, err := redactJSON(func(h *fieldRedactor, e *Edit) {
		inForce := !e.Removed
		h.edit(e)
		withdrawn = inForce && e.Removed
	})(h, content)
	fix.withdrawn = withdrawn
	return fix, err
}

func redactJSON[T any](hide func(*fieldRedactor, *T)) func(*fieldRedactor, []byte) (rowFix, error) {
	return func(h *fieldRedactor, content []byte) (rowFix, error) {
		var value T
		if err := json.Unmarshal(content, &value); err != nil {
			return rowFix{}, err
		}
		hide(h, &value)
		if h.changed == 0 {
			return rowFix{}, nil
		}
		return rowFix{values: []any{jsonColumn{value}}}, nil
	}
}

func redactPaste(h *fieldRedactor, content []byte) (rowFix, error) {
	plain, err := decompressor.DecodeAll(content, nil)
	if err != nil {
		return rowFix{}, err
	}
	text := string(plain)
	h.texts(&text)
	if h.changed == 0 {
		return rowFix{}, nil
	}
	return rowFix{values: []any{compressor.EncodeAll([]byte(text), nil)}}, nil
}

func redactText(h *fieldRedactor, content []byte) (rowFix, error) {
	text := string(content)
	h.texts(&text)
	if h.changed == 0 {
		return rowFix{}, nil
	}
	return rowFix{values: []any{text}}, nil
}
