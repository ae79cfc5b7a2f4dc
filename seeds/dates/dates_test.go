package dates_test

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/dates"
)

// spellings returns the fixture's written dates, each with its meaning.
func spellings(t testing.TB) [][2]string {
	t.Helper()
	data, err := os.ReadFile("testdata/spellings.txt")
	if err != nil {
		t.Fatal(err)
	}
	var pairs [][2]string
	for line := range strings.Lines(string(data)) {
		if meaning, written, ok := strings.Cut(line, " = "); ok {
			pairs = append(pairs, [2]string{strings.TrimSpace(written), meaning})
		}
	}
	return pairs
}

func describe(t time.Time, ok bool) string {
	switch {
	case !ok:
		return "error"
	case t.IsZero():
		return "blank"
	}
	return t.Format(time.RFC3339Nano)
}

func TestParse(t *testing.T) {
	t.Parallel()
	for _, pair := range spellings(t) {
		parsed, err := dates.Parse(pair[0])
		if got := describe(parsed, err == nil); got != pair[1] {
			t.Errorf("Parse(%q) = %s, want %s", pair[0], got, pair[1])
		}
	}
}

func TestParseCell(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		cell   string
		order  dates.Order
		proves dates.Order
		want   string
	}{
		{"01/02/2024", dates.Unknown, dates.Unknown, "error"},
		{"01/02/2024", dates.DayFirst, dates.Unknown, "2024-02-01T00:00:00Z"},
		{"01/02/2024", dates.MonthFirst, dates.Unknown, "2024-01-02T00:00:00Z"},
		{"01.02.2024", dates.MonthFirst, dates.Unknown, "2024-01-02T00:00:00Z"},
		{"13/02/2024", dates.MonthFirst, dates.DayFirst, "2024-02-13T00:00:00Z"},
		{"02/13/2024", dates.DayFirst, dates.MonthFirst, "2024-02-13T00:00:00Z"},
		{"2024-02-13", dates.DayFirst, dates.Unknown, "2024-02-13T00:00:00Z"},
		{"45352", dates.Unknown, dates.Unknown, "2024-03-01T00:00:00Z"},
		{"45352,4375", dates.Unknown, dates.Unknown, "2024-03-01T10:30:00Z"},
	} {
		date, err := dates.ParseCell(test.cell)
		if got := describe(date.In(test.order)); err != nil || got != test.want || date.Proves() != test.proves {
			t.Errorf("%+v: got %s, proving %v, error %v", test, got, date.Proves(), err)
		}
	}
}

func TestParseOrder(t *testing.T) {
	t.Parallel()
	for text, order := range map[string]dates.Order{"auto": dates.Unknown, "": dates.Unknown, "dmy": dates.DayFirst, "mdy": dates.MonthFirst} {
		if got, err := dates.ParseOrder(text); got != order || err != nil {
			t.Errorf("ParseOrder(%q) = %v, %v", text, got, err)
		}
	}
	if _, err := dates.ParseOrder("ydm"); err == nil {
		t.Error("an unknown order was accepted")
	}
}

func TestTimeInJSON(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]string{
		`"2024-03-01T10:00:00.000+0100"`: "2024-03-01T09:00:00Z",
		`1709287200000`:                  "2024-03-01T10:00:00Z",
		`null`:                           "blank",
		`"soon"`:                         "error",
		`{}`:                             "error",
	} {
		var got dates.Time
		if err := json.Unmarshal([]byte(value), &got); err != nil || describe(got.Time, got.Err == nil) != want {
			t.Errorf("%s: got %v (%v), error %v, want %s", value, got, got.Err, err, want)
		}
	}
}

func TestTimeInXML(t *testing.T) {
	t.Parallel()
	var got dates.Time
	err := xml.Unmarshal([]byte("<when>\n 2024-03-01 02:00 PST\n</when>"), &got)
	if err != nil || describe(got.Time, got.Err == nil) != "2024-03-01T10:00:00Z" {
		t.Errorf("got %v (%v), error %v", got, got.Err, err)
	}
}

func FuzzParse(f *testing.F) {
	for _, pair := range spellings(f) {
		f.Add(pair[0])
	}
	f.Fuzz(func(t *testing.T, s string) {
		parsed, _ := dates.Parse(s)
		if _, err := json.Marshal(parsed); err != nil || parsed.Location() != time.UTC {
			t.Errorf("Parse(%q) = %v, which cannot be exported: %v", s, parsed, err)
		}
	})
}
