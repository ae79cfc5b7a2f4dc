package record

import "testing"

func TestDecodeNamesTheFaultAndReadsOn(t *testing.T) {
	t.Parallel()
	type essentials struct {
		ID ID `json:"id"`
	}
	type issue struct {
		essentials
		Code    ID
		Notes   []struct{ essentials }
		Private Flag `json:"private"`
	}
	for members, want := range map[string]string{
		`"id": {}`:              `the field "id" cannot be a JSON object`,
		`"code": true`:          `the field "code" cannot be a JSON bool`,
		`"notes": [{"id": []}]`: `the field "notes.id" cannot be a JSON array`,
	} {
		got, err := Decode[issue](&Object{Data: []byte(`{` + members + `, "private": "yes"}`)})
		if err == nil || err.Error() != want || !got.Private {
			t.Errorf("%s: got %+v and %v", members, got, err)
		}
	}
}
