package web

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/seenit-kb/seenit/index"
)

// logMatcher asks one question of each log of a batch.
type logMatcher struct {
	server   *Server
	question index.Question
	// wait is as for Server.match. Only the first log waits, after which waited is set.
	wait, waited bool
}

func (s *Server) newLogMatcher(q index.Question, wait bool) *logMatcher {
	q.Title, q.FirstLine, q.LastLine = "", 0, 0
	return &logMatcher{server: s, question: q, wait: wait}
}

func (m *logMatcher) matchAll(ctx context.Context, logs []index.RepeatedLog) ([]index.Reply, error) {
	replies := make([]index.Reply, len(logs))
	for i, log := range logs {
		reply, err := m.match(ctx, log)
		if err != nil {
			return nil, err
		}
		replies[i] = reply
	}
	return replies, nil
}

func (m *logMatcher) match(ctx context.Context, log index.RepeatedLog) (index.Reply, error) {
	if !m.waited {
		m.waited = true
		if err := m.awaitIndex(ctx); err != nil {
			return index.Reply{}, err
		}
	}
	answer, err := m.server.Index.MatchRepeated(ctx, m.question, log)
	if err != nil {
		return refusalReply(err)
	}
	m.server.metrics.answers.WithLabelValues(string(answer.Verdict)).Add(float64(log.Count))
	return index.Reply{Answer: answer}, nil
}

func (m *logMatcher) awaitIndex(ctx context.Context) error {
	const moment = 2 * time.Second
	if !m.wait {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, moment)
		defer cancel()
	}
	if err := m.server.Index.Await(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

// refusalReply makes a reply of an error that is the log's own, and returns any other.
func refusalReply(err error) (index.Reply, error) {
	status, why, ok := refused(err)
	if !ok || status >= http.StatusInternalServerError {
		return index.Reply{}, err
	}
	return index.Reply{Error: why}, nil
}
