package saved

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/seenit-kb/seenit/store"
)

var (
	bugHeading = regexp.MustCompile(`^Bug (\d+)\b`)
	// A page opens with its table, after at most a few lines of heading.
	summaryRow = regexp.MustCompile(`^(?:.*\n){0,5}?\| *Summary: *\|`)
)

// parseBugzillaPage reads a bug's page as converters to text leave it: a table
// of fields, then the comments run together up to a closing "|", and last the
// description.
func parseBugzillaPage(text string) (store.Report, bool) {
	if !summaryRow.MatchString(text) {
		return store.Report{}, false
	}
	var r store.Report
	heading, rest, _ := strings.Cut(text, "|")
	if m := bugHeading.FindStringSubmatch(heading); m != nil {
		r.ID = m[1]
	}
	for rest = "|" + rest; strings.HasPrefix(rest, "|"); {
		var row string
		row, rest, _ = strings.Cut(rest, "\n")
		readRow(&r, row)
	}
	comments, description := splitThread(rest)
	r.Body = strings.TrimSpace(description)
	comments = strings.TrimSpace(comments)
	if comments != "" {
		r.Comments = []store.Comment{{Body: comments}}
	}
	return r, true
}

// splitThread finds the "|" that closes the comments. A table in a log also has
// lines that end so, but those start with one too.
func splitThread(text string) (comments, description string) {
	at := 0
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if at == 0 && strings.HasPrefix(trimmed, "Description") {
			break
		}
		if trimmed == "|" || (strings.HasSuffix(trimmed, " |") && !strings.HasPrefix(trimmed, "|")) {
			return text[:at+strings.LastIndexByte(line, '|')], text[at+len(line):]
		}
		at += len(line)
	}
	return "", text
}

// readRow reads "| Product: | Shop | Reporter: | … |". Empty cells collapse, so
// a label may be followed directly by the next.
func readRow(r *store.Report, row string) {
	if title, ok := strings.CutPrefix(strings.TrimLeft(row, "| "), "Summary:"); ok {
		r.Title = strings.Trim(title, "| ") // a title may itself hold "|" or end in ":"
		return
	}
	cells := strings.Split(row, "|")
	for i := range len(cells) - 1 {
		label, value := strings.TrimSpace(cells[i]), strings.TrimSpace(cells[i+1])
		if !strings.HasSuffix(value, ":") && !slices.Contains([]string{"", "---", "unspecified"}, strings.ToLower(value)) {
			setField(r, label, value)
		}
	}
}

func setField(r *store.Report, label, value string) {
	switch label {
	case "Product:":
		r.Project = value
	case "Component:":
		r.Component = value
	case "Status:":
		r.Status, r.Resolution, _ = strings.Cut(value, " ")
		r.Resolution, r.DuplicateOf, _ = strings.Cut(r.Resolution, " of bug ")
	case "Version:":
		r.Versions = strings.Split(value, ",")
	case "Fixed In Version:":
		r.FixedIn = strings.Split(value, ",")
	case "Keywords:":
		r.Labels = strings.Split(value, ",")
	case "Last Closed:":
		// A zone's abbreviation does not say its offset, so only UTC is read.
		if closed, err := time.Parse("2006-01-02 15:04:05 UTC", value); err == nil {
			r.Updated = closed
		}
	}
}
