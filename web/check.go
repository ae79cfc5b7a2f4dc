package web

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// checkAPI answers 200 for any check that was made, whatever faults it found.
func (s *Server) checkAPI(c echo.Context) error {
	unhurried(c)
	checkup, err := s.Index.Follower.Check(c.Request().Context())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, checkup)
}
