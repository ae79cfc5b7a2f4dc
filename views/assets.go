package views

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"slices"
	"sync"

	"github.com/a-h/templ"
)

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
