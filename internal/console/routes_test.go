package console_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/settleline/settleline/internal/collect/access"
)

var (
	openToAll  = []string{"GET /sign-in", "POST /sign-in", "GET /sign-in/{token}"}
	forViewers = []string{"POST /sign-out", "POST /password", "POST /outreach/preview"}
	// Any other GET is a viewer's and any other POST an admin's, so a new route that is too open fails the walk.
	forCollectors = []string{
		"GET /new-account", "GET /accounts/{id}/details", "POST /accounts", "POST /accounts/{id}/details",
		"POST /accounts/{id}/calls", "POST /accounts/{id}/texts", "POST /accounts/{id}/emails", "POST /accounts/{id}/links",
		"POST /accounts/{id}/promises", "POST /accounts/{id}/plans", "POST /accounts/{id}/payments", "POST /accounts/{id}/unknown-charges",
		"POST /accounts/{id}/holds", "POST /accounts/{id}/holds/lift", "POST /accounts/{id}/lockout/lift", "POST /accounts/{id}/opt-outs",
		"POST /outreach/stop", "POST /outreach/start", "POST /cases/{id}/owner", "POST /cases/{id}/close",
		"POST /conversations/{id}/take-over", "POST /conversations/{id}/hand-back", "POST /conversations/{id}/replies",
	}
	forAdmins = []string{"GET /imports", "GET /exports", "GET /exports/payments", "GET /exports/activity", "GET /accounts/{id}/export", "GET /access", "GET /audit"}
	roles     = []access.Role{access.Viewer, access.Collector, access.Admin}
)

func leastRole(pattern string) access.Role {
	switch {
	case slices.Contains(forCollectors, pattern):
		return access.Collector
	case slices.Contains(forViewers, pattern), strings.HasPrefix(pattern, "GET") && !slices.Contains(forAdmins, pattern):
		return access.Viewer
	}
	return access.Admin
}

func (v *visitor) try(pattern string) answer {
	v.Helper()
	method, path, _ := strings.Cut(strings.NewReplacer("{id}", "ACC2001", "{$}", "").Replace(pattern), " ")
	return v.with("Content-Type", "application/json").do(method, path, "")
}

func (v *visitor) checkRole(pattern string, role access.Role) {
	v.Helper()
	got := v.try(pattern)
	if slices.Index(roles, role) < slices.Index(roles, leastRole(pattern)) {
		got.is(http.StatusForbidden).lacks("Maria")
	} else if got.status == http.StatusForbidden || got.status == http.StatusUnauthorized || got.status >= http.StatusInternalServerError {
		v.Errorf("%s as %s: status %d: %.300s", pattern, role, got.status, got.body)
	}
}

func TestNoRouteAnswersWithoutItsRole(t *testing.T) {
	o := newOffice(t)
	pages, api := o.Console().Patterns()
	pages = slices.DeleteFunc(pages, func(p string) bool { return slices.Contains(openToAll, p) })
	for i := range api {
		api[i] = strings.Replace(api[i], "/api/v1", "", 1)
	}
	t.Logf("%d routes of the pages, and %d of the API", len(pages), len(api))
	for _, known := range slices.Concat(forViewers, forCollectors, forAdmins) {
		if !slices.Contains(pages, known) && !slices.Contains(api, known) {
			t.Errorf("the walk does not reach %s", known)
		}
	}

	users, tokens := map[access.Role]*visitor{}, map[access.Role]*visitor{}
	for _, role := range roles {
		users[role], tokens[role] = o.user(role), o.api(role)
	}
	tokenOnPages, cookieOnAPI := *tokens[access.Admin], *users[access.Admin]
	tokenOnPages.prefix, cookieOnAPI.prefix = "", "/api/v1"
	for _, pattern := range api {
		for _, outsider := range []*visitor{&cookieOnAPI, tokens[access.Admin].with("Authorization", "Bearer sl_WRONG"), tokens[access.Admin].with("Authorization", "")} {
			outsider.try(pattern).is(http.StatusUnauthorized).lacks("Maria")
		}
		for _, role := range roles {
			tokens[role].checkRole(pattern, role)
		}
	}
	pages = append(slices.DeleteFunc(pages, func(p string) bool { return p == "POST /sign-out" }), "POST /sign-out") // which has to come last
	for _, pattern := range pages {
		for _, outsider := range []*visitor{o.stranger(), o.stranger().with("Accept", "text/event-stream"), &tokenOnPages} {
			if got := outsider.try(pattern).lacks("Maria"); !strings.HasPrefix(got.header.Get("Location"), "/sign-in") {
				got.is(http.StatusUnauthorized)
			}
		}
		if strings.HasPrefix(pattern, "POST") {
			users[access.Admin].with("Sec-Fetch-Site", "cross-site").try(pattern).is(http.StatusForbidden)
			if !slices.Contains(api, pattern) && !slices.Contains(forViewers, pattern) {
				t.Errorf("the API lacks %s", pattern)
			}
		}
		for _, role := range roles {
			users[role].checkRole(pattern, role)
		}
	}
}

func TestAnswersFitTheOpenAPIDocument(t *testing.T) {
	o := newOffice(t)
	api := o.api(access.Admin)
	document, err := openapi3.NewLoader().LoadFromData([]byte(api.get("/openapi-3.0.json").ok().body))
	o.must(err)
	o.must(document.Validate(t.Context()))
	api.get("/openapi.json").ok(`"openapi":"3.1`, "Idempotency-Key")

	o.text(mariaPhone, verifyMaria, "10", "blue", "200", "yes", "I dispute this")
	for _, path := range []string{"/today", "/accounts", "/accounts/{id}", "/accounts/{id}/file", "/accounts/{id}/export", "/conversations", "/cases", "/results", "/access", "/audit"} {
		schema := document.Paths.Value("/api/v1" + path).Get.Responses.Status(http.StatusOK).Value.Content.Get("application/json").Schema.Value
		if err := schema.VisitJSON(parse[any](api.try("GET " + path))); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, fault := range []answer{api.get("/accounts/nobody"), api.get("/nothing"), api.get("/accounts?limit=999"), api.post("/accounts/ACC2002/calls", ""), api.post("/accounts", "{")} {
		if got := fault.header.Get("Content-Type"); got != "application/problem+json" || fault.status/100 != 4 {
			t.Errorf("%s: %d in %s", fault.request, fault.status, got)
		}
	}
}
