package outcome

// cue is what a phrase signals.
type cue uint8

const (
	cueNeutral cue = iota // hides a shorter phrase that would mislead

	cueNegation
	cueCondition
	cueGuess
	cuePlan
	cueAside      // the sentence turns to another matter
	cueOther      // it is about another bug
	cueCause      // a change is blamed
	cueUnfinished // a change is partial, private or not merged

	cueFixedBy  // the fix follows
	cueFixIs    // the fix follows, and may be only proposed
	cueFixes    // the fix, or a workaround, came before
	cueFixed    // fixed, without saying how
	cueReleased // the version with the fix follows
	cueLanded   // the fix was merged
	cuePushedBy // a push notice, with its commits to follow
	cueAdvisory // an errata notice, with its link to follow
	cueProposed
	cueAbandoned
	cueReverted
	cueReopened
	cueRelapse    // what was tried did not help
	cueRecurred   // the failure came back
	cueAgain      // it came back, if a failure is named just before
	cueStill      // it stayed, if a failure is named just after
	cueReproduced // the failure is seen, perhaps in a version that predates the fix

	cueDuplicate
	cueNotDuplicate
	cueDistinct // an issue or a change has nothing to do with this bug
	cueMisfiled // the last comment was meant for another report

	cueWorkaround
	cueSelfHelp // how the author got past it follows
	cueAdvice
	cueConfirmed

	cueClosing
	cueNotABug
	cueWontFix
	cueUndiagnosed
	cueExpired // closed for want of activity
)

// Alternatives that several phrases share.
const (
	problemNouns = "issue|issues|problem|problems|bug|error|errors|failure|failures|crash|exception|behavior|behaviour"
	solved       = "fixed|resolved|solved|cured"
	solves       = "fixes|resolves|solves|cures|" + solved
)

