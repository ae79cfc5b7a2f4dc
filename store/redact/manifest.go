package redact

import (
	"strings"
)

// A manifest's author chooses the keys of its secrets, so these rules go by a value's position.
var manifestRules = []rule{
	{"data", findSecretData},                  // data: {KEY: VALUE} in a Kubernetes Secret
	single("data:", findFileContents),         // source: data:;base64,VALUE in an Ignition config
	single("from-literal", findSecretLiteral), // kubectl create secret generic NAME --from-literal=KEY=VALUE
	single("secret,id=", findQEMUSecret),      // -object secret,id=NAME,data=VALUE
}

// maxMetadata is how far an object's kind may stand before its data.
const maxMetadata = 2048

// findSecretData hides the values of a Kubernetes Secret. If the object's kind is not in the
// text, it hides only base64 values.
func findSecretData(found []span, s string, cue span) []span {
	plain := hasSuffixFold(s[:cue.start], "string") || hasSuffixFold(s[:cue.start], "string_")
	if !plain && !startsWord(s, cue.start) {
		return found
	}
	quote := quoteAt(s, cue.end)
	colon := skipPadding(s, cue.end+len(quote))
	if !isOneOf(byteAt(s, colon), ":=") {
		return found
	}
	key := nameStart(s, cue.start)
	if !plain && key < cue.start {
		return found
	}
	if quote != "" && strings.HasSuffix(s[:key], quote) {
		key = len(strings.TrimSuffix(s[:key-len(quote)], "u"))
	}
	data, ok := mappingAt(s, key, skipPadding(s, colon+1))
	if !ok {
		return found
	}
	first := len(found)
	found, end := data.appendValues(found, s)
	if len(found) == first || plain || data.ofBytes {
		return found
	}
	kind := kindAfter(s, end)
	if kind == "" {
		kind = kindBefore(s, key)
	}
	if kind == "Secret" {
		return found
	}
	kept := found[:first]
	for _, v := range found[first:] {
		if kind == "" && isBase64(v.in(s)) {
			kept = append(kept, v)
		}
	}
	return kept
}

// kindAfter returns the kind of the object whose data ends at i, if that comes next, as it does when keys are sorted.
func kindAfter(s string, i int) string {
	after := s[i:min(len(s), i+2*maxContext)]
	for _, next := range [...]string{"apiVersion", "api_version", "---", "metadata"} {
		after, _, _ = strings.Cut(after, next)
	}
	if strings.Contains(after, "Opaque") || strings.Contains(after, "kubernetes.io/") {
		return "Secret"
	}
	_, after, _ = strings.Cut(after, "kind")
	start := skipPairGlue(after, 0, margin{})
	if kind := after[start:letters.skip(after, start)]; kind == "Secret" || kind == "ConfigMap" {
		return kind
	}
	return ""
}

// kindBefore returns "Secret" if the data at i is the first to follow that kind in its document.
func kindBefore(s string, i int) string {
	before := s[max(0, i-maxMetadata):i]
	if !strings.Contains(before, "Secret") && !strings.Contains(before, " secret") {
		return ""
	}
	if belongsToCommand(s, i, patchCommands) && strings.Contains(before[max(0, len(before)-maxContext):], " secret") {
		return "Secret"
	}
	for {
		_, rest, ok := strings.Cut(before, "kind")
		if !ok {
			return ""
		}
		before = rest
		rest, isSecret := strings.CutPrefix(rest[skipPairGlue(rest, 0, margin{}):], "Secret")
		if isSecret && !letters[byteAt(rest, 0)] && !containsOneOf(rest, otherObjects) {
			return "Secret"
		}
	}
}

var (
	patchCommands = []string{"patch"}
	otherObjects  = []string{"---\n", "---\r", `---\`, "ConfigMap", "\ndata:", `\ndata:`, `"data\`, " data:", `"data"`, "'data'"}
)

// isBase64 reports whether text is base64, and unlikely to be a word or a name that only looks like it.
func isBase64(text string) bool {
	const minLength = 8
	if len(text) < minLength || len(text)%4 != 0 || !base64Std.containsAll(text) {
		return false
	}
	return strings.HasSuffix(text, "=") || encodesText(text) && uppercase.containsAny(text[1:])
}

func findSecretLiteral(s string, cue span) span {
	// The literals before this one may be many.
	command := s[max(0, cue.start-maxMetadata):cue.start]
	if !strings.Contains(command, "secret") || strings.LastIndex(command, "configmap") > strings.LastIndex(command, "secret") {
		return span{}
	}
	literal := optionValue(s[:min(len(s), cue.end+maxMetadata)], cue.end)
	key, _, ok := strings.Cut(literal.in(s), "=")
	if !ok {
		return span{}
	}
	start := literal.start + len(key) + 1
	if literal.quoted {
		return unlessPlaceholder(s, span{start, literal.end})
	}
	return unlessPlaceholder(s, readValue(s, start).span)
}

func findQEMUSecret(s string, cue span) span {
	idEnd := nameChars.skip(upTo(s, cue.end), cue.end)
	if !strings.HasPrefix(s[idEnd:], ",data=") {
		return span{}
	}
	return unlessPlaceholder(s, readValue(s, idEnd+len(",data=")).span)
}

var (
	mediaTypeChars = newCharset(alnumChars + "/;=+.-\\")
	dataURLChars   = newCharset(alnumChars + "%+/=-_.~!$&*,;:@?()")
	fileMediaTypes = words(`; text/plain text\/plain application/octet-stream`)
)

// findFileContents hides what a data URL holds, if it is a file's source or has no type but text or bytes.
func findFileContents(s string, cue span) span {
	comma := mediaTypeChars.skip(upTo(s, cue.end), cue.end)
	if byteAt(s, comma) != ',' || cue.in(s) != "data:" || !startsWord(s, cue.start) {
		return span{}
	}
	isSource := hasSuffixFold(s[:pairGlue.skipBack(s, cue.start)], "source")
	isFile := fileMediaTypes.starts(s[cue.end:]) || comma == cue.end && isOneOf(byteAt(s, cue.start-1), "\"' ")
	if !isSource && !isFile {
		return span{}
	}
	end := dataURLChars.skip(s, comma+1)
	for strings.HasPrefix(s[end:], `\/`) || strings.HasPrefix(s[end:], `\u00`) {
		end = dataURLChars.skip(s, end+1)
	}
	return span{comma + 1, comma + 1 + len(strings.TrimRight(s[comma+1:end], closers))}
}
