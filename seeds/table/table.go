// Package table reads exports in CSV: those of Bugzilla, Jira, GitLab and
// Redmine, and any other whose column names it recognises.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
)

// startSize is how much of a file is searched for its header.
const startSize = 256 << 10

var errNoHeader = errors.New("no row names the columns: a title or summary is needed, with an id, description or status")

// Read yields a record for each row below the header, in order, and then any
// notices about the file. Blank rows and repeated headers yield nothing. A syntax error ends the rows.
//
// If order is Unknown, the file's own dates decide whether 01/02/2024 is in
// January. Where they do not, such dates are left out, with a notice.
func Read(r io.Reader, order dates.Order) iter.Seq[record.Record] {
	return func(yield func(record.Record) bool) {
		input := bufio.NewReaderSize(r, startSize)
		start, err := input.Peek(startSize)
		if err != nil && !errors.Is(err, io.EOF) {
			yield(record.Record{Err: fmt.Errorf("reading stopped: %w", err)})
			return
		}
		h, ok := findHeader(start)
		if !ok {
			yield(record.Record{Err: errNoHeader})
			return
		}
		c := calendar{given: order}
		c.date(h.drafts(input))(yield)
	}
}

// drafts reads the rows below the header, from the start of its file.
func (h header) drafts(file io.Reader) iter.Seq[draft] {
	return func(yield func(draft) bool) {
		columns := h.layout
		for r := range readRows(file, h.separator) {
			if r.first <= h.line {
				continue
			}
			if r.err != nil {
				yield(draft{Record: record.Record{Position: position(r.first), Err: fmt.Errorf("%w; the rest of the file is not read", r.err)}})
				return
			}
			if repeated, ok := columns.repeatedIn(r); ok {
				columns = repeated
			} else if !yield(columns.read(r, h.separator)) {
				return
			}
		}
	}
}

// rowsOf returns the first rows of a file, up to a limit.
func rowsOf(start []byte, separator byte, limit int) []row {
	var rows []row
	for r := range readRows(bytes.NewReader(start), separator) {
		if len(rows) == limit {
			break
		}
		rows = append(rows, r)
	}
	return rows
}

func position(line int) string { return fmt.Sprintf("line %d", line) }
