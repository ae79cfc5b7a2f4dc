package seeds

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/seeds/jsonstream"
	"github.com/seenit-kb/seenit/seeds/record"
)

// jsonRecords reads each object by the format that recognises it. If none of the
// first is recognised, that is one error about the file, not one for each.
func jsonRecords(items iter.Seq[jsonstream.Item]) iter.Seq[record.Record] {
	const patience = 100
	return func(yield func(record.Record) bool) {
		var strangers []record.Record
		recognised := false
		for rec := range objectRecords(items) {
			_, isStranger := errors.AsType[strangeObject](rec.Err)
			if strangers = append(strangers, rec); isStranger && !recognised {
				if len(strangers) == patience {
					break
				}
				continue
			}
			recognised = true
			for _, held := range strangers {
				if !yield(held) {
					return
				}
			}
			strangers = strangers[:0]
		}
		if len(strangers) > 0 {
			yield(record.Record{Err: unknownFormat{"it looks like JSON, but " + strangers[0].Err.Error()}})
		}
	}
}

// strangeObject is the error for an object that no format recognises.
type strangeObject struct{ fields []string }

func (s strangeObject) Error() string {
	const maxNamed = 6
	return fmt.Sprintf("no known kind of report has the fields %.200q", strings.Join(s.fields[:min(len(s.fields), maxNamed)], ", "))
}

func objectRecords(items iter.Seq[jsonstream.Item]) iter.Seq[record.Record] {
	return func(yield func(record.Record) bool) {
		count := 0
		for item := range items {
			for _, rec := range readItem(&item) {
				// A list is often all on one line, so the line alone would not say which.
				if count++; item.Line == 1 && count > 1 {
					rec.Position = fmt.Sprintf("record %d", count)
				} else {
					rec.Position = fmt.Sprintf("line %d", item.Line)
				}
				if !yield(rec) {
					return
				}
			}
		}
	}
}

func readItem(item *jsonstream.Item) []record.Record {
	if item.Err != nil {
		return []record.Record{{Err: item.Err}}
	}
	// Seenit's own format would take {"comments": […]} for a report without a title.
	if item.Under == "" && !item.HasAny("id", "iid", "number", "key", "title", "body", "summary") {
		if records := readEnvelope(item); len(records) > 0 {
			return records
		}
	}
	if i := slices.IndexFunc(jsonFormats, func(f record.JSONFormat) bool { return f.Recognises(&item.Object) }); i >= 0 {
		return []record.Record{jsonFormats[i].Read(&item.Object)}
	}
	return []record.Record{{Err: strangeObject{item.Fields}}}
}

// readEnvelope reads the records inside an object that only wraps them. Reports
// have members of these names too, which is why they are not streamed.
func readEnvelope(item *jsonstream.Item) []record.Record {
	envelope, err := record.Decode[struct{ Issue, Bug, Comments, Notes, Data json.RawMessage }](&item.Object)
	if err != nil {
		return nil
	}
	var records []record.Record
	for _, member := range []struct {
		name  string
		value json.RawMessage
	}{
		{"issue", envelope.Issue}, {"bug", envelope.Bug}, {"comments", envelope.Comments},
		{"notes", envelope.Notes}, {"data", envelope.Data},
	} {
		for inner := range jsonstream.Objects(bytes.NewReader(member.value)) {
			if inner.Under = member.name; inner.Err == nil {
				records = append(records, readItem(&inner)...)
			}
		}
	}
	return records
}
