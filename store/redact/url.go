package redact

import (
	"strings"

	"github.com/seenit-kb/seenit/store/literal"
)

var urlRules = []rule{
	{"://", findUserInfo},               // amqp://user:VALUE@host
	{`:\/`, findEscapedUserInfo},        // the same in JSON that escapes slashes
	{`:\\`, findEscapedUserInfo},        // and in JSON within JSON
	single("@tcp(", findDSNPassword),    // user:VALUE@tcp(host:3306)/db
	single("signature=", findSignature), // ?X-Amz-Signature=VALUE
	single("sig=", findSignature),       // &sig=VALUE, &temp_url_sig=VALUE
}

// maxUserInfo is long enough for a signed token in place of a password.
const maxUserInfo = 4096

var hostChars = newCharset(alnumChars + "-._:[]")

// findUserInfo hides the credentials of each host in a URL, such as amqp://a:VALUE@one,a:VALUE@two/.
func findUserInfo(found []span, s string, cue span) []span {
	for start := cue.end; ; {
		at := userInfoEnd(s, start)
		if at < 0 {
			return found
		}
		found = appendSpan(found, secretOfUserInfo(s, span{start, at}))
		next := hostChars.skip(s, at+1)
		if byteAt(s, next) != ',' {
			return found
		}
		start = next + 1
	}
}

func findEscapedUserInfo(found []span, s string, cue span) []span {
	first := afterBackslashes(s, cue.start+1)
	second := afterBackslashes(s, first+1)
	if byteAt(s, first) != '/' || byteAt(s, second) != '/' {
		return found
	}
	return findUserInfo(found, s, span{cue.start, second + 1})
}

// userInfoEnd returns the position of the @ that ends the user information at start, or -1. Passwords are often
// pasted unescaped, so it takes the last @ before the host and reads past a slash that cannot start a path.
func userInfoEnd(s string, start int) int {
	at := -1
	for i := start; i < min(len(s), start+maxUserInfo); i++ {
		switch c := s[i]; {
		case alnums[c]:
		case c == '@':
			at = i
		case c <= ' ', isOneOf(c, "\"'<>\\`"), breakLen(s, i) > 0, strings.HasPrefix(s[i:], "://"):
			return at
		case !isOneOf(c, "/?#,;"):
		case !isInPassword(s[start:i]):
			return at
		case at >= 0 && hostChars.containsAll(s[at+1:i]) && !passwordContinues(s, span{at + 1, i}):
			return at
		}
	}
	return at
}

// passwordTailChars leave out the "=" of a query and the ":" of the next host's credentials.
var passwordTailChars = newCharset(alnumChars + "!#$%&*+,-./;?^_~")

// passwordContinues reports whether what reads as a host is part of the password, as "ss" is in user:p@ss/word@host.
// It is so if it has no domain or port, and a later @ is not that of a package's scope or an image's digest.
func passwordContinues(s string, host span) bool {
	if strings.ContainsAny(host.in(s), ".:") || host.in(s) == "localhost" {
		return false
	}
	at := passwordTailChars.skip(upTo(s, host.end), host.end)
	return byteAt(s, at) == '@' && s[at-1] != '/' && hostChars[byteAt(s, at+1)] && !strings.HasPrefix(s[at+1:], "sha256:")
}

// isInPassword reports whether authority, the start of a URL's authority, reads as user:password and not host:port.
func isInPassword(authority string) bool {
	if len(authority) > maxContext {
		return false
	}
	user, password, found := strings.Cut(authority, ":")
	endsInPort := digits.containsAll(password) || hasSuffixFold(password, "port") || isPlaceholder(password)
	return found && !endsInPort && !strings.HasPrefix(user, "[")
}

func secretOfUserInfo(s string, info span) span {
	user, password, found := strings.Cut(info.in(s), ":")
	if len(user) >= minTokenLength && isRandom(user) && (password == "" || password == "x-oauth-basic") {
		return span{info.start, info.start + len(user)}
	}
	host := s[info.end+1 : hostChars.skip(upTo(s, info.end), info.end+1)]
	if !found || strings.HasPrefix(host, "sha256:") || digits.containsAll(password) && isPort(host) {
		return span{} // a user alone, image:tag@digest or host:port@port
	}
	return unlessPlaceholder(s, span{info.end - len(password), info.end})
}

// isPort reports whether a number, and no address, starts text.
func isPort(text string) bool {
	end := digits.skip(text, 0)
	return end == len(text) || end > 0 && text[end] == ']'
}

var dsnChars = newCharset(alnumChars + "!#$%&*+-./:?@^_~")

func findDSNPassword(s string, cue span) span {
	_, password, _ := strings.Cut(s[dsnChars.skipBack(s, cue.start):cue.start], ":")
	return unlessPlaceholder(s, span{cue.start - len(password), cue.start})
}

var signatureChars = newCharset(alnumChars + "%+/=_-~")

// findSignature hides the signature of a signed URL, which grants access to whoever holds it.
func findSignature(s string, cue span) span {
	start := nameChars.skipBack(s, cue.start)
	inQuery := isOneOf(byteAt(s, start-1), "?&;") || strings.HasPrefix(s[start:], "u0026")
	if !inQuery {
		return span{}
	}
	return unlessPlaceholder(s, span{cue.end, signatureChars.skip(s, cue.end)})
}

// Oracle's drivers and clients take user/password@database.
var oracleRules = []rule{
	single("jdbc:oracle:", findOracleURLPassword), // jdbc:oracle:thin:user/VALUE@host
	single("sqlplus ", findOracleLogon),           // sqlplus -s user/VALUE@host
	single("sqlldr ", findOracleLogon),
	single("expdp ", findOracleLogon),
	single("impdp ", findOracleLogon),
	single("rman target ", findOracleLogon),
}

var oracleUserChars = newCharset(alnumChars + "_$#")

func findOracleURLPassword(s string, cue span) span {
	driverEnd := alnums.skip(upTo(s, cue.end), cue.end)
	if byteAt(s, driverEnd) != ':' {
		return span{}
	}
	return oraclePassword(s, driverEnd+1)
}

func findOracleLogon(s string, cue span) span {
	near := upTo(s, cue.end)
	arg := nextArgument(near, cue.end-1)
	for !arg.empty() && s[arg.start] == '-' {
		arg = nextArgument(near, arg.end)
	}
	if arg.empty() {
		return span{}
	}
	if literal.HasPrefixFold(arg.in(s), "userid=") {
		arg.start += len("userid=")
	}
	return oraclePassword(s, arg.start)
}

// oraclePassword reads the password of the logon at i.
func oraclePassword(s string, i int) span {
	near := upTo(s, i)
	slash := oracleUserChars.skip(near, i)
	if slash == i || byteAt(near, slash) != '/' {
		return span{}
	}
	v := readValue(near, slash+1)
	if at := strings.LastIndexByte(v.in(s), '@'); at >= 0 && !v.quoted {
		v.end = v.start + at
	}
	return unlessPlaceholder(s, v.span)
}
