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

// isGeneric reports whether the failure says too little to tell one bug from another.
func (f *Failure) isGeneric() bool {
	if f.hasOwnFrames() {
		// Frames with no exception are a thread dump, or a trace whose first line is missing.
		return f.Kind == "" && len(f.words) == 0
	}
	// A task's or test's name counts only if the message has a specific word too.
	const enough = 2
	fromMessage := specificity(f.words)
	return fromMessage == 0 || fromMessage+specificity(f.subjectWords()) < enough
}

// specificity scores how well some words distinguish one failure from others. Generic words and
// numbers score 0.
func specificity(words []string) int {
	score := 0
	for _, word := range words {
		switch {
		case genericWords.Has(word) || lex.All(word, lex.IsDigit):
		case len(word) >= 12 || !lex.All(word, lex.IsLetter): // an identifier says more than a word
			score += 2
		default:
			score++
		}
	}
	return score
}
