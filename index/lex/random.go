package lex

import "strings"

// followers has, for each letter from a to z, the letters that commonly follow it in English words.
// About half of the pairs in a random string are not among them.
var followers = [26]string{
	"bcdfgiklmnprstuvwxyz", "aeijlorsuy", "aceghiklorstuy", "adegilnorsuy", "abcdefghilmnopqrstuvwxy", "adefilorstuy",
	"aceghilmnorsu", "aeimortuy", "abcdefgklmnoprstvxz", "aeosu", "aeinsu", "adefilostuvy", "abeilmopsuy",
	"acdefgiklmnopstuvy", "abcdefgiklmnoprstuvwx", "acdehiloprstuy", "u", "acdefgiklmnoprstuvy", "acefhiklmnopqstuwy",
	"acdefhilmoprstuwy", "abcdefgilmnoprst", "aeio", "aehinors", "ceimpty", "elmnopst", "aeio",
}

// rarePairs counts the neighbouring letters of a word that seldom are neighbours.
func rarePairs(word string) int {
	rare := 0
	for i := 1; i < len(word); i++ {
		if strings.IndexByte(followers[(word[i-1]|0x20)-'a'], word[i]|0x20) < 0 {
			rare++
		}
	}
	return rare
}

// nameWordLength measures the word of a camel-case name that s starts with: "XML" of "XMLHttp", "get" of "getName".
func nameWordLength(s string) int {
	upper := Span(s, IsUpper)
	lower := Span(s[upper:], IsLower)
	switch {
	case upper <= 1:
		return upper + lower
	case lower > 0:
		return upper - 1
	}
	return upper
}

// shortWords are the words and abbreviations of names that are too short or too odd to be told by their letters.
var shortWords = NewWordSet(`id is to by of on in at as db ui io ip os up my no js vm api cfg cmd cpu css csv ctx dns gpu
	html http https jdbc jmx jvm jwt ldap mgr msg pdf ptr rpc sdk sql src ssh ssl svc tcp tls udp url uuid xml`)

// oddities counts what a camel-case name has little of and a random string much: breaks between
// words, words that are too short or have no vowel, and rare pairs of letters.
func oddities(name string) int {
	count := -1 // the first word follows no break
	for name != "" {
		word := name[:max(nameWordLength(name), 1)]
		count++
		if !shortWords.HasFold(word) && IsLetter(word[0]) {
			count += rarePairs(word)
			if len(word) < 3 || !strings.ContainsAny(word, "aeiouyAEIOUY") {
				count++
			}
		}
		name = name[len(word):]
	}
	return count
}

// LooksRandom reports whether some letters and digits were drawn by chance rather than chosen:
// "kTqBwZnRxe" and "xqzvkwjbtnfd", but not "getRetryPolicy" or "XMLHttpRequest". It needs eight or more to go by.
func LooksRandom(s string) bool {
	const minLength = 8
	if len(s) < minLength || !All(s, IsAlnum) {
		return false
	}
	if All(s[1:], IsLower) || All(s, IsUpper) {
		return IsLetter(s[0]) && rarePairs(s) >= 4 && 4*rarePairs(s) > len(s)
	}
	return 2*oddities(s) >= len(s)
}

// BundleName returns the length of the name in a bundler's "Settings-Bq3xKzTr.js" or "main.3f2a1b9c.chunk.css",
// which a hash of the content follows. For any other file it returns 0.
func BundleName(file string) int {
	const base64Hash, minHexHash = 8, 6
	stem := strings.TrimSuffix(file, ".map")
	if !HasAnySuffix(stem, ".js", ".mjs", ".cjs", ".css", ".wasm") {
		return 0
	}
	stem = FileStem(stem)
	for _, label := range []string{".min", ".chunk", ".bundle"} {
		stem = strings.TrimSuffix(stem, label)
	}
	if hash := AfterLast(stem, "-."); len(hash) >= minHexHash && All(hash, IsHex) && (len(hash) >= base64Hash || Any(hash, IsDigit)) {
		return max(len(stem)-len(hash)-1, 0)
	}
	end := len(stem) - base64Hash - 1
	if end <= 0 || (stem[end] != '-' && stem[end] != '.') {
		return 0
	}
	if !isShortHash(stem[end+1:]) {
		return 0
	}
	return end
}

// isShortHash tells eight characters of Base32 or URL-safe Base64 from a name of that length.
func isShortHash(s string) bool {
	switch {
	case strings.Contains(s, "."):
		return false
	case !Any(s, IsLower):
		return true
	case Any(s[1:], IsUpper):
		return oddities(s) >= 3
	case IsUpper(s[0]) && All(s[1:], IsLower):
		return rarePairs(s) > 1
	}
	return LooksRandom(s) || (Any(s, IsDigit) && (IsUpper(s[0]) || All(s, IsAlnum)))
}
