package remote

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
)

// Members is a JSON object from a tracker's API, which clients complete and pass to the readers of exports.
type Members map[string]json.RawMessage

// Text returns a member that is a string or a number, or else "".
func (m Members) Text(name string) string {
	var text record.ID
	if json.Unmarshal(m[name], &text) != nil {
		return ""
	}
	return string(text)
}

// Time returns a member that is a date, or else zero.
func (m Members) Time(name string) time.Time {
	at, _ := dates.Parse(m.Text(name))
	return at
}

// SetList makes a list of objects a member.
func (m Members) SetList(name string, list []Members) {
	m[name], _ = json.Marshal(list) // What was decoded can be encoded.
}

// Object returns the members as an export would give them.
func (m Members) Object() *record.Object {
	data, _ := json.Marshal(m) // What was decoded can be encoded.
	return &record.Object{Data: data, Fields: slices.Collect(maps.Keys(m))}
}
