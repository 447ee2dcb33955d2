package console_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/store/storetest"
)

func TestSignInIsLimited(t *testing.T) {
	inEachOffice(t, func(o *office) {
		o.user(access.Admin)
		v := o.stranger()
		for _, name := range []string{"admin", "nobody"} {
			for range 5 {
				v.submit("/sign-in", "name", name, "password", "wrong").is(http.StatusUnauthorized, "do not match")
			}
			v.submit("/sign-in", "name", name, "password", password).is(http.StatusTooManyRequests)
		}
		o.wait(16 * time.Minute)
		for next, want := range map[string]string{"/cases?view=mine": "/cases?view=mine", "//example.com": "/", `/\example.com`: "/", "https://example.com": "/"} {
			got := v.submit("/sign-in", "name", " Admin ", "password", password, "next", next).is(http.StatusSeeOther)
			if cookie := got.header.Get("Set-Cookie"); got.header.Get("Location") != want || !strings.Contains(cookie, "HttpOnly; SameSite=Lax") {
				o.Errorf("next=%s: got %v", next, got.header)
			}
		}
		if policy := v.get("/audit").ok("Sign in", "Refused").header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
			o.Errorf("the content security policy is %q", policy)
		}
	})
}

func TestAccessEndsAtOnce(t *testing.T) {
	o := newOffice(t)
	admin, collector, viewer, token := o.user(access.Admin), o.user(access.Collector), o.user(access.Viewer), o.api(access.Viewer)
	elsewhere := o.stranger()
	elsewhere.submit("/sign-in", "name", "collector", "password", password).is(http.StatusSeeOther)
	collector.submit("/password", "current", "not the password", "password", "another long one").rejected("current password")
	collector.submit("/password", "current", password, "password", "short").rejected("12 to 256")
	collector.submit("/password", "current", password, "password", "another long one").is(http.StatusSeeOther)
	collector.get("/new-account").ok()
	elsewhere.get("/").is(http.StatusSeeOther)

	admin.submit("/users/collector/role", "role", "viewer").is(http.StatusSeeOther)
	collector.get("/new-account").is(http.StatusForbidden)
	admin.submit("/users/viewer/remove").is(http.StatusSeeOther)
	viewer.get("/").is(http.StatusSeeOther)
	token.get("/today").ok()
	admin.submit("/tokens/viewer/revoke").is(http.StatusSeeOther)
	token.get("/today").is(http.StatusUnauthorized)

	admin.submit("/users/admin/remove").rejected("only admin")
	admin.submit("/users/admin/role", "role", "viewer").rejected("only admin")
	admin.submit("/tokens", "name", "reports", "role", "viewer").is(http.StatusSeeOther)
	admin.get("/access").ok("sl_")
	admin.get("/access").lacks("sl_")
	admin.get("/audit").ok("Change password", "Revoke token", "Add token").lacks("sl_", "another long one")
}

func TestSignInLinkWorksOnce(t *testing.T) {
	inEachOffice(t, func(o *office) {
		token, err := o.Access().Invite(o.Context(), "demo", access.Admin)
		o.must(err)
		late, err := o.Access().Invite(o.Context(), "late", access.Admin)
		o.must(err)
		first := o.stranger()
		first.get("/sign-in/" + token).is(http.StatusSeeOther)
		first.get("/access").ok()
		o.stranger().get("/sign-in/" + token).is(http.StatusUnauthorized)
		o.stranger().submit("/sign-in", "name", "demo", "password", "").is(http.StatusUnauthorized)
		o.wait(25 * time.Hour)
		o.stranger().get("/sign-in/" + late).is(http.StatusUnauthorized)
	})
}

func TestCookieIsSecureBehindHTTPS(t *testing.T) {
	o := openOffice(t, storetest.SQLite(t), func(s *config.Settings) { s.StaffURL = "https://staff.example.com" })
	o.user(access.Viewer)
	if cookie := o.stranger().submit("/sign-in", "name", "viewer", "password", password).header.Get("Set-Cookie"); !strings.Contains(cookie, "Secure") {
		t.Errorf("the cookie is %q", cookie)
	}
}
