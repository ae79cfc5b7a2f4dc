package remote

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/seeds/record"
)

// Pager returns the items at an address and the next page's address, which is "" only on the last.
type Pager[T any] func(ctx context.Context, address string) (items []T, next string, err error)

// All returns the items from an address on.
func (p Pager[T]) All(ctx context.Context, address string) ([]T, error) {
	var all []T
	err := p.walk(ctx, address, func(items []T, _ bool) bool {
		all = append(all, items...)
		return true
	})
	return all, err
}

// walk visits pages until visit returns false.
func (p Pager[T]) walk(ctx context.Context, address string, visit func(items []T, more bool) bool) error {
	for read := map[string]bool{}; !read[address]; {
		items, next, err := p(ctx, address)
		if err != nil || !visit(items, next != "") || next == "" {
			return err
		}
		read[address], address = true, next
	}
	return errors.New("the tracker's links to the next page run in a circle")
}

var nextInLinkHeader = regexp.MustCompile(`<([^>]*)>\s*;\s*rel="?next\b`)

// LinkedPages reads lists of objects whose next page is in the Link header.
func LinkedPages(a *API) Pager[Members] {
	return func(ctx context.Context, address string) ([]Members, string, error) {
		items, header, err := GetJSON[[]Members](ctx, a, address)
		if err == nil && items == nil {
			err = fmt.Errorf("%s answered with no list where one is due", a.base.Host)
		}
		if link := nextInLinkHeader.FindStringSubmatch(strings.Join(header.Values("Link"), ",")); link != nil {
			return items, link[1], err
		}
		return items, "", err
	}
}

// Thread returns all the comments on LinkedPages. It trusts several pages only when two readings
// agree, since deleting a comment pulls another onto a page already read. Each must decode as a T,
// so that the reader of exports leaves none out.
func Thread[T any](ctx context.Context, a *API, address string) ([]Members, error) {
	sameID := func(x, y Members) bool { return x.Text("id") == y.Text("id") }
	var previous []Members
	for range MaxListAttempts {
		var thread []Members
		paged := false
		err := LinkedPages(a).walk(ctx, address, func(items []Members, more bool) bool {
			thread, paged = append(thread, items...), paged || more
			return true
		})
		if err != nil {
			return nil, err
		}
		if !paged || slices.EqualFunc(thread, previous, sameID) {
			return thread, checkEach[T](thread)
		}
		previous = thread
	}
	return nil, errors.New("the comments changed each time that they were read")
}

func checkEach[T any](comments []Members) error {
	for i, c := range comments {
		if _, err := record.Decode[T](c.Object()); err != nil {
			return fmt.Errorf("comment %d: %w", i+1, err)
		}
	}
	return nil
}