// lexicon holds the phrases of each cue: lower-case words with contractions
// spelt out and with "|" between alternatives.
var lexicon = map[cue][]string{
	cueNeutral: {
		"fixed ip|ips|address|addresses|size|width|height|length|number|value|version",
		"fixed in version :",
		"same " + problemNouns + " here|as",
		"have|having|has|hit|hitting|seeing|facing the same " + problemNouns,
		"workaround : none|no|n/a|unknown|not", "workaround is|was none|not|needed|required|unknown|no|still",
		"duplicate of this", "closing the connection|file|stream|socket|session|window|app",
		"have|having also same " + problemNouns, "not only", "still have not",
		"it|this|that worked before|previously|yesterday|earlier|until",
		"reopening|re-opening|reopened to add|adjust|update|edit|change|correct|set|remove|resolve|mark",
		"reopening|re-opening|reopened to fix labels|label|version|versions",
	},

	cueNegation:  {"not|no|never|nothing|neither|nor|none|without|unable|hardly"},
	cueCondition: {"if|unless|whether|once|until|assuming|suppose|otherwise|why", "in case", "make sure", "feel free"},
	cueGuess: {
		"may|might|maybe|perhaps|probably|possibly|likely|apparently|presumably|supposedly|hopefully|possible|potential",
		"think|thought|believe|believed|guess|suspect|assume|assumed|hope|wonder|wondering|doubt|feeling|supposed|claims|claimed|said|says",
		"seem|seems|seemed|appear|appears|afaik|afaict|iirc", "look|looks|sounds like|to", "not sure|certain",
	},
	cuePlan: {"will|would|should|could|can|must|shall|be|being|get|getting|need|needs|want|wait|waiting|when|after|before|please|let", "going to"},
	cueAside: {
		"but|however|although|though|while|whereas|because|since|so|see|cf|unlike|except|instead|unrelated|follow-up|followup",
	},
	cueOther: {"similar|related|another|different|separate|other|earlier|previous|previously|originally"},
	cueCause: {"introduced|introduces|caused|causes|causing|broke|breaks|broken|regression|regressed|culprit|bisected|revert|reverting|reverts|contains"},
	cueUnfinished: {
		"partial|partially|partly|mostly|locally|temporarily|wip|draft|pending|unmerged|awaiting",
		"part|half of", "in part", "under|for|needs|in review", "my|our fork|branch|tree|patch|repo|environment|env|setup|side|end",
		"not|never merged|landed|committed", "not yet|been merged|landed|committed", "not yet been", "to gerrit|review|try",
	},

	cueFixedBy: {
		solved + "|addressed|corrected by|in|via|with|through|on|at|since|under|upstream|here|:",
		solved + "|addressed as of", solved + "|addressed as part of",
		"closed|closing via|by|in|with", "fix was|went", "fix released",
	},
	cueFixIs: {"fix is|:", "fix for this is|:", "fix for this|the " + problemNouns + " is|:"},
	cueFixes: {
		solves + " this|it", solves + " this|the|my|our " + problemNouns, "is fixing this|it", "is|was the fix",
		"did|does the trick", "helped",
	},
	cueFixed:    {"fixed", "verified the fix", "fix verified"},
	cueReleased: {"released|shipped|included|available in|with|as|since"},
	cueLanded:   {"committed|commited|merged|landed|pushed|backported|cherry-picked", "checked in|into"}, //nolint:misspell // as people type it
	cuePushedBy: {"pushed by"},
	cueAdvisory: {"resolution of errata", "advisory has been issued", "addressed in the|following following|products", "stable repository"},
	cueProposed: {
		"fix|patch proposed|submitted|posted|attached|uploaded", "proposed fix|patch", "pr|prs|mr", "pull|merge request",
		"proposed|submitted|posted|attached|attaching|uploaded|uploading a|the fix|patch",
	},
	cueAbandoned: {"abandoned|superseded", "closed without merging"},
	cueReverted:  {"reverted|backout", "backed out", "rolled back"},
	cueReopened:  {"reopening|re-opening|reopened|re-opened|failedqa", "failed qa|verification"},
	cueRelapse: {
		"still fails|failing|failed|broken|happens|happening|occurs|occurring|crashes|crashing|persists|exists|present|reproducible|reproduces|there",
		"still see|seeing|getting|hit|hitting|having|facing|experiencing|reproduce", "still get|have the|this|it|that",
		"still a|an|the " + problemNouns + "|same", "still not work|working", "still does|do not",
		"same " + problemNouns + "|result|thing", problemNouns + " persists|remains|returned", problemNouns + " is|came back",
		"did|does|do not help|fix|solve", "did|does not resolve this|it|the", "did not work", "not work|working for|either", "not seem to work|help|fix",
		"it|this|that|workaround|fix|patch does not work", "not helped|fixed", "no luck|effect|difference|joy", "to no avail",
		"not make|made any|a|much difference", "not have|had any effect", "not change|changed|do anything", "not do the trick",
		"not seem to make|have a|any difference|effect",
		"nothing changed|changes|helps|helped|works|worked", "nothing has changed|helped|worked", "changed|changes|does|did nothing",
		"neither helped|helps|worked|works", "none of these|them|those|that helped|help|worked|work",
		"no improvement|success|dice", "without success|luck", "but no change", "made|makes it|things worse",
		"not been fixed|resolved|solved", "is not resolved|solved", "not go|gone away", "spoke too soon", "still the same", "still affected|affects|affecting",
		"workaround|fix|patch no longer works|helps", "workaround|fix|patch stopped working", "workaround|fix|patch is|was ineffective|useless|incomplete|insufficient",
	},
	cueRecurred: {
		"it|they came|comes|come back", "it|they is|are back again|now", "it|they has|have come back", "it|they has|have returned",
		problemNouns + "|crashes|hang|leak comes|come|came|are back", problemNouns + "|crashes|hang|leak has|have come back",
		problemNouns + "|crashes|hang|leak has|have returned", "keeps|kept coming back",
		"reappeared|reappears|recurred|recurs|reoccurred|reoccurs|re-occurred|resurfaced", "it|this persists|persisted", problemNouns + " persisted", "this|it regressed", "this|it has regressed",
		"but|then it|that failed|fails|crashed|crashes|broke|hung|hangs|died",
		"only helped|helps|worked|works for a|an|about",
		"keeps|keep|kept crashing|failing|happening|hanging|freezing|occurring|dying|getting",
		"continues|continue|continued to crash|fail|happen|hang|freeze|occur", problemNouns + " continues|continued",
		"got|get|getting|hit|hitting|saw|see|seeing this|it again", "got|get|getting|hit|hitting|saw|see|seeing the|this|that " + problemNouns + " again",
		"ran into this|it again", "stopped working again", "back to square one",
	},
	cueAgain:      {"again|anyway|anyways|regardless|nonetheless|afterwards", "minute|minutes|hour|hours|day|days|week|weeks later", "as before", "just the same"},
	cueReproduced: {"i|we can reproduce|repro", "am|was able to reproduce"},
	cueStill:      {"still"},

	cueDuplicate: {"duplicate|dup|dupe of|to|with|:", "duplicates", "duped to|against"},
	cueNotDuplicate: {
		"not a duplicate|dup|dupe", "not duplicate", "unduplicating|unduping", "removing|removed the duplicate",
		"no longer a duplicate|dup|dupe", "not think|believe this|it is a duplicate|dup|dupe", "not really|actually a duplicate|dup|dupe",
	},
	cueDistinct: {"is a|an different|separate|unrelated " + problemNouns, "is unrelated", "is not related", "not the same " + problemNouns + " as", "not the same as"},
	cueMisfiled: {"sorry|oops , wrong bug|issue|ticket", "sorry|oops wrong bug|issue|ticket", "on|in|to the wrong bug|issue|ticket"},

	cueWorkaround: {
		"workaround|work-around|workarounds is|was|:", "work around is|:", "as a workaround|work-around", "as a work around",
		"as a temporary|quick|simple workaround|work-around|fix", "workaround for now|this is|:",
		"workaround for this|the " + problemNouns + " is|:", "workaround i|we found|use|used",
		"here is a|the|my workaround", "found a workaround",
		"work|worked around this|it by|with", "work|worked around this|the " + problemNouns + " by|with", "worked around by|with",
		"to work around this|it", "to workaround this|it", "can workaround this|it",
	},
	cueSelfHelp: {solved + " this|it by", solved + " this|the|my " + problemNouns + " by", "went|goes away after|when"},
	cueAdvice: {
		"try", "you can|could|should|must", "you need|have to", "to fix|solve|resolve|avoid this|it", "to get rid of", "solution is",
	},
	cueConfirmed: {
		"that|this|it worked|helped", "that works", "works|working now", "works|working fine now", "worked for me|us",
		"workaround works|worked|helped", "worked|works like a charm",
	},

	cueClosing: {
		"closing|resolving|marking", "close|closed|resolve|mark this|it", "closed|resolved|marked as", "been closed", "automatically closed",
	},
	cueNotABug: {
		"not a|an bug|defect", "not really|actually a bug", "not a real|valid bug", "notabug", "as|it|this|to invalid", "as not a|an problem|issue",
		"works|working as designed|intended", "by design",
		"is expected|intended behavior|behaviour", "is the expected|intended behavior|behaviour",
		"user|operator|configuration|config error|mistake", "configuration|config issue|problem", "misconfiguration",
		"my mistake|fault", "support request|question",
	},
	cueWontFix: {
		"wontfix", "will not fix", "will not be fixed|fixing|implemented", "am|are not going to fix", "no plans|plan to", "not planned",
		"out of scope", "not worth", "no longer supported|maintained", "as|to opinion",
	},
	cueUndiagnosed: {
		"not reproduce|reproducible|reproduced|repro|replicate|recur|recurred", "not be reproduced", "unable to reproduce|repro|replicate",
		"not able to reproduce|repro|replicate", "not been able to reproduce", "no longer reproduce|reproducible|reproduces|happens|occurs",
		"not experience|experienced|seen|hit|encountered|happened", "not see this|it again|anymore",
		"insufficient data|information|info", "not enough information|info|data", "lack of information|activity|response|feedback",
		"lacks the necessary information", "no response|reply|feedback|activity", "inactivity|worksforme", "as stale|incomplete",
	},
	cueExpired: {"expired for", "automated cleanup", "changed to end-of-life"},
}
