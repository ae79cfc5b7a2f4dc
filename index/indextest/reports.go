package indextest

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

//go:embed testdata
var samples embed.FS

// Sample returns one of the logs in testdata.
func Sample(t testing.TB, name string) string {
	t.Helper()
	content, err := samples.ReadFile("testdata/" + name + ".log")
	storetest.Must(t, err)
	return string(content)
}

// Shop returns the key of a report in the tracker "shop".
func Shop(id string) store.Key { return store.Key{Tracker: "shop", ID: id} }

// Report returns a report in the tracker "shop".
func Report(id, title, body string) store.Report {
	return store.Report{Key: store.Key{Tracker: "shop", ID: id}, Title: title, Body: body}
}

// Day returns the first day of a year.
func Day(year int) time.Time { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC) }

// Phrases returns a plain pattern for each text.
func Phrases(texts ...string) (patterns []store.Pattern) {
	for _, text := range texts {
		patterns = append(patterns, store.Pattern{Text: text})
	}
	return patterns
}

// Jams returns reports that all have the same words. Every third has them as a phrase, every fifth
// has a code, and every other is fixed. Those with the phrase rank last.
func Jams(count int) []store.Report {
	reports := make([]store.Report, count)
	for i := range reports {
		r := Report(strconv.Itoa(i), "Jam of paper", "An error.")
		if i%3 == 0 {
			r.Title, r.Body = "Till stops", "An error: paper jam."
		}
		if i%5 == 0 {
			r.Body += " Its code is 111."
		}
		if i%2 == 0 {
			r.Status, r.Resolution = "CLOSED", "FIXED"
		}
		r.Comments = []store.Comment{{Body: strings.Repeat("The drawer opened at 12:04:55, and the receipt of order 3041 was printed.\n", 20)}}
		reports[i] = r
	}
	return reports
}

// GroupOfShape links reports as a "chain", a "confirmed chain" or a "star" that lead to the first, or as a "cycle".
func GroupOfShape(shape string, size int) []store.Report {
	reports := make([]store.Report, size)
	for i := range reports {
		r := &reports[i]
		*r = Report(fmt.Sprint(i), fmt.Sprint("Report ", i), "No log.")
		before := fmt.Sprint((i + size - 1) % size)
		switch {
		case i == 0 && shape != "cycle":
		case shape == "star":
			r.DuplicateOf = "0"
		case shape == "confirmed chain":
			r.History = store.History{{Annotation: store.Annotation{Link: &store.Link{Original: Shop(before), Duplicate: true}}}}
		default:
			r.DuplicateOf = before
		}
	}
	return reports
}
