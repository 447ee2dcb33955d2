package console

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/book"
)

const apiPrefix = "/api/v1"

func newAPI(mux *router) huma.API {
	config := huma.DefaultConfig("Settleline", "1")
	// The stock documentation page loads a script from another site.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.OpenAPIPath = apiPrefix + "/openapi"
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	mux.ServeMux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		newProblem(http.StatusNotFound, "there is no such operation; "+apiPrefix+"/openapi.json lists them").write(w)
	})
	return humago.New(mux, config)
}

// schemaName renames the types whose names make sense only in their own package.
func schemaName(t reflect.Type, hint string) string {
	switch t {
	case reflect.TypeFor[book.Summary]():
		return "Account"
	case reflect.TypeFor[book.Problem]():
		return "RowProblem"
	case reflect.TypeFor[book.Notice]():
		return "RowNotice"
	}
	return huma.DefaultSchemaNamer(t, hint)
}

// endpoint is one operation of the API. Its name is its ID there, and in the record of who did what.
type endpoint struct {
	name, path string
	role       access.Role
	summary    string
}

func (c *Console) operation(method string, e endpoint) huma.Operation {
	tag, _, _ := strings.Cut(e.path[1:], "/")
	schema := c.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[problem](), true, "")
	return huma.Operation{
		OperationID: e.name, Method: method, Path: apiPrefix + e.path, Tags: []string{tag},
		RejectUnknownQueryParameters: true, // or a mistyped dry_run would load the file
		Summary:                      e.summary, Description: "Needs the " + string(e.role) + " role.",
		Responses: map[string]*huma.Response{
			"default": {Description: "A problem", Content: map[string]*huma.MediaType{"application/problem+json": {Schema: schema}}},
		},
		Middlewares: huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
			if err := needRole(access.Actor(ctx.Context()), e.role); err != nil {
				_, w := humago.Unwrap(ctx)
				c.problemOf(ctx.Context(), err).write(w)
				return
			}
			next(ctx)
		}},
	}
}

type body[T any] struct{ Body T }

// serve adds an operation that answers with JSON.
func serve[In, Out any](c *Console, op huma.Operation, fn func(context.Context, In) (Out, error)) {
	huma.Register(c.api, op, func(ctx context.Context, in *In) (*body[Out], error) {
		out, err := fn(ctx, *in)
		if err != nil {
			return nil, c.problemOf(ctx, err)
		}
		return &body[Out]{out}, nil
	})
}

// read adds an operation that changes nothing.
func read[Query, Out any](c *Console, e endpoint, fn func(context.Context, Query) (Out, error)) {
	serve(c, c.operation(http.MethodGet, e), fn)
}

// none is the input of what takes none.
type none struct{}

type byID struct {
	ID string `path:"id"`
}

// readOne is read for what has an {id} in its path.
func readOne[Out any](c *Console, e endpoint, fn func(context.Context, string) (Out, error)) {
	read(c, e, func(ctx context.Context, in byID) (Out, error) { return fn(ctx, in.ID) })
}
