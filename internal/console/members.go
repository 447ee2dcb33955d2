package console

import (
	"context"

	"github.com/settleline/settleline/internal/collect/access"
)

type grant struct {
	Role access.Role `json:"role" enum:"viewer,collector,admin"`
}

type password struct {
	Password string `json:"password"`
}

type newUser struct {
	Name     string      `json:"name"`
	Role     access.Role `json:"role" enum:"viewer,collector,admin"`
	Password string      `json:"password"`
}

type newToken struct {
	Name string      `json:"name"`
	Role access.Role `json:"role" enum:"viewer,collector,admin"`
}

type issuedToken struct {
	Token string `json:"token" doc:"It cannot be shown again"`
}

func (c *Console) accessActions() {
	action[newUser, access.Member]{
		endpoint: endpoint{"add-user", "/users", access.Admin, "Add a user"},
		do: func(ctx context.Context, _ string, u newUser) (access.Member, error) {
			return c.Access.AddUser(ctx, u.Name, u.Role, u.Password)
		},
		subject: func(u newUser) string { return u.Name }, note: func(u newUser) string { return string(u.Role) },
		tell: func(m access.Member) notice { return notice{Message: m.Name + " can now sign in."} },
	}.register(c)
	action[grant, notice]{
		endpoint: endpoint{"set-role", "/users/{id}/role", access.Admin, "Change the role of the user with a name"},
		do:       saying("Role changed.", func(ctx context.Context, name string, g grant) error { return c.Access.SetRole(ctx, name, g.Role) }),
		note:     func(g grant) string { return string(g.Role) },
	}.register(c)
	action[password, notice]{
		endpoint: endpoint{"reset-password", "/users/{id}/password", access.Admin, "Replace a user's password, which signs them out"},
		do: saying("Password replaced.", func(ctx context.Context, name string, p password) error {
			return c.Access.SetPassword(ctx, name, p.Password)
		}),
	}.register(c)
	action[none, notice]{
		endpoint: endpoint{"remove-user", "/users/{id}/remove", access.Admin, "Remove a user"},
		do:       saying("User removed.", func(ctx context.Context, name string, _ none) error { return c.Access.Remove(ctx, access.User, name) }),
	}.register(c)
	action[newToken, issuedToken]{
		endpoint: endpoint{"add-token", "/tokens", access.Admin, "Make an API token"},
		do: func(ctx context.Context, _ string, t newToken) (issuedToken, error) {
			token, err := c.Access.AddToken(ctx, t.Name, t.Role)
			return issuedToken{token}, err
		},
		subject: func(t newToken) string { return t.Name }, note: func(t newToken) string { return string(t.Role) },
		tell: func(t issuedToken) notice { return notice{Message: "Token made.", path: "/access", secret: t.Token} },
	}.register(c)
	action[none, notice]{
		endpoint: endpoint{"revoke-token", "/tokens/{id}/revoke", access.Admin, "Revoke the token with a name"},
		do:       saying("Token revoked.", func(ctx context.Context, name string, _ none) error { return c.Access.Remove(ctx, access.Token, name) }),
	}.register(c)
}

type members struct {
	Users  []access.Member `json:"users"`
	Tokens []access.Member `json:"tokens"`
}

func (c *Console) members(ctx context.Context, _ none) (m members, err error) {
	if m.Users, err = c.Access.Members(ctx, access.User); err == nil {
		m.Tokens, err = c.Access.Members(ctx, access.Token)
	}
	return m, err
}
