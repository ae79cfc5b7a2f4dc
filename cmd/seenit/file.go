package main

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/seenit-kb/seenit/store/plaintext"
)

// standardInput is the name by which a command is given its standard input.
const standardInput = "-"

// readText reads a whole file. Its errors leave naming the file to the caller.
func (a *app) readText(path string) (string, error) {
	if path == standardInput {
		return plaintext.Read(a.stdin)
	}
	if isFolder(path) {
		return "", errors.New("it is a folder: name the files in it")
	}
	file, err := os.Open(path)
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return "", pathErr.Err
	}
	defer file.Close()
	return plaintext.Read(file)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != standardInput && err == nil && info.IsDir()
}

// filesIn yields the files below a folder that are not hidden.
// An error comes with the path that it is about, and leaves naming that to the caller.
func filesIn(path string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error { // errors are yielded
			hidden := err == nil && name != "." && strings.HasPrefix(entry.Name(), ".")
			if hidden && entry.IsDir() {
				return fs.SkipDir
			}
			if err == nil && (hidden || entry.Type()&^fs.ModeSymlink != 0) {
				return nil
			}
			file := filepath.Join(path, name)
			if file == standardInput {
				file = "./" + file
			}
			if !yield(file, errors.Unwrap(err)) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

func parseFile[T any](a *app, path string, parse func(string) (T, error)) (parsed T, err error) {
	text, err := a.readText(path)
	if err == nil {
		parsed, err = parse(text)
	}
	if err != nil {
		return parsed, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}
