package table

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/store/lists"
)

// Limits on one row, which encoding/csv holds in memory.
const (
	maxRow        = 64 << 20
	maxSeparators = 2 << 20
)

var (
	errBrokenQuote = errors.New(`a quote is not closed, or a quote inside a cell is not doubled ("")`)
	errRowTooLarge = fmt.Errorf("the row has over %d MB or %d separators, or a quote is not closed", maxRow>>20, maxSeparators)
)

type row struct {
	// cells have no space around them. A row with an err has none.
	cells []string
	// first and last are line numbers.
	first, last int
	size        int
	err         error
}

// filled counts the cells that are not empty.
func (r row) filled() int {
	return lists.Count(r.cells, func(cell string) bool { return cell != "" })
}

// readRows yields the rows that are not blank. It goes on at the line after
// a broken quote, which may be inside a cell, and ends at any other error.
func readRows(file io.Reader, separator byte) iter.Seq[row] {
	return func(yield func(row) bool) {
		lines := newLineReader(file, separator)
		reader := csv.NewReader(lines)
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = rune(separator), -1, separator != '\t'
		for {
			lines.row = rowCounts{}
			cells, err := reader.Read()
			r := row{first: lines.row.first, last: lines.number, size: lines.row.size}
			if errors.Is(err, io.EOF) {
				return
			}
			if _, isSyntax := errors.AsType[*csv.ParseError](err); isSyntax {
				cells, r.err = lines.unquotedCells()
			} else if err != nil {
				yield(row{first: cmp.Or(r.first, r.last+1), err: err})
				return
			}
			r.cells = lists.Map(cells, strings.TrimSpace)
			if (r.err != nil || r.filled() > 0) && !yield(r) {
				return
			}
		}
	}
}

// lineReader hands encoding/csv one line at a time, within the limits. It mends
// what spreadsheets and editors leave and that package refuses: CR alone as a line
// end, spaces after a row's last quote, and byte-order marks where files were joined.
type lineReader struct {
	input     *bufio.Scanner
	separator string
	// line is the last line read, with its end, and unread is what is left to hand over.
	line, unread []byte
	number       int
	row          rowCounts
}

type rowCounts struct{ first, size, separators, quotes int }

func newLineReader(r io.Reader, separator byte) *lineReader {
	input := bufio.NewScanner(r)
	input.Buffer(nil, maxRow)
	input.Split(lineSplitter())
	return &lineReader{input: input, separator: string(rune(separator))}
}

func (r *lineReader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		if err := r.nextLine(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *lineReader) nextLine() error {
	// After an error, the scanner hands over the part of a line that it has.
	if !r.input.Scan() || r.input.Err() != nil {
		if errors.Is(r.input.Err(), bufio.ErrTooLong) {
			return errRowTooLarge
		}
		return cmp.Or(r.input.Err(), io.EOF)
	}
	r.number++
	line := r.input.Bytes()
	if r.row.first == 0 && len(bytes.TrimSpace(line)) > 0 {
		r.row.first, line = r.number, bytes.TrimPrefix(line, []byte("\ufeff"))
	}
	r.row.size += len(line) + 1
	r.row.separators += bytes.Count(line, []byte(r.separator))
	r.row.quotes += bytes.Count(line, []byte(`"`))
	if r.row.size > maxRow || r.row.separators > maxSeparators {
		return errRowTooLarge
	}
	if r.row.quotes%2 == 0 {
		line = bytes.TrimRight(line, strings.Trim(" \t", r.separator))
	}
	r.line = append(append(r.line[:0], line...), '\n')
	r.unread = r.line
	return nil
}

// unquotedCells splits a row that is not valid CSV because its writer quotes nothing, as
// with `mysql --batch`, so that its quotes are text. It fails if any cell looks quoted.
func (r *lineReader) unquotedCells() ([]string, error) {
	cells := strings.Split(string(r.line), r.separator)
	looksQuoted := func(cell string) bool {
		cell = strings.TrimSpace(cell)
		return strings.HasPrefix(cell, `"`) && (strings.HasSuffix(cell, `"`) || strings.Count(cell, `"`)%2 == 1)
	}
	if r.row.first != r.number || slices.ContainsFunc(cells, looksQuoted) {
		return nil, errBrokenQuote
	}
	return cells, nil
}

// lineSplitter splits at LF, CRLF and CR.
func lineSplitter() bufio.SplitFunc {
	// searched spares a long line from being searched again each time that more of it arrives.
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if i := bytes.IndexAny(data[searched:], "\r\n"); i >= 0 {
			end = searched + i
		}
		if rest := data[end:]; len(data) == 0 || !atEOF && (len(rest) == 0 || string(rest) == "\r") {
			searched = end
			return 0, nil, nil
		}
		searched = 0
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			return end + 2, data[:end], nil
		}
		return min(end+1, len(data)), data[:end], nil
	}
}
