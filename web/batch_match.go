package web

import (
	"context"
	"net/http"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/batch"
)

// logMatcher asks one question of each log of a batch.
type logMatcher struct {
	server   *Server
	question index.Question
	// await gives the index time to take in what was stored. It is nil once the first log has waited.
	await func(context.Context) error
}

func (s *Server) newLogMatcher(q index.Question, wait bool) *logMatcher {
	q.Title, q.FirstLine, q.LastLine = "", 0, 0
	m := &logMatcher{server: s, question: q, await: s.Index.Follower.AwaitBriefly}
	if wait {
		m.await = s.Index.Follower.Await
	}
	return m
}

func (m *logMatcher) matchAll(ctx context.Context, logs []batch.RepeatedLog) ([]batch.Reply, error) {
	replies := make([]batch.Reply, len(logs))
	for i, log := range logs {
		reply, err := m.match(ctx, log)
		if err != nil {
			return nil, err
		}
		replies[i] = reply
	}
	return replies, nil
}

func (m *logMatcher) match(ctx context.Context, log batch.RepeatedLog) (batch.Reply, error) {
	if m.await != nil {
		if err := m.await(ctx); err != nil {
			return batch.Reply{}, err
		}
		m.await = nil
	}
	q := m.question
	q.Text, q.Copies = log.Text, log.Count
	answer, err := m.server.Index.Matcher.Match(ctx, q)
	if err != nil {
		return refusalReply(err)
	}
	m.server.metrics.answers.WithLabelValues(string(answer.Verdict)).Add(float64(log.Count))
	return batch.Reply{Answer: answer}, nil
}

// refusalReply makes a reply of an error that is the log's own, and returns any other.
func refusalReply(err error) (batch.Reply, error) {
	status, why, ok := refused(err)
	if !ok || status >= http.StatusInternalServerError {
		return batch.Reply{}, err
	}
	return batch.Reply{Error: why}, nil
}
