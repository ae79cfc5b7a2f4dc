package manage

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/web/body"
)

// Webhook queues a fetch of the bug that a delivery names. It takes only the id from it, so a replayed delivery does no harm.
func (h *Sources) Webhook(c echo.Context) error {
	const maxDelivery = 5 << 20
	forged := echo.NewHTTPError(http.StatusUnauthorized, remote.ErrForged.Error())
	src, err := h.namedSource(c)
	if errors.Is(err, store.ErrNotFound) { // strangers do not learn which sources there are
		return forged
	} else if err != nil {
		return err
	}
	client, _ := seeds.Connect(src) // a source that cannot connect takes no webhooks
	hooked, ok := client.(remote.Hooked)
	if !ok || src.HookSecret == "" {
		return forged
	}
	delivery, err := body.Bytes(c, maxDelivery)
	if err != nil {
		return err
	}
	id, err := hooked.Webhook(c.Request().Header, delivery, src.HookSecret)
	switch {
	case errors.Is(err, remote.ErrForged):
		return forged
	case err != nil:
		return body.Invalid(err)
	case id != "":
		if err := h.Store.AddPendingFetch(c.Request().Context(), src.Name, id); err != nil {
			return err
		}
	}
	return c.NoContent(http.StatusAccepted)
}
