// Package access knows who may use the console and the API, and keeps the record of what they did.
package access

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/store"
)

// Service is the use cases of access.
type Service struct {
	DB  *store.DB
	Now func() time.Time
}

// Role is how much someone may do. Each includes the one before.
type Role string

// The roles.
const (
	Viewer    Role = "viewer"
	Collector Role = "collector"
	Admin     Role = "admin"
)

var roles = []Role{Viewer, Collector, Admin}

// Includes reports whether the role may do all that another may.
func (r Role) Includes(other Role) bool {
	return slices.Index(roles, r) >= slices.Index(roles, other)
}

func (r Role) check() error {
	if !slices.Contains(roles, r) {
		return Invalid("the role must be admin, collector or viewer")
	}
	return nil
}

// Kind tells people from API tokens.
type Kind string

// The kinds of member.
const (
	User  Kind = "user"
	Token Kind = "token"
)

// Member is a person or an API token.
type Member struct {
	Kind      Kind      `json:"kind" enum:"user,token"`
	Name      string    `json:"name"`
	Role      Role      `json:"role" enum:"viewer,collector,admin"`
	CreatedAt time.Time `json:"created_at"`
}

// String returns the member as the record names them.
func (m Member) String() string {
	if m.Kind == Token {
		return "token:" + m.Name
	}
	return m.Name
}

func memberOf(row store.Member) Member {
	return Member{Kind: Kind(row.Kind), Name: row.Name, Role: Role(row.Role), CreatedAt: row.CreatedAt}
}

// Invalid is the error for a request that cannot be carried out as it stands. It is worded for staff.
type Invalid string

func (i Invalid) Error() string { return string(i) }

// ErrUnknown is the error for a name, password, token, link or session that lets nobody in.
var ErrUnknown = errors.New("not recognised")

type actorKey struct{}

// WithActor returns a context in which a member acts.
func WithActor(ctx context.Context, m Member) context.Context {
	return context.WithValue(ctx, actorKey{}, m)
}

// Actor returns who is acting, or a Member with no role.
func Actor(ctx context.Context) Member {
	m, _ := ctx.Value(actorKey{}).(Member)
	return m
}

var validName = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{M}\p{N} .@_+'-]{0,63}$`)

func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func (s *Service) add(ctx context.Context, kind Kind, name string, role Role, secret string) (Member, error) {
	row := store.Member{ID: store.NewID(), Kind: string(kind), Name: foldName(name), Role: string(role), Secret: secret, CreatedAt: s.Now()}
	if !validName.MatchString(row.Name) {
		return Member{}, Invalid("a name has 1 to 64 letters, digits, spaces and . @ _ + ' -, and starts with a letter or digit")
	}
	if err := role.check(); err != nil {
		return Member{}, err
	}
	return memberOf(row), s.DB.Write(ctx, func(tx *store.Tx) error {
		added, err := tx.AddMember(row)
		if err == nil && !added {
			return Invalid(fmt.Sprintf("there is already a %s called %q", kind, row.Name))
		}
		return err
	})
}

// Members returns the users or the tokens.
func (s *Service) Members(ctx context.Context, kind Kind) ([]Member, error) {
	rows, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Member, error) { return tx.Members(string(kind)) })
	members := make([]Member, len(rows))
	for i, row := range rows {
		members[i] = memberOf(row)
	}
	return members, err
}

// Remove deletes a user or revokes a token, which takes effect at their next request.
func (s *Service) Remove(ctx context.Context, kind Kind, name string) error {
	return s.change(ctx, kind, name, func(tx *store.Tx, row store.Member) error {
		if err := keepAnAdmin(tx, row); err != nil {
			return err
		}
		return tx.RemoveMember(row.ID)
	})
}

func (s *Service) change(ctx context.Context, kind Kind, name string, change func(*store.Tx, store.Member) error) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Lock("staff"); err != nil {
			return err
		}
		row, err := tx.Member(string(kind), foldName(name))
		if err != nil {
			return fmt.Errorf("%s %q: %w", kind, name, err)
		}
		return change(tx, row)
	})
}

func keepAnAdmin(tx *store.Tx, leaving store.Member) error {
	if Kind(leaving.Kind) != User || Role(leaving.Role) != Admin {
		return nil
	}
	users, err := tx.Members(string(User))
	if err == nil && !slices.ContainsFunc(users, func(u store.Member) bool { return Role(u.Role) == Admin && u.ID != leaving.ID }) {
		return Invalid("that is the only admin; make another first")
	}
	return err
}

func unknownIfAbsent(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return ErrUnknown
	}
	return err
}
