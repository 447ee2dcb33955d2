package twilio

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
)

// Request is one request to the REST API.
type Request struct {
	Method, Path string
	Form         url.Values
	// Status is that of the answer, or zero if the connection was dropped.
	Status int
}

// Requests returns the REST requests so far, refused ones included.
func (t *Twilio) Requests() []Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.requests)
}

// ServeHTTP serves the REST API, and the little of the Messaging API that shows a registration.
func (t *Twilio) ServeHTTP(w http.ResponseWriter, r *http.Request) { t.api.ServeHTTP(w, r) }

// resource is the JSON of an answer.
type resource map[string]any

// An endpoint fails with a Fault if the request is wrong, and a refusal if it is only unlucky.
type endpoint func(r *http.Request) (resource, error)

type refusal struct {
	status, code int
	message      string
}

func (r refusal) Error() string { return r.message }

func (t *Twilio) routes() http.Handler {
	const account = "/" + apiVersion + "/Accounts/{account}"
	mux := http.NewServeMux()
	mux.Handle("GET "+account, t.serve(http.StatusOK, t.fetchAccount))
	mux.Handle("POST "+account+"/Messages.json", t.serve(http.StatusCreated, t.createMessage))
	mux.Handle("GET "+account+"/Messages/{file}", t.serve(http.StatusOK, t.fetchMessage))
	mux.Handle("POST "+account+"/Messages/{file}", t.serve(http.StatusOK, t.redactMessage))
	mux.Handle("GET "+account+"/IncomingPhoneNumbers.json", t.serve(http.StatusOK, t.listNumbers))
	mux.Handle("POST "+account+"/IncomingPhoneNumbers/"+numberSID+".json", t.serve(http.StatusOK, t.updateNumber))
	mux.Handle("GET /v1/Services", t.serve(http.StatusOK, t.listServices))
	mux.Handle("GET /v1/Services/"+serviceSID+"/PhoneNumbers", t.serve(http.StatusOK, t.listSenders))
	mux.Handle("GET /v1/Services/"+serviceSID+"/Compliance/Usa2p", t.serve(http.StatusOK, t.listCampaigns))
	mux.Handle("GET /v1/Tollfree/Verifications", t.serve(http.StatusOK, t.listVerifications))
	mux.Handle("POST "+account+"/Calls.json", t.serve(http.StatusCreated, t.createCall))
	mux.Handle("GET "+account+"/Calls/{file}", t.serve(http.StatusOK, t.fetchCall))
	mux.Handle("POST "+account+"/Calls/{file}", t.serve(http.StatusOK, t.updateCall))
	mux.Handle("/", t.serve(http.StatusOK, func(r *http.Request) (resource, error) { return nil, notFound(r) }))
	return mux
}

func (t *Twilio) serve(success int, handle endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// The request is listed before it acts, so whoever sees its effect can also see it.
		var failure Failure
		var index int
		err := t.admit(r)
		t.update(func() {
			failure, _ = shift(&t.failures)
			index = len(t.requests)
			t.requests = append(t.requests, Request{r.Method, r.URL.Path, r.PostForm, success})
		})
		if err == nil && failure != (Failure{}) && !failure.Drop {
			status := cmp.Or(failure.Status, http.StatusBadRequest)
			err = refusal{status, cmp.Or(failure.Code, 20000+status), http.StatusText(status)}
		}
		status, body := success, resource(nil)
		if err == nil {
			body, err = handle(r)
		}
		if err != nil {
			t.record("", err)
			status, body = errorBody(err)
		}
		if failure.Drop {
			t.update(func() { t.requests[index].Status = 0 })
			panic(http.ErrAbortHandler)
		}
		t.update(func() { t.requests[index].Status = status })
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
}

func (t *Twilio) admit(r *http.Request) error {
	if user, password, _ := r.BasicAuth(); user != t.cfg.AccountSID || password != t.cfg.AuthToken {
		return faultf(20003, "Authenticate")
	}
	if account := r.PathValue("account"); account != "" && account != t.cfg.AccountSID && account != t.cfg.AccountSID+".json" {
		return notFound(r)
	}
	if err := r.ParseForm(); err != nil {
		return faultf(20001, "Invalid form: %v", err)
	}
	return nil
}

func notFound(r *http.Request) error {
	return faultf(20404, "The requested resource %s was not found", r.URL.Path)
}

func errorBody(err error) (int, resource) {
	e, _ := errors.AsType[refusal](err)
	if fault, ok := errors.AsType[Fault](err); ok {
		status := map[int]int{20003: http.StatusUnauthorized, 20404: http.StatusNotFound}[fault.Code]
		e = refusal{cmp.Or(status, http.StatusBadRequest), fault.Code, fault.Detail}
	}
	return e.status, resource{
		"code": e.code, "message": e.message, "status": e.status,
		"more_info": fmt.Sprintf("https://www.twilio.com/docs/errors/%d", e.code),
	}
}

// param is a REST parameter, with the error codes for a bad value and, if it is required, for none.
type param struct {
	ok           check
	bad, missing int
	list         bool
}

// checkParams refuses even parameters that Twilio would ignore, which are misspelt or would have no effect here.
func checkParams(form url.Values, params map[string]param) error {
	for name, p := range params {
		if p.missing != 0 && form.Get(name) == "" {
			return faultf(p.missing, "The parameter %s is required", name)
		}
	}
	for name, values := range form {
		p, known := params[name]
		if !known || len(values) > 1 && !p.list {
			return faultf(20001, "The parameter %s is unknown or repeated", name)
		}
		if i := slices.IndexFunc(values, func(value string) bool { return !p.ok(value) }); i >= 0 {
			return faultf(cmp.Or(p.bad, 20001), "Invalid %s: %.80q", name, values[i])
		}
	}
	return nil
}
