package duplicate

import (
	"github.com/seenit-kb/seenit/index/outcome"
	"github.com/seenit-kb/seenit/store"
)

// priority orders the outcomes of a group's members. The highest is shown.
type priority int

// A duplicate is often closed as fixed or invalid only to be rid of it. Unless it
// names a fix or a workaround, its outcome therefore ranks below its original's.
const (
	noOutcome priority = iota
	duplicateDeclined
	originalUnsettled
	duplicateCalledFixed
	originalWontFix
	workaroundGiven
	originalSettled
	fixInDuplicatesThread
	fixedInVersion
	fixedByChange
	// originalFixUndone is highest, since a duplicate's fix may be the one that did not hold.
	originalFixUndone
)

func priorityOf(o *store.Outcome, isOriginal bool) priority {
	switch {
	case o.Kind == store.Fixed && len(o.Fixes) > 0:
		return fixedByChange
	case o.Kind == store.Fixed && len(o.FixedIn) > 0:
		return fixedInVersion
	case o.Found != nil && o.Found.Kind == store.Fixed:
		return fixInDuplicatesThread
	case o.Kind == store.Workaround, o.Found != nil:
		return workaroundGiven
	case !isOriginal:
		return duplicatesVerdicts[o.Kind]
	case outcome.FixUndone(o):
		return originalFixUndone
	}
	return originalsVerdicts[o.Kind]
}

var (
	originalsVerdicts = map[store.OutcomeKind]priority{
		store.Fixed: originalSettled, store.NotABug: originalSettled, store.WontFix: originalWontFix,
		store.StillOpen: originalUnsettled, store.Undiagnosed: originalUnsettled,
	}
	duplicatesVerdicts = map[store.OutcomeKind]priority{
		store.Fixed: duplicateCalledFixed, store.NotABug: duplicateDeclined, store.WontFix: duplicateDeclined,
	}
)
