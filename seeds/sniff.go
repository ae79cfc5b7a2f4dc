package seeds

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"regexp"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/seenit-kb/seenit/seeds/jsonstream"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/seeds/xmlstream"
	"github.com/seenit-kb/seenit/store/plaintext"
)

var (
	xmlStart    = regexp.MustCompile(`^<(?:\?xml|!--|!(?i:doctype)|[A-Za-z][\w:-]*(?:\s[^<>]*)?(?:>\s*(?:<|$)|$))`)
	xmlEncoding = regexp.MustCompile(`^\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.:-]+)`)
	// jsonComments are the comment lines or the Markdown fence that people leave above JSON.
	jsonComments = regexp.MustCompile("^(?:(?:#|//|```).*\\s+)*")
	jsonStart    = regexp.MustCompile(jsonComments.String() + `(?:\{\s*(?:["'}]|$)|(?:\[\s*)+(?:\{|\]\s*$|$))`)
	unquotedKey  = regexp.MustCompile(`^\{\s*\w+\s*:`)
	// preambles are what tools put above an export: the headers of curl -i, a
	// server's guard against JSON hijacking, and a browser's remark on bare XML.
	preambles = regexp.MustCompile(`^\s*(?:HTTP/[\d.]+ \d{3}.*\n(?:[\w-]+:.*\n)*\s*|\)\]\}',?\s*|This XML file does not appear to have .*\s*)+`)
)

// declaredEncoding returns the encoding that an XML declaration names, or nil for UTF-8 and unknown names.
// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
func declaredEncoding(r *bufio.Reader) encoding.Encoding {
	start, _ := r.Peek(256) // a failure shows again at the next read
	match := xmlEncoding.FindSubmatch(bytes.ToLower(start))
	if match == nil || bytes.HasPrefix(match[1], []byte("utf")) {
		return nil
	}
	declared, _ := plaintext.Encoding(string(match[1]))
	return declared
}

func isXML(start []byte) bool { return xmlStart.Match(start) }

// isJSON also claims what is broken, so that it is not stored as text.
func isJSON(start []byte) bool {
	switch first, rest, _ := bytes.Cut(start, []byte("\n")); {
	case jsonStart.Match(start):
		return !isJSONLog(start)
	case start[0] == '[' && json.Valid(start), unquotedKey.Match(start) && bytes.HasSuffix(start, []byte("}")):
		return true
	default: // JSON Lines that were split in the middle of a line
		return bytes.HasSuffix(bytes.TrimSpace(first), []byte("}")) && bytes.Contains(first, []byte(`":`)) && isExport(rest)
	}
}

// jsonItems reads a file as JSON Lines if at least half of its first lines are whole objects, and none is indented.
func jsonItems(start []byte, file io.Reader) iter.Seq[jsonstream.Item] {
	start = bytes.TrimSpace(start)
	lines, objects := 0, 0
	for line := range bytes.Lines(start) {
		text := bytes.TrimSpace(line)
		switch {
		case len(text) == 0:
			continue
		case line[0] == ' ' || line[0] == '\t':
			return jsonstream.Objects(file)
		case line[0] == '{' && json.Valid(text):
			objects++
		}
		lines++
	}
	if 2*objects < lines {
		return jsonstream.Objects(file)
	}
	return jsonstream.Lines(file)
}

// isJSONLog recognises a program's log of JSON records, which is a text report like any other log.
func isJSONLog(start []byte) bool {
	for item := range jsonstream.Objects(bytes.NewReader(start)) {
		return item.Err == nil && item.Under == "" && start[0] == '{' && !item.Has("title") &&
			item.HasAny("msg", "message", "MESSAGE", "log", "Output", "Action") &&
			item.HasAny("level", "severity", "stream", "time", "Time", "ts", "timestamp", "@timestamp", "PRIORITY")
	}
	return false
}

// preamble returns what stands above an export. Above anything else, the same lines are part of a log.
func preamble(start []byte) []byte {
	if above := preambles.Find(start); len(above) > 0 && isExport(start[len(above):]) {
		return above
	}
	return nil
}

// isExport reports whether a text opens with a known root element or a known record.
func isExport(start []byte) bool {
	if isXML(start) {
		root, err := xmlstream.Root(start)
		return err == nil && slices.ContainsFunc(xmlFormats, func(f record.XMLFormat) bool { return f.Root == root })
	}
	if jsonStart.Match(start) && !isJSONLog(start) {
		for rec := range objectRecords(jsonstream.Objects(bytes.NewReader(start[len(jsonComments.Find(start)):]))) {
			return rec.Err == nil && (rec.Source != "" || rec.Report.Title != "")
		}
	}
	return false
}
