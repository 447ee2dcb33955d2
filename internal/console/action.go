package console

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-playground/form/v4"

	"github.com/settleline/settleline/internal/collect/access"
)

// action is something that staff do. One declaration gives it a form handler and an API
// operation at the same path, so the two cannot differ in what they allow or record.
type action[In, Out any] struct {
	endpoint
	// once marks what sends or books, and so takes an idempotency key.
	once bool
	// do gets the path's {id}, if it has one.
	do func(ctx context.Context, id string, in In) (Out, error)
	// subject and note, if set, say what the record keeps of the input. The subject is otherwise the {id}.
	subject, note func(In) string
	// tell words the result for a page.
	tell func(Out) notice
}

// notice says what was done.
type notice struct {
	Message string `json:"message"`
	// path is the page to show next, if not the same one, and secret something to show there once.
	path, secret string
}

// saying makes an action's do from a use case that has no result.
func saying[In any](message string, do func(context.Context, string, In) error) func(context.Context, string, In) (notice, error) {
	return func(ctx context.Context, id string, in In) (notice, error) {
		return notice{Message: message}, do(ctx, id, in)
	}
}

// call is an action's request to the API. Its parameters depend on the action, so it reads them itself.
type call[In any] struct {
	Body    *In
	id, key string
}

// Resolve implements huma.Resolver.
func (c *call[In]) Resolve(ctx huma.Context) []error {
	c.id, c.key = ctx.Param("id"), ctx.Header("Idempotency-Key")
	return nil
}

func (a action[In, Out]) register(c *Console) {
	op, text := c.operation(http.MethodPost, a.endpoint), &huma.Schema{Type: huma.TypeString}
	if strings.Contains(a.path, "{id}") {
		op.Parameters = append(op.Parameters, &huma.Param{Name: "id", In: "path", Required: true, Schema: text})
	}
	if a.once {
		const about = "A repeat with the same key gets the first answer, and does nothing"
		op.Parameters = append(op.Parameters, &huma.Param{Name: "Idempotency-Key", In: "header", Description: about, Schema: text})
	}
	serve(c, op, func(ctx context.Context, r call[In]) (Out, error) {
		return a.run(ctx, c, r.id, r.key, *cmp.Or(r.Body, new(In)))
	})

	c.handle("POST "+a.path, a.role, func(w http.ResponseWriter, r *http.Request) error {
		r.Body = http.MaxBytesReader(w, r.Body, largestForm)
		if err := r.ParseForm(); is[*http.MaxBytesError](err) {
			return err
		} else if err != nil {
			return access.Invalid("the form could not be read")
		}
		in, err := decode[In](bodyFields, r.PostForm)
		if err != nil {
			return err
		}
		key := r.PostForm.Get("key") // the page's, which all its forms share
		if key != "" {
			key += " " + a.name
		}
		out, err := a.run(r.Context(), c, r.PathValue("id"), key, in)
		if err == nil {
			c.finish(w, r, a.words(out))
		}
		return err
	})
}

func (a action[In, Out]) words(out Out) notice {
	if n, ok := any(out).(notice); ok {
		return n
	}
	return a.tell(out)
}

func (a action[In, Out]) run(ctx context.Context, c *Console, id, key string, in In) (out Out, err error) {
	intent := access.Intent{Name: a.name, Subject: id}
	if a.subject != nil {
		intent.Subject = a.subject(in)
	}
	if a.note != nil {
		intent.Note = a.note(in)
	}
	if a.once {
		request, err := json.Marshal(in)
		if err != nil {
			return out, err
		}
		intent.Key, intent.Request = key, string(request)
	}
	return perform(ctx, c, intent, func(ctx context.Context) (Out, error) { return a.do(ctx, id, in) })
}

// perform puts an action in the record and takes it, or gives the first answer to a repeated key.
func perform[Out any](ctx context.Context, c *Console, intent access.Intent, take func(context.Context) (Out, error)) (Out, error) {
	var answer struct {
		Out     Out
		Problem *problem
	}
	var taken bool
	stored, err := c.Access.Perform(ctx, intent, func(ctx context.Context) (string, access.Outcome) {
		var err error
		outcome := access.Done
		if answer.Out, err = take(ctx); err != nil {
			answer.Problem, outcome = c.problemOf(ctx, err), access.Refused
			if answer.Problem.Status >= http.StatusInternalServerError && !carrierRefused(err) {
				outcome = access.Failed
			}
		}
		if taken = true; intent.Key == "" {
			return "", outcome
		}
		text, _ := json.Marshal(answer) // every answer is one of the API's
		return string(text), outcome
	})
	if err == nil && !taken {
		err = json.Unmarshal([]byte(stored), &answer)
	}
	if err == nil && answer.Problem != nil {
		err = answer.Problem
	}
	return answer.Out, err
}

// A form's fields have the API's names.
var bodyFields, queryFields = newDecoder("json"), newDecoder("query")

func newDecoder(tag string) *form.Decoder {
	decoder := form.NewDecoder()
	decoder.SetTagName(tag)
	return decoder
}

func decode[T any](decoder *form.Decoder, values url.Values) (into T, err error) {
	if err = decoder.Decode(&into, values); err == nil {
		return into, nil
	}
	faults, _ := err.(form.DecodeErrors) //nolint:errorlint // it is never wrapped
	return into, access.Invalid("check " + cmp.Or(strings.Join(slices.Sorted(maps.Keys(faults)), " and "), "the form") + ", which could not be read")
}

// finish sends the browser on, or back to the page that it came from, with a notice.
func (c *Console) finish(w http.ResponseWriter, r *http.Request, n notice) {
	c.sessions.Put(r.Context(), noticeKey, n.Message)
	if n.secret != "" {
		c.sessions.Put(r.Context(), secretKey, n.secret)
	}
	if from, err := url.Parse(r.Referer()); n.path == "" && err == nil {
		n.path = from.RequestURI()
	}
	redirect(w, r, localPath(n.path))
}

// scripted reports that our script sent a form, and will deal with the answer without leaving the page.
func scripted(r *http.Request) bool { return r.Header.Get("X-Requested-With") == "console" }

func redirect(w http.ResponseWriter, r *http.Request, path string) {
	status := http.StatusSeeOther
	if scripted(r) {
		status = http.StatusNoContent
	}
	w.Header().Set("Location", path)
	w.WriteHeader(status)
}
