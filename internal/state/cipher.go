package state

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// Cipher returns a fast cipher for many small records, safe for concurrent use.
// Its key is kept in dir, sealed with the keyring's. Neither key is made before
// the first call of seal.
func (k *Keyring) Cipher(dir string) (seal, unseal func([]byte) ([]byte, error), err error) {
	if _, err := k.load(false); err != nil {
		return nil, nil, err
	}
	c := &recordCipher{keys: k, path: filepath.Join(dir, "records.key.age")}
	return c.seal, c.unseal, nil
}

type recordCipher struct {
	keys *Keyring
	path string

	mu   sync.Mutex
	aead cipher.AEAD
}

func (c *recordCipher) seal(plain []byte) ([]byte, error) {
	aead, err := c.load(true)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, plain, nil), nil
}

func (c *recordCipher) unseal(sealed []byte) ([]byte, error) {
	aead, err := c.load(false)
	if err != nil {
		return nil, err
	}
	return aead.Open(nil, nil, sealed, nil)
}

func (c *recordCipher) load(create bool) (cipher.AEAD, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.aead != nil {
		return c.aead, nil
	}
	blob, err := os.ReadFile(c.path)
	if create && errors.Is(err, fs.ErrNotExist) {
		key := make([]byte, 32)
		_, _ = rand.Read(key) // never fails
		if blob, _, err = c.keys.encrypt(key, ""); err == nil {
			blob, err = createOnce(c.path, blob)
		}
	}
	if err != nil {
		return nil, err
	}
	key, err := c.keys.decrypt(blob)
	if errors.Is(err, errNoKey) {
		return nil, fmt.Errorf("%s is sealed with a key that is not in %s; set %s to that key", c.path, c.keys.Source(), keyVariable)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", c.path, err)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.path, err)
	}
	c.aead, err = cipher.NewGCMWithRandomNonce(block)
	return c.aead, err
}
