package web

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

func (s *Server) signatureList(c echo.Context) (page views.SignaturesPage, err error) {
	const perPage = 25
	if page.Paging, err = readPaging(c, perPage); err != nil {
		return page, err
	}
	page.List = cmp.Or(store.SignatureList(c.QueryParam("list")), store.MostReported)
	if page.Pending, err = s.awaitIndex(c.Request().Context()); err != nil {
		return page, err
	}
	page.Signatures, err = s.signatures.List(c.Request().Context(), page.List, page.Offset(), page.Limit+1)
	page.Signatures, page.More = firstOf(page.Signatures, page.Limit)
	return page, err
}

// firstOf cuts a list that was read one longer than a page, and says whether there is another page.
func firstOf[T any](list []T, limit int) (page []T, more bool) {
	return list[:min(len(list), limit)], len(list) > limit
}

func (s *Server) signaturesPage(c echo.Context) error {
	page, err := s.signatureList(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.Signatures(&page))
}

type signaturesReply struct {
	Signatures []browse.Charted `json:"signatures"`
	More       bool             `json:"more"`
}

func (s *Server) signaturesAPI(c echo.Context) error {
	page, err := s.signatureList(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, signaturesReply{page.Signatures, page.More})
}

func (s *Server) signaturePage(c echo.Context) error {
	return s.signature(c, "", func(d *browse.SignatureDetail, paging views.Paging) error {
		return render(c, http.StatusOK, views.Signature(d, paging))
	})
}

func (s *Server) signatureAPI(c echo.Context) error {
	return s.signature(c, apiPrefix, func(d *browse.SignatureDetail, _ views.Paging) error { return c.JSON(http.StatusOK, d) })
}

// signature shows a signature, or leads from an old one to what stands for it today.
// That may change again, so the redirect is not a permanent one.
func (s *Server) signature(c echo.Context, prefix string, show func(*browse.SignatureDetail, views.Paging) error) error {
	const perPage = 50
	ctx, id := c.Request().Context(), c.Param("id")
	paging, err := readPaging(c, perPage)
	if err != nil {
		return err
	}
	if _, err := s.awaitIndex(ctx); err != nil {
		return err
	}
	successor, last, err := s.signatures.Successor(ctx, id)
	if err != nil {
		return err
	}
	if successor != id {
		return redirect(c, prefix+views.SignaturePath(successor))
	}
	d, err := s.signatures.Detail(ctx, id, paging.Offset(), paging.Limit)
	if errors.Is(err, store.ErrNotFound) && last != nil {
		return redirect(c, prefix+views.ReportPath(*last))
	} else if err != nil {
		return err
	}
	paging.More = paging.Offset()+paging.Limit < d.Reports
	return show(d, paging)
}
