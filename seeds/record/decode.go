package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	quickjson "github.com/go-json-experiment/json/v1"
)

// Decode reads an object. A member of the wrong type does not keep the others
// from being read. The error speaks of the export's fields, not of Go's types.
func Decode[T any](o *Object) (T, error) {
	// quickjson reads what encoding/json does faster, but its errors say less about where the fault is.
	var quick, value T
	if quickjson.Unmarshal(o.Data, &quick) == nil {
		return quick, nil
	}
	err := json.Unmarshal(o.Data, &value)
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return decodeMembers[T](o.Data)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return value, fmt.Errorf("broken JSON: %w", err)
	}
	return value, err
}

// DecodeLeniently is Decode that fails only for a field of Essentials. The fault is about any other.
func DecodeLeniently[T, Essentials any](o *Object) (value T, fault, err error) {
	value, fault = Decode[T](o)
	if fault != nil {
		_, err = Decode[Essentials](o)
	}
	return value, fault, err
}

// Reader returns a JSONFormat's Read, which rejects an object that cannot be decoded.
func Reader[T any](read func(T) Record) func(*Object) Record {
	return func(o *Object) Record {
		value, err := Decode[T](o)
		if err != nil {
			return Record{Err: err}
		}
		return read(value)
	}
}

// decodeMembers reads a well-formed object one member at a time, because
// json.Unmarshal stops at the first error of a type that decodes itself.
func decodeMembers[T any](data []byte) (value T, fault error) {
	members := json.NewDecoder(bytes.NewReader(data))
	if _, err := members.Token(); err != nil {
		return value, err
	}
	for members.More() {
		var member json.RawMessage
		token, err := members.Token()
		err = cmp.Or(err, members.Decode(&member))
		if err != nil {
			return value, err
		}
		name := fmt.Sprint(token)
		alone, err := json.Marshal(map[string]json.RawMessage{name: member})
		if err == nil {
			err = json.Unmarshal(alone, &value)
		}
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && fault == nil {
			err = fmt.Errorf("the field %q cannot be a JSON %s", fieldPath(name, member, wrong.Field), wrong.Value)
		}
		fault = cmp.Or(fault, err)
	}
	return value, fault
}

// fieldPath keeps of the decoder's path what the member spells out, and so drops embedded Go types.
func fieldPath(name string, member []byte, decoded string) string {
	steps := strings.Split(decoded, ".")
	below := steps[slices.IndexFunc(steps, func(step string) bool { return strings.EqualFold(step, name) })+1:]
	member = bytes.ToLower(member)
	below = slices.DeleteFunc(below, func(step string) bool {
		return step == "" || !bytes.Contains(member, []byte(`"`+strings.ToLower(step)+`"`))
	})
	return strings.Join(append([]string{name}, below...), ".")
}

// ID is an id that JSON gives as a number or as a string. Null is empty.
type ID string

// UnmarshalJSON implements json.Unmarshaler.
func (id *ID) UnmarshalJSON(data []byte) error {
	var number json.Number
	if data[0] != '"' && json.Unmarshal(data, &number) == nil {
		*id = ID(strings.TrimSuffix(string(number), ".0"))
		return nil
	}
	return json.Unmarshal(data, (*string)(id))
}

// Flag is a boolean in any spelling. It is true unless it is plainly false,
// which is the safe side for privacy.
type Flag bool

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Flag) UnmarshalText(text []byte) error {
	*f = Flag(!slices.Contains([]string{"", "0", "false", "null"}, strings.ToLower(string(bytes.TrimSpace(text)))))
	return nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (f *Flag) UnmarshalJSON(data []byte) error { return f.UnmarshalText(bytes.Trim(data, `"`)) }
