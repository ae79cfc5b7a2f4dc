package redact

import "strings"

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
