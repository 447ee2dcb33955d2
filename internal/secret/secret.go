// Package secret encrypts what must not be readable at rest, and makes unguessable tokens.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/gofrs/flock"
)

// Key is an installation's one secret. Each use gets its own key derived from it.
type Key struct {
	root []byte
	aead cipher.AEAD
}

// Parse reads a key of 64 hex digits.
func Parse(digits string) (*Key, error) {
	root, err := hex.DecodeString(strings.TrimSpace(digits))
	if err != nil || len(root) != 32 {
		return nil, errors.New("a secret key must be 64 hex digits; make one with: openssl rand -hex 32")
	}
	k := &Key{root: root}
	block, err := aes.NewCipher(k.derive("seal", ""))
	if err != nil {
		return nil, err
	}
	k.aead, err = cipher.NewGCMWithRandomNonce(block)
	return k, err
}

// Generate returns the hex digits of a new key.
func Generate() string {
	root := make([]byte, 32)
	rand.Read(root)
	return hex.EncodeToString(root)
}

// FromFile reads the key in a file, after making one if there is none.
func FromFile(path string) (*Key, error) {
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("locking the key file: %w", err)
	}
	defer lock.Close()
	digits, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		digits = []byte(Generate() + "\n")
		err = os.WriteFile(path, digits, 0o600)
	}
	if err != nil {
		return nil, err
	}
	key, err := Parse(string(digits))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}

// Seal encrypts data for one owner, so that it cannot be moved to another's row.
func (k *Key) Seal(owner string, plain []byte) []byte {
	return k.aead.Seal(nil, nil, plain, []byte(owner))
}

// Open decrypts what Seal made for the same owner.
func (k *Key) Open(owner string, sealed []byte) ([]byte, error) {
	return k.aead.Open(nil, nil, sealed, []byte(owner))
}

// Token returns 144 bits, as letters, digits, - and _, that only the key's
// holder can work out from the purpose and subject. So it need not be stored.
func (k *Key) Token(purpose, subject string) string {
	return base64.RawURLEncoding.EncodeToString(k.derive("token "+purpose, subject)[:18])
}

// Digest returns the form in which a token is stored and looked up.
func Digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

func (k *Key) derive(purpose, subject string) []byte {
	mac := hmac.New(sha256.New, k.root)
	mac.Write([]byte(purpose + "\x00" + subject))
	return mac.Sum(nil)
}
