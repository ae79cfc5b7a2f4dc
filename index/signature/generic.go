package signature

import "github.com/seenit-kb/seenit/index/lex"

// genericWords appear in the failures of every program.
var genericWords = lex.NewWordSet(`
	a an the to of in on at for with by from and or is was are were be been has have had not no non it its this that
	while when after during due but as one more some there see above below please again try later last following
	error errors err exception fatal failed fail fails failure failures failing aborted aborting abort killed crashed
	occurred encountered happened unknown unexpected unhandled uncaught internal general something went wrong
	exit exited exiting code status returned return non-zero nonzero zero finished completed ended terminated stopped
	command process script job task step build test tests run running execution execute executing make recipe target
	operation request response server client service application program main project compilation compile
	timeout timed out deadline exceeded context interrupted waiting condition seconds milliseconds ms
	connection connect refused reset peer closed broken pipe eof end unavailable unreachable bad gateway invalid
	permission denied access forbidden unauthorized such file directory found memory errno http signal
	segmentation fault core dumped assertion assert expected actual true false null nil none got
	cannot could find symbol property read object function message canceled cancelled parsing loading reading writing unable can t dial tcp udp rpc desc url get post passed skipped warnings`)

// isGeneric reports whether the failure could as well be any other bug's.
func (f *Failure) isGeneric() bool {
	if f.hasOwnFrames() {
		// Frames with nothing thrown are a thread dump, or a trace that lost its head.
		return f.Kind == "" && len(f.words) == 0
	}
	// A task's or test's name adds to a message, but cannot stand in for one.
	const enough = 2
	said := telling(f.words)
	return said == 0 || said+telling(f.subjectWords()) < enough
}

// telling weighs the words that not every failure has.
func telling(words []string) int {
	weight := 0
	for _, word := range words {
		switch {
		case genericWords.Has(word) || lex.All(word, lex.IsDigit):
		case len(word) >= 12 || !lex.All(word, lex.IsLetter): // an identifier says more than a word
			weight += 2
		default:
			weight++
		}
	}
	return weight
}
