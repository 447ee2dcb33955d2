package console

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/alexedwards/scs/v2"
	"github.com/go-chi/httprate"

	"github.com/settleline/settleline/internal/collect/access"
)

const (
	sessionLife = 12 * time.Hour
	// signInsPerMinute bounds the hashing that one address can ask for. Each name has its own, lower limit.
	signInsPerMinute = 30
	largestForm      = 1 << 20
	badgeKey         = "badge"
)

func newSessions(cfg Config) *scs.SessionManager {
	sessions := scs.New()
	sessions.Store, sessions.Lifetime = access.Sessions{DB: cfg.Access.DB}, sessionLife
	sessions.Cookie.Name, sessions.Cookie.Secure = "settleline_session", strings.HasPrefix(cfg.URL, "https://")
	return sessions
}

// SignInLink returns the address that redeems the token of access.Service.Invite.
func SignInLink(consoleURL, token string) string { return consoleURL + "/sign-in/" + token }

func (c *Console) signInRoutes() {
	limit := httprate.LimitBy(signInsPerMinute, time.Minute, peerHost, httprate.WithLimitHandler(func(w http.ResponseWriter, r *http.Request) {
		c.fail(w, r, newProblem(http.StatusTooManyRequests, "too many tries from this address; wait a minute"))
	}))
	c.pages.HandleFunc("GET /sign-in", c.showSignIn)
	c.pages.HandleFunc("POST /sign-in", limit(http.HandlerFunc(c.signIn)).ServeHTTP)
	c.pages.HandleFunc("GET /sign-in/{token}", limit(http.HandlerFunc(c.redeem)).ServeHTTP)
	c.handle("POST /sign-out", access.Viewer, c.signOut)
	c.handle("POST /password", access.Viewer, c.changePassword)
}

func peerHost(r *http.Request) (string, error) {
	host, _, _ := net.SplitHostPort(r.RemoteAddr) // a connection with no address shares one count
	return httprate.CanonicalizeIP(host), nil
}

func (c *Console) showSignIn(w http.ResponseWriter, r *http.Request) {
	users, err := c.Access.Members(r.Context(), access.User)
	if err == nil {
		err = render(c, w, r, http.StatusOK, screen{template: "sign-in", title: "Sign in"}, struct{ NoUsers bool }{len(users) == 0})
	}
	if err != nil {
		c.fail(w, r, err)
	}
}

func (c *Console) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, largestForm)
	badge, err := c.Access.SignIn(r.Context(), r.PostFormValue("name"), r.PostFormValue("password"))
	c.admit(w, r, badge, err, "that name and password do not match")
}

func (c *Console) redeem(w http.ResponseWriter, r *http.Request) {
	badge, err := c.Access.Redeem(r.Context(), r.PathValue("token"))
	if _, signedOut := c.signedIn(r.Context()); errors.Is(err, access.ErrUnknown) && signedOut == nil {
		redirect(w, r, "/") // they have clicked it again
		return
	}
	c.admit(w, r, badge, err, "that link has been used, or has expired")
}

func (c *Console) admit(w http.ResponseWriter, r *http.Request, badge access.Badge, err error, ifUnknown string) {
	if errors.Is(err, access.ErrUnknown) {
		err = newProblem(http.StatusUnauthorized, ifUnknown)
	} else if err == nil {
		err = c.keep(r.Context(), badge)
	}
	if err != nil {
		c.fail(w, r, err)
		return
	}
	redirect(w, r, localPath(r.PostFormValue("next")))
}

func (c *Console) keep(ctx context.Context, badge access.Badge) error {
	c.sessions.Put(ctx, badgeKey, string(badge))
	return c.sessions.RenewToken(ctx)
}

func (c *Console) signOut(w http.ResponseWriter, r *http.Request) error {
	if err := c.sessions.Destroy(r.Context()); err != nil {
		return err
	}
	redirect(w, r, "/sign-in")
	return nil
}

func (c *Console) changePassword(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, largestForm)
	name, password := access.Actor(r.Context()).Name, r.PostFormValue("password")
	if _, err := c.Access.SignIn(r.Context(), name, r.PostFormValue("current")); errors.Is(err, access.ErrUnknown) {
		return access.Invalid("that is not your current password")
	} else if err != nil {
		return err
	}
	badge, err := perform(r.Context(), c, access.Intent{Name: "change-password", Subject: name}, func(ctx context.Context) (access.Badge, error) {
		if err := c.Access.SetPassword(ctx, name, password); err != nil {
			return "", err
		}
		return c.Access.SignIn(ctx, name, password)
	})
	if err != nil {
		return err
	}
	if err := c.keep(r.Context(), badge); err != nil {
		return err
	}
	c.finish(w, r, notice{Message: "Password changed. You are signed out everywhere else.", path: "/"})
	return nil
}

func (c *Console) signedIn(ctx context.Context) (access.Member, error) {
	return c.Access.Holder(ctx, access.Badge(c.sessions.GetString(ctx, badgeKey)))
}

// handle adds a route of the pages, for users with a role.
func (c *Console) handle(pattern string, role access.Role, serve func(http.ResponseWriter, *http.Request) error) {
	c.pages.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		user, err := c.signedIn(r.Context())
		switch {
		case errors.Is(err, access.ErrUnknown) && r.Method == http.MethodGet:
			redirect(w, r, "/sign-in?"+url.Values{"next": {r.URL.RequestURI()}}.Encode())
			return
		case errors.Is(err, access.ErrUnknown):
			err = newProblem(http.StatusUnauthorized, "you are signed out; sign in again in another tab, then send this again")
		case err == nil:
			if r, err = r.WithContext(access.WithActor(r.Context(), user)), needRole(user, role); err == nil {
				err = serve(w, r)
			}
		}
		if err != nil {
			c.fail(w, r, err)
		}
	})
}

func needRole(m access.Member, role access.Role) error {
	if !m.Role.Includes(role) {
		return newProblem(http.StatusForbidden, "this needs the "+string(role)+" role")
	}
	return nil
}

// RequireToken puts a handler behind an API token of any role.
func (c *Console) RequireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			token = ""
		}
		member, err := c.Access.Bearer(r.Context(), strings.TrimSpace(token))
		if errors.Is(err, access.ErrUnknown) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			err = newProblem(http.StatusUnauthorized, "send Authorization: Bearer TOKEN, with a token from `settleline token add NAME`")
		}
		if err != nil {
			c.problemOf(r.Context(), err).write(w)
			return
		}
		next.ServeHTTP(w, r.WithContext(access.WithActor(r.Context(), member)))
	})
}
