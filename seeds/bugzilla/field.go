package bugzilla

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store/lists"
)

// values is a field that holds one value on some sites and several on others.
type values []string

// UnmarshalText is called once for each of the field's elements.
func (v *values) UnmarshalText(text []byte) error {
	*v = append(*v, string(text))
	return nil
}

// UnmarshalJSON reads a string, a number, an object with a name, or a list of them. It
// never fails, since that would stop the decoding before a later field could mark something private.
func (v *values) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil {
		items = []json.RawMessage{data}
	}
	for _, item := range items {
		var named struct{ Name record.ID }
		if json.Unmarshal(item, &named.Name) == nil || json.Unmarshal(item, &named) == nil {
			*v = append(*v, string(named.Name))
		}
	}
	return nil
}

// all returns the values that are not placeholders.
func (v values) all() []string { return lists.Texts(v, meaningful) }

func (v values) first() string { return cmp.Or(v.all()...) }

// split is all, for a field whose values may also be separated by commas.
func (v values) split() []string { return values(strings.Split(strings.Join(v, ","), ",")).all() }

// meaningful returns "" for what Bugzilla shows in a field that nobody has set.
func meaningful(value string) string {
	value = strings.TrimSpace(value)
	if strings.Trim(value, "-") == "" || strings.EqualFold(value, "unspecified") {
		return ""
	}
	return value
}
