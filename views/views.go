// Package views renders Seenit's pages and holds their static assets.
package views

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/a-h/templ"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/rank"
)

// isWebURL reports whether an address from a report may become a link.
func isWebURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// capitalised capitalises a word that starts with an ASCII letter. It is not for users' text.
func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func dateTime(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") }

// fixLabel shortens a fix's address to its site and last part.
func fixLabel(fix string) string {
	const maxLength = 60
	label := strings.TrimPrefix(strings.TrimPrefix(fix, "https://"), "http://")
	if end := strings.LastIndexAny(label, "/="); len(label)-end > 40 && len(strings.Trim(label[end+1:], "0123456789abcdef")) == 0 {
		label = label[:end+1+7] // a commit
	}
	if len(label) > maxLength {
		site, _, _ := strings.Cut(label, "/")
		label = site + "/…" + strings.ToValidUTF8(label[len(label)-25:], "")
	}
	return label
}

// weakMatches returns the paste's weak candidates for the failure with a signature.
func weakMatches(a *answer.Answer, signature string) []answer.Match {
	return slices.DeleteFunc(slices.Clone(a.Matches), func(m answer.Match) bool { return m.Verdict != rank.Weak || m.Failure != signature })
}

// shellQuote makes a path safe to copy into a shell.
func shellQuote(path string) string {
	if !strings.ContainsAny(path, " \t'\"$&;|<>()*?`!#") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

//go:embed static
var static embed.FS

// Asset returns a static file, or nil. "all.css" and "all.js" concatenate the files of their
// kind: the base file first, and then the rest by name.
func Asset(name string) []byte {
	switch name {
	case "all.css":
		return styles()
	case "all.js":
		return scripts()
	}
	content, _ := static.ReadFile("static/" + name)
	return content
}

var (
	styles  = sync.OnceValue(func() []byte { return joined(".css") })
	scripts = sync.OnceValue(func() []byte { return joined(".js") })

	// assetVersion changes with any asset, so that browsers may cache them for good.
	assetVersion = sync.OnceValue(func() string {
		sum := sha256.Sum256(slices.Concat(styles(), scripts(), Asset("logo.svg")))
		return hex.EncodeToString(sum[:5])
	})
)

func joined(ending string) []byte {
	// Reading an embedded file cannot fail.
	all, _ := static.ReadFile("static/base" + ending)
	names, _ := fs.Glob(static, "static/*"+ending)
	for _, name := range names {
		if content, _ := static.ReadFile(name); name != "static/base"+ending {
			all = append(all, content...)
		}
	}
	return all
}

func asset(ctx context.Context, name string) templ.SafeURL {
	return at(ctx, "/static/"+name, "v", assetVersion())
}
