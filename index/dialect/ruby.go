package dialect

import (
	"regexp"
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
		Name:    lex.FileStem(path) + "." + lex.AfterLast(label, " #."),
		Text:    strings.TrimSuffix(m[0], ": "+m[3]),
		Library: strings.HasPrefix(path, "<internal") || lex.ContainsAny(path, "/rspec-", "/minitest") || (strings.Contains(path, "/lib/ruby/") && !strings.Contains(path, "/gems/")),
	}
}

func isWrappedRubyError(text, next string) (wrapped, ok bool) {
	if matchIf(text, ":in ", rubyFrame) == nil {
		return false, false
	}
	return !strings.HasSuffix(text, ")") && rubyKind.MatchString(" "+next), true
}
