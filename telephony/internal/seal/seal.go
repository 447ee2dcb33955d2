// Package seal makes tokens that any node holding the same secret can check.
// The same input always gives the same token, so a repeated webhook can be
// given an identical answer.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
)

// ErrForged is returned for a token that this Key did not make.
var ErrForged = errors.New("seal: forged token")

// Key makes and checks the tokens of one purpose.
type Key struct {
	macKey []byte
	aead   cipher.AEAD
}

// NewKey derives the key for a purpose from secret.
func NewKey(secret, purpose string) (Key, error) {
	const size = 32
	keys, err := hkdf.Key(sha256.New, []byte(secret), nil, "settleline telephony "+purpose, 2*size)
	if err != nil {
		return Key{}, err
	}
	block, err := aes.NewCipher(keys[:size])
	if err != nil {
		return Key{}, err
	}
	aead, err := cipher.NewGCM(block)
	return Key{macKey: keys[size:], aead: aead}, err
}

// Tag returns a token that vouches for text without containing it.
func (k Key) Tag(text string) string {
	return base64.RawURLEncoding.EncodeToString(k.mac([]byte(text)))
}

// Vouches reports whether tag is the Tag of text.
func (k Key) Vouches(tag, text string) bool {
	return hmac.Equal([]byte(tag), []byte(k.Tag(text)))
}

// Seal encrypts message into a token that is safe in a URL.
func (k Key) Seal(message []byte) string {
	nonce := k.mac(message)[:k.aead.NonceSize()]
	return base64.RawURLEncoding.EncodeToString(append(nonce, k.aead.Seal(nil, nonce, message, nil)...))
}

// Open returns the message in a token made by Seal.
func (k Key) Open(token string) ([]byte, error) {
	sealed, err := base64.RawURLEncoding.Strict().DecodeString(token)
	size := k.aead.NonceSize()
	if err != nil || len(sealed) < size {
		return nil, ErrForged
	}
	message, err := k.aead.Open(nil, sealed[:size], sealed[size:], nil)
	if err != nil {
		return nil, ErrForged
	}
	return message, nil
}

func (k Key) mac(message []byte) []byte {
	mac := hmac.New(sha256.New, k.macKey)
	mac.Write(message)
	return mac.Sum(nil)
}
