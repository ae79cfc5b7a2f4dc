package seeds

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

// A tracker's name may hold the bugs of several projects, sites, imports and sources.
// This file tells which of its reports a source may withdraw.

// ownReport is what a sync needs to know of a stored report.
type ownReport struct{ ofProject, hasBody, hasComments bool }

// ownReport describes the report with an id, or returns nil if none is stored or it belongs to another site.
// A stub was entered by a person, so it belongs to no source.
func (p *pull) ownReport(ctx context.Context, id string) (own *ownReport, err error) {
	err = p.store.WithReport(ctx, p.key(id), func(r *store.Report) error {
		site := record.TrackerOf(r.URL)
		if !r.Stub && (site == p.client.Tracker() || site == record.TrackerOf(p.source.URL) || (site == "" && p.isOfProject(r))) {
			own = &ownReport{ofProject: p.isOfProject(r), hasBody: r.Body != "", hasComments: len(r.Comments) > 0}
		}
		return nil
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return own, err
}

// project returns the project and any component that the reports of a source name.
func (p *pull) project() (project, component string) {
	if p.source.Kind != "launchpad" {
		return p.source.Project, ""
	}
	project, component, _ = strings.Cut(p.source.Project, "/+source/")
	return project, component
}

// isOfProject reports whether a report that the source did not give, such as an imported one, is of its project.
func (p *pull) isOfProject(r *store.Report) bool {
	project, component := p.project()
	return strings.EqualFold(r.Project, project) && (component == "" || strings.EqualFold(r.Component, component))
}

// unchecked returns the ids of the source's stored bugs that it has not checked since a time.
func (p *pull) unchecked(ctx context.Context, since time.Time) (ids []string, err error) {
	reports, err := p.store.Unchecked(ctx, p.source, since)
	if err != nil {
		return nil, err
	}
	project, _ := p.project()
	for _, u := range reports {
		covered := u.IsKept()
		if !covered && strings.EqualFold(u.Project, project) {
			r, err := p.ownReport(ctx, u.ID)
			if err != nil {
				return nil, err
			}
			covered = r != nil && r.ofProject
		}
		if covered {
			ids = append(ids, u.ID)
		}
	}
	return ids, nil
}

// siblingsOf returns the other sources that file a site's bugs under the tracker of src.
func siblingsOf(ctx context.Context, s *store.Store, src *store.Source, site string) ([]*store.Source, error) {
	sources, err := s.Sources(ctx)
	return slices.DeleteFunc(sources, func(other *store.Source) bool {
		if other.Name == src.Name || other.Tracker != src.Tracker {
			return true
		}
		client, err := Connect(other)
		return err != nil || client.Tracker() != site
	}), err
}

// siblingsWith names the siblings that saw a bug within the last day. With onlyPrivate, only those that sync private bugs count.
func (p *pull) siblingsWith(ctx context.Context, id string, onlyPrivate bool) (names []string, err error) {
	for _, sibling := range p.siblings {
		w, err := p.store.Watched(ctx, sibling.Name, id)
		if err != nil {
			return nil, err
		}
		if w.IsKept() && time.Since(w.Checked) < store.RereadWithin && (sibling.Private || !onlyPrivate) {
			names = append(names, sibling.Name)
		}
	}
	return names, nil
}
