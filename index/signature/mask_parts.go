package signature

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// Paths, URLs and addresses are masked in part: the file's name, the last word of a URL's path and a
// well-known port are kept.

// path masks the folders, which vary between installations, and keeps a file's
// name unless it looks generated.
func (t *tokenizer) path(s string) {
	name := lex.AfterLast(s, `/\`)
	file, _, _ := strings.Cut(name, ":")
	wellKnown := strings.Contains(file, ".") || lex.ContainsAny(s, "/etc/", "/dev/", "bin/")
	if file == "" || !wellKnown {
		t.mask(s)
		return
	}
	t.name(s, len(s)-len(name), len(s)-len(name)+len(file))
}

// name keeps what is stable of the name s[start:end], and masks the rest of s.
func (t *tokenizer) name(s string, start, end int) {
	if n := stableLength(s[start:end]); n > 0 {
		t.keepWithin(s, start, start+n)
	} else {
		t.mask(s)
	}
}

// stableLength measures the start of a name that is the same in every run. A bundle's hash is not part of it.
func stableLength(name string) int {
	if n := lex.BundleName(name); n > 0 {
		name = name[:n]
	}
	if isGenerated(name) {
		return 0
	}
	return len(name)
}

// proxy keeps the class that a proxy stands for and any member that follows, and masks the generated part between them.
func (t *tokenizer) proxy(s, after string) {
	start := lex.ProxyMark(s)
	end := start + lex.Span(s[start:], func(c byte) bool { return c != '.' })
	t.atom(s[:start], s[start:])
	t.mask(s[start:end])
	if end < len(s) {
		t.split(s[end:], 0, after)
	}
}

// isPackageName reports whether s is the name of a library, package or image,
// which may hold a version or look like a host, and yet is what went wrong.
func (t *tokenizer) isPackageName(s string) bool {
	if strings.Contains(s, "://") {
		return false
	}
	return strings.Contains(s, ".so.") || (t.previous == "module" && lex.IsPath(s)) || (packageNouns.Has(t.previous) && lex.IsLetter(s[0]))
}

// packageName keeps the name in s, and masks its folder or registry and its version.
func (t *tokenizer) packageName(s string) {
	start := strings.LastIndexAny(s, `/\`) + 1
	end := start + lex.Span(s[start:], func(c byte) bool { return c != ':' && c != '@' })
	if so := strings.Index(s[start:end], ".so."); so >= 0 {
		end = start + so + len(".so")
	}
	if n := lex.BundleName(s[start:end]); n > 0 {
		end = start + n
	}
	t.keepWithin(s, start, end)
}

// url keeps the last part of the path that is no id: it says what was asked for.
func (t *tokenizer) url(s string) {
	_, afterScheme, _ := strings.Cut(s, "://")
	pathStart := len(s) - len(afterScheme) + lex.Span(afterScheme, func(c byte) bool { return c != '/' })
	end := lex.Span(s, func(c byte) bool { return c != '?' && c != '#' })
	for end > pathStart {
		start := strings.LastIndexByte(s[:end], '/') + 1
		if part := s[start:end]; len(part) > 2 && stableLength(part) > 0 {
			t.name(s, start, end)
			return
		}
		end = start - 1
	}
	t.mask(s)
}

// address masks a host, and keeps its port if that names a service.
func (t *tokenizer) address(s string) {
	if port := lex.AfterLast(s, ":"); port != s && servicePorts.Has(port) {
		t.keepWithin(s, len(s)-len(port), len(s))
	} else {
		t.mask(s)
	}
}

// keepWithin keeps s[start:end] and masks the rest of s.
func (t *tokenizer) keepWithin(s string, start, end int) {
	if start > 0 {
		t.mask(s[:start])
	}
	if end > start {
		t.keep(s[start:end])
	}
	if end < len(s) {
		t.mask(s[end:])
	}
}
