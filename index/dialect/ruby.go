package dialect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

var ruby = dialect{
	name: "ruby",
	read: readRuby,
	hints: logtext.Hints{
		Gates: []string{":in `", ":in '"},
		Markers: []logtext.Marker{
			logtext.Exactly("from ", "from "+rubyLocation),
			logtext.Starting("app/", rubyLocation), // Rails prints the application's frames bare
		},
		InFailure: []string{":in "},
		Escaped:   []string{`\tfrom `},
		Wrapped:   isWrappedRubyError,
	},
}

const rubyLocation = "(\\S+?):\\d+:in [`']([^']+)'"

var (
	rubyFrame = regexp.MustCompile(`^(?:from |# )?` + rubyLocation + `(?:: (.*))?$`)
	rubyKind  = regexp.MustCompile(`^(.*) \(([A-Z][\w:]+)\)$`)
	// railsHeading is "NoMethodError (undefined method …):".
	railsHeading = regexp.MustCompile(`^([A-Z][\w:]+) \((.*)\):$`)
)

// readRuby reads a backtrace. Ruby states the error on the first frame's line;
// Rails, Rake and test runners state it above.
func readRuby(w *Window, i int) int {
	if !w.contains(i, ":in ") {
		return i
	}
	m := matchIf(w.text(i), ":in ", rubyFrame)
	if m == nil {
		return i
	}
	f := &Finding{Message: m[3], Form: Exception}
	at, end := i, i
	for ; m != nil && (end == i || m[3] == ""); m = matchIf(w.text(end), ":in ", rubyFrame) {
		if len(f.Frames) < signature.MaxFrames {
			f.Frames = append(f.Frames, rubyFrameOf(m))
		}
		end++
		if strings.HasPrefix(w.text(end), "Did you mean?") {
			end++
		}
	}
	if strings.HasPrefix(f.Message, "warning: ") {
		return i
	}
	if k := rubyKind.FindStringSubmatch(f.Message); k != nil {
		f.Kind, f.Message = k[2], k[1]
	} else if f.Message == "" && w.free(i-1) {
		at, f.Kind, f.Message = rubyErrorAbove(w, i)
	}
	return w.emit(f, at, at, end)
}

func rubyErrorAbove(w *Window, i int) (at int, kind, message string) {
	const maxMessageLines = 4
	for j := i - 1; w.free(j) && i-j <= maxMessageLines; j-- {
		if m := matchIf(w.text(j), "):", railsHeading); m != nil {
			return j, m[1], m[2]
		}
		if kind, message, ok := lex.ExceptionAtStart(strings.TrimPrefix(w.text(j), "Failure/")); ok {
			return j, kind, message + " " + w.join(j+1, i)
		}
	}
	return i - 1, "", w.text(i - 1)
}

func rubyFrameOf(m []string) signature.Frame {
	path, label := m[1], m[2]
	return signature.Frame{
		// Ruby 3.4 adds the class to a label, and blocks add their depth.
		Name:    lex.FileStem(path) + "." + rubyMethod(lex.AfterLast(label, " #.")),
		Text:    strings.TrimSuffix(m[0], ": "+m[3]),
		Library: strings.HasPrefix(path, "<internal") || lex.ContainsAny(path, "/rspec-", "/minitest") || (strings.Contains(path, "/lib/ruby/") && !strings.Contains(path, "/gems/")),
	}
}

// rubyMethod drops the path and numbers from the name of a method that a template or a callback was
// compiled to: "_app_views_carts_show_html_erb__4711_80", "__tilt_1240".
func rubyMethod(label string) string {
	if !strings.HasPrefix(label, "_") || !lex.Any(label, lex.IsDigit) {
		return label
	}
	if _, view, ok := strings.Cut(label, "_app_views_"); ok {
		label = view
	}
	parts := slices.DeleteFunc(strings.Split(label, "_"), func(part string) bool { return part == "" || lex.IsDigit(part[0]) })
	return "_" + strings.Join(parts, "_")
}

func isWrappedRubyError(text, next string) (wrapped, ok bool) {
	if matchIf(text, ":in ", rubyFrame) == nil { // it may be broken within the frame
		joined := strings.Contains(text, ":in") && text[0] != '{' && rubyFrame.MatchString(text+" "+next)
		return joined, joined
	}
	return !strings.HasSuffix(text, ")") && rubyKind.MatchString(" "+next), true
}
