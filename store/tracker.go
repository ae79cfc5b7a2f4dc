package store

import (
	"context"
	"database/sql"
)

// sourcesOf returns the names and settings of the sources that file their reports under a tracker.
func sourcesOf(ctx context.Context, db querier, tracker string) (found []Source, err error) {
	rows, err := db.QueryContext(ctx, `SELECT name, settings FROM sources`)
	if err != nil {
		return nil, err
	}
	all, err := collect(rows, func(rows *sql.Rows) (src Source, err error) {
		err = rows.Scan(&src.Name, jsonColumn[SourceSettings]{&src.SourceSettings})
		return src, err
	})
	for _, src := range all {
		if src.Tracker == tracker {
			found = append(found, src)
		}
	}
	return found, err
}
