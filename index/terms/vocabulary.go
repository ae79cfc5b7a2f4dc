package terms

import "github.com/seenit-kb/seenit/index/lex"

var (
	// stopWords are too common to be indexed. "No" and "not" change a message's meaning, so they are
	// indexed.
	stopWords = lex.NewWordSet(`a an and are as at be been but by can could did do does for from had has have if in into is it its me
		my of on or our should so than that the their them then there these they this to us was we were what when which while
		will with would you your`)

	// fileEndings keep "Pool.java" from being read as a method.
	fileEndings = lex.NewWordSet("java scala kt groovy js ts py rb go cs cpp xml json txt log class html md")

	// abbreviations are how people write the exceptions that logs spell out.
	abbreviations = map[string]string{
		"NPE":    "NullPointerException",
		"NPEs":   "NullPointerException",
		"OOM":    "OutOfMemoryError",
		"OOME":   "OutOfMemoryError",
		"CME":    "ConcurrentModificationException",
		"CCE":    "ClassCastException",
		"CNFE":   "ClassNotFoundException",
		"FNFE":   "FileNotFoundException",
		"IOE":    "IOException",
		"IOOBE":  "IndexOutOfBoundsException",
		"AIOOBE": "ArrayIndexOutOfBoundsException",
		"NRE":    "NullReferenceException",
	}
)
