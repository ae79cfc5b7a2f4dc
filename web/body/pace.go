package body

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
)

// A transfer that holds memory must start within the grace period, and then average minRate bytes a second.
const (
	grace   = 10 * time.Second
	minRate = 100 << 10
)

// SendPaced writes a large response, and fails if the client stalls, so that its memory is freed.
func SendPaced(c echo.Context, contentType string, content []byte) error {
	c.Response().Header().Set(echo.HeaderContentType, contentType)
	c.Response().Header().Set(echo.HeaderContentLength, strconv.Itoa(len(content)))
	control := http.NewResponseController(c.Response().Writer)
	for chunk := range slices.Chunk(content, int(grace/time.Second)*minRate) {
		_ = control.SetWriteDeadline(time.Now().Add(2 * grace)) // fails only on a connection that has no deadlines
		if _, err := c.Response().Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

// pacedBody fails if an upload stalls, because its announced length is reserved from the start.
type pacedBody struct {
	io.ReadCloser
	control  *http.ResponseController
	deadline time.Time
}

func newPacedBody(c echo.Context) *pacedBody {
	return &pacedBody{c.Request().Body, http.NewResponseController(c.Response().Writer), time.Now().Add(grace)}
}

func (b *pacedBody) Read(p []byte) (int, error) {
	_ = b.control.SetReadDeadline(b.deadline) // fails only on a connection that has no deadlines
	n, err := b.ReadCloser.Read(p)
	b.deadline = b.deadline.Add(time.Duration(n) * time.Second / minRate)
	if errors.Is(err, io.EOF) {
		_ = b.control.SetReadDeadline(time.Time{}) // or the deadline would cancel the request while it is being answered
	}
	return n, err
}
