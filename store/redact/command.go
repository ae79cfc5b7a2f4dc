package redact

import (
	"slices"
	"strings"
)

// skipContinuation steps over a backslash at i that ends its line, and over the margin of the next line.
func skipContinuation(s string, i int) int {
	if byteAt(s, i) != '\\' || i+1 >= len(s) || !isOneOf(s[i+1], "\r\n") {
		return i
	}
	start, _ := marginOf(s, i).enclosing(s, i+1).lineBelow(s, i+1)
	return start
}

// commandEnd returns the end of the command that position i is in, which may be on a continued line.
func commandEnd(s string, i int) int {
	for i < len(s) && s[i] != '\n' && s[i] != '|' && !strings.HasPrefix(s[i:], "; ") && !strings.HasPrefix(s[i:], "&&") {
		i = max(i+1, skipContinuation(s, i))
	}
	return i
}

// wrappedCommands start a nested command, whose options have other meanings.
var wrappedCommands = []string{" ssh ", " scp ", " mkdir "}

// belongsToCommand reports whether the argument after position i is given to one of the commands.
func belongsToCommand(s string, i int, commands []string) bool {
	s = s[:i+1]
	for _, command := range commands {
		for at := max(0, i-maxContext); ; at += len(command) {
			offset := strings.Index(s[at:], command)
			if offset < 0 {
				break
			}
			at += offset
			if isProgram(s, at) && commandEnd(s, at) == len(s) && !containsOneOf(s[at:], wrappedCommands) {
				return true
			}
		}
	}
	return false
}

var programChars = newCharset(alnumChars + "_-")

// isProgram reports whether the word at i could be a program or its subcommand, rather than a part of a library's
// name, a folder or an option.
func isProgram(s string, i int) bool {
	if !startsWord(s, i) || byteAt(s, i-1) == '.' {
		return false
	}
	end := programChars.skip(s, i)
	if strings.HasPrefix(s[end:], ".exe") {
		end += len(".exe")
	}
	return (blanks[byteAt(s, end)] || quoteAt(s, end) != "") && s[pathChars.skipBack(s, i)] != '-'
}

func containsOneOf(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// argumentAfter reads the argument after the option that ends at i, on a command line or in a list of strings.
func argumentAfter(s string, i int) value {
	if quote := quoteAt(s, i); quote != "" {
		i += len(quote)
		if byteAt(s, i) == ',' {
			i++
		}
		i = skipPadding(s, i)
		if quoteAt(s, skipStringPrefix(s, i)) != quote {
			return value{}
		}
	} else if !blanks[byteAt(s, i)] {
		return value{}
	}
	i = skipContinuation(s, skipPadding(s, i))
	if byteAt(s, i) == '-' || byteAt(s, i+len(quoteAt(s, i))) == '-' {
		return value{}
	}
	return readValue(s, i)
}
