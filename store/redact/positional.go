package redact

import "strings"

// A positional is a command that takes a secret as a bare argument.
type positional struct {
	// word is the command or subcommand that the arguments follow.
	word string
	// programs lists those of which one must come before word, if any must.
	programs []string
	// before is the number of arguments, other than options, that come before the secret.
	before int
	// batch commands take the secret only with -b, and take no file with -n.
	batch bool
	// everyday words are also found in prose, so the secret must look like one.
	everyday bool
}

var positionals = []positional{
	{word: "add_user", programs: []string{"rabbitmqctl"}, before: 1},          // add_user USER VALUE
	{word: "change_password", programs: []string{"rabbitmqctl"}, before: 1},   // change_password USER VALUE
	{word: "authenticate_user", programs: []string{"rabbitmqctl"}, before: 1}, // authenticate_user USER VALUE
	{word: " password", programs: []string{"mysqladmin", "mariadb-admin"}},    // mysqladmin password VALUE
	{word: "set password", programs: []string{"ipmitool"}, before: 1},         // ipmitool user set password ID VALUE
	{word: "ac-user-create", before: 1, everyday: true},                       // ceph dashboard ac-user-create USER VALUE
	{word: "htpasswd", before: 2, batch: true},                                // htpasswd -b FILE USER VALUE
	{word: "mosquitto_passwd", before: 2, batch: true},                        //nolint:misspell // the broker's name
	{word: "ConvertTo-SecureString"},                                          // ConvertTo-SecureString VALUE -AsPlainText
	{word: "wpa_passphrase", before: 1},                                       // wpa_passphrase SSID VALUE
	{word: "incominguser", before: 1},                                         // incominguser USER VALUE, in tgt's targets
	{word: "outgoinguser", before: 1},                                         // outgoinguser USER VALUE
	{word: "rtstool create", before: 3},                                       // cinder-rtstool create DEVICE NAME USER VALUE
	{word: "vault login", everyday: true},                                     // vault login VALUE
	{word: "operator unseal", everyday: true},                                 // vault operator unseal VALUE
	{word: "mc alias set", before: 3},                                         // mc alias set NAME URL USER VALUE
	{word: "CHAP", before: 1, everyday: true},                                 // CHAP USER VALUE, as Cinder keeps them
	{word: "net user", before: 1, everyday: true},                             // net user USER VALUE /add
}

func positionalRules() []rule {
	rules := make([]rule, len(positionals))
	for i, p := range positionals {
		rules[i] = single(p.word, p.findSecret)
	}
	return rules
}

func (p positional) findSecret(s string, cue span) span {
	if p.everyday && !startsWord(s, cue.start) || p.programs != nil && !belongsToCommand(s, cue.start, p.programs) {
		return span{}
	}
	near, left, enabled := upTo(s, cue.end+maxContext), p.before, !p.batch
	for arg := nextArgument(near, cue.end); !arg.empty() && arg.start < cue.end+maxContext; arg = nextArgument(near, arg.end) {
		switch text := arg.in(s); {
		case text[0] == '-':
			enabled = enabled || strings.Contains(text, "b")
			if p.batch && strings.Contains(text, "n") {
				left--
			}
			if p.batch && strings.HasSuffix(text, "C") {
				left++ // the cost follows
			}
		case !arg.quoted && messageWords.has(strings.TrimRight(text, ":.")):
			return span{} // "rabbitmqctl add_user failed with ..."
		case left > 0:
			left--
		case p.everyday && !isPasswordLike(text) && !isGenerated(text):
			return span{}
		case enabled:
			return unlessPlaceholder(s, readToEnd(s, arg, near).span)
		default:
			return span{}
		}
	}
	return span{}
}

// nextArgument reads the argument after the one whose text ends at i. It is empty where the command ends.
func nextArgument(s string, i int) value {
	i += len(quoteAt(s, i))
	if byteAt(s, i) == ',' && quoteAt(s, skipStringPrefix(s, blanks.skip(s, i+1))) != "" {
		i++ // a list of strings
	} else if !blanks[byteAt(s, i)] {
		return value{}
	}
	i = skipPadding(s, i)
	i = skipContinuation(s, i)
	if isOneOf(byteAt(s, i), "|&;<>") || strings.HasPrefix(s[i:], "2>") {
		return value{}
	}
	v := readValue(s, i)
	if v.quoted && byteAt(s, v.end+len(quoteAt(s, v.end))) == ':' {
		return value{} // the next key of the record that holds the command
	}
	return v
}
