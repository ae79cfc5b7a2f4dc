package table

import (
	"regexp"
	"slices"
	"strings"
)

// unguard removes what keeps a spreadsheet from taking a cell for a formula or a number.
func unguard(cell string) string {
	if len(cell) > 1 && cell[0] == '\'' && strings.ContainsAny(cell[1:2], "=+-@\t") && !isQuotation(cell) {
		return strings.TrimSpace(cell[1:])
	}
	if text, ok := strings.CutPrefix(cell, `="`); ok && strings.Index(text, `"`) == len(text)-1 {
		return strings.TrimSuffix(text, `"`)
	}
	return cell
}

// isQuotation recognises a text that starts like `'--force' is ignored`.
func isQuotation(cell string) bool {
	word, _, _ := strings.Cut(cell[1:], " ")
	return strings.HasSuffix(strings.TrimRight(word, ".,:"), "'")
}

var (
	wholeNumber = regexp.MustCompile(`^['#]*(\d+|\d{1,3}(?:[,\x{a0}\x{202f} ]\d{3})+)(?:[.,]0{1,2})?$`)
	rounded     = regexp.MustCompile(`^\d[.,]\d+[eE]\+\d+$`)
	idShape     = regexp.MustCompile(`^(?:\pL[\pL\d_.-]*[ #]?)?\d+$|^[\da-f-]{7,40}$`)
	nonDigit    = regexp.MustCompile(`\D`)
)

// cleanID undoes what spreadsheets and people do to a number: #1234, 1,234 and 1234.0.
func cleanID(id string) string {
	if m := wholeNumber.FindStringSubmatch(id); m != nil {
		return nonDigit.ReplaceAllString(m[1], "")
	}
	return id
}

// isID recognises the usual ids: numbers, keys such as APP-12, and hashes.
func isID(cell string) bool {
	return len(cell) <= 64 && strings.ContainsAny(cell, "0123456789") && idShape.MatchString(cleanID(cell))
}

func isNumber(cell string) bool { return wholeNumber.MatchString(cell) }

// stated returns "" for the words that trackers write in place of no value.
func stated(cell string) string {
	switch strings.ToLower(cell) {
	case "-", "--", "---", "unspecified", "none", "null", "nan", "n/a", "#n/a", "[]",
		"unresolved", "nicht erledigt", "non résolu", "sin resolver", "não resolvido", "non risolto", "не решен":
		return ""
	}
	return cell
}

// isRestricted reads a flag or a security level. A word that it does not know restricts.
func isRestricted(cell string) bool {
	switch strings.ToLower(stated(cell)) {
	case "", "no", "n", "false", "f", "0", "0.0", "public", "nein", "falsch", "non", "faux", "não", "falso",
		"nee", "nej", "nie", "ne", "нет", "ложь", "いいえ", "否":
		return false
	}
	return true
}

// items splits cells that hold lists, such as `a, b` or `["a", "b"]`.
func items(cells []string) []string {
	var list []string
	for _, cell := range cells {
		quotes := ""
		if strings.HasPrefix(cell, `["`) || strings.HasPrefix(cell, `['`) {
			cell, quotes = strings.Trim(cell, "[]"), `"'`
		}
		for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
			item = stated(strings.Trim(strings.TrimSpace(item), quotes))
			if item != "" && len(list) < maxItems && !slices.Contains(list, item) {
				list = append(list, item)
			}
		}
	}
	return list
}

// maxItems is far more labels or versions than any report has.
const maxItems = 1000
