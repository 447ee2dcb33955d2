package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alexedwards/argon2id"

	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
)

const (
	shortestPassword, longestPassword = 12, 256
	// A name may be tried mostTries times in tryWindow, on all nodes together.
	mostTries              = 5
	tryWindow              = 15 * time.Minute
	signInTry store.Strike = "sign_in"
	linkLife               = 24 * time.Hour
	linkPass               = "link"
)

// hashCost is OWASP's least for argon2id, which leaves the cores to live calls.
var hashCost = &argon2id.Params{Memory: 19 << 10, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

// ErrTooManyTries is the error for a name that has had too many wrong passwords.
var ErrTooManyTries = errors.New("too many tries; wait 15 minutes, or ask an admin for a new password")

// Badge is what a session keeps to show who signed in. It lapses when their password changes or they are removed.
type Badge string

func badgeOf(user store.Member) Badge {
	return Badge(secret.Digest(user.ID+user.Secret) + " " + user.Name)
}

func hashPassword(password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < shortestPassword || n > longestPassword {
		return "", Invalid(fmt.Sprintf("a password has %d to %d characters", shortestPassword, longestPassword))
	}
	return argon2id.CreateHash(password, hashCost)
}

// AddUser adds someone who signs in with a password.
func (s *Service) AddUser(ctx context.Context, name string, role Role, password string) (Member, error) {
	hash, err := hashPassword(password)
	if err != nil {
		return Member{}, err
	}
	return s.add(ctx, User, name, role, hash)
}

// SetRole changes a user's role.
func (s *Service) SetRole(ctx context.Context, name string, role Role) error {
	return s.change(ctx, User, name, func(tx *store.Tx, user store.Member) error {
		err := role.check()
		if err == nil && role != Admin {
			err = keepAnAdmin(tx, user)
		}
		if err != nil {
			return err
		}
		user.Role = string(role)
		return tx.UpdateMember(user)
	})
}

// SetPassword replaces a user's password, which signs them out everywhere and forgives their wrong tries.
func (s *Service) SetPassword(ctx context.Context, name, password string) error {
	hash, err := hashPassword(password)
	if err != nil {
		return err
	}
	return s.change(ctx, User, name, func(tx *store.Tx, user store.Member) error {
		user.Secret = hash
		return errors.Join(tx.UpdateMember(user), tx.ClearStrikes(s.trySubject(name), signInTry))
	})
}

// trySubject hides what was typed as a name, which is sometimes a password.
func (s *Service) trySubject(name string) string { return s.DB.Key().Token("sign-in", foldName(name)) }

// SignIn checks a password. A name that does not exist takes as long, and is limited alike.
func (s *Service) SignIn(ctx context.Context, name, password string) (Badge, error) {
	user, err := s.spendTry(ctx, name)
	if err != nil {
		return "", err
	}
	var right bool
	if user.Secret == "" {
		_, err = argon2id.CreateHash(password, hashCost)
	} else {
		right, err = argon2id.ComparePasswordAndHash(password, user.Secret)
	}
	if err != nil || user.ID == "" {
		return "", cmp.Or(err, ErrUnknown)
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		if !right {
			return s.noteSignIn(tx, user, Refused)
		}
		return errors.Join(tx.ClearStrikes(s.trySubject(name), signInTry), s.noteSignIn(tx, user, Done))
	})
	if err != nil || !right {
		return "", cmp.Or(err, ErrUnknown)
	}
	return badgeOf(user), nil
}

// spendTry counts a try before it is judged, so that many at once get no more. It returns the user, if there is one.
func (s *Service) spendTry(ctx context.Context, name string) (user store.Member, err error) {
	subject := s.trySubject(name)
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(subject); err != nil {
			return err
		}
		if tries, err := tx.Strikes(subject, signInTry, s.Now().Add(-tryWindow)); err != nil || len(tries) >= mostTries {
			return cmp.Or(err, ErrTooManyTries)
		}
		if user, err = tx.Member(string(User), foldName(name)); err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		return tx.AddStrike(subject, signInTry, s.Now())
	})
	return user, err
}

func (s *Service) noteSignIn(tx *store.Tx, user store.Member, outcome Outcome) error {
	_, err := tx.AddStaffAction(store.StaffAction{At: s.Now(), Actor: user.Name, Name: "sign-in", Outcome: string(outcome)})
	return err
}

// Holder returns the user whose badge it is, or ErrUnknown.
func (s *Service) Holder(ctx context.Context, badge Badge) (Member, error) {
	user, err := store.Get(ctx, s.DB, func(tx *store.Tx) (store.Member, error) { return holder(tx, badge) })
	return memberOf(user), err
}

func holder(tx *store.Tx, badge Badge) (store.Member, error) {
	_, name, _ := strings.Cut(string(badge), " ")
	user, err := tx.Member(string(User), name)
	if err != nil || badgeOf(user) != badge {
		return store.Member{}, cmp.Or(unknownIfAbsent(err), ErrUnknown)
	}
	return user, nil
}

// Invite adds a user with no password, and returns the token of a link that signs them in once.
func (s *Service) Invite(ctx context.Context, name string, role Role) (string, error) {
	if _, err := s.add(ctx, User, name, role, ""); err != nil {
		return "", err
	}
	token := rand.Text()
	return token, s.change(ctx, User, name, func(tx *store.Tx, user store.Member) error {
		return tx.PutPass(store.Pass{Kind: linkPass, Digest: secret.Digest(token), Content: []byte(badgeOf(user)), ExpiresAt: s.Now().Add(linkLife)}, s.Now())
	})
}

// Redeem uses up a sign-in link. The error is ErrUnknown if it is spent or has expired.
func (s *Service) Redeem(ctx context.Context, token string) (badge Badge, err error) {
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		content, err := tx.Pass(linkPass, secret.Digest(token), s.Now())
		if err != nil {
			return unknownIfAbsent(err)
		}
		if first, err := tx.RemovePass(linkPass, secret.Digest(token)); err != nil || !first {
			return cmp.Or(err, ErrUnknown)
		}
		badge = Badge(content)
		user, err := holder(tx, badge)
		if err != nil {
			return err
		}
		return s.noteSignIn(tx, user, Done)
	})
	return badge, err
}
