package dialect

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seenit-kb/seenit/index/lex"
)

// Rich, which Typer and structlog use, draws a Python traceback in a box, with the exception below it:
//
//	╭──── Traceback (most recent call last) ────╮
//	│ /app/cart.py:12 in total                  │
//	│ ❱ 12 │   return row["price"]              │
//	╰───────────────────────────────────────────╯
//	KeyError: 'price'

// richFrame is a frame's heading with its spaces removed, since a long one is wrapped anywhere.
var richFrame = regexp.MustCompile(`^(?:(.+):\d+in([\w<>.]+)|in([\w<>.]+):\d+)$`)

// isBoxEdge reports whether a text is a piece of the top or bottom of a box.
func isBoxEdge(text string) bool {
	return lex.HasAnyPrefix(text, "╭─", "┌─", "╰─", "└─", "─", "+-", "--") && strings.Trim(text, "╭┌╰└─╮┐╯┘+- ") == ""
}

// boxContent returns what stands between the sides of a box. The left side may have been taken for the end of a prefix.
func boxContent(text string) (string, bool) {
	for _, side := range []string{"│", "|"} {
		if inner, ok := strings.CutSuffix(text, side); ok {
			return strings.TrimSpace(strings.TrimPrefix(inner, side)), true
		}
	}
	return "", false
}

// boxStart returns the first line inside the box whose title is on line i, or -1.
func (w *Window) boxStart(i int) int {
	// The cleaner makes the edge on either side of the title a line of its own.
	if _, boxed := boxContent(w.text(i + 2)); boxed && isBoxEdge(w.text(i+1)) {
		return i + 2
	}
	return -1
}

// readBox reads a boxed traceback from the first line inside it, and returns the index after it.
func (w *Window) readBox(i int) (t thrown, end int) {
	const maxHeading = 1000
	var heading string
	for t.at, end = i, i; ; end++ {
		content, boxed := boxContent(w.text(end))
		if !boxed {
			break
		}
		heading += strings.ReplaceAll(content, " ", "")
		if m := matchIf(heading, ":", richFrame); m != nil {
			frame := pythonFrame(m[1], m[2]+m[3])
			frame.Text = content
			t.frames, t.at, heading = append(t.frames, frame), end, ""
		}
		if content == "" || len(heading) > maxHeading || lex.ContainsAny(content, "│", "|", "❱", "─", "frames hidden") {
			heading = ""
		}
	}
	slices.Reverse(t.frames)
	width := utf8.RuneCountInString(w.text(i))
	if isBoxEdge(w.text(end)) {
		end++
	}
	if w.text(end) == "" {
		return t, end
	}
	kind, message, ok := pythonException(w.text(end), true)
	if !ok {
		return t, end
	}
	t.kind, t.message, t.at = kind, message, end
	for w.wrapsAt(end, width) {
		end++
		t.message += " " + w.text(end)
	}
	return w.withReason(t, end)
}

// wrapsAt reports whether line i ends only because the next word would not have fitted in a width.
func (w *Window) wrapsAt(i, width int) bool {
	word, _ := lex.FirstField(w.text(i + 1))
	length := utf8.RuneCountInString(w.text(i))
	return word != "" && !w.Lines[i+1].Gap && length <= width && length+1+utf8.RuneCountInString(word) > width &&
		!isBoxEdge(word) && w.Lines[i+1].Level == w.Lines[i].Level
}
