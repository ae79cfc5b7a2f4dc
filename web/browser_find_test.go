package web

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
	"github.com/seenit-kb/seenit/views"
)

func TestBrowserFinds(t *testing.T) {
	t.Parallel()
	tab := openBrowser(t)

	t.Run("duplicates are reviewed by keyboard", func(t *testing.T) {
		reports := voucherReports(t, 4)
		for i := 2; i < 4; i++ {
			reports[i].Title, reports[i].Body = "Till is stuck", drawerLog
		}
		h := newHandler(t, reports...)
		pairs := call[views.DuplicatesPage](t, h, get, "/duplicates", "").Pairs
		if len(pairs) != 2 {
			t.Fatalf("the pairs are %+v", pairs)
		}
		top, next := pairs[0], pairs[1]
		storetest.Must(t, chromedp.Do(tab,
			chromedp.Navigate(serve(t, h)+"/duplicates"),
			chromedp.KeyEvent("j"),
			shows(t, ".pair.current", "shop "+next.Later.ID),
			loads(chromedp.KeyEvent("y")),
			shows(t, ".done", "Marked as a duplicate of "+next.Earlier.ID),
			shows(t, ".pair.current", "shop "+top.Later.ID),
			loads(chromedp.KeyEvent("u")),
			chromedp.KeyEvent("jk"),
			loads(chromedp.KeyEvent("n")),
			shows(t, ".done", "Marked as not a duplicate of "+top.Earlier.ID),
			loads(chromedp.KeyEvent("s")),
			shows(t, ".done", "Marked as a duplicate of "+next.Later.ID),
			shows(t, ".nothing", "No pair waits"),
		))
	})

	t.Run("a search keeps its filter from page to page", func(t *testing.T) {
		other := store.Report{Key: store.Key{Tracker: "shop", ID: "7"}, Title: "Drawer is stuck", Project: "till"}
		storetest.Must(t, chromedp.Do(tab,
			chromedp.Navigate(serve(t, newHandler(t, append(voucherReports(t, 41), other)...))+"/search"),
			loads(chromedp.SendKeys(chromedp.CSS("[name=q]"), "lapsed"+kb.Enter)),
			shows(t, "#total", "41 reports"),
			shows(t, ".snippet mark", "lapsed"),
			follows("till"),
			follows("Next"),
			shows(t, "#total", "21 reports"),
			shows(t, ".pager", "Page 2"),
			shows(t, ".hits li:only-child .meta", "till"),
			loads(chromedp.Click(chromedp.CSS(".chip"))),
			shows(t, "#total", "41 reports"),
			shows(t, ".pager", "Page 1"),
		))
	})
}
