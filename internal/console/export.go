package console

import (
	"context"
	"encoding/json"
	"io"
	"mime"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/records"
)

func (c *Console) exportRoutes() {
	c.csvRoutes("payments", "Money received and given back", c.Records.Payments)
	c.csvRoutes("activity", "The event log", c.Records.Activity)

	e := endpoint{"export-person", "/accounts/{id}/export", access.Admin, "Everything about the account's borrower"}
	person := func(ctx context.Context, id string) (records.Person, error) {
		return perform(ctx, c, access.Intent{Name: e.name, Subject: id}, func(ctx context.Context) (records.Person, error) { return c.Records.Person(ctx, id) })
	}
	readOne(c, e, person)
	c.handle("GET "+e.path, e.role, func(w http.ResponseWriter, r *http.Request) error {
		p, err := person(r.Context(), r.PathValue("id"))
		if err == nil {
			c.download(w, r, "person-"+r.PathValue("id")+".json", "application/json", func(_ context.Context, w io.Writer) error {
				encoder := json.NewEncoder(w)
				encoder.SetIndent("", "  ")
				return encoder.Encode(p)
			})
		}
		return err
	})
}

const csvType = "text/csv; charset=utf-8"

func (c *Console) csvRoutes(name, summary string, export func(records.Dates) (records.Export, error)) {
	e := endpoint{"export-" + name, "/exports/" + name, access.Admin, summary + ", as CSV"}
	begin := func(ctx context.Context, d records.Dates) (records.Export, error) {
		intent := access.Intent{Name: e.name, Note: d.From + " – " + d.Through}
		return perform(ctx, c, intent, func(context.Context) (records.Export, error) { return export(d) })
	}
	op := c.operation(http.MethodGet, e)
	op.Responses["200"] = &huma.Response{Description: summary, Content: map[string]*huma.MediaType{"text/csv": {Schema: &huma.Schema{Type: huma.TypeString}}}}
	huma.Register(c.api, op, func(ctx context.Context, d *records.Dates) (*huma.StreamResponse, error) {
		write, err := begin(ctx, *d)
		if err != nil {
			return nil, c.problemOf(ctx, err)
		}
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			r, w := humago.Unwrap(ctx)
			c.download(w, r, name+".csv", csvType, write)
		}}, nil
	})
	c.handle("GET "+e.path, e.role, func(w http.ResponseWriter, r *http.Request) error {
		write, err := fromQuery(begin)(r)
		if err == nil {
			c.download(w, r, name+".csv", csvType, write)
		}
		return err
	})
}

// download breaks the connection if the file fails part way, so that half of one is never taken for the whole.
func (c *Console) download(w http.ResponseWriter, r *http.Request, name, contentType string, write records.Export) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	if err := write(r.Context(), w); err != nil {
		c.Logger.Warn("a download was cut short", "error", err)
		panic(http.ErrAbortHandler)
	}
}
