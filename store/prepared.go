package store

import (
	"context"
	"database/sql"
	"sync"
)

// preparedQueries runs short queries on SQLite, where parsing one and watching its context cost more than running it.
// It prepares each query once, and does not interrupt one that has started. The statements close with the pool.
type preparedQueries struct {
	pool *sql.DB

	mu         sync.Mutex
	statements map[string]*sql.Stmt
}

func (p *preparedQueries) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if prepared, ok := p.statements[query]; ok {
		return prepared, nil
	}
	prepared, err := p.pool.PrepareContext(ctx, query)
	if err == nil {
		p.statements[query] = prepared
	}
	return prepared, err
}

// QueryContext implements querier.
func (p *preparedQueries) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	prepared, err := p.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return prepared.QueryContext(context.WithoutCancel(ctx), args...)
}

// QueryRowContext implements querier.
func (p *preparedQueries) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	prepared, err := p.statement(ctx, query)
	if err != nil { // only database/sql can make a Row that holds an error
		return p.pool.QueryRowContext(ctx, query, args...)
	}
	return prepared.QueryRowContext(context.WithoutCancel(ctx), args...)
}
