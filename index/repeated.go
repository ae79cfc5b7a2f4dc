package index

import (
	"context"
	"slices"
)

// RepeatedLog is a text, and how many logs of a batch have exactly that text.
type RepeatedLog struct {
	Text  string `json:"text"`
	Count int    `json:"count"`
}

// Reply is a log's answer, or else why it has none.
type Reply struct {
	Answer *Answer `json:"answer,omitempty"`
	Error  string  `json:"error,omitempty"`
}

// MatchRepeated is Match for the text of a log. It is matched once, and
// leaves the sightings that so many logs would if each were asked alone.
func (ix *Index) MatchRepeated(ctx context.Context, q Question, log RepeatedLog) (*Answer, error) {
	q.Text = log.Text
	a, err := ix.Match(ctx, q)
	if err != nil || !q.Sight || ix.KeepSightings == 0 || log.Count <= 1 {
		return a, err
	}
	return a, ix.sightings.Add(ctx, slices.Repeat(sightingsOf(a, q.Origin), log.Count-1))
}

// MatchEach returns a reply for each log, for a command that has the index to itself. Nothing stores
// sightings in the background then, so it first stores those of the last call, which keeps their queue short.
func (ix *Index) MatchEach(ctx context.Context, q Question, logs []RepeatedLog) []Reply {
	ix.saveSightings(ctx)
	replies := make([]Reply, len(logs))
	for i, log := range logs {
		answer, err := ix.MatchRepeated(ctx, q, log)
		if err != nil {
			replies[i].Error = err.Error()
		} else {
			replies[i].Answer = answer
		}
	}
	return replies
}
