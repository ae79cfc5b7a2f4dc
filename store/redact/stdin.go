package redact

import "strings"

var stdinRules = func() []rule {
	rules := []rule{
		single("echo ", findPipedSecret),                  // echo VALUE | docker login --password-stdin
		single("printf ", findPipedSecret),                // printf %s VALUE | sudo -S true
		single("ConvertTo-SecureString", findPipedString), // "VALUE" | ConvertTo-SecureString
	}
	for _, reader := range stdinReaders {
		rules = append(rules, single(reader, findHereString))
	}
	return rules
}()

// stdinReaders mark a command that reads a secret from its standard input.
var stdinReaders = []string{
	"password-stdin", "token-stdin", "with-token", "passwd --stdin", "chpasswd", "sudo -S", "passphrase-fd 0", "kinit ",
	"cryptsetup ", "smbpasswd ", "vncpasswd ",
}

// findPipedSecret hides the last argument of echo or printf, if the command that it is piped to reads a secret.
func findPipedSecret(s string, cue span) span {
	near := upTo(s, cue.end)
	if !startsWord(s, cue.start) || !containsOneOf(near[cue.end:], stdinReaders) {
		return span{}
	}
	var last value
	for arg := nextArgument(near, cue.end-1); !arg.empty(); arg = nextArgument(near, arg.end) {
		if bar := strings.IndexByte(arg.in(s), '|'); bar >= 0 && !arg.quoted {
			arg.end = arg.start + bar
		}
		last = arg
	}
	if last.empty() {
		return span{}
	}
	bar := skipPadding(near, last.end+len(quoteAt(near, last.end)))
	if byteAt(near, bar) != '|' {
		return span{}
	}
	return secretFedTo(near[bar+1:commandEnd(near, bar+1)], s, last.span)
}

// findPipedString hides the quoted string that PowerShell pipes to the command at cue.
func findPipedString(s string, cue span) span {
	start := max(0, cue.start-maxContext)
	before, piped := strings.CutSuffix(strings.TrimRight(s[start:cue.start], " "), "|")
	before = strings.TrimRight(before, " ")
	quote := byteAt(before, len(before)-1)
	if !piped || !isOneOf(quote, `"'`) {
		return span{}
	}
	end := len(before) - 1
	open := strings.LastIndexByte(before[:end], quote)
	if open < 0 || strings.Contains(before[open:], "\n") {
		return span{}
	}
	return unlessPlaceholder(s, span{start + open + 1, start + end})
}

// findHereString reads docker login --password-stdin <<< VALUE.
func findHereString(s string, cue span) span {
	length := strings.Index(s[cue.end:commandEnd(upTo(s, cue.end), cue.end)], "<<<")
	if length < 0 {
		return span{}
	}
	input := readValue(s, skipPadding(s, cue.end+length+len("<<<")))
	return secretFedTo(cue.in(s), s, input.span)
}

// secretFedTo returns the part of input that command takes as a secret.
func secretFedTo(command, s string, input span) span {
	if !containsOneOf(command, stdinReaders) {
		return span{}
	}
	if strings.Contains(command, "chpasswd") {
		input.start += strings.IndexByte(input.in(s), ':') + 1 // user:VALUE
	}
	return unlessPlaceholder(s, input)
}
