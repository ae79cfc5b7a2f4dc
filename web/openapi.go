package web

import (
	_ "embed"
	"fmt"
	"maps"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"
	"go.yaml.in/yaml/v3"

	"github.com/seenit-kb/seenit/web/respond"
)

//go:embed openapi.yaml
var openAPISource []byte

// openAPIDocument is shared by all requests, so it must not be changed.
var openAPIDocument = sync.OnceValues(func() (document map[string]any, err error) {
	err = yaml.Unmarshal(openAPISource, &document)
	return document, err
})

type openAPIServer struct {
	URL string `json:"url"`
}

// openAPI serves the document. The server's URL in it is only a path, so it is right for every host name and proxy.
func openAPI(c echo.Context) error {
	shared, err := openAPIDocument()
	if err != nil {
		return fmt.Errorf("reading the OpenAPI document: %w", err)
	}
	document := maps.Clone(shared)
	document["servers"] = []openAPIServer{{respond.Site(c).Path(apiPrefix)}}
	return c.JSON(http.StatusOK, document)
}
